import { giveUp, option, question } from "@/lib/decisions/flow/question";
import type { Decision } from "@/lib/events/log";
import { type Phrase, say } from "@/lib/messages/message";
import type { Card } from "@/lib/model/card";
import { isRacing } from "@/lib/model/race";
import { type Context, findCard, type GoalState } from "@/lib/model/state";
import { roundsBlock } from "./next";
import { cardObstacle, passingObstacle, standingObstacle } from "./obstacles";
import { bestAgent, hasReplacement, waitingOn } from "./peers";
import { raisedQuota, spentRounds, spentTotal } from "./quota";

function whyQuotaBlocks(state: GoalState, context: Context): Phrase | null {
  if (state.goal.status !== "active" || state.cards.in("ready").every(isRacing)) return null;
  return spentTotal(state) ?? spentRounds(state, false) ?? roundsBlock(state, context);
}

const PATIENCE_MS = 3_600_000;

/** Autopilot has nothing in flight, nothing that will end by itself, and no question out. */
function isStalled(state: GoalState, { now, agents }: Context): boolean {
  const { goal, cards, openGates } = state;
  if (!goal.autopilot || openGates.size > 0 || cards.in("running").length + cards.in("verifying").length > 0)
    return false;
  const limited = [...agents.values()].some(({ health }) => health.state === "limited" && health.until > now);
  return !limited && !standingObstacle(state) && !passingObstacle(state, now);
}

/** Nothing waits for ever in silence: a card that no one present can take asks a person after an hour. */
export function* askAboutLongWaits(state: GoalState, context: Context): Decision {
  const { now, agents } = context;
  if (state.goal.status !== "active") return;
  const overdue = (card: Card): boolean =>
    now - card.place.waitingSince >= PATIENCE_MS && card.statement.kind !== "monitor";
  const lacksOnlyAnAgent = (card: Card): boolean =>
    !cardObstacle(state, card, now) && !bestAgent(state, card, agents, now);
  const ask = (card: Card): Decision<unknown> => longWait.ask(state, card, card, waitingOn(state, card, context));
  for (const card of state.cards.group("awaitingPeer")) {
    const named = card.turns.assignee !== null || hasReplacement(state, card, agents);
    if (overdue(card) && named && lacksOnlyAnAgent(card)) yield* ask(card);
  }
  if (!isStalled(state, context)) return;
  const waitsForParked = (card: Card): boolean =>
    card.statement.dependsOn.some((key) => findCard(state, key).place.column === "backlog");
  const stranded = state.cards
    .in("ready")
    .find((card) => overdue(card) && (waitsForParked(card) || lacksOnlyAnAgent(card)));
  if (stranded) yield* ask(stranded);
}

export function* askForQuota(state: GoalState, context: Context): Decision {
  const spent = whyQuotaBlocks(state, context);
  if (spent && spentQuota.open(state).length === 0) yield* spentQuota.ask(state, null, spent);
}

export const spentQuota = question({
  type: "quota",
  needsOption: true,
  word: (spent: Phrase) => ({
    kind: "quota",
    question: say("question.quota", { spent }),
    options: [
      option("raise", "option.raise", "outcome.turnsResume"),
      option("pause", "option.pause", "outcome.paused"),
    ],
  }),
  moot: (state, _, context) => (whyQuotaBlocks(state, context) ? null : say("reason.quotaNotNeeded")),
  *onGoal(state, { option }) {
    if (option === "raise") yield { type: "goal.configured", data: { quota: raisedQuota(state) } };
    else yield { type: "goal.status_changed", data: { status: "paused" } };
  },
});

export const longWait = question({
  type: "peer",
  leavesWaiting: () => true,
  word: ({ key: card, turns, statement }: Card, waitingOn: Phrase | null) => ({
    question: say("question.peer", { card }),
    context: waitingOn ?? say("question.peer.context"),
    options: [
      ...((turns.assignee ?? turns.avoid) && !statement.entrant
        ? [option("anyone", "option.anyAgent", "outcome.anyAgent")]
        : []),
      option("wait", "option.keepWaiting", "outcome.askedInAnHour"),
      giveUp,
    ],
  }),
  *onCard(_, card, { option }) {
    if (option === "anyone") yield { type: "card.assigned", card: card.key, data: { assignee: null } };
  },
});
