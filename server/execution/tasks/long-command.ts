import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { cp, mkdir, readFile, writeFile } from "node:fs/promises";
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
import { allowedEnvironment } from "@/server/execution/process/environment";
import { STATUS_FD } from "@/server/execution/process/run";
import { killTagged, TAG_VARIABLE, taggedProcesses } from "@/server/execution/process/tree";
import { realPath } from "@/server/execution/sandbox/places";
import { openSandbox, removeScratch } from "@/server/execution/sandbox/sandbox";
import { folderFor } from "./folder";
import { monitorConfinement } from "./probe";
import type { Ties } from "./run";

const POLL_MS = 500;
const POLLS_BETWEEN_LIFE_CHECKS = 10;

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
  const read = (name: string): Promise<string> => readFile(join(folder, name), "utf8").catch(() => "");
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
