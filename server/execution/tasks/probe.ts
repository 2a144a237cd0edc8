import { createHash } from "node:crypto";
import { clipStart } from "@/lib/core/text";
import type { Sighting } from "@/lib/decisions/cards/monitor";
import type { TaskInput } from "@/lib/tasks/tasks";
import type { Host } from "@/server/base/host";
import { allowedEnvironment } from "@/server/execution/process/environment";
import { runShell } from "@/server/execution/process/run";
import { type Confinement, inSandbox } from "@/server/execution/sandbox/sandbox";
import { folderFor } from "./folder";

const PROBE_BOUND_MS = 60_000;

/** A monitor's command runs in the card's folder, with what a turn may reach but for a client's login. */
export function monitorConfinement({ worktree, policy }: TaskInput<"probe">, root: string): Confinement {
  return { purpose: "turn", root, workspace: worktree?.workspace ?? null, policy };
}

export async function probe(host: Host, job: TaskInput<"probe">, signal: AbortSignal): Promise<Sighting> {
  const { root, path: cwd } = await folderFor(host, job, signal);
  const hash = createHash("sha256");
  let output = "";
  const bound = new AbortController();
  const timer = setTimeout(() => bound.abort(), PROBE_BOUND_MS);
  signal.addEventListener("abort", () => bound.abort());
  const onOutput = (text: string): void => {
    hash.update(text);
    output = clipStart(output + text, 8000);
  };
  const { exitCode } = await inSandbox(host, monitorConfinement(job, root), job.command, ({ launcher }) =>
    runShell(`exec 2>&1; ${job.command}`, {
      cwd,
      env: allowedEnvironment(),
      launcher,
      tag: `${host.processTag}/probe`,
      signal: bound.signal,
      onOutput,
    }),
  ).finally(() => clearTimeout(timer));
  // What a stopped probe printed is not what it watches.
  signal.throwIfAborted();
  return { digest: hash.update(`\n${exitCode}`).digest("hex"), exitCode, output: host.redact(output), artifact: null };
}
