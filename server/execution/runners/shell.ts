import type { Fault } from "@/lib/model/agent";
import type { ConfigOf } from "@/lib/model/runners";
import { type ProcessEnd, runShell } from "@/server/execution/process/run";
import { environmentOf } from "./environment";
import { faultOf } from "./faults";
import type { TurnRequest, TurnResult } from "./runner";
import { Tail } from "./tail";

const SPEAKER = { label: "The agent's command", signIn: "Sign its program in, or name its key's variable in passEnv." };

export async function run(config: ConfigOf<"shell">, turn: TurnRequest): Promise<TurnResult> {
  const tail = new Tail();
  // One pipe keeps the two streams in order, and keeps one from cutting into a secret on the other.
  const end = await runShell(`exec 2>&1; ${config.command}`, {
    cwd: turn.cwd,
    env: environmentOf(config, turn),
    launcher: turn.sandbox.launcher,
    tag: turn.tag,
    signal: turn.signal,
    input: turn.prompt,
    onOutput(text) {
      tail.add(text);
      turn.emit({ type: "output", text });
    },
  });
  return { fault: faultOfEnd(end, tail.text), session: null, lastMessage: tail.text || null };
}

function faultOfEnd({ exitCode, aborted, startError }: ProcessEnd, output: string): Fault | null {
  if (aborted || exitCode === 0) return null;
  if (startError) return { kind: "crash", message: `The agent's command could not start: ${output || startError}` };
  const said = output ? `Its output ended with:\n${output}` : "It printed nothing.";
  if (exitCode === 126 || exitCode === 127) {
    const cause = exitCode === 127 ? "was not found" : "is not executable";
    const message = `A program in the agent's command ${cause}. Install it, or give its full path. ${said}`;
    return { kind: "missing", message };
  }
  // Only the last line: earlier ones may be the project's own output, about its own logins and limits.
  const named = faultOf(SPEAKER, { text: output.slice(output.lastIndexOf("\n") + 1) });
  if (named.kind !== "crash") return named;
  const how = exitCode === null ? "was killed by a signal" : `exited with code ${exitCode}`;
  return { kind: "crash", message: `The agent's command ${how}. Check the command and its output. ${said}` };
}
