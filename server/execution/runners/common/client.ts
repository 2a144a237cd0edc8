import { join } from "node:path";
import type { Writable } from "node:stream";
import which from "which";
import type { z } from "zod";
import { tryJson } from "@/lib/core/json";
import { say } from "@/lib/messages/message";
import { type Fault, notice, type TurnEvent } from "@/lib/model/agent";
import { type RunnerConfig, runnerLabel } from "@/lib/model/runners";
import { realPath } from "@/server/execution/files";
import { startProcess, tailWith } from "@/server/execution/process/run";
import { faultOf, lastOutput, type Speaker, type WatchedTurn, watched } from "./faults";
import { launchOf, type Program, type RunnerTurn, type TurnRequest, type TurnResult } from "./runner";

interface ClientOptions<Message> {
  args: string[];
  env?: Record<string, string>;
  signal?: AbortSignal;
  /** The messages of the client's protocol. Any other output goes to the transcript as it is. */
  schema: z.ZodType<Message>;
  onMessage(message: Message): void;
}

interface StartedClient {
  stdin: Writable;
  /** Resolves once its processes are gone, with the fault to report if its protocol gave no ending. */
  ended: Promise<Fault>;
}

/** A turn that a client program takes. */
export interface ClientTurn extends WatchedTurn {
  program: Program;
  speaker: Speaker;
}

/** Runs the task under the watchdog, unless the program is not installed. */
export async function withProgram(
  config: RunnerConfig,
  program: Program,
  turn: RunnerTurn,
  task: (turn: ClientTurn) => Promise<TurnResult>,
): Promise<TurnResult> {
  const { install, signIn = say("runner.signIn.other") } = program.client ?? {};
  const speaker = { label: runnerLabel(config), signIn };
  const isInstalled = await which(program.file, { nothrow: true });
  if (turn.signal.aborted) return { fault: null, session: turn.session, lastMessage: null };
  if (isInstalled) return watched(config, turn, (inner) => task({ ...inner, program, speaker }));
  const missing = { label: speaker.label, file: program.file };
  const message = install
    ? say("runner.missingClient", { ...missing, install })
    : say("runner.missingProgram", missing);
  return { fault: { kind: "missing", message }, session: turn.session, lastMessage: null };
}

/** Goes on with the earlier session. Where the client no longer has that, it starts a new one. */
export async function resumeOrStart<Session>(
  turn: TurnRequest,
  earlier: Session | undefined,
  runOnce: (session?: Session) => Promise<TurnResult>,
): Promise<TurnResult> {
  if (earlier) {
    const result = await runOnce(earlier);
    if (result.session || turn.signal.aborted) return { ...result, session: result.session ?? turn.session };
    turn.emit(FRESH_SESSION);
  }
  return runOnce();
}

/** Starts a client that speaks in JSON lines. */
export function startClient<Message>(turn: ClientTurn, options: ClientOptions<Message>): StartedClient {
  const { child, ended } = startProcess({
    ...launchOf(turn, { ...(turn.mcp && { LOOPBOARD_TOKEN: turn.mcp.token }), ...options.env }),
    file: turn.program.file,
    args: options.args,
    signal: options.signal ?? turn.signal,
  });
  let stray = "";
  const text = (text: string): void => {
    stray = tailWith(stray, text);
    turn.emit({ type: "output", text });
  };
  const lines = new JsonLines({
    text,
    tooLong: () => turn.emit(notice(say("runner.messageTooLong"))),
    message(value) {
      const { success, data } = options.schema.safeParse(value);
      if (!success) return false;
      turn.alive();
      options.onMessage(data);
      return true;
    },
  });
  child.stdout.setEncoding("utf8").on("data", (chunk: string) => lines.add(chunk));
  child.stderr.setEncoding("utf8").on("data", text);

  const unexplained = ended.then(({ exitCode, startError }): Fault => {
    lines.endLine();
    const { label } = turn.speaker;
    const last = lastOutput(stray);
    if (startError)
      return { kind: "missing", message: say("runner.couldNotStart", { label, last: last || startError }) };
    const named = faultOf(turn.speaker, { text: last });
    if (exitCode !== 0 && named.kind !== "crash") return named;
    const how = exitCode === null ? say("row.ending.killed") : say("runner.exited", { exitCode });
    const said = last ? say("runner.outputEnded", { output: last }) : say("runner.printedNothingElse");
    return { kind: exitCode === 0 ? "no_output" : "crash", message: say("runner.unreadable", { label, how, said }) };
  });
  return { stdin: child.stdin, ended: unexplained };
}

