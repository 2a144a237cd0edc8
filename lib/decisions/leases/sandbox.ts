import installers from "@/lib/core/installers.json";
import { clip, listed } from "@/lib/core/text";
import { raiseGate } from "@/lib/decisions/flow/gates";
import { option } from "@/lib/decisions/flow/questions";
import { observed } from "@/lib/events/card";
import type { Decision } from "@/lib/events/log";
import type { TurnEvent } from "@/lib/model/agent";
import type { RunnerKind } from "@/lib/model/runners";
import type { GoalState } from "@/lib/model/state";
import type { Row, Verdict } from "@/lib/model/verdict";

/** Why a machine has no sandbox, and the one command that gives it one, where there is such a command. */
export interface Lack {
  cause: string;
  command: string | null;
}

interface LinuxMachine {
  installed: boolean;
  isRoot: boolean;
  hasProgram(name: string): boolean;
  /** As on Ubuntu since 24.04, where only a program with a profile may make a user namespace. */
  appArmorRestricts: boolean;
  namespacesOff: boolean;
}

const PROFILE = "abi <abi/4.0>, profile bwrap /usr/bin/bwrap flags=(unconfined) { userns, }";

export function commandToMend(machine: LinuxMachine): string | null {
  const sudo = machine.isRoot ? "" : "sudo ";
  const install = Object.entries(installers).find(([manager]) => machine.hasProgram(manager))?.[1];
  if (!machine.installed && !install) return null;
  const steps = [
    !machine.installed && `${sudo}${install}`,
    machine.namespacesOff && `${sudo}sysctl -w user.max_user_namespaces=15000`,
    machine.appArmorRestricts &&
      !machine.isRoot &&
      `echo '${PROFILE}' | sudo tee /etc/apparmor.d/bwrap && sudo apparmor_parser -r /etc/apparmor.d/bwrap`,
  ];
  return steps.filter(Boolean).join(" && ") || null;
}

const ALTERNATIVE = "If Loopboard already runs in a container, you can start it with LOOPBOARD_SANDBOX=off.";

export function describeLack({ cause, command }: Lack): string {
  const remedy = command ? `Run \`${command}\` to get one.` : "On Linux it needs bubblewrap, and user namespaces.";
  return [`No sandbox can start on this machine: ${cause}`, remedy, ALTERNATIVE].join("\n\n");
}

export const WAITS_FOR_SANDBOX = "Waits for a sandbox";

/** It is about the machine, so one question stands for every goal. People and outside agents work on meanwhile. */
export function* askForSandbox(state: GoalState, goals: Iterable<GoalState>, lack: Lack): Decision {
  if ([...goals].some(({ openGates }) => openGates.about("sandbox").length > 0)) return;
  yield* raiseGate(state, null, {
    purpose: { type: "sandbox" },
    blocksNothing: true,
    question: "Agents and checks wait for a sandbox. Can an owner install one on the server?",
    context: describeLack(lack),
    recommendation: "Once a sandbox works, this question withdraws itself and the work goes on. No restart is needed.",
    options: [option("retry", "Look again", "If there is still no sandbox, you are asked again.")],
  });
}

export function* withdrawSandboxQuestion(state: GoalState, isOff: boolean): Decision {
  const reason = isOff ? "The sandbox was turned off." : "The sandbox works.";
  for (const { key } of state.openGates.about("sandbox")) yield { type: "gate.withdrawn", data: { gate: key, reason } };
}

const MOST_PATHS = 5;
const LONGEST_LINE = 500;
/** In quotes, or else a word. A program's own name comes first in its message, so the last path is the file's. */
const PATH = /['"‘`]([^'"‘’`\n]*\/[^'"‘’`\n]*)['"’`]|(?<=^|\s)([~.\w]*\/[^\s'"’`:,()]+)/g;

/** Finds refused writes in what commands print. The kernel tells only the command, so there is no other trace. */
export class RefusedWrites {
  private readonly found = new Set<string>();
  private readonly mark: RegExp;
  private unfinished = "";

  constructor(platform: string) {
    this.mark = platform === "darwin" ? /peration not permitted/ : /ead-only file system/;
  }

  /** What a client itself prints is about its own files, and no concern of the card's. */
  read(event: TurnEvent, runner: RunnerKind): void {
    if (event.type === "tool_result") this.add(`${event.output}\n`);
    else if (event.type === "output" && runner === "shell") this.add(event.text);
  }

  add(more: string): void {
    if (this.found.size >= MOST_PATHS) return;
    const text = this.unfinished + more;
    const end = text.lastIndexOf("\n") + 1;
    this.unfinished = text.slice(Math.max(end, text.length - LONGEST_LINE));
    if (!this.mark.test(text)) return;
    for (const line of text.slice(0, end).split("\n")) {
      const [, quoted, bare] =
        (line.length <= LONGEST_LINE && this.mark.test(line) && [...line.matchAll(PATH)].at(-1)) || [];
      const path = quoted ?? bare;
      if (path) this.found.add(path);
    }
  }

  paths(): string[] {
    this.add("\n");
    return [...this.found].slice(0, MOST_PATHS);
  }
}

export const explainRefusal = (paths: string[]): string =>
  `The sandbox refused a write to ${listed(paths)}. If the work needs that, an owner can allow it in the goal's settings, under sandbox.write.`;

export function* noteRefusedWrites(state: GoalState, card: string, paths: string[] = [], now: number): Decision {
  const text = explainRefusal(paths);
  if (paths.length === 0 || state.cards.get(card)?.evidence.some((item) => item.text === text)) return;
  yield { type: "evidence.recorded", card, data: { evidence: [observed(state, now, { text, commit: null })] } };
}

function explained(row: Row, platform: string): Row {
  if (row.status === "passed") return row;
  const refusals = new RefusedWrites(platform);
  for (const { output, exitCode } of row.runs) if (exitCode !== 0) refusals.add(`${output}\n`);
  const paths = refusals.paths();
  if (paths.length === 0) return row;
  // Agents read the detail, and may learn nothing of the hidden check.
  const explanation =
    row.name === "hidden"
      ? "The sandbox refused it a write. An owner can allow that in the goal's settings, under sandbox.write."
      : explainRefusal(paths);
  return { ...row, detail: `${row.detail} ${explanation}` };
}

/** Says whether the checks ran in a sandbox, and where it stood in their way. */
export function withSandboxNotes(verdict: Verdict, sandboxed: boolean, platform: string): Verdict {
  if (!sandboxed) {
    const limit =
      "The checks ran with no sandbox, so the code under test could reach the hidden check and the machine.";
    return { ...verdict, sandboxed, limits: [...verdict.limits, limit] };
  }
  const rows = verdict.rows.map((row) => explained(row, platform));
  const decisive = rows[verdict.rows.findIndex(({ detail }) => detail === verdict.summary)];
  return { ...verdict, sandboxed, rows, summary: decisive ? clip(decisive.detail, 600) : verdict.summary };
}
