import { giveUp, option, question } from "@/lib/decisions/flow/question";
import type { Decision } from "@/lib/events/log";
import { say } from "@/lib/messages/message";
import { refuseField } from "@/lib/messages/refusal";
import type { Card, CardPlan } from "@/lib/model/card";
import type { GoalState } from "@/lib/model/state";

export const planningPrompt = `This turn only plans. A person reads your plan, and the work starts once they approve it.
Read and run whatever you need, but build nothing: every file that you change in this turn is thrown away.
Write the plan in Markdown, short enough to read in a minute: the cause or the approach, the files that you will change, the test that will show it works, and any choice that they may want to make otherwise.
Hand it in by writing back {"type":"done"}, with the whole plan as the summary.`;

/** A part of a card is done under that card's plan. */
export function planOf(state: GoalState, card: Card): CardPlan | null {
  const above = state.cards.get(card.statement.parent ?? card.statement.role?.serves ?? "");
  const inherited = above && planOf(state, above);
  return card.statement.plan ?? (inherited?.approvedBy ? inherited : null);
}

/** The goal's default leaves alone work that has begun without a plan, and the server's own merges. */
export function plansFirst({ goal }: GoalState, { statement, work, proof }: Card): boolean {
  if (statement.role || statement.entrant || statement.kind === "monitor") return false;
  const hasBegun = !statement.plan && (work.commit !== null || proof.calledDone);
  return statement.planFirst ?? (Boolean(goal.planFirst) && !hasBegun && !statement.merges);
}

/** Whether an agent's next turn may only plan. */
export const needsPlan = (state: GoalState, card: Card): boolean =>
  plansFirst(state, card) && !planOf(state, card)?.approvedBy;

const approve = option("approve", "option.approve", "outcome.planApproved");
const edit = { ...option("edit", "option.approveEdited", "outcome.planEdited"), needsText: true };
const sendBack = option("reject", "option.sendBack", "outcome.planSentBack");

export const planApproval = question({
  type: "plan",
  word: ({ key: card, statement: { title } }: Card, plan: string, askedBy: string) => ({
    askedBy,
    question: say("question.plan", { card, title }),
    context: plan,
    options: [approve, edit, sendBack, giveUp],
  }),
  takesTextOf: edit.id,
  settledByEdit: (_, __, { changes }) => changes.planFirst === false,
  check({ option, text }) {
    if (option === edit.id && !text) refuseField("text", say("plan.needsText"));
  },
  *onCard(_, { key: card }, { option, text }) {
    if (option === approve.id) yield { type: "plan.approved", card, data: {} };
    if (option === edit.id) yield { type: "plan.approved", card, data: { text } };
  },
});

export function* proposePlan(state: GoalState, card: Card, text: string, agent: string): Decision {
  yield { type: "plan.proposed", card: card.key, data: { text, agent } };
  yield* planApproval.ask(state, card, card, text, agent);
}
