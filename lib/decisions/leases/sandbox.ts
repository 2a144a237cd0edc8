import installers from "@/lib/core/installers.json" with { type: "json" };
import { option, question, withdraw } from "@/lib/decisions/flow/question";
import type { Decision } from "@/lib/events/log";
import { listed, type Phrase, paragraphs, say, sentences, shortened } from "@/lib/messages/message";
import { isSamePhrase } from "@/lib/messages/render";
import type { TurnEvent } from "@/lib/model/agent";
import type { GoalState } from "@/lib/model/state";
import type { Row, Verdict } from "@/lib/model/verdict";
import { observed } from "@/lib/state/work";

/** Why a machine has no sandbox, and the one command that gives it one, where there is such a command. */
export interface Lack {
  cause: Phrase;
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

export function describeLack({ cause, command }: Lack): Phrase {
  const remedy = command ? say("sandbox.install", { command }) : say("sandbox.needs");
  return paragraphs(say("sandbox.cannotStart", { cause }), remedy, say("sandbox.inContainer"));
}

export const noSandbox = question({
  type: "sandbox",
  local: true,
  word: (lack: Lack) => ({
    blocksNothing: true,
    question: say("question.sandbox"),
    context: describeLack(lack),
    recommendation: say("question.sandbox.advice"),
    options: [option("retry", "option.lookAgain", "outcome.askedAgain")],
  }),
});

/** It is about the machine, so one question stands for every goal. People and outside agents work on meanwhile. */
export function* askForSandbox(state: GoalState, goals: Iterable<GoalState>, lack: Lack): Decision {
  if ([...goals].every((other) => noSandbox.open(other).length === 0)) yield* noSandbox.ask(state, null, lack);
}

export function* withdrawSandboxQuestion(state: GoalState, isOff: boolean): Decision {
  yield* withdraw(noSandbox.open(state), say(isOff ? "sandbox.turnedOff" : "sandbox.works"));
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
  read(event: TurnEvent, isPlainCommand = false): void {
    if (event.type === "tool_result") this.add(`${event.output}\n`);
    else if (event.type === "output" && isPlainCommand) this.add(event.text);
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

export const explainRefusal = (paths: string[]): Phrase => say("sandbox.refusedWrite", { paths: listed(paths) });

export function* noteRefusedWrites(state: GoalState, card: string, paths: string[] = [], now: number): Decision {
  const text = explainRefusal(paths);
  if (paths.length === 0 || state.cards.get(card)?.work.evidence.some((item) => isSamePhrase(item.text, text))) return;
  yield { type: "evidence.recorded", card, data: { evidence: [observed(state, now, { text, commit: null })] } };
}

function explained(row: Row, platform: string): Row {
  if (row.status === "passed") return row;
  const refusals = new RefusedWrites(platform);
  for (const { output, exitCode } of row.runs) if (exitCode !== 0) refusals.add(`${output}\n`);
  const paths = refusals.paths();
  if (paths.length === 0) return row;
  // Agents read the detail, and may learn nothing of the hidden check.
  const explanation = row.name === "hidden" ? say("sandbox.refusedHiddenWrite") : explainRefusal(paths);
  return { ...row, detail: sentences(row.detail, explanation) };
}

/** Says whether the checks ran in a sandbox, and where it stood in their way. */
export function withSandboxNotes(verdict: Verdict, sandboxed: boolean, platform: string): Verdict {
  if (!sandboxed) return { ...verdict, sandboxed, limits: [...verdict.limits, say("sandbox.ranWithout")] };
  const rows = verdict.rows.map((row) => explained(row, platform));
  const decisive = rows[verdict.rows.findIndex(({ detail }) => isSamePhrase(detail, verdict.summary))];
  return { ...verdict, sandboxed, rows, summary: decisive ? shortened(decisive.detail, 600) : verdict.summary };
}
