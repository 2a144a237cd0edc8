import { spawn } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { cp, mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { glob } from "tinyglobby";
import { isWithin } from "@/lib/core/shell";
import type { Sighting } from "@/lib/decisions/cards/monitor";
import { listed } from "@/lib/messages/message";
import { english } from "@/lib/messages/render";
import type { TaskInput } from "@/lib/tasks/tasks";
import { artifactId } from "@/server/base/artifacts";
import type { Host } from "@/server/base/host";
import { realPath, textOrEmpty } from "@/server/execution/files";
import { allowedEnvironment } from "@/server/execution/process/environment";
import { runShell, STATUS_FD } from "@/server/execution/process/run";
import { killTagged, markGroup, TAG_VARIABLE, taggedProcesses } from "@/server/execution/process/tags";
import { type Confinement, inSandbox, openSandbox, removeScratch } from "@/server/execution/sandbox/sandbox";
import { folderFor } from "./folder";
import type { Ties } from "./run";

const PROBE_BOUND_MS = 60_000;

/** A monitor's command runs in the card's folder, with what a turn may reach but for a client's login. */
function monitorConfinement({ folder, policy }: TaskInput<"probe">, root: string): Confinement {
  return { purpose: "turn", root, workspace: folder?.workspace ?? null, policy };
}

export async function probe(host: Host, job: TaskInput<"probe">, signal: AbortSignal): Promise<Sighting> {
  const { root, path: cwd } = await folderFor(host, job, signal);
  const hash = createHash("sha256");
  const { exitCode, output } = await inSandbox(host, monitorConfinement(job, root), job.command, ({ launcher }) =>
    runShell(`exec 2>&1; ${job.command}`, {
      cwd,
      env: allowedEnvironment(),
      launcher,
      tag: `${host.processTag}/probe`,
      signal,
      timeoutMs: PROBE_BOUND_MS,
      onOutput: (text) => hash.update(text),
    }),
  );
  // What a stopped probe printed is not what it watches.
  signal.throwIfAborted();
  return { digest: hash.update(`\n${exitCode}`).digest("hex"), exitCode, output: host.redact(output), artifact: null };
}

const POLL_MS = 100;
const POLLS_BETWEEN_LIFE_CHECKS = 50;

/** The shell keeps the exit code and the end of the output, so that no server has to be there when it ends. */
const SUPERVISOR = `to=$1; shift; { "$@" ${STATUS_FD}>/dev/null; echo $? >"$to/code"; } 2>&1 | tail -c 1000000 >"$to/output"; mv "$to/code" "$to/exit"`;

/** Not under the host's own tag, which is what a restart kills. */
export const longCommandTag = (host: Host, card: string): string => `long/${host.processTag}/${card}/`;

/** Holds what a card's long commands printed and made. */
export const runsFolder = (host: Host, card: string): string => join(host.dataDir, "runs", card);

async function keepOutputs(outputs: string[], cwd: string, folder: string): Promise<string> {
  const found = await glob(outputs, { cwd, dot: true, followSymbolicLinks: false });
  // A link could lead the server to a file that the sandbox hides.
  const files = found.filter((file) => isWithin(realPath(join(cwd, file)) ?? "", realPath(cwd) ?? cwd));
  for (const file of files) await cp(join(cwd, file), join(folder, "files", file));
  return files.length > 0 ? `\nKept ${english(listed(files))} in ${join(folder, "files")}` : "";
}

/** Starts the command unless an earlier process has, and waits for its end. It outlives a shutdown, but not its monitor. */
export async function awaitLongCommand(
  host: Host,
  job: TaskInput<"long">,
  { signal, leaving }: Ties,
): Promise<Sighting> {
  const { root, path: cwd } = await folderFor(host, job, signal);
  const folder = join(runsFolder(host, job.card), String(job.id));
  const tag = `${longCommandTag(host, job.card)}${job.id}/`;
  // Not among the other scratch folders, which a start deletes.
  const parent = join(host.workDir, "long", `${job.card}-${job.id}`);
  if (!existsSync(folder)) {
    const { launcher } = await openSandbox(host, monitorConfinement(job, root), { command: job.command, parent });
    const { file, args, env } = launcher({
      file: "/bin/sh",
      args: ["-c", job.command],
      cwd,
      env: allowedEnvironment(),
    });
    await mkdir(folder, { recursive: true });
    const child = spawn("/bin/sh", ["-c", SUPERVISOR, "sh", folder, file, ...args], {
      cwd,
      env: { ...env, [TAG_VARIABLE]: tag } as never,
      detached: true,
      stdio: "ignore",
    });
    child.unref();
    if (child.pid) markGroup(child.pid, tag);
    await once(child, "spawn");
  }
  try {
    for (let polls = 1; !existsSync(join(folder, "exit")); polls++) {
      await sleep(POLL_MS, undefined, { signal });
      if (polls % POLLS_BETWEEN_LIFE_CHECKS === 0 && (await taggedProcesses(tag)).length === 0) break;
    }
  } finally {
    if (!leaving.aborted) await killTagged(tag).then(() => removeScratch(parent));
  }
  const read = (name: string): Promise<string> => textOrEmpty(join(folder, name));
  const code = await read("exit");
  const lost = code ? "" : "\nIts process is gone and left no exit code. The machine may have restarted.";
  const printed = host.redact(await read("output"));
  // It stays, since the server may be gone before it has recorded this.
  await writeFile(join(folder, "output"), printed);
  const output = printed + lost + (await keepOutputs(job.outputs ?? [], cwd, folder));
  const artifact = artifactId(job.goal, "check");
  host.artifacts.append(artifact, output);
  return { digest: "ended", exitCode: code ? Number(code) : null, output, artifact };
}