export const FRESH_SESSION: TurnEvent = notice(say("runner.sessionLost"));

export const NO_MCP: TurnEvent = notice(say("runner.noMcp"));

/** The prompt, with what the runner's own way of working makes necessary. */
export function briefing(
  turn: TurnRequest,
  { resumed, projectSettings }: { resumed: boolean; projectSettings?: boolean },
): string {
  const anew = turn.moved
    ? `This is a new turn. Your working folder is now ${turn.cwd}. Use no path or fence from an earlier turn.`
    : "This is a new turn, in the same folder. Use no fence, port or temporary file from an earlier turn.";
  return [resumed && anew, turn.prompt, !projectSettings && !resumed && pointers(turn.cwd)]
    .filter(Boolean)
    .join("\n\n");
}

/** Clients leave these out together with the repository's hooks, but reading them runs nothing. */
function pointers(cwd: string): string {
  const present = (...names: string[]): string => {
    const paths = names.map((name) => realPath(join(cwd, name)));
    // One is often a link to another.
    return names.filter((_, at) => paths[at] && paths.indexOf(paths[at]) === at).join(" and ");
  };
  const guides = present("AGENTS.md", "CLAUDE.md", ".claude/CLAUDE.md");
  const skills = present(".claude/rules", ".claude/skills", ".agents/skills");
  return [
    guides && `Read ${guides} first, for this repository's instructions for agents.`,
    skills && `This repository keeps rules or skills in ${skills}. Read those that bear on the card.`,
  ]
    .filter(Boolean)
    .join("\n");
}

/** Room for a picture that a client read. A longer message is of no use to a transcript. */
export const LONGEST_MESSAGE = 4_000_000;

interface Listener {
  /** Returns false for an object that is not of its protocol, which then counts as text. */
  message(value: object): boolean;
  text(text: string): void;
  tooLong(): void;
}

/** Splits a client's output into JSON objects, one a line, and everything else. It holds one message at most. */
export class JsonLines {
  private state: "start" | "message" | "text" | "skip" = "start";
  private line = "";

  constructor(private readonly listener: Listener) {}

  add(chunk: string): void {
    for (let from = 0; from < chunk.length; ) {
      if (this.state === "start") this.state = chunk[from] === "{" ? "message" : "text";
      // Text passes through in one piece, up to the next line that could be a message.
      const found = chunk.indexOf(this.state === "text" ? "\n{" : "\n", from);
      const to = found < 0 ? chunk.length : found + 1;
      this.take(chunk.slice(from, to));
      if (chunk[to - 1] === "\n") this.endLine();
      from = to;
    }
  }

  endLine(): void {
    const { line } = this;
    this.line = "";
    this.state = "start";
    if (line === "") return;
    // A failed parse is slow, and a client can print millions of lines.
    const value = line.trimEnd().endsWith("}") && tryJson(line);
    if (!value || !this.listener.message(value)) this.listener.text(line);
  }

  private take(piece: string): void {
    if (this.state === "text") this.listener.text(piece);
    else if (this.state === "message") this.line += piece;
    if (this.line.length <= LONGEST_MESSAGE) return;
    this.line = "";
    this.state = "skip";
    this.listener.tooLong();
  }
}
