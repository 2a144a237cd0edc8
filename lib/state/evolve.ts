import { isoTime } from "@/lib/core/text";
import { type Decision, type Recorded, typeOf } from "@/lib/events/log";
import type { Card, Parts } from "@/lib/model/card";
import { type Context, findCard, findGate, type GoalState, initialState } from "@/lib/model/state";
import { attempts } from "./attempts";
import { goalEffects } from "./goal";
import { noteByKind } from "./kind-records";
import type { Heard, Moment, Owner } from "./owner";
import { place } from "./place";
import { proof } from "./proof";
import { statement } from "./statement";
import { turns } from "./turns";
import { work } from "./work";

const owners: { [Part in keyof Parts]: Owner<Parts[Part]> } = { statement, place, turns, work, attempts, proof };

type Listener = (part: object, data: object, moment: Moment) => object | false;

/** By event, the parts that it may change. */
const listeners = new Map<string, [keyof Parts, Listener][]>();
for (const [part, { on }] of Object.entries(owners)) {
  for (const [type, listener] of Object.entries(on))
    listeners.set(type, [...(listeners.get(type) ?? []), [part as keyof Parts, listener as Listener]]);
}

/** A spread is several times quicker where it meets objects of few shapes. */
function copyOf(card: Card, name: keyof Parts): object {
  if (name === "place") return { ...card.place };
  if (name === "work" || name === "proof") return { ...card[name] };
  return name === "turns" ? { ...card.turns } : { ...card[name] };
}

function changesOf(type: keyof Heard, data: object, moment: Moment): Partial<Parts> {
  const changes: Record<string, object> = {};
  for (const [name, listener] of listeners.get(type) ?? []) {
    const changed = listener(moment.card[name], data, moment);
    if (changed) changes[name] = Object.assign(copyOf(moment.card, name), changed);
  }
  return changes;
}

function addCard(
  state: GoalState,
  { card: key = "", data, seq, at, actor }: Recorded & { type: "card.created" },
): void {
  const blank: Card = {
    key,
    goal: state.goal.key,
    number: state.cards.all.length + 1,
    createdBy: actor.name,
    createdAt: isoTime(at),
    statement: statement.blank,
    place: place.blank,
    turns: turns.blank,
    work: work.blank,
    attempts: attempts.blank,
    proof: proof.blank,
  };
  state.cards.add(Object.assign(blank, changesOf("card.created", data, { card: blank, state, seq, at, actor })));
  if (!data.parent || data.entrant) return;
  const parent = findCard(state, data.parent);
  state.cards.update(parent, changesOf("card.split", { child: key }, { card: parent, state, seq, at, actor }));
}

function cardsConcerned(state: GoalState, event: Recorded): Card[] {
  if (event.type === "goal.loaded") return state.cards.all;
  if (event.type === "gate.answered" || event.type === "gate.withdrawn")
    return findGate(state, event.data.gate).cards.map((key) => findCard(state, key));
  if (event.type === "change.landed" && event.data.change.type === "sync")
    return state.landing?.replayed ? state.cards.all : [];
  return event.card && listeners.has(event.type) ? [findCard(state, event.card)] : [];
}

function apply(state: GoalState, event: Recorded): void {
  if (event.type === "card.created") return void addCard(state, event);
  const { type, data, seq, at, actor } = event;
  const changes = cardsConcerned(state, event).map(
    (card) => [card, changesOf(type, data, { card, state, seq, at, actor })] as const,
  );
  noteByKind(state, event);
  Object.assign(state, goalEffects[type]?.(state, data as never, event));
  for (const [card, changed] of changes) state.cards.update(card, changed);
}

/** Changes the state in place, in time that does not grow with the board. */
export function evolve(before: GoalState | undefined, event: Recorded): GoalState {
  const state =
    event.type === "goal.created" ? initialState(event.data.goal, event.data.tip, event.actor.name) : before;
  if (!state) throw new Error(`The log starts with ${event.type}, not with a goal.`);
  apply(state, event);
  state.seq = event.seq;
  return state;
}

/** Runs a decision to its end, and hands over each event once it is applied, with its data as JSON. */
export function enact<Result>(
  state: GoalState,
  decision: Decision<Result>,
  { now, actor }: Context,
  onEvent: (event: Recorded, json: string) => void,
): Result {
  const by = { kind: actor.kind, name: actor.name };
  for (let step = decision.next(); ; step = decision.next()) {
    if (step.done) return step.value;
    const seq = typeOf(step.value).transient ? state.seq : state.seq + 1;
    // It is applied as it will be read back, so that an undefined field cannot set memory and the log apart.
    const { type, card, data } = step.value;
    const json = JSON.stringify(data);
    const event = { type, card, data: JSON.parse(json), seq, at: now, actor: by } as Recorded;
    evolve(state, event);
    onEvent(event, json);
  }
}
