import { z } from "zod";
import type { Decision } from "@/lib/events/log";
import { listed, named, type Phrase, say, word } from "@/lib/messages/message";
import { type Agent, agentId } from "@/lib/model/agent";
import type { Card } from "@/lib/model/card";
import { phrase } from "@/lib/model/fields";
import { type Efficiency, type Figures, figuresOf } from "@/lib/model/figures";
import { isEntry } from "@/lib/model/race";
import type { Context, GoalState } from "@/lib/model/state";
import { cardObstacle, passingObstacle, standingObstacle } from "./obstacles";
import { peerObstacle } from "./peers";
import { spentRounds } from "./quota";

const POLL_SECONDS = 5;
const ASK_SECONDS = 30;

export const decisionSchema = z.object({
  decision: z.enum(["run", "ask", "wait", "stop"]),
  reason: phrase,
  retryAfterSeconds: z.number().optional(),
});
export type Next = z.output<typeof decisionSchema> & { card?: Card };

/** Untried cards first, and last those that would open a round. Among equals, the Ready column's order of priority. */
export function chooseCard(state: GoalState, now: number, suits: (card: Card) => boolean): Card | undefined {
  let best: { card: Card; rank: number } | undefined;
  for (const card of state.cards.in("ready")) {
    const rank = opensRound(state, card) ? 2 : Number(card.attempts.failedInRound === state.round.round);
    if (best && best.rank <= rank) continue;
    if (card.statement.kind === "monitor" || cardObstacle(state, card, now) || !suits(card)) continue;
    if (rank === 0) return card;
    best = { card, rank };
  }
  return best?.card;
}

/** The rounds are spent when the only cards left to run would open one too many. */
export function roundsBlock(state: GoalState, context: Context): Phrase | null {
  const spent = spentRounds(state, true);
  const card = spent && chooseCard(state, context.now, () => true);
  return card && opensRound(state, card) ? spent : null;
}

const wait = (reason: Phrase, retryAfterSeconds = POLL_SECONDS): Next => ({
  decision: "wait",
  reason,
  retryAfterSeconds,
});
const ask = (reason: Phrase): Next => ({ decision: "ask", reason, retryAfterSeconds: ASK_SECONDS });
const secondsUntil = (until: number, now: number): number => Math.max(1, Math.ceil((until - now) / 1000));

function whyNothingRuns(state: GoalState, agent: Agent | undefined, { now, agents }: Context): Next {
  const { cards } = state;
  const ready = cards.in("ready");
  const soonest = ready.reduce(
    (at, card) => (card.attempts.notBefore > now ? Math.min(at, card.attempts.notBefore) : at),
    Infinity,
  );
  if (soonest < Infinity) return wait(say("next.backingOff"), secondsUntil(soonest, now));
  const inFlight = cards.in("running").length + cards.in("verifying").length + cards.group("inTurn").length;
  if (inFlight > 0 || state.trials.some(({ approved }) => approved)) return wait(say("next.workInFlight"));
  const gates = [...state.openGates].map((gate) => gate.key);
  if (gates.length > 0) return ask(say("next.needsAnswer", { gates: listed(gates) }));
  const [first] = ready;
  if (first) {
    const why = cardObstacle(state, first, now) ?? (agent && peerObstacle(state, first, agent, agents));
    return wait(why?.detail ?? say("next.needsProbe", { first: first.key }));
  }
  const watching = cards.in("monitoring").length;
  if (watching > 0) return wait(say("next.onlyMonitors", { count: watching }));
  const parked = cards.in("backlog").length;
  if (parked > 0) return wait(say("next.onlyBacklog", { count: parked }));
  if (cards.all.length === 0 && !state.loop) return wait(say("next.noCards"));
  if (state.loop && !state.loop.ending) return wait(say("next.loopPhase", { phase: named(state.loop.phase) }), 1);
  return { decision: "stop", reason: say("next.allClosed") };
}

/** For an agent, what it should do. For a person, what any agent could. */
export function nextStep(state: GoalState, context: Context): Next {
  const { now, actor, agents } = context;
  const { status } = state.goal;
  if (status === "finished" || status === "stopped")
    return { decision: "stop", reason: say("next.goalStatus", { status: word(status) }) };
  if (status === "paused") return wait(say("next.goalPaused"), ASK_SECONDS);
  const agent = actor.kind === "agent" ? agents.get(agentId(actor.name)) : undefined;
  const suits = (card: Card): boolean => (agent ? !peerObstacle(state, card, agent, agents) : !isEntry(card));
  const ownUnfinished = (card: Card): boolean =>
    card.turns.lastAgent === actor.name && card.work.continuation?.type === "continue";
  const leftToAnother = (card: Card): boolean => card.work.continuation?.type === "continue" && !ownUnfinished(card);
  const first = chooseCard(state, now, suits);
  const card =
    first && agent && leftToAnother(first)
      ? (chooseCard(state, now, (other) => suits(other) && !leftToAnother(other)) ?? first)
      : first;

  const standing = standingObstacle(state)?.detail ?? (card && spentRounds(state, opensRound(state, card)));
  if (standing && state.cards.in("ready").length > 0) return ask(standing);
  if (!card) return whyNothingRuns(state, agent, context);
  const passing = passingObstacle(state, now);
  if (passing) return wait(passing.detail, passing.until && secondsUntil(passing.until, now));
  return { decision: "run", reason: say("next.firstReady", { card: card.key }), card };
}

/**
 * Without a loop, round N holds each card's Nth attempt. So the rounds are as many as the hardest card needed, however
 * the cards' turns fell in time.
 */
export function opensRound({ loop, round }: GoalState, card: Card): boolean {
  return (!loop || loop.ending !== null) && card.attempts.failed.length >= round.round;
}

export function* reportRound(state: GoalState): Decision {
  const figures = figuresOf(state.cards.tally, state.round.round);
  const names = Object.keys(figures) as (keyof Figures)[];
  if (names.some((name) => figures[name] !== state.round[name])) yield { type: "round.reported", data: figures };
}

export function* closeRound(state: GoalState): Decision {
  // The landing that ends a round and the round's close can be one command.
  yield* reportRound(state);
  const { turnsOfUnknownCost: _, turnsOfUnknownTokens: __, ...report } = state.round;
  yield { type: "round.closed", data: { report: { ...report, sealed: true } } };
}

export function efficiencyOf({ cards, round, sealedRounds }: GoalState): Efficiency {
  return { ...figuresOf(cards.tally, round.round), rounds: round.round, reports: [...sealedRounds, { ...round }] };
}
