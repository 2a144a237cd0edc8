import { shortCommit } from "@/lib/core/text";
import { resultOf } from "@/lib/decisions/roles";
import { fileRole } from "@/lib/decisions/roles/cards";
import { fileFinding } from "@/lib/decisions/roles/findings";
import { reviewLenses } from "@/lib/decisions/roles/roles";
import { closeRound, reportRound } from "@/lib/decisions/scheduling/next";
import type { Decision } from "@/lib/events/log";
import { bulleted, joined, lines, named, type Phrase, paragraphs, say, word } from "@/lib/messages/message";
import type { Card } from "@/lib/model/card";
import type { Loop, Review } from "@/lib/model/loop";
import type { GoalState } from "@/lib/model/state";
import { whyNotClean } from "./checklist";
import { projectChecks, runOnTip } from "./criteria";
import { end, enter, isAtRest, isLastRound, lastPlayed, outcomeOf, type Phase } from "./phase";

/** A lens that has had nothing admitted for two rounds sleeps. */
export function sleepingLenses(reviews: Review[]): string[] {
  return Object.keys(reviewLenses).filter((lens) => {
    const found = reviews.flatMap(({ admitted }) => admitted[lens] ?? []).slice(-2);
    return found.length === 2 && found.every((count) => count === 0);
  });
}

function* review(state: GoalState, reviews: Review[]): Decision {
  const asleep = sleepingLenses(reviews);
  const lenses = Object.entries(reviewLenses);
  // When every lens would sleep and the loop has not ended, they all look once more.
  const awake = asleep.length < lenses.length ? lenses.filter(([lens]) => !asleep.includes(lens)) : lenses;
  const { practices = [] } = resultOf(lastPlayed(state, "research"), "research") ?? {};
  const known = state.findings.filter(({ status }) => status !== "duplicate").slice(-30);
  const background = [
    practices.length > 0 && `Outside practice:\n${practices.map(({ text }) => `- ${text}`).join("\n")}`,
    known.length > 0 &&
      `Already reported (one on the watch list needs a reproduction):\n${known.map(({ title, status }) => `- ${title}: ${status}`).join("\n")}`,
  ];
  const reviewers: string[] = [];
  for (const [lens, question] of awake) {
    const brief = [`Your lens is ${lens}. ${question}`, ...background].filter(Boolean).join("\n\n");
    const title = say("role.title.reviewer", { lens: named(lens), round: state.round.round });
    reviewers.push(yield* fileRole(state, { name: "reviewer", title, brief, lens }));
  }
  yield* enter("reviewing", ...reviewers);
}

function* conclude(state: GoalState, loop: Loop, converged: boolean): Decision {
  yield* reportRound(state);
  const missing = [...(converged ? [] : [say("loop.neverConverged")]), ...whyNotClean(state, loop)];
  const summary = missing.length === 0 ? say("loop.clean") : say("loop.notClean");
  yield* end({ success: missing.length === 0, summary, missing });
}

export const convergePhases: Record<string, Phase> = {
  *start(state) {
    const brief = `What is under review: ${state.goal.objective}`;
    yield* enter("researching", yield* fileRole(state, { name: "research", title: say("role.title.research"), brief }));
  },

  researching: (state, loop) => review(state, loop.reviews),

  *reviewing(state, loop, reviewers, context) {
    for (const card of reviewers) {
      const actor = { kind: card.turns.lastAgent ? "agent" : "person", name: card.turns.lastAgent ?? "owner" } as const;
      for (const finding of resultOf(card, "reviewer")?.findings ?? []) {
        yield* fileFinding(state, finding, card.statement.role?.lens ?? null, { ...context, actor });
      }
    }
    yield* enter("fixing", ...loop.waitingFor);
  },

  *fixing(state, loop, reviewers, context) {
    if (!isAtRest(state)) return;
    const reviews = [...loop.reviews, reviewOf(state, reviewers)];
    const converged = reviews.length >= 2 && reviews.slice(-2).every(({ completed, empty }) => completed && empty);
    const ends = converged || isLastRound(state);
    // A fix may land over failures that were there before it, and with no fix no check has run at all.
    if (ends) yield* runOnTip(state, projectChecks(state), context);
    if (state.trials.length > 0) return;
    yield { type: "review.recorded", data: reviews.at(-1) as Review };
    if (ends) return yield* conclude(state, { ...loop, reviews }, converged);
    yield* closeRound(state);
    yield* review(state, reviews);
  },
};

function changeOf(card: Card): Phrase {
  const { landedCommit, landedFiles, verdict } = card.proof;
  const { rootCause } = card.work;
  const { giveUpReport } = card.place;
  const rows = verdict?.rows.map(({ name, status }) => say("loop.row", { name: named(name), status: word(status) }));
  const facts = [
    landedCommit &&
      say("loop.landed", { landedCommit: shortCommit(landedCommit), landedFiles: landedFiles.join(", ") }),
    rootCause && say("loop.cause", { causeAt: rootCause.causeAt, rule: rootCause.rule }),
    rows && say("loop.rows", { rows: joined("list", rows) }),
    giveUpReport && say("loop.hasReport"),
  ];
  return lines(bulleted([outcomeOf(card)]), ...facts.map((text) => text && say("text.subitem", { text })));
}

/** Both of a round's records, from what the log says happened in it. */
export function reviewOf(state: GoalState, reviewers: Card[]): Review {
  const round = reviewers[0]?.statement.role?.round ?? state.round.round;
  const findings = state.findings.filter((finding) => finding.round >= round);
  const admitted = findings.filter(({ status }) => status === "admitted");
  const changes = admitted.flatMap(({ card }) => state.cards.get(card ?? "") ?? []).map(changeOf);
  const reported = reviewers
    .filter((card) => card.place.column === "done")
    .map((card) => card.statement.role?.lens ?? "");
  const experiences = reviewers.map((card) =>
    say("loop.experience", {
      lens: named(card.statement.role?.lens ?? ""),
      agent: card.turns.lastAgent ?? word("nobody"),
      experience: resultOf(card, "reviewer")?.experience ?? say("loop.didNotReport"),
    }),
  );
  const decisions = findings.map(({ id, title, status, reason }) =>
    say("loop.outcome", { key: id, title, state: word(status), reason }),
  );
  return {
    round,
    completed: reported.length === reviewers.length,
    admitted: Object.fromEntries(
      reported.map((lens) => [lens, admitted.filter((finding) => finding.lens === lens).length]),
    ),
    empty: admitted.length === 0,
    changeRecord: lines(...changes) || say("loop.nothingChanged"),
    meetingRecord: paragraphs(
      ...experiences,
      say("loop.decisions", { decisions: bulleted(decisions) || say("loop.noFindingFiled") }),
    ),
  };
}
