import { hasEnded } from "@/lib/core/columns";
import { nextStep } from "@/lib/decisions/scheduling/next";
import { cardObstacle } from "@/lib/decisions/scheduling/obstacles";
import { waitingOn } from "@/lib/decisions/scheduling/peers";
import type { Recorded } from "@/lib/events/log";
import { english } from "@/lib/messages/render";
import { isClosed } from "@/lib/model/card";
import type { Context, GoalState } from "@/lib/model/state";
import { actsOf, LISTED } from "@/lib/views/acts";
import { criteriaOf } from "@/lib/views/criteria";

export function ensure(holds: unknown, what: string, about?: object): void {
  if (!holds) throw new Error(`Invariant broken: ${what}${about ? `\n${JSON.stringify(about)}` : ""}`);
}

/** What has been run, and what people have said, by the log alone. */
export class Evidence {
  private readonly trials = new Map<number, string>();
  private readonly held = new Set<string>();
  private readonly lastOutcome = new Map<string, string>();
  private readonly vouchedFor = new Set<string>();

  record({ goal }: GoalState, { type, data, seq, actor, card = "" }: Recorded): void {
    const textOf = (id: string) => goal.criteria.find((criterion) => criterion.id === id)?.text;
    if (type === "trial.requested") this.trials.set(seq, `${textOf(data.about.id)} ${data.command} ${data.commit}`);
    if (type === "trial.finished" && data.status === "passed") this.held.add(this.trials.get(data.id));
    if (type === "criterion.checked" && actor.kind === "person" && data.holds)
      this.held.add(`${textOf(data.id)} ${null} ${data.commit}`);

    if (type === "verdict.recorded") this.lastOutcome.set(card, data.verdict.outcome);
    if (type === "card.approved" && actor.kind === "person") this.vouchedFor.add(card);
    if (type === "card.written_back" || type === "card.reopened") this.vouchedFor.delete(card);
    if (type === "race.ended" && data.winner)
      ensure(this.lastOutcome.get(data.winner) === "passed", `a run stands behind ${data.winner}'s win`);
    if (type !== "card.completed") return;
    if (data.grade === "accepted" || data.grade === "overridden")
      ensure(actor.kind === "person" || this.vouchedFor.has(card), `a person stands behind ${card}'s ${data.grade}`);
    else if (data.grade === "proven")
      ensure(this.lastOutcome.get(card) === "passed", `a run stands behind ${card}'s proof`);
    else ensure(this.lastOutcome.has(card), `${card} was checked before it was ${data.grade}`);
  }

  checkTicks(state: GoalState): void {
    for (const criterion of criteriaOf(state)) {
      const { holds, text, check } = criterion;
      ensure(
        !holds || this.held.has(`${text} ${check} ${state.tip}`),
        "a run or a person stands behind a tick",
        criterion,
      );
    }
  }
}

/** Every open card and question names who it waits for, and an ended goal asks nothing. */
export function checkWaits(state: GoalState, context: Context): void {
  const { goal, cards, openGates } = state;
  const asked = [...state.gates.values()].filter(({ status }) => status === "open");
  if (hasEnded(goal)) {
    ensure(asked.length + openGates.size === 0, "an ended goal asks nothing", asked);
    return;
  }
  const acts = actsOf(state, nextStep(state, context), context);
  ensure(acts.length > 0 || cards.all.every(isClosed), "someone acts while a card is open");
  for (const gate of asked.slice(0, LISTED))
    ensure(
      acts.some(({ kind, what }) => kind === "person" && what === gate.question),
      "a question waits for a person",
      gate,
    );
  const named = new Set(acts.map(({ card }) => card));
  for (const column of ["running", "verifying", "monitoring"] as const)
    for (const card of cards.in(column).slice(0, LISTED)) ensure(named.has(card.key), "someone has the card", card);
  ensure(cards.in("backlog").length === 0 || named.has(cards.in("backlog")[0].key), "the backlog waits for a person");
  if (goal.status === "paused" || cards.in("running").length + asked.length > 0) return;
  const reasons = acts.map(({ why }) => english(why)).join("\n");
  for (const card of cards.in("ready")) {
    const why = waitingOn(state, card, context);
    const isNamed = why ? reasons.includes(english(why)) : cards.in("ready").some(({ key }) => named.has(key));
    ensure(
      isNamed || cardObstacle(state, card, context.now)?.code === "dependency_open",
      "a ready card names who it waits for",
      card,
    );
  }
}
