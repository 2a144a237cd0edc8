import { randomUUID } from "node:crypto";
import { mkdir, mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { type ConfigOf, type RunnerConfig, runnerLabel } from "@/lib/agent/runner";
import { redactor } from "@/lib/core/redact";
import { clip } from "@/lib/core/text";
import { runShell } from "@/server/execution/process/run";
import type { Host } from "@/server/host";
import { withDeadline } from "./deadline";
import { environmentOf } from "./environment";
import { runTurn, secretsOf } from "./registry";
import { Tail } from "./tail";

const PROBE_SECONDS = 90;
const PROMPT = "This is a connection test. Use no tools, and reply with the one word: ready";
/** The first word after any assignments, where it is plain enough to look up without running anything. */
const FIRST_PROGRAM =
  /^(?:\w+=[^\s"'`$;&|()\\]*\s+)*(?:exec\s+)?(?:"([^"`$\\]+)"|'([^']+)'|([\w./@+-]+))(?=[\s;&|<>]|$)/;

export interface ProbeResult {
  ok: boolean;
  detail: string;
}

interface Place {
  cwd: string;
  scratchDir: string;
  tag: string;
  signal: AbortSignal;
}

/** A cheap test of a runner in a scratch folder: one short exchange with its model, or a look at its command. */
export async function probeRunner(
  host: Pick<Host, "redact" | "processTag">,
  config: RunnerConfig,
  signal: AbortSignal,
): Promise<ProbeResult> {
  const scratchDir = await mkdtemp(join(tmpdir(), "loopboard-probe-"));
  try {
    const place: Place = {
      cwd: join(scratchDir, "work"),
      scratchDir,
      tag: `${host.processTag}/probe-${randomUUID()}`,
      signal: withDeadline(signal, PROBE_SECONDS * 1000),
    };
    await mkdir(place.cwd);
    const { ok, detail } = await (config.kind === "shell" ? inspectCommand(config, place) : exchange(config, place));
    if (signal.aborted) return { ok: false, detail: "The test was stopped." };
    return { ok, detail: clip(host.redact(redactor(secretsOf(config))(detail)), 2000) };
  } finally {
    await rm(scratchDir, { recursive: true, force: true });
  }
}

async function exchange(config: RunnerConfig, place: Place): Promise<ProbeResult> {
  const { fault, lastMessage } = await runTurn(config, {
    ...place,
    sessionDir: place.scratchDir,
    prompt: PROMPT,
    env: {},
    mcp: null,
    session: null,
    budget: {},
    emit() {},
  });
  const label = runnerLabel(config);
  if (fault) return { ok: false, detail: fault.message };
  if (lastMessage) return { ok: true, detail: `${label} answered: ${lastMessage}` };
  const what = place.signal.aborted ? `gave no answer in ${PROBE_SECONDS} seconds` : "ended without an answer";
  return { ok: false, detail: `${label} ${what}. Check its model and its connection.` };
}

async function inspectCommand(config: ConfigOf<"shell">, place: Place): Promise<ProbeResult> {
  const [, ...spellings] = FIRST_PROGRAM.exec(config.command) ?? [];
  const program = spellings.find(Boolean) ?? "";
  const output = new Tail();
  const succeeds = async (script: string): Promise<boolean> => {
    const env = { ...environmentOf(config, { env: {} }), COMMAND: config.command, PROGRAM: program };
    return (await runShell(script, { ...place, env, onOutput: (text) => output.add(text) })).exitCode === 0;
  };
  if (!(await succeeds('/bin/sh -n -c "$COMMAND"'))) {
    return { ok: false, detail: `The command is not valid shell. Correct it: ${output.text}` };
  }
  const livesInWorktree = /^[^/]+\//.test(program);
  if (!program || livesInWorktree) {
    return {
      ok: true,
      detail: "The command is valid shell. Its program can only be found in a turn, so it was not run.",
    };
  }
  if (
    await succeeds('found=$(command -v -- "$PROGRAM") && case $found in /*) [ -f "$found" ] && [ -x "$found" ];; esac')
  ) {
    return { ok: true, detail: `The command is valid shell and ${program} exists. It was not run.` };
  }
  return { ok: false, detail: `${program} was not found, or is not executable. Install it, or give its full path.` };
}
