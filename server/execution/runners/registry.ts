import { tmpdir } from "node:os";
import { basename } from "node:path";
import which from "which";
import { secretsIn } from "@/lib/core/redact";
import { simpleCommands } from "@/lib/core/shell";
import { say } from "@/lib/messages/message";
import { phraseOf } from "@/lib/messages/refusal";
import type { Payer } from "@/lib/model/agent";
import { type RunnerConfig, runnerKinds, runnerLabel } from "@/lib/model/runners";
import type { FoundClient } from "@/lib/operations/agents";
import { allowedEnvironment } from "@/server/execution/process/environment";
import { runProcess } from "@/server/execution/process/run";
import { choosePayer } from "./common/payer";
import type { Client, Program, Runner, RunnerTurn, TurnRequest, TurnResult } from "./common/runner";

const VERSION_MS = 15_000;

/** Every module is loaded at the start, so one that needs large libraries imports them when it first runs. */
const modules: Runner[] = await Promise.all(
  runnerKinds.map(async (kind) => (await import(`./${kind}/runner.ts`)).runner),
);

export const runnerOf = ({ kind }: Pick<RunnerConfig, "kind">): Runner => modules[runnerKinds.indexOf(kind)] as Runner;
export const allClients: Client[] = modules.flatMap(({ clients = [] }) => clients);

export const programOf = (config: RunnerConfig): Program | undefined => runnerOf(config).programOf?.(config);
export const keyVariableOf = (config: RunnerConfig): string | null => runnerOf(config).keyVariable?.(config) ?? null;

function inheritedBy(config: RunnerConfig): Record<string, string> {
  const names = [...(programOf(config)?.client?.variables ?? []), ...(config.passEnv ?? [])];
  return allowedEnvironment(names.filter((name) => name !== keyVariableOf(config)));
}

/** The values to redact from this runner's output. Whatever `passEnv` names counts, since names can mislead. */
export function secretsOf(config: RunnerConfig): string[] {
  const named = [...(config.passEnv ?? []), keyVariableOf(config) ?? []].flat();
  const values = named.flatMap((name) => process.env[name]?.trim() || []);
  return [...new Set([...values, ...secretsIn(inheritedBy(config))])];
}

async function billingOf(config: RunnerConfig): Promise<{ payer: Payer; withheld?: string } | undefined> {
  const env = inheritedBy(config);
  const account = await programOf(config)?.client?.account?.(env);
  return account && choosePayer(account, env, config.passEnv);
}

/** What pays for a runner's turns on this machine. Null where Loopboard cannot tell. */
export async function payerOf(config: RunnerConfig): Promise<Payer | null> {
  const name = keyVariableOf(config);
  if (!name) return (await billingOf(config))?.payer ?? null;
  return process.env[name]?.trim()
    ? { kind: "key", detail: say("payer.key", { name }) }
    : { kind: "none", detail: say("payer.keyNotSet", { name }) };
}

export async function runnerTurn(config: RunnerConfig, turn: TurnRequest): Promise<RunnerTurn> {
  const { [(await billingOf(config))?.withheld ?? ""]: _, ...inherited } = inheritedBy(config);
  return { ...turn, inherited, secrets: [...secretsOf(config), ...turn.secrets] };
}

/** Never rejects: whatever goes wrong in a runner is a fault. */
export async function runTurn(config: RunnerConfig, turn: TurnRequest): Promise<TurnResult> {
  try {
    return await runnerOf(config).run(config, await runnerTurn(config, turn));
  } catch (error) {
    const message = say("runner.couldNotRun", { runner: runnerLabel(config), cause: phraseOf(error) });
    return { fault: turn.signal.aborted ? null : { kind: "crash", message }, session: null, lastMessage: null };
  }
}

/** The usual program of a runner's client; null where it has no client, or names a program of its own. */
export function clientProgramOf(config: RunnerConfig): string | null {
  const program = programOf(config);
  return program && program.file === program.client?.file ? program.file : null;
}

/** What a runner starts, as one line. */
export function commandOf(config: RunnerConfig): string {
  const program = programOf(config);
  return program ? [program.file, ...program.args].join(" ") : (runnerOf(config).commandOf?.(config) ?? "");
}

/** The clients whose login a runner needs: its own, or those that its command calls, be it through an ACP adapter. */
export function clientsRunBy(config: RunnerConfig): Client[] {
  const own = programOf(config)?.client;
  if (own) return [own];
  const programs = simpleCommands(commandOf(config)).flatMap((words) => words.map((word) => basename(word)));
  return allClients.filter(({ file }) =>
    programs.some((program) => new RegExp(`^${file}(-code|-agent|-cli|-ai)?(-acp)?(@.*)?$`).test(program)),
  );
}

async function onPath(): Promise<(Client & { path: string })[]> {
  const paths = await Promise.all(allClients.map(({ file }) => which(file, { nothrow: true })));
  return allClients.flatMap((client, at) => (paths[at] ? { ...client, path: paths[at] } : []));
}

/** The programs of the clients on this machine's PATH. None is started. */
export const installedClients = async (): Promise<string[]> => (await onPath()).map(({ file }) => file);

/** The agent clients on the server's PATH. A runner holds no path, so it survives the client's upgrades. */
export async function findClients(): Promise<FoundClient[]> {
  return Promise.all(
    (await onPath()).map(async ({ agent, path }) => ({
      label: runnerLabel(agent.runner),
      ...agent,
      path,
      version: await versionOf(path),
    })),
  );
}

async function versionOf(file: string): Promise<string | null> {
  const { exitCode, output } = await runProcess({
    file,
    args: ["--version"],
    cwd: tmpdir(),
    env: allowedEnvironment(),
    launcher: null,
    tag: "detect",
    timeoutMs: VERSION_MS,
    onlyStdout: true,
  });
  return exitCode === 0 ? (/\d+\.\d+[\w.-]*/.exec(output)?.[0] ?? null) : null;
}
