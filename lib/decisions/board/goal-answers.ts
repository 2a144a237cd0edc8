import { system } from "@/lib/core/actor";
import { reopenCard } from "@/lib/decisions/cards/close";
import { amendGoal } from "@/lib/decisions/goals/goal";
import { askForPlan, askForTerms } from "@/lib/decisions/loops/build";
import { end } from "@/lib/decisions/loops/phase";
import { decideQuotation } from "@/lib/decisions/roles/findings";
import { finishTrial } from "@/lib/decisions/roles/trials";
import { raisedQuota } from "@/lib/decisions/scheduling/quota";
import type { Decision } from "@/lib/events/log";
import type { Purpose } from "@/lib/model/gate";
import { notRun } from "@/lib/model/loop";
import type { Context, GoalState } from "@/lib/model/state";
import type { Answer } from "./answer";

type Effect<Type extends Purpose["type"]> = (
  state: GoalState,
  answer: Answer,
  purpose: Extract<Purpose, { type: Type }>,
  context: Context,
) => Decision;

const turnedDown = (what: string): Decision =>
  end({ success: false, summary: `A person turned down ${what}.`, missing: [] });

/** What the answer to a question about no one card does. */
const effects: { [Type in Purpose["type"]]?: Effect<Type> } = {
  *quota(state, { option }) {
    if (option === "raise") yield { type: "goal.configured", data: { quota: raisedQuota(state) } };
    else yield { type: "goal.status_changed", data: { status: "paused" } };
  },
  *delivery(state, { option }, purpose) {
    const { type: _, ...plan } = purpose;
    const gate = [...state.gates.values()].find((asked) => asked.purpose === purpose)?.key;
    if (option === "approve") yield { type: "delivery.started", data: { ...plan, gate } };
  },
  *branch(_, { option, text = "" }) {
    yield { type: "branch.followed", data: { baseBranch: option ?? text } };
  },
  *change({ userHead }, _, { change }) {
    // The user's branch may have moved on since.
    yield {
      type: "change.queued",
      data: change.type === "sync" && userHead ? { ...change, commit: userHead } : change,
    };
  },
  *start(state, { option }) {
    if (option !== "start") return yield* turnedDown("the goal");
    yield { type: "goal.proposed", data: { folder: state.proposal?.folder ?? null, approved: true } };
  },
  *arrival(state, { option }, { status }): Decision {
    if (option !== "resume") return;
    yield { type: "goal.released", data: {} };
    if (state.goal.status === "paused") yield { type: "goal.status_changed", data: { status } };
  },
  *terms(state, { option, text }, { terms }) {
    if (option === "stop") return yield* turnedDown("the terms");
    if (option === undefined || option === "revise") {
      return yield* askForTerms(
        state,
        `These terms were sent back:\n${JSON.stringify(terms)}\n\nThe person said: ${text ?? "Try again."}`,
      );
    }
    yield* amendGoal(state, { ...terms, checks: { ...terms.checks, ...state.goal.checks } });
    yield { type: "goal.configured", data: { agentCommands: option === "approve" ? "allow" : "ask" } };
    yield* askForPlan(state);
  },
  *trial(state, { option }, { id }, context) {
    if (option === "approve") yield { type: "trial.approved", data: { id } };
    else yield* finishTrial(state, id, notRun("A person did not approve it."), { ...context, actor: system });
  },
  finding: (state, { option }, { id }, context) => decideQuotation(state, id, option === "admit", context),
  *criterion(state, { option, text = "" }, { id }) {
    const data = {
      id,
      holds: option === "holds",
      by: "person",
      commit: state.tip ?? "",
      output: text,
      artifact: null,
    } as const;
    yield { type: "criterion.checked", data };
  },
  *batch(state, { option, text }, { cards }) {
    for (const card of state.cards.group("reviewed").filter(({ key }) => cards.includes(key))) {
      if (option === "accept") yield { type: "card.completed", card: card.key, data: { grade: "accepted" } };
      else yield* reopenCard(state, card, text || "A person did not accept it.");
    }
  },
};

export function* applyToGoal(state: GoalState, answer: Answer, purpose: Purpose, context: Context): Decision {
  const effect = effects[purpose.type] as Effect<Purpose["type"]> | undefined;
  if (effect) yield* effect(state, answer, purpose, context);
}
