import { tmpdir } from "node:os";
import which from "which";
import { acpPresets, type RunnerConfig, runnerLabel } from "@/lib/model/runners";
import { allowedEnvironment } from "@/server/execution/process/environment";
import { startProcess } from "@/server/execution/process/run";
import { type ClientConfig, programOf } from "./programs";
import { Tail } from "./tail";

const VERSION_MS = 15_000;

export interface FoundClient {
  label: string;
  /** A name to suggest for the agent. */
  name: string;
  runner: RunnerConfig;
  path: string;
  /** Null when the program did not tell it in time. */
  version: string | null;
}

const known: { name: string; runner: ClientConfig }[] = [
  { name: "claude", runner: { kind: "claude-code" } },
  { name: "codex", runner: { kind: "codex" } },
  ...acpPresets.map((preset) => ({ name: preset, runner: { kind: "acp" as const, preset } })),
];

/** The agent clients on the server's PATH. A runner holds no path, so it survives the client's upgrades. */
export async function findClients(): Promise<FoundClient[]> {
  const found = await Promise.all(
    known.map(async ({ name, runner }) => {
      const path = await which(programOf(runner), { nothrow: true });
      return path ? [{ label: runnerLabel(runner), name, runner, path, version: await versionOf(path) }] : [];
    }),
  );
  return found.flat();
}

/** The programs of the clients on this machine's PATH. None is started. */
export async function installedClients(): Promise<string[]> {
  const programs = known.map(({ runner }) => programOf(runner));
  const paths = await Promise.all(programs.map((program) => which(program, { nothrow: true })));
  return programs.filter((_, index) => paths[index]);
}

async function versionOf(file: string): Promise<string | null> {
  const { child, ended } = startProcess({
    file,
    args: ["--version"],
    cwd: tmpdir(),
    env: allowedEnvironment(),
    launcher: null,
    tag: "detect",
    signal: AbortSignal.timeout(VERSION_MS),
  });
  const output = new Tail();
  child.stdout.setEncoding("utf8").on("data", (text: string) => output.add(text));
  child.stderr.resume();
  child.stdin.end();
  const { exitCode } = await ended;
  return exitCode === 0 ? (/\d+\.\d+[\w.-]*/.exec(output.text)?.[0] ?? null) : null;
}
