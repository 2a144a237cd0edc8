import { isOutsidePattern, leavesFolder } from "@/lib/core/paths";
import { finishDelivery } from "@/lib/decisions/delivery/ask";
import { endLease, moveTo } from "@/lib/decisions/flow/move";
import { withdraw } from "@/lib/decisions/flow/question";
import { arrival } from "@/lib/decisions/goals/arrival";
import { nothing } from "@/lib/events/define";
import { checkStored, type DataOf, type Decision } from "@/lib/events/log";
import { say } from "@/lib/messages/message";
import { Explained } from "@/lib/messages/refusal";
import type { Gate } from "@/lib/model/gate";
import { type Context, type GoalState, partsOf } from "@/lib/model/state";
import { enact } from "@/lib/state/evolve";
import { restore, snapshotOf } from "@/lib/state/snapshot";
import { kindOf } from "./answer";
import { react, tick } from "./tick";

/** Their processes and folders stayed behind, and so did the edits that they had not saved. */
export function* endTurns(state: GoalState, exportedAt: number): Decision {
  for (const card of [...state.cards.group("inTurn")]) {
    const seconds = Math.max(0, exportedAt - (card.turns.current?.startedAt ?? exportedAt)) / 1000;
    yield* endLease(card, "stopped");
    if (card.place.column === "running" || card.place.column === "verifying") {
      yield* moveTo(card, "ready", say("load.exportedMidTurn"));
    }
    const data = { work: null, changed: false, session: null, seconds, counted: false, refunded: false, idle: false };
    yield { type: "turn.settled", card: card.key, data };
  }
}

/** Every commit that the state can hand to git. */
export function commitsOf({ tip, userHead, landing, queue, trials, cards, unmerged, formerTips }: GoalState): string[] {
  const named = [
    tip,
    userHead,
    ...partsOf(landing).map(({ commit }) => commit),
    ...formerTips,
    ...[...unmerged, ...(landing?.replayed ?? [])].map(({ commit }) => commit),
    ...(landing?.replayed ?? []).flatMap(({ to, conflict }) => [to, conflict?.work]),
    ...queue.map((change) => (change.type === "card" ? null : change.commit)),
    ...trials.map(({ commit }) => commit),
    ...cards.all.flatMap(({ work, proof, statement, attempts }) => [
      ...[work.commit, statement.merges, proof.judgedWork, proof.since, proof.landedCommit],
      ...[proof.verdict?.base, proof.verdict?.candidate],
      ...[...attempts.failed, ...proof.landings, ...(proof.verdict?.heldBack ?? [])].map(({ commit }) => commit),
    ]),
  ];
  return [...new Set(named.filter((commit) => commit !== null && commit !== undefined))];
}

/** Throws where a state that was replayed from a file could not be run. It changes nothing. */
export function checkSound(state: GoalState, context: Context): void {
  // Keys and fences become folders, and commits become git's arguments.
  for (const [index, { key, turns, place }] of state.cards.all.entries()) {
    const counted = Number.isInteger(turns.lastFence) && Number.isInteger(place.monitor?.id ?? 0);
    if (key !== `${state.goal.key}-${index + 1}` || !counted) throw new Explained(say("load.cardOutOfPlace", { key }));
  }
  const foreign = [...state.gates.keys()].find((key, index) => key !== `${state.goal.key}-Q${index + 1}`);
  if (foreign !== undefined) throw new Explained(say("load.gateOutOfPlace", { foreign }));
  for (const gate of state.gates.values()) checkStored(kindOf(gate).about ?? nothing, gate.purpose);
  const odd = commitsOf(state).find((commit) => typeof commit !== "string" || !/^[0-9a-f]{40,64}$/.test(commit));
  if (odd !== undefined) throw new Explained(say("load.notACommit", { odd }));
  const outside = state.goal.workspace?.copy.find(isOutsidePattern);
  if (outside) throw new Explained(say("load.copiesOutside", { outside }));

  const { folder = "" } = state.goal.workspace ?? {};
  if (leavesFolder(folder)) throw new Explained(say("load.worksOutside", { folder }));

  const trial = restore(JSON.parse(JSON.stringify(snapshotOf(state))));
  const loaded = { from: trial.goal.key, exportedAt: trial.goal.createdAt, workspace: trial.goal.workspace };
  for (const decision of [arrive(trial, loaded), react(trial, new Set(), context), tick(trial, context)]) {
    enact<unknown>(trial, decision, context, () => {});
  }
}

/** Leaves a goal that was read from a file paused and at rest, behind one question that shows its commands. */
export function* arrive(state: GoalState, loaded: DataOf<"goal.loaded">): Decision<Gate> {
  const { status } = state.goal;
  yield { type: "goal.loaded", data: loaded };
  // Only an owner of this machine opens its paths.
  if (state.goal.sandbox) yield { type: "goal.configured", data: { sandbox: {} } };
  if (status !== "paused") yield { type: "goal.status_changed", data: { status: "paused" } };
  yield* endTurns(state, Date.parse(loaded.exportedAt));
  if (state.delivery?.status === "running")
    yield* finishDelivery(state, { ok: false, detail: say("load.exportedMidDelivery") });
  yield* withdraw(
    [...state.openGates].filter((gate) => kindOf(gate).local),
    say("load.otherMachine"),
  );
  return yield* arrival.ask(state, null, state, status === "paused" ? "active" : status);
}
