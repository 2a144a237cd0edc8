import { isQueue } from "@/lib/core/columns";
import { namedAttachments } from "@/lib/decisions/cards/attachments";
import { markStale } from "@/lib/decisions/cards/close";
import { checkDependencies, checkFields } from "@/lib/decisions/cards/create";
import { planApproval, plansFirst } from "@/lib/decisions/cards/plan";
import { acceptance, proceed } from "@/lib/decisions/cards/submit";
import {
  carryOn,
  endLease,
  isLanding,
  moveTo,
  refuseForEntry,
  refuseForRole,
  refuseWhileLanding,
  resumeWith,
} from "@/lib/decisions/flow/move";
import { gatesOf, leaveGates } from "@/lib/decisions/flow/question";
import { entriesOf } from "@/lib/decisions/race/entries";
import type { Decision } from "@/lib/events/log";
import { say } from "@/lib/messages/message";
import { refuse, refuseField } from "@/lib/messages/refusal";
import { type Agents, agentId } from "@/lib/model/agent";
import { type Card, columnName, type Statement } from "@/lib/model/card";
import type { CardChanges } from "@/lib/model/inputs";
import { isRacing } from "@/lib/model/race";
import { type Context, findCard, type GoalState } from "@/lib/model/state";
import { kindOf } from "./answer";

export function* editCard(state: GoalState, card: Card, input: CardChanges, version?: number): Decision {
  if (version !== undefined && version !== card.statement.version) {
    refuse("illegal_move", say("card.editedMeanwhile", { card: card.key }));
  }
  refuseWhileLanding(state, card);
  refuseForEntry(card);
  if (input.kind || input.check || input.planFirst || input.writeScope?.length)
    refuseForRole(card, say("role.hasNoKind"));
  const shown = { labels: [], ...card.statement, planFirst: plansFirst(state, card) };
  const differs = ([field, value]: [string, unknown]): boolean =>
    JSON.stringify(value) !== JSON.stringify(shown[field as keyof Statement]);
  const changes: CardChanges = Object.fromEntries(Object.entries(input).filter(differs));
  if (Object.keys(changes).length === 0) return;
  checkFields(state, changes);
  const added = changes.dependsOn?.filter((key) => !card.statement.dependsOn.includes(key)) ?? [];
  checkDependencies(state, added, "dependsOn", card);

  const before = card.statement;
  yield { type: "card.edited", card: card.key, data: changes };
  if (card.place.column === "done" && changes.check !== undefined)
    yield* markStale(state, card, say("reason.checkChanged"));
  const moot = gatesOf(state, card).filter((gate) =>
    kindOf(gate).settledByEdit?.(card, gate.purpose, { before, changes }),
  );
  yield* leaveGates(card, moot, say("reason.edited"));
  if (moot.length === 0) return;
  yield* proceed(state, card, say("reason.edited"));
  yield* carryOn(state, card);
}

/** A message to a card in an agent's hands sends it back to that agent, and counts as no failure. */
export function* commentOn(
  state: GoalState,
  card: Card,
  { text = "", attachments: names }: { text?: string; attachments?: string[] },
  { agents }: Context,
): Decision {
  const attachments = namedAttachments(card, names).map(({ name }) => name);
  if (!text && attachments.length === 0) refuseField("text", say("input.empty"));
  yield { type: "card.commented", card: card.key, data: { text, ...(attachments.length > 0 && { attachments }) } };
  for (const each of [card, ...(isRacing(card) ? entriesOf(state, card) : [])]) yield* sendBack(state, each, agents);
}

function* sendBack(state: GoalState, card: Card, agents: Agents): Decision {
  const asked =
    card.place.column === "gated" ? [acceptance, planApproval].flatMap(({ open }) => open(state, card)) : [];
  const inChecks = card.place.column === "verifying" && !isLanding(state, card);
  if (!card.turns.lease?.dispatched && !inChecks && asked.length === 0) return;
  yield* endLease(card, "stopped");
  yield* leaveGates(card, asked, say("reason.sentBack"));
  if (card.place.gates.length > 0) return;
  yield* moveTo(card, "ready", say("reason.sentBackWithMessage"));
  const agent = agents.get(agentId(card.turns.lastAgent ?? ""));
  if (agent?.runner) yield* resumeWith(card, agent.name);
}

export interface Neighbour {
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
    const high = order[from + cards.length]?.place.rank ?? ceiling;
    const low = order[from - 1]?.place.rank ?? high - cards.length - 1;
    const gap = (high - low) / (cards.length + 1);
    if (gap >= (reach === 0 ? SMALLEST_GAP : RESPACED_GAP))
      return cards.map((card, at) => [card, low + gap * (at + 1)]);
  }
}

/** A queue is sorted by priority first, so the card takes the priority of the one that it is put beside. */
export function* reorderCard(state: GoalState, card: Card, { before, after }: Neighbour): Decision {
  const otherKey = before ?? after;
  if (!otherKey || (before && after)) refuseField("before", say("move.beforeOrAfter"));
  const other = findCard(state, otherKey);
  if (other === card) refuseField(before ? "before" : "after", say("move.besideItself"));
  if (!isQueue(card.place.column)) {
    refuse("illegal_move", say("move.notAQueue", { card: card.key, column: columnName(card.place.column) }));
  }
  if (other.place.column !== card.place.column) {
    refuse("illegal_move", say("move.otherColumn", { other: other.key, column: columnName(card.place.column) }));
  }
  for (const each of [card, other]) refuseForRole(each, say("role.goesFirst"));

  yield* editCard(state, card, { priority: other.statement.priority });
  const order = state.cards
    .in(card.place.column)
    .filter((peer) => peer !== card && !peer.statement.role && peer.statement.priority === other.statement.priority);
  const index = order.indexOf(other) + (before ? 0 : 1);
  order.splice(index, 0, card);
  // The ceiling is the rank of the next card to be filed, which must still come last.
  for (const [each, rank] of ranksAround(order, index, state.cards.all.length + 1)) {
    yield { type: "card.reordered", card: each.key, data: { rank, ...(each === card && { before, after }) } };
  }
}
