import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { cp, mkdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { glob } from "tinyglobby";
import { listed } from "@/lib/core/text";
import type { Sighting } from "@/lib/monitor/decide";
import type { TaskInput } from "@/lib/workers/tasks";
import { artifactId } from "@/server/artifacts/artifacts";
import { allowedEnvironment } from "@/server/execution/process/environment";
import { killTagged, TAG_VARIABLE, taggedProcesses } from "@/server/execution/process/tree";
import type { Host } from "@/server/host";
import type { Ties } from "./run";
import { folderFor } from "./scratch";

const POLL_MS = 500;
const POLLS_BETWEEN_LIFE_CHECKS = 10;

/** The shell keeps the exit code and the end of the output, so that no server has to be there when it ends. */
const SUPERVISOR = `{ /bin/sh -c "$1"; echo $? >"$2/code"; } 2>&1 | tail -c 1000000 >"$2/output"; mv "$2/code" "$2/exit"`;

/** Not under the host's own tag, which is what a restart kills. */
export const longCommandTag = (host: Host, card: string): string => `long/${host.processTag}/${card}/`;

async function keepOutputs(outputs: string[], cwd: string, folder: string): Promise<string> {
  const found = await glob(outputs, { cwd, dot: true, followSymbolicLinks: false });
  const files = found.filter((file) => !file.startsWith("../"));
  for (const file of files) await cp(join(cwd, file), join(folder, "files", file));
  return files.length > 0 ? `\nKept ${listed(files)} in ${join(folder, "files")}` : "";
}

/** Starts the command unless an earlier process has, and waits for its end. It outlives a shutdown, but not its monitor. */
export async function awaitLongCommand(
  host: Host,
  job: TaskInput<"long">,
  { signal, leaving }: Ties,
): Promise<Sighting> {
  const { path: cwd } = await folderFor(host, job);
  const folder = join(host.dataDir, "runs", job.card, String(job.id));
  const tag = `${longCommandTag(host, job.card)}${job.id}/`;
  if (!existsSync(folder)) {
    await mkdir(folder, { recursive: true });
    const env = { ...allowedEnvironment(), [TAG_VARIABLE]: tag } as never;
    const child = spawn("/bin/sh", ["-c", SUPERVISOR, "sh", job.command, folder], {
      cwd,
      env,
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
    if (!leaving.aborted) await killTagged(tag);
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
