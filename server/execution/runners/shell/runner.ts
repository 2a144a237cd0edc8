import type { Fault } from "@/lib/model/agent";
import type { ConfigOf } from "@/lib/model/runners";
import { type ProcessEnd, runShell } from "@/server/execution/process/run";
import { faultOf, lastOutput } from "@/server/execution/runners/common/faults";
import {
  launchOf,
  type ProbeResult,
  type Runner,
  type RunnerTurn,
  type TurnResult,
} from "@/server/execution/runners/common/runner";

const SPEAKER = { label: "The agent's command", signIn: "Sign its program in, or name its key's variable in passEnv." };

export const runner: Runner<"shell"> = {
  kind: "shell",
  run,
  probe,
  commandOf: ({ command }) => command,
  isPlainCommand: true,
};

async function run(config: ConfigOf<"shell">, turn: RunnerTurn): Promise<TurnResult> {
  // One pipe keeps the two streams in order, and keeps one from cutting into a secret on the other.
  const end = await runShell(`exec 2>&1; ${config.command}`, {
    ...launchOf(turn),
    input: turn.prompt,
    onOutput: (text) => turn.emit({ type: "output", text }),
  });
  const output = lastOutput(end.output);
  return { fault: faultOfEnd(end, output), session: null, lastMessage: output || null };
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

/** The first word after any assignments, where it is plain enough to look up without running anything. */
const FIRST_PROGRAM =
  /^(?:\w+=[^\s"'`$;&|()\\]*\s+)*(?:exec\s+)?(?:"([^"`$\\]+)"|'([^']+)'|([\w./@+-]+))(?=[\s;&|<>]|$)/;

/** Looks at the command without running it. */
async function probe(config: ConfigOf<"shell">, turn: RunnerTurn): Promise<ProbeResult> {
  const [, ...spellings] = FIRST_PROGRAM.exec(config.command) ?? [];
  const program = spellings.find(Boolean) ?? "";
  const launch = launchOf(turn, { COMMAND: config.command, PROGRAM: program });
  const syntax = await runShell('/bin/sh -n -c "$COMMAND"', launch);
  if (syntax.exitCode !== 0) {
    return { ok: false, detail: `The command is not valid shell. Correct it: ${lastOutput(syntax.output)}` };
  }
  const livesInFolder = /^[^/]+\//.test(program);
  if (!program || livesInFolder) {
    return {
      ok: true,
      detail: "The command is valid shell. Its program can only be found in a turn, so it was not run.",
    };
  }
  const lookUp = 'found=$(command -v -- "$PROGRAM") && case $found in /*) [ -f "$found" ] && [ -x "$found" ];; esac';
  if ((await runShell(lookUp, launch)).exitCode === 0) {
    return { ok: true, detail: `The command is valid shell and ${program} exists. It was not run.` };
  }
  return { ok: false, detail: `${program} was not found, or is not executable. Install it, or give its full path.` };
}
