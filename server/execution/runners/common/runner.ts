import type { Budget } from "@/lib/decisions/scheduling/quota";
import type { Phrase } from "@/lib/messages/message";
import type { Fault, TurnEvent } from "@/lib/model/agent";
import type { ConfigOf, RunnerConfig, RunnerKind } from "@/lib/model/runners";
import type { TaskResult } from "@/lib/tasks/tasks";
import { noProxyVariables } from "@/server/base/proxy";
import type { Launcher, ProcessOptions } from "@/server/execution/process/run";
import type { Picture } from "./pictures";

export interface TurnRequest {
  /** The card's folder, or a scratch folder. */
  cwd: string;
  /** Every process of the turn starts through its launcher. */
  sandbox: { confined: boolean; launcher: Launcher; variables: Record<string, string> };
  /** A folder that lasts from turn to turn of this card, for a runner that keeps its own sessions. */
  sessionDir: string;
  prompt: string;
  pictures?: Picture[];
  /** LOOPBOARD_URL, LOOPBOARD_TOKEN, LOOPBOARD_CARD and the rest.  */
  env: Record<string, string>;
  /** Loopboard's MCP endpoint with the turn's token; null when the runner is only being tested. */
  mcp: { url: string; token: string } | null;
  /** To hide in whatever the runner saves. */
  secrets: readonly string[];
  /** What this runner returned as `session` on the card's last turn. */
  session: string | null;
  /** That turn had another folder. */
  moved: boolean;
  /** What is left of the quota. The caller also stops the turn when a `usage` event crosses it. */
  budget: Budget;
  tag: string;
  signal: AbortSignal;
  emit(event: TurnEvent): void;
}

export interface TurnResult {
  /** Null when the runner ended normally or was stopped through the signal. */
  fault: Fault | null;
  session: string | null;
  /** The agent's last words, used as the summary when it wrote nothing back. */
  lastMessage: string | null;
  /** Why it was cut short. What it changed is then no claim of "done". */
  unfinished?: Phrase;
}

export interface RunnerTurn extends TurnRequest {
  /** What the runner's processes may see of the server's environment. */
  inherited: Record<string, string>;
}

/** How each process of a turn starts. */
export function launchOf(
  { cwd, inherited, env, sandbox, tag, signal }: RunnerTurn,
  more: Record<string, string> = {},
): Omit<ProcessOptions, "file" | "args"> {
  // Also where the server has no proxy: a client's own settings may name one, and the turn's token must not go there.
  const direct = noProxyVariables(inherited, env.LOOPBOARD_URL);
  return { cwd, env: { ...inherited, ...direct, ...env, ...more }, launcher: sandbox.launcher, tag, signal };
}

export type ProbeResult = TaskResult<"test">;

/** All that the server knows of one kind of runner. `KIND/runner.ts` exports it as `runner`. */
export interface Runner<Kind extends RunnerKind = RunnerKind> {
  kind: Kind;
  /** Resolves once all its processes are gone. A fault is a result, not an exception. */
  run(config: ConfigOf<Kind>, turn: RunnerTurn): Promise<TurnResult>;
  /** Looks for what would keep it from starting, and runs nothing. */
  probe?(config: ConfigOf<Kind>, turn: RunnerTurn): Promise<ProbeResult>;
  /** The clients to look for on the machine, and to hide from all but their own turns. */
  clients?: Client[];
  /** What it starts: a program, or else a line of shell. */
  programOf?(config: ConfigOf<Kind>): Program;
  commandOf?(config: ConfigOf<Kind>): string;
  /** The variable with a key that the server itself uses, and that no process gets. */
  keyVariable?(config: ConfigOf<Kind>): string | null;
  /** It speaks no protocol, so it gets no MCP tools, and writing files may be its only way to say "done". */
  isPlainCommand?: true;
}

export interface Program {
  file: string;
  args: string[];
  /** Unless it is one that Loopboard does not know. */
  client?: Client;
}

/** A program that people install and sign in to, such as Claude Code. */
export interface Client {
  /** Names its folder among a conversation's files. */
  id: string;
  /** The agent to suggest where it is installed. */
  agent: { name: string; runner: RunnerConfig };
  /** The program's usual name. */
  file: string;
  install: Phrase;
  signIn: Phrase;
  /** What it documents for its login and endpoint. Anything else, such as a cloud's keys, takes `passEnv`. */
  variables: string[];
  files(): ClientFiles;
  /** For a client that takes a key in its environment over its login. `env` is all that it could be given. */
  account?(env: Record<string, string>): Promise<Account>;
}

/** How the user has set a client up to pay. */
export interface Account {
  /** The variable whose key would replace the login. */
  keyVariable: string;
  /** What the client has been signed in with, which may itself be an API key. */
  stored: "login" | "key" | null;
  /** Where its calls go, if the user has said. */
  baseUrl?: string;
  /** The variable or the file that names a provider or credential of the user's own, which then pays. */
  chosenIn?: string;
}

/** What the sandbox lets a client read and write. */
export interface ClientFiles {
  /** The user's folder, in which the client mixes settings, login and sessions. */
  folder: string;
  /** What else of the user's holds its login or keys. */
  alsoPrivate?: string[];
  /** Entries of the folder that the client gets as links, which it can only read. */
  settings: string;
  /** Files that it rewrites as it runs, and gets as copies that are thrown away. */
  copied?: string[];
  /** Files of the folder that it may renew. */
  logins: string[];
  /** A folder of the user's that holds only its login. */
  loginFolder?: string;
  /** The variables that make it use `own` in place of the user's folder. */
  variables(own: string): Record<string, string>;
  /** Folders of settings in which it insists on writing, each with the variables that name a stand-in. */
  mirrored?: { folder: string; variables(own: string): Record<string, string> }[];
  /** Its variable moves the folder's neighbours too, which other programs need. */
  movesNeighbours?: true;
}
