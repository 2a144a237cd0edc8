import { z } from "zod";
import { option, question } from "@/lib/decisions/flow/question";
import { amendGoal } from "@/lib/decisions/goals/amend";
import { type ResultOf, resultOf } from "@/lib/decisions/roles";
import { filePlan, fileRole } from "@/lib/decisions/roles/cards";
import { closeRound } from "@/lib/decisions/scheduling/next";
import type { Decision } from "@/lib/events/log";
import { bulleted, lines, named, say } from "@/lib/messages/message";
import { english } from "@/lib/messages/render";
import { costText, tokensText } from "@/lib/model/amounts";
import type { Card } from "@/lib/model/card";
import type { Lesson } from "@/lib/model/documents";
import type { Criterion, Goal } from "@/lib/model/goal";
import type { GoalState } from "@/lib/model/state";
import { criteriaChecks, resultOnTip, runOnTip, unmetCriteria } from "./criteria";
import { end, enter, isAtRest, isLastRound, lastPlayed, outcomeOf, type Phase, workCards } from "./phase";
import { describeTerms, openPartOf, proposalSchema, withOwnTerms } from "./terms";

const criteriaList = ({ goal }: GoalState): string =>
  goal.criteria.map(({ id, text, check }) => `- ${id}: ${text}${check ? ` (check: ${check})` : ""}`).join("\n");

const isChecked = (state: GoalState): boolean => state.goal.criteria.every(({ id }) => resultOnTip(state, id));

function standing(state: GoalState): string {
  const failing = unmetCriteria(state);
  const cards = english(bulleted(workCards(state).map(outcomeOf)));
  return `Criteria:\n${criteriaList(state)}\n\n${english(lines(...failing)) || "Every criterion holds."}\n\nCards:\n${cards}`;
}

function figures({ round, spend, records }: GoalState): string {
  const agents = [...records].map(
    ([name, { passed, failed, turns }]) => `${name}: ${passed} passed, ${failed} failed, ${turns} turns`,
  );
  return [
    `Round ${round.round}: ${round.solved} of ${round.total} solved, ${round.falseGreens} false greens stopped.`,
    `Spent so far: ${spend.turns} turns, ${tokensText(spend)} tokens, cost ${costText(spend)}.`,
    ...agents,
  ].join("\n");
}

export function* askForTerms(state: GoalState, note = ""): Decision {
  const given = state.goal.criteria.length > 0 ? `Keep these criteria:\n${criteriaList(state)}` : "";
  const brief = [`The sentence: ${state.goal.objective}`, given, note].filter(Boolean).join("\n\n");
  yield* enter("defining", yield* fileRole(state, { name: "goal", title: say("role.title.goal"), brief }));
}

type RoundRole = "planner" | "synthesis" | "memory" | "monitor";

const fileForRound = (state: GoalState, name: RoundRole, brief: string): Decision<string> =>
  fileRole(state, { name, title: say(`role.title.${name}`, { round: state.round.round }), brief });

export function* askForPlan(state: GoalState, feedback = ""): Decision {
  const brief = feedback || `Criteria:\n${criteriaList(state)}`;
  yield* enter("planning", yield* fileForRound(state, "planner", brief));
}

const lost = (role: string): Decision =>
  end({ success: false, summary: say("loop.roleDropped", { role: named(role) }), missing: [] });

function* keepLessons(card: Card | undefined, lessons: Lesson[] = []): Decision {
  if (lessons.length > 0)
    yield { type: "lessons.learned", card: card?.key, data: { lessons, by: card?.turns.lastAgent ?? "owner" } };
}

/** On the latest round that was written up: its monitor's, or else the one that came with the write-up. */
export function lastReport(state: GoalState): { report: string | null; alerts: string[] } {
  const [monitor, synthesis] = [lastPlayed(state, "monitor"), lastPlayed(state, "synthesis")];
  const isLater = (monitor?.number ?? 0) > (synthesis?.number ?? 0);
  const { report, alerts = [] } = (isLater ? resultOf(monitor, "monitor") : resultOf(synthesis, "synthesis")) ?? {};
  return { report: report || null, alerts };
}

