import { dropCard } from "@/lib/decisions/cards/close";
import { checkNewCards } from "@/lib/decisions/cards/create";
import { needsPlan } from "@/lib/decisions/cards/plan";
import { acceptance, proceed } from "@/lib/decisions/cards/submit";
import { moveTo, refuseForEntry, refuseWhileGated, refuseWhileLanding, setBack } from "@/lib/decisions/flow/move";
import { leaveGates } from "@/lib/decisions/flow/question";
import { checkCard } from "@/lib/decisions/leases/claim";
import { closeRound, opensRound } from "@/lib/decisions/scheduling/next";
import { dispatchObstacle, unfit } from "@/lib/decisions/scheduling/peers";
import { spentRounds } from "@/lib/decisions/scheduling/quota";
import type { Decision } from "@/lib/events/log";
import { say } from "@/lib/messages/message";
import { refuse, refuseField } from "@/lib/messages/refusal";
import { type Agent, findAgent } from "@/lib/model/agent";
import { type Card, columnName, isClosed } from "@/lib/model/card";
import { isFinalist, isRacing } from "@/lib/model/race";
import { type Context, type GoalState, nextCardKey } from "@/lib/model/state";
import { askedOf, entriesOf, isStalled, isUsable, openEntriesOf, tendEntry } from "./entries";
import { callOff, crown, endWithoutWinner, takeWork, undecidedRace } from "./outcome";

/** A race is for work that the checks can prove with no person. */
function checkProvable({ goal }: GoalState, card: Card): void {
  const { kind, check, merges, children } = card.statement;
  refuseForEntry(card);
  if ((kind !== "task" && kind !== "fix") || merges || children.length > 0)
    refuse("illegal_move", say("race.wrongKind", { card: card.key }));
  if (!goal.workspace || !(goal.checks.test || check)) refuse("illegal_move", say("race.needsChecks"));
}

function checkEntrant(state: GoalState, card: Card, agent: Agent, now: number): void {
  const why = unfit(state, card, agent) ?? (agent.health.state === "down" && dispatchObstacle(agent, now)?.detail);
  if (why) refuse("not_eligible", why);
}

/** Each entry starts from the card's work so far. Their turns start as the quota's concurrency and window let them. */
export function* startRace(state: GoalState, card: Card, names: string[], context: Context): Decision {
  checkProvable(state, card);
  if (needsPlan(state, card)) refuse("illegal_move", say("plan.beforeRace", { card: card.key }));
  const agents = names.map((name) => findAgent(context.agents, name));
  if (new Set(agents).size < agents.length) refuseField("agents", say("race.sameAgent"));
  checkCard(state, card, true, context);
  for (const agent of agents) checkEntrant(state, card, agent, context.now);
  checkNewCards(
    state,
    agents.map(() => ({})),
  );
  const left = state.goal.quota.turns - state.spend.turns;
  const spent =
    left < agents.length
      ? say("race.tooFewTurns", { count: agents.length, left })
      : spentRounds(state, opensRound(state, card));
  if (spent) refuse("quota_exhausted", say("quota.canBeRaised", { spent }));

  while (opensRound(state, card)) yield* closeRound(state);
  const { title, dependsOn } = card.statement;
  const asked = { title, ...askedOf(card), dependsOn, parent: card.key, work: card.work.commit };
  const entries: string[] = [];
  for (const { name: entrant } of agents) {
    const key = nextCardKey(state);
    entries.push(key);
    yield { type: "card.created", card: key, data: { ...asked, entrant } };
  }
  yield { type: "race.started", card: card.key, data: { entries } };
  yield* moveTo(card, "ready", say("race.isRunning", { card: card.key }));
  const { setback } = card.attempts;
  if (setback) for (const entry of entriesOf(state, card)) yield* setBack(entry, setback);
}

/** The proven entries, once no other is worth waiting for. One that has stalled is waited for only while none is proven. */
export function finalistsOf(state: GoalState, card: Card, { agents }: Context): Card[] | null {
  if (!isRacing(card) || card.place.column !== "ready") return null;
  const open = openEntriesOf(state, card);
  const finalists = open.filter(isFinalist);
  const isOver = (entry: Card): boolean =>
    isFinalist(entry) || (finalists.length > 0 && isStalled(state, entry, agents));
  return open.every(isOver) ? finalists : null;
}

/** Two or more proven entries are left to a job, which compares them. */
export function* advanceRaces(state: GoalState, context: Context): Decision {
  for (const card of state.cards.group("racing")) {
    const { column } = card.place;
    if (column !== "ready" && column !== "gated") {
      yield* callOff(state, card, say("race.cardMoved", { card: card.key, column: columnName(column) }));
      continue;
    }
    for (const entry of openEntriesOf(state, card)) yield* tendEntry(state, card, entry, context);
    const finalists = finalistsOf(state, card, context);
    if (!finalists || finalists.length > 1) continue;
    const [winner] = finalists;
    if (!winner) yield* endWithoutWinner(state, card, context);
    else
      yield* crown(state, card, { winner, reason: say("race.won.alone", { agent: winner.statement.entrant ?? "" }) });
  }
}

/** A person overrules the race, or settles one that proof could not. The work is still checked before it lands. */
function* chooseEntry(state: GoalState, card: Card, entry: Card): Decision {
  const reason = say("race.chosen", { agent: entry.statement.entrant ?? "" });
  if (isRacing(card)) {
    if (!isFinalist(entry)) refuseField("entry", say("race.notProven", { entry: entry.key }));
    refuseWhileGated(card);
    return yield* crown(state, card, { winner: entry, reason });
  }
  if (!isUsable(entry)) refuseField("entry", say("race.nothingToTake", { entry: entry.key }));
  refuseWhileLanding(state, card);
  const asked = [acceptance, undecidedRace].flatMap(({ open }) => open(state, card));
  if (asked.length < card.place.gates.length) refuseWhileGated(card);
  if (isClosed(card) || card.turns.current) refuse("illegal_move", say("race.tooLate", { card: card.key }));
  yield* leaveGates(card, asked, reason);
  // What was approved or under way was about other work.
  yield* moveTo(card, "ready", reason);
  yield* takeWork(card, entry);
  yield* proceed(state, card, reason);
}

/** With no entry, the race waits no more for those that are still at work. */
export function* settleRace(state: GoalState, card: Card, key: string | undefined): Decision {
  if (!card.place.race || (key === undefined && !isRacing(card)))
    refuse("illegal_move", say("race.none", { card: card.key }));
  if (key === undefined) {
    for (const entry of openEntriesOf(state, card))
      if (entry.place.column !== "verifying") yield* dropCard(state, entry, "obsolete", say("race.notWaitedFor"));
    return;
  }
  const entry = entriesOf(state, card).find((one) => one.key === key);
  yield* chooseEntry(
    state,
    card,
    entry ?? refuseField("entry", say("race.noSuchEntry", { entry: key, card: card.key })),
  );
}
