import { listed } from "@/lib/core/text";
import { finishDelivery } from "@/lib/decisions/delivery/ask";
import { type Ask, raiseGate } from "@/lib/decisions/flow/gates";
import { endLease, moveTo } from "@/lib/decisions/flow/move";
import { option } from "@/lib/decisions/flow/questions";
import type { Arrival } from "@/lib/events/goal";
import type { Decision, Recorded } from "@/lib/events/log";
import type { Gate } from "@/lib/model/gate";
import type { GoalStatus } from "@/lib/model/goal";
import type { GoalState } from "@/lib/model/state";

/** Their processes and worktrees stayed behind, and so did the edits that they had not saved. */
function* endTurns(state: GoalState, exportedAt: number): Decision {
  for (const card of [...state.cards.group("inTurn")]) {
    const seconds = Math.max(0, exportedAt - (card.turn?.startedAt ?? exportedAt)) / 1000;
    yield* endLease(card, "stopped");
    if (card.column === "running" || card.column === "verifying") {
      yield* moveTo(card, "ready", "The goal was exported in mid-turn. The work of its earlier turns is kept.");
    }
    const data = { work: null, changed: false, session: null, seconds, counted: false, refunded: false, idle: false };
    yield { type: "turn.settled", card: card.key, data };
  }
}

export function arrivalQuestion(state: GoalState, status: GoalStatus): Ask {
  const verb = status === "active" ? "Resume it" : "Allow them, and close it again";
  const unasked = state.goal.agentCommands === "allow";
  return {
    purpose: { type: "arrival", status },
    kind: "permission",
    question: `${state.goal.key} came from a file. May its commands run on this machine?`,
    context: describeCommands(state),
    recommendation: "Answer only if you trust the file. Checks also run the code that came with it.",
    options: [
      option(
        "resume",
        verb,
        unasked
          ? "These commands, and those that agents write later, run on this machine unasked."
          : "These commands run on this machine, as you.",
      ),
      option("deny", "Not now", "The goal runs nothing. Resuming it asks again."),
    ],
  };
}

/** Leaves a goal that was read from a file paused and at rest, behind one question that shows its commands. */
export function* arrive(state: GoalState, arrival: Arrival): Decision<Gate> {
  const { status } = state.goal;
  yield { type: "goal.loaded", data: arrival };
  // Only an owner of this machine opens its paths.
  if (state.goal.sandbox) yield { type: "goal.configured", data: { sandbox: {} } };
  if (status !== "paused") yield { type: "goal.status_changed", data: { status: "paused" } };
  yield* endTurns(state, Date.parse(arrival.exportedAt));
  if (state.delivery?.status === "running") {
    yield* finishDelivery({
      ok: false,
      detail: "It was under way when the goal was exported. See there how it ended.",
    });
  }
  for (const { key, purpose } of [...state.openGates]) {
    if (!["delivery", "arrival", "repository", "branch", "sandbox"].includes(purpose.type)) continue;
    yield { type: "gate.withdrawn", data: { gate: key, reason: "It was asked about another machine." } };
  }
  return yield* raiseGate(state, null, arrivalQuestion(state, status === "paused" ? "active" : status));
}

const commandFields = new Set(["check", "command", "run", "repro", "setup", "lint", "test", "entry", "hidden"]);

/** By the field's name at any depth, so that a command in a role's result or a question's purpose is found too. */
function commandsIn(value: unknown): string[] {
  if (value === null || typeof value !== "object") return [];
  return Object.entries(value).flatMap(([field, inner]) =>
    commandFields.has(field) && inner && typeof inner !== "object" ? String(inner) : commandsIn(inner),
  );
}

