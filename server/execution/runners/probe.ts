import { randomUUID } from "node:crypto";
import { mkdir, mkdtemp } from "node:fs/promises";
import { join } from "node:path";
import { redactor } from "@/lib/core/redact";
import { clip } from "@/lib/core/text";
import { english } from "@/lib/messages/render";
import { type ConfigOf, type RunnerConfig, runnerLabel } from "@/lib/model/runners";
import { type SandboxPolicy, sandboxPolicy } from "@/lib/model/sandbox";
import type { Host } from "@/server/base/host";
import { runShell } from "@/server/execution/process/run";
import { inSandbox, removeScratch, scratchRoot } from "@/server/execution/sandbox/sandbox";
import { withDeadline } from "./deadline";
import { environmentOf } from "./environment";
import { clientsRunBy, commandOf } from "./programs";
import { runTurn, secretsOf } from "./registry";
import type { TurnRequest } from "./runner";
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

type Place = Pick<TurnRequest, "cwd" | "sessionDir" | "sandbox" | "tag" | "signal">;

/** A cheap test of a runner in a scratch folder: one short exchange with its model, or a look at its command. */
export async function probeRunner(
  host: Omit<Host, "artifacts">,
  config: RunnerConfig,
  signal: AbortSignal,
  policy: SandboxPolicy = sandboxPolicy(),
): Promise<ProbeResult> {
  await mkdir(scratchRoot(host), { recursive: true, mode: 0o700 });
  const sessionDir = await mkdtemp(join(scratchRoot(host), "test-"));
  try {
    const cwd = join(sessionDir, "work");
    await mkdir(cwd);
    const clients = { names: clientsRunBy(config) };
    const confinement = { purpose: "turn", root: cwd, workspace: null, policy, clients } as const;
    const { ok, detail } = await inSandbox(host, confinement, commandOf(config), (sandbox) => {
      const tag = `${host.processTag}/probe-${randomUUID()}`;
      const place: Place = { cwd, sessionDir, sandbox, tag, signal: withDeadline(signal, PROBE_SECONDS * 1000) };
      return config.kind === "shell" ? inspectCommand(config, place) : exchange(config, place);
    });
    if (signal.aborted) return { ok: false, detail: "The test was stopped." };
    return { ok, detail: clip(host.redact(redactor(secretsOf(config))(detail)), 2000) };
  } finally {
    await removeScratch(sessionDir);
  }
}

async function exchange(config: RunnerConfig, place: Place): Promise<ProbeResult> {
  const { fault, lastMessage } = await runTurn(config, {
    ...place,
    prompt: PROMPT,
    env: {},
    mcp: null,
    secrets: [],
    session: null,
    moved: false,
    budget: {},
    emit() {},
  });
  const label = runnerLabel(config);
  if (fault) return { ok: false, detail: english(fault.message) };
  if (lastMessage) return { ok: true, detail: `${label} answered: ${lastMessage}` };
  const what = place.signal.aborted ? `gave no answer in ${PROBE_SECONDS} seconds` : "ended without an answer";
  return { ok: false, detail: `${label} ${what}. Check its model and its connection.` };
}

async function inspectCommand(config: ConfigOf<"shell">, { cwd, sandbox, tag, signal }: Place): Promise<ProbeResult> {
  const [, ...spellings] = FIRST_PROGRAM.exec(config.command) ?? [];
  const program = spellings.find(Boolean) ?? "";
  const output = new Tail();
  const succeeds = async (script: string): Promise<boolean> => {
    const env = { ...environmentOf(config, { env: {} }), COMMAND: config.command, PROGRAM: program };
    const place = { cwd, launcher: sandbox.launcher, tag, signal };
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
