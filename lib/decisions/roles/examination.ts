import { hasModel } from "@/lib/core/columns";
import { clip } from "@/lib/core/text";
import { dropCard } from "@/lib/decisions/cards/close";
import { submit } from "@/lib/decisions/cards/submit";
import { resumeWith } from "@/lib/decisions/flow/move";
import { otherPeers } from "@/lib/decisions/scheduling/peers";
import { spentTotal } from "@/lib/decisions/scheduling/quota";
import type { Decision } from "@/lib/events/log";
import { type Phrase, say } from "@/lib/messages/message";
import { type Agent, type Agents, activeAgents, agentId } from "@/lib/model/agent";
import { type Card, isClosed, statementOf } from "@/lib/model/card";
import type { Examination } from "@/lib/model/examination";
import type { GoalInput } from "@/lib/model/goal";
import { type Context, findCard, type GoalState } from "@/lib/model/state";
import type { Verdict } from "@/lib/model/verdict";
import { fileRole } from "./cards";
import { resultOf } from "./index";

/** A runner starts when a slot is free or its rate limit ends. An outside agent may never come. */
const PATIENCE_MINUTES = { runner: 120, outside: 15 };

export const examinesByDefault = ({ loop }: GoalInput, agents: Agents): boolean =>
  Boolean(loop) && activeAgents(agents).some(hasModel);

/** A split card's parts were examined one by one, and the tip that its examiner would get holds their work. */
const isExaminable = ({ goal }: GoalState, { statement: { kind, merges }, proof }: Card): boolean =>
  goal.examiner === true && (kind === "task" || kind === "fix") && !merges && !proof.since;

const askedBy = (card: Card): string => `The card:\n${clip(statementOf(card.statement).trim(), 20_000)}\n\n`;

/** Its examiner, unless the card has been reworded since. */
function examinerOf(state: GoalState, card: Card): Card | undefined {
  const examiner = state.cards.get(card.proof.examiner ?? "");
  return examiner?.statement.body.startsWith(askedBy(card)) ? examiner : undefined;
}

export function examinationOf(state: GoalState, card: Card): Examination | undefined {
  if (!isExaminable(state, card)) return;
  const examiner = examinerOf(state, card);
  const { continuation } = card.work;
  let whyNone: Phrase = say(state.goal.checks.report ? "row.examined.noExaminer" : "row.examined.noReport");
  if (examiner) whyNone = examiner.place.column === "done" ? say("row.examined.noCase") : examiner.place.reason;
  return {
    cases: resultOf(examiner, "examiner")?.cases ?? [],
    whyNone,
    dispute: (continuation?.type === "done" && continuation.dispute) || null,
  };
}

/** The agent that is cast, else one with a model, else another. The author's own runner comes to it in a new session. */
function playerFor(state: GoalState, card: Card, agents: Agents): Agent | undefined {
  const able = otherPeers(state, { ...card, statement: { ...card.statement, needs: [] } }, "", agents);
  const cast = agents.get(agentId(state.goal.roles.examiner?.agent ?? ""));
  const others = able.filter(({ name }) => name !== card.turns.lastAgent);
  // Someone who plays a loop from outside has chosen not to pay for the server's runners.
  const playsLoop = ({ name, runner }: Agent): boolean =>
    state.loop !== null && !state.goal.autopilot && !runner && name === card.turns.lastAgent;
  return (
    able.find((agent) => agent === cast) ??
    able.find(playsLoop) ??
    [...others, ...able].find(hasModel) ??
    others.find(({ runner }) => runner) ??
    others[0]
  );
}

/**
 * Hands work that has passed to an examiner, once for each wording of its card. The verdict is then put aside: the card
 * joins the queue again with the cases, and the runs that were made so far come from the cache.
 */
export function* opensExamination(
  state: GoalState,
  card: Card,
  verdict: Verdict,
  { agents }: Context,
): Decision<boolean> {
  const { test, report } = state.goal.checks;
  const isDue = verdict.outcome === "passed" && !card.proof.approval && isExaminable(state, card) && test && report;
  if (!isDue || examinerOf(state, card) || !playerFor(state, card, agents)) return false;
  const rule = card.work.rootCause?.rule;
  const examiner = yield* fileRole(state, {
    name: "examiner",
    title: say("role.title.examiner", { title: card.statement.title }),
    brief:
      askedBy(card) + (rule ? `The rule that its author says now holds: ${rule}` : "The card states no further rule."),
    serves: card,
  });
  yield { type: "examination.opened", card: card.key, data: { examiner } };
  return true;
}

function whyItCannotPlay(state: GoalState, examiner: Card, player: Agent | undefined, now: number): Phrase | null {
  if (examiner.place.column === "gated") return say("role.examiner.stuck", { reason: examiner.place.reason });
  if (examiner.turns.current || state.goal.status !== "active") return null;
  if (!player) return say("row.examined.noExaminer");
  if (spentTotal(state)) return say("role.examiner.noQuota");
  const minutes = PATIENCE_MINUTES[player.runner ? "runner" : "outside"];
  return now - Date.parse(examiner.createdAt) > minutes * 60_000 ? say("role.examiner.tooLate", { minutes }) : null;
}

/** Its turn starts even with autopilot off, since it is a part of checking the card. */
function* call(examiner: Card, { name, runner }: Agent): Decision {
  if (examiner.place.column !== "ready") return;
  if (examiner.turns.assignee !== name) yield { type: "card.assigned", card: examiner.key, data: { assignee: name } };
  if (runner && examiner.turns.resume !== name) yield* resumeWith(examiner, name);
}

/** No card waits for an examiner that cannot play. It goes on without, and its verdict says so. */
export function* advanceExaminations(state: GoalState, { agents, now }: Context): Decision {
  for (const card of state.cards.group("inExamination")) {
    const examiner = findCard(state, card.proof.examiner ?? "");
    if (!isClosed(examiner)) {
      const player = playerFor(state, card, agents);
      const why = whyItCannotPlay(state, examiner, player, now);
      if (why) yield* dropCard(state, examiner, "obsolete", why);
      else if (player) yield* call(examiner, player);
    }
    if (!isClosed(examiner)) continue;
    yield { type: "examination.closed", card: card.key, data: {} };
    yield* submit(state, card);
  }
}
