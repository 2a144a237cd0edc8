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

export async function taggedProcesses(tagPrefix: string): Promise<number[]> {
  const mark = `${TAG_VARIABLE}=${tagPrefix}`;
  if (process.platform !== "linux") {
    const { stdout } = await capture("ps", ["-axEww", "-o", "pid=,command="], {});
    return stdout.split("\n").flatMap((row) => (row.includes(mark) ? [Number.parseInt(row, 10)] : []));
  }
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