export const buildPhases: Record<string, Phase> = {
  start: (state) => askForTerms(state),

  *defining(state, _, [card]) {
    const terms = resultOf(card, "goal");
    if (!terms) return yield* lost("goal");
    yield* enter("approving");
    yield* proposedTerms.ask(state, null, state.goal, terms, card?.turns.lastAgent ?? "the goal role");
  },

  *planning(state, _, [card], context) {
    const plan = resultOf(card, "planner");
    if (!card || !plan) return yield* lost("planner");
    yield* filePlan(state, card, plan, context);
    yield* enter("executing");
  },

  *executing(state, _, __, context) {
    if (!isAtRest(state)) return;
    yield* enter("checking");
    yield* runOnTip(state, criteriaChecks(state), context);
    for (const criterion of state.goal.criteria) {
      if (!criterion.check && !resultOnTip(state, criterion.id)?.holds)
        yield* uncheckedCriterion.ask(state, null, criterion);
    }
  },

  *checking(state) {
    // An amendment may have left a question about words that are gone.
    const asked = uncheckedCriterion.open(state).some(({ purpose }) => isAsWorded(state, purpose));
    if (!isAtRest(state) || asked) return;
    if (!isChecked(state)) return yield* enter("executing");
    yield* enter("writing up", yield* fileForRound(state, "synthesis", `${standing(state)}\n\n${figures(state)}`));
  },

  /** A role gets a turn where a person has cast it, or where the write-up lacks something that would be used. */
  *"writing up"(state, _, [card]) {
    const { lessons, report } = resultOf(card, "synthesis") ?? {};
    const isCast = (name: RoundRole): boolean =>
      Boolean(state.goal.roles[name]?.agent || state.goal.roles[name]?.prompt);
    const goesOn = unmetCriteria(state).length > 0 && !isLastRound(state);
    const roles: string[] = [];
    if (isCast("memory") || !lessons) roles.push(yield* fileForRound(state, "memory", standing(state)));
    else yield* keepLessons(card, lessons);
    if (isCast("monitor") || (goesOn && !report)) roles.push(yield* fileForRound(state, "monitor", figures(state)));
    yield* enter("reflecting", ...roles);
  },

  *reflecting(state, _, played) {
    const memory = played.find(({ statement }) => statement.role?.name === "memory");
    yield* keepLessons(memory, resultOf(memory, "memory")?.lessons);
    // Work or an amendment that arrived meanwhile may have changed what holds.
    if (!isAtRest(state) || !isChecked(state)) return yield* enter("executing");
    const missing = unmetCriteria(state);
    if (missing.length === 0) return yield* end({ success: true, summary: say("loop.everyCriterionHolds"), missing });
    if (isLastRound(state)) return yield* end({ success: false, summary: say("loop.roundsRanOut"), missing });
    const { feedback } = resultOf(lastPlayed(state, "synthesis"), "synthesis") ?? {};
    const { alerts } = lastReport(state);
    yield* closeRound(state);
    const brief = ["Plan only what is still missing.", feedback, ...alerts, standing(state)];
    yield* askForPlan(state, brief.filter(Boolean).join("\n\n"));
  },
};

export const proposedTerms = question({
  type: "terms",
  about: z.object({ terms: proposalSchema }),
  word(goal: Goal, proposed: ResultOf<"goal">, askedBy: string) {
    const terms = openPartOf(proposed, goal);
    return {
      about: { terms },
      kind: "permission",
      askedBy,
      question: say("question.terms"),
      context: describeTerms(withOwnTerms(goal, terms)),
      options: [
        option("approve", "option.approve", "outcome.startsUnasked"),
        option("approve_each", "option.approveEach", "outcome.startsAsking"),
        { ...option("revise", "option.revise", "outcome.rewritten"), needsText: true },
        option("stop", "option.stop", "outcome.stopped"),
      ],
    };
  },
  *onGoal(state, { option, text = "Try again." }, { terms }) {
    if (option === "stop") return yield* end({ success: false, summary: say("loop.termsTurnedDown"), missing: [] });
    if (option === undefined || option === "revise") {
      const note = `These terms were sent back:\n${JSON.stringify(terms)}\n\nThe person said: ${text}`;
      return yield* askForTerms(state, note);
    }
    yield* amendGoal(state, { ...withOwnTerms(state.goal, terms), checks: { ...terms.checks, ...state.goal.checks } });
    yield { type: "goal.configured", data: { agentCommands: option === "approve" ? "allow" : "ask" } };
    yield* askForPlan(state);
  },
});

const isAsWorded = ({ goal }: GoalState, { id, text }: { id: string; text?: string }): boolean =>
  goal.criteria.some((now) => now.id === id && !now.check && now.text === (text ?? now.text));

export const uncheckedCriterion = question({
  type: "criterion",
  about: z.object({ id: z.string(), text: z.string().optional() }),
  needsOption: true,
  word: ({ id, text }: Criterion) => ({
    about: { id, text },
    kind: "acceptance",
    blocksNothing: true,
    question: say("question.criterion", { id, text }),
    options: [
      option("holds", "option.itHolds", "outcome.met"),
      option("fails", "option.itDoesNot", "outcome.plannerIsTold"),
    ],
  }),
  moot: (state, about) => (isAsWorded(state, about) ? null : say("reason.criterionAmended")),
  *onGoal({ tip }, { option, text = "" }, { id }) {
    yield {
      type: "criterion.checked",
      data: { id, holds: option === "holds", by: "person", commit: tip ?? "", output: text, artifact: null },
    };
  },
});
