import { normalised } from "@/lib/core/text";
import { markStale } from "@/lib/decisions/cards/close";
import { checkDependencies, checkFields } from "@/lib/decisions/cards/create";
import { proceed } from "@/lib/decisions/cards/submit";
import { gatesOf, leaveGates } from "@/lib/decisions/flow/gates";
import { endLease, isLanding, moveTo, refuseForRole, refuseWhileLanding } from "@/lib/decisions/flow/move";
import type { Decision } from "@/lib/events/log";
import { refuse, refuseField } from "@/lib/messages/refusal";
import { agentId } from "@/lib/model/agent";
import { type Card, columnLabels, isQueue, statementOf } from "@/lib/model/card";
import type { CardChanges } from "@/lib/model/inputs";
import { type Context, findCard, type GoalState } from "@/lib/model/state";

export function* editCard(state: GoalState, card: Card, input: CardChanges, version?: number): Decision {
  if (version !== undefined && version !== card.version) {
    refuse("illegal_move", `${card.key} was edited since you opened it. Reload it, then make your change again.`);
  }
  refuseWhileLanding(state, card);
  if (input.kind || input.check || input.writeScope?.length) refuseForRole(card, "has no kind, check or write scope");
  const differs = ([field, value]: [string, unknown]): boolean =>
    JSON.stringify(value) !== JSON.stringify(card[field as keyof Card]);
  const changes: CardChanges = Object.fromEntries(Object.entries(input).filter(differs));
  if (Object.keys(changes).length === 0) return;
  checkFields(state, changes);
  const added = changes.dependsOn?.filter((key) => !card.dependsOn.includes(key)) ?? [];
  checkDependencies(state, added, "dependsOn", card);

  const before = normalised(statementOf(card));
  yield { type: "card.edited", card: card.key, data: changes };
  if (card.column === "done" && changes.check !== undefined) yield* markStale(state, card, "Its check was changed.");
  const moot = gatesOf(state, card).filter(
    ({ purpose }) =>
      (purpose.type === "restate" && normalised(statementOf(card)) !== before) ||
      (purpose.type === "check" && changes.check !== undefined) ||
      (purpose.type === "dependency" && !card.dependsOn.includes(purpose.dropped)),
  );
  yield* leaveGates(card, moot, "The card was edited.");
  if (moot.length > 0) yield* proceed(state, card, "The card was edited.");
}

/** A message to a card in an agent's hands sends it back to that agent, and counts as no failure. */
export function* commentOn(state: GoalState, card: Card, text: string, { agents }: Context): Decision {
  yield { type: "card.commented", card: card.key, data: { text } };
  const acceptance = card.column === "gated" ? gatesOf(state, card, "acceptance") : [];
  const inChecks = card.column === "verifying" && !isLanding(state, card);
  if (!card.lease?.dispatched && !inChecks && acceptance.length === 0) return;
  yield* endLease(card, "stopped");
  yield* leaveGates(card, acceptance, "A person sent the card back.");
  if (card.gates.length > 0) return;
  yield* moveTo(card, "ready", "A person sent it back with a message.");
  const agent = agents.get(agentId(card.lastAgent ?? ""));
  if (agent?.runner) yield { type: "card.resuming", card: card.key, data: { agent: agent.name } };
}

export interface Place {
  before?: string;
  after?: string;
}

const SMALLEST_GAP = 1e-9;
const RESPACED_GAP = 1e-3;

/** A rank between its neighbours' for the card at `index`. Where that gap is used up, they are spread out too. */
function ranksAround(order: Card[], index: number, ceiling: number): [Card, number][] {
  for (let reach = 0; ; reach++) {
    const from = Math.max(0, index - reach);
    const cards = order.slice(from, index + reach + 1);
    const high = order[from + cards.length]?.rank ?? ceiling;
    const low = order[from - 1]?.rank ?? high - cards.length - 1;
    const gap = (high - low) / (cards.length + 1);
    if (gap >= (reach === 0 ? SMALLEST_GAP : RESPACED_GAP))
      return cards.map((card, at) => [card, low + gap * (at + 1)]);
  }
}

/** A queue is sorted by priority first, so the card takes the priority of the one that it is put beside. */
export function* reorderCard(state: GoalState, card: Card, { before, after }: Place): Decision {
  const otherKey = before ?? after;
  if (!otherKey || (before && after)) refuseField("before", "Name one card, as either `before` or `after`.");
  const other = findCard(state, otherKey);
  if (other === card) refuseField(before ? "before" : "after", "Name another card.");
  if (!isQueue(card.column)) {
    refuse("illegal_move", `${card.key} is in ${columnLabels[card.column]}. Only Backlog and Ready can be reordered.`);
  }
  if (other.column !== card.column) {
    refuse("illegal_move", `${other.key} is not in ${columnLabels[card.column]}. Choose a card that is.`);
  }
  for (const each of [card, other]) refuseForRole(each, "always goes first");

  yield* editCard(state, card, { priority: other.priority });
  const order = state.cards
    .in(card.column)
    .filter((peer) => peer !== card && !peer.role && peer.priority === other.priority);
  const index = order.indexOf(other) + (before ? 0 : 1);
  order.splice(index, 0, card);
  // The ceiling is the rank of the next card to be filed, which must still come last.
  for (const [each, rank] of ranksAround(order, index, state.cards.all.length + 1)) {
    yield { type: "card.reordered", card: each.key, data: { rank, ...(each === card && { before, after }) } };
  }
}
