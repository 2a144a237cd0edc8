import { dropCard } from "@/lib/decisions/cards/close";
import { requestVerification } from "@/lib/decisions/cards/submit";
import { resumeWith } from "@/lib/decisions/flow/move";
import { gatesOf, ownQuestion } from "@/lib/decisions/flow/question";
import { sendBackConflict } from "@/lib/decisions/landing/judge";
import { askForTest, owesTest } from "@/lib/decisions/landing/untested";
import { attemptOf } from "@/lib/decisions/roles/ladder";
import { unfit } from "@/lib/decisions/scheduling/peers";
import type { Decision } from "@/lib/events/log";
import { say } from "@/lib/messages/message";
import { type Agent, type Agents, agentId } from "@/lib/model/agent";
import { type Card, isClosed, type Statement, termsOf } from "@/lib/model/card";
import type { VerifyResult } from "@/lib/model/checking";
import { lacksHeldPart } from "@/lib/model/held-back";
import type { CardChanges } from "@/lib/model/inputs";
import { isFinalist } from "@/lib/model/race";
import { type Context, findCard, type GoalState } from "@/lib/model/state";

export const entriesOf = (state: GoalState, { place }: Card): Card[] =>
  place.race?.entries.map((key) => findCard(state, key)) ?? [];

export const openEntriesOf = (state: GoalState, card: Card): Card[] =>
  entriesOf(state, card).filter((entry) => !isClosed(entry));

const sharedFields = ["title", "body", "kind", "priority", "check", "writeScope", "needs", "criterion"] as const;

/** What every entry is asked, which is what the card asks. With `own`, only what differs from that. */
export function askedOf({ statement }: Card, own?: Statement): CardChanges {
  const differing = sharedFields.filter((field) => JSON.stringify(statement[field]) !== JSON.stringify(own?.[field]));
  return Object.fromEntries(differing.map((field) => [field, statement[field]]));
}

const agentOfEntry = ({ statement }: Card, agents: Agents): Agent | undefined =>
  agents.get(agentId(statement.entrant ?? ""));

/** Keeps an entry in step with its card, and at work. Its turns start even with autopilot off. */
export function* tendEntry(state: GoalState, card: Card, entry: Card, { agents }: Context): Decision {
  const changes = askedOf(card, entry.statement);
  if (Object.keys(changes).length > 0) yield { type: "card.edited", card: entry.key, data: changes };
  if (isFinalist(entry) && entry.proof.judgedUnder !== termsOf(entry, state.goal.revision))
    yield* requestVerification(entry, {});
  if (entry.place.column !== "ready") return;

  const agent = agentOfEntry(entry, agents);
  if (!agent || agent.retired) return yield* dropCard(state, entry, "obsolete", say("race.agentGone"));
  const why = unfit(state, entry, agent);
  if (why) return yield* dropCard(state, entry, "obsolete", why);
  if (entry.turns.assignee !== agent.name)
    yield { type: "card.assigned", card: entry.key, data: { assignee: agent.name } };
  if (agent.runner && entry.turns.resume !== agent.name) yield* resumeWith(entry, agent.name);
}

/** A brake or an outage has stopped it. A question of its own may be about the card itself, so that is waited for. */
export function isStalled(state: GoalState, entry: Card, agents: Agents): boolean {
  if (entry.place.column === "ready") return agentOfEntry(entry, agents)?.health.state === "down";
  return (
    entry.place.column === "gated" && gatesOf(state, entry).every(({ purpose }) => purpose.type !== ownQuestion.type)
  );
}

/** Whether there is work in it that a person could go on with. */
export const isUsable = (entry: Card): boolean =>
  entry.work.commit !== null && entry.attempts.failed.length === 0 && !entry.turns.current;

export const awaitsChecks = ({ place, proof, turns }: Card): boolean =>
  place.column === "verifying" && proof.verification !== null && !turns.current;

/** An entry has one attempt. Like any card, it is first asked for a missing test, and to resolve a conflict. */
export function* judgeEntry(state: GoalState, entry: Card, result: VerifyResult, context: Context): Decision {
  if ("conflict" in result) return yield* sendBackConflict(state, entry, result.conflict);
  const { verdict } = result;
  const { outcome, summary, rows, candidate } = verdict;
  const { verification } = entry.proof;
  yield { type: "verdict.recorded", card: entry.key, data: { verdict } };
  if (outcome === "passed") return;
  if (outcome === "inconclusive" && !verification?.retried)
    return yield* requestVerification(entry, { ...verification, retried: true });

  const isWhole = !lacksHeldPart(entry.work, verdict);
  if (isWhole && outcome === "failed") {
    const attempt = attemptOf(state, entry, { summary, rows, commit: candidate, falseGreen: true }, context);
    yield { type: "attempt.failed", card: entry.key, data: { attempt, step: "give_up" } };
    return yield* dropCard(state, entry, "obsolete", attempt.failure);
  }
  if (isWhole && owesTest(entry, verdict)) return yield* askForTest(entry, verdict);
  yield* dropCard(state, entry, "obsolete", say("race.unproven", { summary }));
}
