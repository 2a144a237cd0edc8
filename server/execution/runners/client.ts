import type { Writable } from "node:stream";
import which from "which";
import type { z } from "zod";
import type { Fault } from "@/lib/model/agent";
import { runnerLabel } from "@/lib/model/runners";
import { startProcess } from "@/server/execution/process/run";
import { environmentOf } from "./environment";
import { faultOf, type Speaker } from "./faults";
import { JsonLines } from "./json-lines";
import { type ClientConfig, clientOf, programOf } from "./programs";
import { Tail } from "./tail";
import type { WatchedTurn } from "./watch";

interface ClientOptions<Message> {
  args: string[];
  env?: Record<string, string>;
  signal?: AbortSignal;
  /** The messages of the client's protocol. Any other output goes to the transcript as it is. */
  schema: z.ZodType<Message>;
  onMessage(message: Message): void;
}

export interface StartedClient {
  stdin: Writable;
  /** Resolves once its processes are gone, with the fault to report if its protocol gave no ending. */
  ended: Promise<Fault>;
}

export function speakerOf(config: ClientConfig): Speaker {
  const signIn = clientOf(config)?.signIn ?? "Sign in with its own command, or name its key's variable in passEnv.";
  return { label: runnerLabel(config), signIn };
}

export async function missingProgram(config: ClientConfig): Promise<Fault | null> {
  if (await which(programOf(config), { nothrow: true })) return null;
  const install = clientOf(config)?.install;
  const what = `${runnerLabel(config)} was not found: the server has no executable ${programOf(config)}.`;
  return { kind: "missing", message: `${what} Install it${install ? ` with ${install}` : ""}, or give its full path.` };
}

/** Starts a client that speaks in JSON lines. */
export function startClient<Message>(
  config: ClientConfig,
  turn: WatchedTurn,
  options: ClientOptions<Message>,
): StartedClient {
  const { child, ended } = startProcess({
    file: programOf(config),
    args: options.args,
    cwd: turn.cwd,
    env: { ...environmentOf(config, turn), ...(turn.mcp && { LOOPBOARD_TOKEN: turn.mcp.token }), ...options.env },
    launcher: turn.sandbox.launcher,
    tag: turn.tag,
    signal: options.signal ?? turn.signal,
  });
  const stray = new Tail();
  const text = (text: string): void => {
    stray.add(text);
    turn.emit({ type: "output", text });
  };
  const lines = new JsonLines({
    text,
    tooLong: () => turn.emit({ type: "notice", text: "A message of over 4 MB from the client was left out." }),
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
    const speaker = speakerOf(config);
    if (startError)
      return {
        kind: "missing",
        message: `${speaker.label} could not start. Reinstall it. ${stray.text || startError}`,
      };
    const named = faultOf(speaker, { text: stray.text });
    if (exitCode !== 0 && named.kind !== "crash") return named;
    const how = exitCode === null ? "was killed" : `exited with code ${exitCode}`;
    const said = stray.text ? `Its output ended with:\n${stray.text}` : "It printed nothing else.";
    const advice = "Check that the program is the right one and up to date.";
    const message = `${speaker.label} ${how} without a readable result. ${advice} ${said}`;
    return { kind: exitCode === 0 ? "no_output" : "crash", message };
  });
  return { stdin: child.stdin, ended: unexplained };
}
