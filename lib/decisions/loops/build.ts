import { z } from "zod";
import { option, question } from "@/lib/decisions/flow/question";
import { amendGoal } from "@/lib/decisions/goals/amend";
import { type ResultOf, resultOf } from "@/lib/decisions/roles";
import { filePlan, fileRole } from "@/lib/decisions/roles/cards";
import { goalRole } from "@/lib/decisions/roles/roles";
import { requestTrial } from "@/lib/decisions/roles/trials";
import { closeRound } from "@/lib/decisions/scheduling/next";
import type { Decision } from "@/lib/events/log";
import { bulleted, lines, named, type Phrase, paragraphs, say } from "@/lib/messages/message";
import { english } from "@/lib/messages/render";
import type { Criterion, Goal } from "@/lib/model/goal";
import type { Loop } from "@/lib/model/loop";
import type { GoalState } from "@/lib/model/state";
import { end, enter, isAtRest, isLastRound, lastPlayed, outcomeOf, type Phase, workCards } from "./phase";

const criteriaList = ({ goal }: GoalState): string =>
  goal.criteria.map(({ id, text, check }) => `- ${id}: ${text}${check ? ` (check: ${check})` : ""}`).join("\n");

function unmet({ goal }: GoalState, { criteria }: Loop): Phrase[] {
  return goal.criteria.flatMap(({ id, text }) => {
    const result = criteria.find((checked) => checked.id === id);
    return result?.holds ? [] : lines(say("loop.criterionFails", { id, text }), result?.output);
  });
}

function standing(state: GoalState, loop: Loop): string {
  const failing = unmet(state, loop);
  const cards = english(bulleted(workCards(state).map(outcomeOf)));
  return `Criteria:\n${criteriaList(state)}\n\n${english(lines(...failing)) || "Every criterion holds."}\n\nCards:\n${cards}`;
}

function figures({ round, spend, records }: GoalState): string {
  const agents = [...records].map(
    ([name, { passed, failed, turns }]) => `${name}: ${passed} passed, ${failed} failed, ${turns} turns`,
  );
  const cost = spend.costUsd === null ? "cost unknown" : `$${spend.costUsd}`;
  return [
    `Round ${round.round}: ${round.solved} of ${round.total} solved, ${round.falseGreens} false greens stopped.`,
    `Spent so far: ${spend.turns} turns, ${spend.tokens} tokens, ${cost}.`,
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
    for (const criterion of state.goal.criteria) {
      const about = { type: "criterion", id: criterion.id } as const;
      if (criterion.check)
        yield* requestTrial(state, { command: criterion.check, commit: state.tip ?? "", about }, context);
      else yield* uncheckedCriterion.ask(state, null, criterion);
    }
  },

  *checking(state, loop) {
    if (!isAtRest(state) || uncheckedCriterion.open(state).length > 0) return;
    const current = state.goal.criteria.every(({ id }) =>
      loop.criteria.some((result) => result.id === id && result.commit === state.tip),
    );
    if (!current) return yield* enter("executing");
    yield* enter("writing up", yield* fileForRound(state, "synthesis", standing(state, loop)));
  },

  *"writing up"(state, loop) {
    const memory = yield* fileForRound(state, "memory", standing(state, loop));
    const monitor = yield* fileForRound(state, "monitor", figures(state));
    yield* enter("reflecting", memory, monitor);
  },

  *reflecting(state, loop, [memory, monitor]) {
    const { lessons = [] } = resultOf(memory, "memory") ?? {};
    if (lessons.length > 0)
      yield { type: "lessons.learned", card: memory?.key, data: { lessons, by: memory?.turns.lastAgent ?? "owner" } };
    // Work that arrived meanwhile may have changed what holds.
    const outdated = loop.criteria.filter(({ commit }) => commit !== state.tip).map(({ id }) => id);
    if (!isAtRest(state) || state.goal.criteria.some(({ id }) => outdated.includes(id)))
      return yield* enter("executing");
    const missing = unmet(state, loop);
    if (missing.length === 0) return yield* end({ success: true, summary: say("loop.everyCriterionHolds"), missing });
    if (isLastRound(state)) return yield* end({ success: false, summary: say("loop.roundsRanOut"), missing });
    const { feedback } = resultOf(lastPlayed(state, "synthesis"), "synthesis") ?? {};
    const { alerts = [] } = resultOf(monitor, "monitor") ?? {};
    yield* closeRound(state);
    const brief = ["Plan only what is still missing.", feedback, ...alerts, standing(state, loop)];
    yield* askForPlan(state, brief.filter(Boolean).join("\n\n"));
  },
};

function describeTerms({ objective, constraints, criteria, checks }: ResultOf<"goal">): Phrase {
  const { report: _, ...commands } = checks;
  return paragraphs(
    objective,
    constraints.length > 0 && lines(say("question.terms.constraints"), bulleted(constraints)),
    lines(say("question.terms.criteria"), bulleted(criteria.map(({ text, check }) => `${text}\n  $ ${check}`))),
    ...Object.entries(commands).map(([name, command]) => `${name}: $ ${command}`),
  );
}

export const proposedTerms = question({
  type: "terms",
  about: z.object({ terms: goalRole.result }),
  word(goal: Goal, proposed: ResultOf<"goal">, askedBy: string) {
    // A check that a person has set is never replaced by a proposal.
    const isFree = ([name]: [string, unknown]): boolean =>
      !(name in goal.checks) && !(name === "report" && goal.checks.test);
    const checks = Object.fromEntries(Object.entries(proposed.checks).filter(isFree));
    const terms = { ...proposed, constraints: [...new Set([...goal.constraints, ...proposed.constraints])], checks };
    return {
      about: { terms },
      kind: "permission",
      askedBy,
      question: say("question.terms"),
      context: describeTerms(terms),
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
    yield* amendGoal(state, { ...terms, checks: { ...terms.checks, ...state.goal.checks } });
    yield { type: "goal.configured", data: { agentCommands: option === "approve" ? "allow" : "ask" } };
    yield* askForPlan(state);
  },
});

export const uncheckedCriterion = question({
  type: "criterion",
  about: z.object({ id: z.string() }),
  needsOption: true,
  word: ({ id, text }: Criterion) => ({
    about: { id },
    kind: "acceptance",
    blocksNothing: true,
    question: say("question.criterion", { id, text }),
    options: [
      option("holds", "option.itHolds", "outcome.met"),
      option("fails", "option.itDoesNot", "outcome.plannerIsTold"),
    ],
  }),
  *onGoal({ tip }, { option, text = "" }, { id }) {
    yield {
      type: "criterion.checked",
      data: { id, holds: option === "holds", by: "person", commit: tip ?? "", output: text, artifact: null },
    };
  },
});