/** Each command that the state holds and that could still run, with what it belongs to. */
export function commandsOf({ goal, cards, openGates, trials, findings }: GoalState): Map<string, string[]> {
  const holders: [string, unknown][] = [
    ...Object.entries({ ...goal.checks, timeoutSeconds: null }).map(([name, check]): [string, unknown] => [
      `checks.${name}`,
      { check },
    ]),
    ...goal.criteria.map((criterion): [string, unknown] => [criterion.id, criterion]),
    ["release", goal.release],
    ["deploy", goal.deploy],
    ...cards.all.map(({ key, check, monitor, result, critique }): [string, unknown] => [
      key,
      [{ check }, monitor, result, critique?.votes.map(({ command }) => ({ command }))],
    ]),
    ...[...openGates].map(({ key, purpose }): [string, unknown] => [key, purpose]),
    ...trials.map((trial): [string, unknown] => ["trial", trial]),
    ...findings.map((finding): [string, unknown] => [finding.id, finding]),
  ];
  const commands = new Map<string, string[]>();
  for (const [name, holder] of holders) {
    for (const command of new Set(commandsIn(holder))) {
      const names = commands.get(command) ?? [];
      names.push(name);
      commands.set(command, names);
    }
  }
  return commands;
}

/** A page or a terminal would drop these, and with them part of what the person is asked to approve. */
const visible = (command: string): string =>
  command.replace(/(?![\n\t])[\p{Cc}\p{Cf}]/gu, (hidden) => `\\u{${hidden.codePointAt(0)?.toString(16)}}`);

export function describeCommands(state: GoalState): string {
  const { workspace, autopilot } = state.goal;
  const commands = [...commandsOf(state)].map(([command, names]) =>
    visible(`# ${listed(names)}\n$ ${command.replaceAll("\n", "\n> ")}`),
  );
  return [
    commands.join("\n\n") || "It holds no command.",
    autopilot && "Autopilot is on, so your agents will be given its cards.",
    workspace?.checkout && workspace.copy.length > 0 && `Checks get your files ${workspace.copy.join(", ")}.`,
    state.proposal?.folder && `It works in the folder ${state.proposal.folder}.`,
  ]
    .filter(Boolean)
    .join("\n\n");
}

/** These must stay as they were written: what is asked for, commands, what they printed, paths and outside references. */
const verbatim = new Set(
  `objective check checks command run repro script release deploy output workspace scope writeScope outputs files
  tests provingTests flakyTests location symbols quote symptomAt causeAt link url source title body brief
  constraints path folder`.split(/\s+/),
);

/** In a person's or an agent's words, `UTF-8` need not be card 8 of the goal UTF. */
const prose = new Set("text question reason context recommendation options option summary note cause".split(" "));

export type Rekey = <Value>(value: Value) => Value;

/** Gives a goal another key in its cards', gates', findings' and artifacts' names, and where Loopboard cites them. */
export function rekeyer(from: string, to: string): Rekey {
  const cited = new RegExp(`(?<![\\w/])${from}(?=-[QF]?\\d+\\b|\\.(?:check|private)\\.)`, "g");
  const rekey = (value: unknown, isOwn: boolean, field = ""): unknown => {
    if (verbatim.has(field) || (!isOwn && prose.has(field))) return value;
    if (typeof value === "string") {
      return value === from && (field === "goal" || field === "key") ? to : value.replace(cited, to);
    }
    if (Array.isArray(value)) return value.map((item) => rekey(item, isOwn));
    if (value === null || typeof value !== "object") return value;
    return Object.fromEntries(Object.entries(value).map(([name, inner]) => [name, rekey(inner, isOwn, name)]));
  };
  return <Value>(value: Value): Value =>
    from === to ? value : (rekey(value, (value as Partial<Recorded>).actor?.kind === "system") as Value);
}

/** The goal's own key, or else the first free one that counts on from it. */
export function freeKey(wanted: string, isTaken: (key: string) => boolean): string {
  let key = wanted;
  for (let suffix = 2; isTaken(key); suffix++) key = `${wanted.replace(/\d+$/, "")}${suffix}`;
  return key;
}
