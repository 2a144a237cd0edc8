import { spawn } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { setImmediate as nextTurn, setTimeout as sleep } from "node:timers/promises";
import { textOrEmpty } from "@/server/execution/files";
import { capture } from "./capture";

/**
 * Every process that Loopboard starts carries a tag in this variable, and its children inherit it. That finds
 * the ones that left their process group, and those of a server that crashed, with no risk from a reused pid.
 */
export const TAG_VARIABLE = "LOOPBOARD_PROCESS";

const READS_IN_A_ROW = 32;

export function signalProcess(pid: number, signal: NodeJS.Signals): void {
  try {
    process.kill(pid, signal);
  } catch {
    // It has already ended.
  }
}

function environmentHolds(pid: string, mark: string): boolean {
  try {
    return readFileSync(`/proc/${pid}/environ`).includes(mark);
  } catch {
    return false;
  }
}

const MARKER = 'while kill -0 "-$1" 2>/dev/null; do sleep 1; done';

/**
 * macOS shows the environment of none of its own programs, `sh` among them, but it does show arguments. So beside each
 * process group runs a marker, with the tag and the group's id as its arguments. It ends when the group does.
 */
export function markGroup(leader: number, tag: string): void {
  if (process.platform === "linux") return;
  const args = ["-c", MARKER, `${TAG_VARIABLE}=${tag}`, String(leader)];
  spawn("/bin/sh", args, { cwd: "/", env: { PATH: "/usr/bin:/bin" } as never, detached: true, stdio: "ignore" })
    .on("error", () => {})
    .unref();
}

/** Those that show the mark, the groups of the markers among them, and all that any of these started. */
async function listedByPs(mark: string): Promise<number[]> {
  const { stdout } = await capture("ps", ["-axEww", "-o", "pid=,ppid=,pgid=,stat=,command="], {});
  const rows = [...stdout.matchAll(/^ *(\d+) +(\d+) +(\d+) +[^Z\s]\S* +(.*)$/gm)].map(
    ([, pid, parent, group, command = ""]) => ({ pid: Number(pid), parent: Number(parent), group, command }),
  );
  const marked = rows.filter(({ command }) => command.includes(mark));
  const markers = marked.filter(({ command }) => command.startsWith(`/bin/sh -c ${MARKER} ${mark}`));
  const groups = markers.map(({ command }) => /done \S+ (\d+)/.exec(command)?.[1]);
  const found = new Set([...marked, ...rows.filter(({ group }) => groups.includes(group))].map(({ pid }) => pid));
  for (const pid of found) for (const row of rows) if (row.parent === pid) found.add(row.pid);
  return [...found];
}

export async function taggedProcesses(tagPrefix: string): Promise<number[]> {
  const mark = `${TAG_VARIABLE}=${tagPrefix}`;
  if (process.platform !== "linux") return listedByPs(mark);
  const pids = readdirSync("/proc").filter((name) => /^\d+$/.test(name));
  const tagged: number[] = [];
  // These files are in memory. Reading them through the thread pool costs six times as much.
  for (const [index, pid] of pids.entries()) {
    if (index % READS_IN_A_ROW === 0) await nextTurn();
    if (environmentHolds(pid, mark)) tagged.push(Number(pid));
  }
  return tagged;
}

/** Kills every process whose tag starts with the prefix, and returns once they are gone. */
export async function killTagged(tagPrefix: string): Promise<void> {
  for (let pass = 0; pass < 100; pass++) {
    const pids = await taggedProcesses(tagPrefix);
    if (pids.length === 0) return;
    for (const pid of pids) signalProcess(pid, "SIGKILL");
    await sleep(10);
  }
}

/** The first process of a PID namespace ends only once all the others have. */
export async function untilGone(pid: number): Promise<void> {
  for (let pass = 0; pass < 1000; pass++) {
    const stat = await textOrEmpty(`/proc/${pid}/stat`);
    if (!/\) [^ZX] /.test(stat)) return;
    await sleep(2);
  }
}

let ownTag: string | undefined;

/** Kills what an earlier owner of the tag left running, and tags this process's own git calls for the next one. */
export async function takeOverTag(tag: string): Promise<void> {
  await killTagged(tag);
  ownTag = tag;
}

/** A git that outlived a crash could go on writing to a checkout that the next server is using. */
export const toolTag = (): Record<string, string> => (ownTag ? { [TAG_VARIABLE]: `${ownTag}/git` } : {});
