import { raiseGate } from "@/lib/decisions/flow/gates";
import { loopQuestions } from "@/lib/decisions/flow/questions";
import { resultOf } from "@/lib/decisions/roles";
import { filePlan, fileRole } from "@/lib/decisions/roles/cards";
import { requestTrial } from "@/lib/decisions/roles/trials";
import { closeRound } from "@/lib/decisions/scheduling/next";
import type { Decision } from "@/lib/events/log";
import type { Loop } from "@/lib/model/loop";
import type { GoalState } from "@/lib/model/state";
import { end, enter, isAtRest, isLastRound, lastPlayed, outcomeLine, type Phase, workCards } from "./phase";

const criteriaList = ({ goal }: GoalState): string =>
  goal.criteria.map(({ id, text, check }) => `- ${id}: ${text}${check ? ` (check: ${check})` : ""}`).join("\n");

function unmet({ goal }: GoalState, { criteria }: Loop): string[] {
  return goal.criteria.flatMap(({ id, text }) => {
    const result = criteria.find((checked) => checked.id === id);
    return result?.holds ? [] : `${id} does not hold: ${text}${result?.output ? `\n${result.output}` : ""}`;
  });
}

function standing(state: GoalState, loop: Loop): string {
  const failing = unmet(state, loop);
  const cards = workCards(state).map(outcomeLine).join("\n");
  return `Criteria:\n${criteriaList(state)}\n\n${failing.join("\n") || "Every criterion holds."}\n\nCards:\n${cards}`;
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
  yield* enter(
    "defining",
    yield* fileRole(state, { name: "goal", title: "Turn the sentence into checkable terms", brief }),
  );
}

export function* askForPlan(state: GoalState, feedback = ""): Decision {
  const brief = feedback || `Criteria:\n${criteriaList(state)}`;
  yield* enter(
    "planning",
    yield* fileRole(state, { name: "planner", title: `Plan round ${state.round.round}`, brief }),
  );
}

const lost = (role: string): Decision =>
  end({ success: false, summary: `The ${role} card was dropped, and the loop cannot go on.`, missing: [] });

export const buildPhases: Record<string, Phase> = {
  start: (state) => askForTerms(state),

  *defining(state, _, [card]) {
    const terms = resultOf(card, "goal");
    if (!terms) return yield* lost("goal");
    yield* enter("approving");
    yield* raiseGate(state, null, loopQuestions.terms(state.goal, terms, card?.lastAgent ?? "the goal role"));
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
      else yield* raiseGate(state, null, loopQuestions.criterion(criterion));
    }
  },

  *checking(state, loop) {
    if (!isAtRest(state) || state.openGates.about("criterion").length > 0) return;
    const current = state.goal.criteria.every(({ id }) =>
      loop.criteria.some((result) => result.id === id && result.commit === state.tip),
    );
    if (!current) return yield* enter("executing");
    const order = {
      name: "synthesis",
      title: `Write up round ${state.round.round}`,
      brief: standing(state, loop),
    } as const;
    yield* enter("writing up", yield* fileRole(state, order));
  },

  *"writing up"(state, loop) {
    const { round } = state.round;
    const memory = yield* fileRole(state, {
      name: "memory",
      title: `Keep the lessons of round ${round}`,
      brief: standing(state, loop),
    });
    const monitor = yield* fileRole(state, {
      name: "monitor",
      title: `Report on round ${round}`,
      brief: figures(state),
    });
    yield* enter("reflecting", memory, monitor);
  },

  *reflecting(state, loop, [memory, monitor]) {
    const { lessons = [] } = resultOf(memory, "memory") ?? {};
    if (lessons.length > 0)
      yield { type: "lessons.learned", card: memory?.key, data: { lessons, by: memory?.lastAgent ?? "owner" } };
    // Work that arrived meanwhile may have changed what holds.
    if (
      !isAtRest(state) ||
      loop.criteria.some(({ commit, id }) => commit !== state.tip && state.goal.criteria.some((kept) => kept.id === id))
    ) {
      return yield* enter("executing");
    }
    const missing = unmet(state, loop);
    if (missing.length === 0) return yield* end({ success: true, summary: "Every criterion holds.", missing });
    if (isLastRound(state)) return yield* end({ success: false, summary: "The rounds ran out.", missing });
    const { feedback } = resultOf(lastPlayed(state, "synthesis"), "synthesis") ?? {};
    const { alerts = [] } = resultOf(monitor, "monitor") ?? {};
    yield* closeRound(state);
    yield* askForPlan(
      state,
      ["Plan only what is still missing.", feedback, ...alerts, standing(state, loop)].filter(Boolean).join("\n\n"),
    );
  },
};
