import { say } from "@/lib/messages/message";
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

const SPEAKER = { label: say("runner.shell.subject"), signIn: say("runner.signIn.shell") };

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
  if (startError)
    return { kind: "crash", message: say("runner.shell.couldNotStart", { output: output || startError }) };
  const said = output ? say("runner.outputEnded", { output }) : say("runner.printedNothing");
  if (exitCode === 126 || exitCode === 127) {
    const message = say(exitCode === 127 ? "runner.shell.notFound" : "runner.shell.notExecutable", { said });
    return { kind: "missing", message };
  }
  // Only the last line: earlier ones may be the project's own output, about its own logins and limits.
  const named = faultOf(SPEAKER, { text: output.slice(output.lastIndexOf("\n") + 1) });
  if (named.kind !== "crash") return named;
  const how = exitCode === null ? say("runner.shell.killed") : say("runner.exited", { exitCode });
  return { kind: "crash", message: say("runner.shell.failed", { how, said }) };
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
    return { ok: false, detail: say("runner.shell.invalid", { output: lastOutput(syntax.output) }) };
  }
  const livesInFolder = /^[^/]+\//.test(program);
  if (!program || livesInFolder) return { ok: true, detail: "" };
  const lookUp = 'found=$(command -v -- "$PROGRAM") && case $found in /*) [ -f "$found" ] && [ -x "$found" ];; esac';
  if ((await runShell(lookUp, launch)).exitCode === 0) return { ok: true, detail: "" };
  return { ok: false, detail: say("runner.shell.programMissing", { program }) };
}
