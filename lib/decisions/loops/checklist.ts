import { z } from "zod";
import { isUnsettled } from "@/lib/decisions/roles/findings";
import { asSentence, labelled, listed, named, type Phrase, say, sentences, word } from "@/lib/messages/message";
import { type Card, isClosed } from "@/lib/model/card";
import { phrase } from "@/lib/model/fields";
import type { Loop } from "@/lib/model/loop";
import type { GoalState } from "@/lib/model/state";
import { failingChecks, unmetCriteria } from "./criteria";
import { lastPlayed, workCards } from "./phase";

export const checklistSchema = z.array(z.object({ line: phrase, ticked: z.boolean(), missing: phrase.nullable() }));
type Checklist = z.output<typeof checklistSchema>;

/** Names the cards that have this gap, if any has. */
function gapIn(cards: Card[], what: Phrase, has: (card: Card) => boolean): Phrase | null {
  const keys = cards.filter(has).map(({ key }) => key);
  return keys.length > 0 ? asSentence(labelled(listed(keys), what)) : null;
}

const isGivenUp = (card: Card): boolean => card.place.dropKind === "given_up";
const isOffLadder = (card: Card): boolean => card.proof.grade === "overridden" || card.attempts.failures > 4;
const isOwed = (card: Card): boolean => !isClosed(card) && (card.statement.kind === "fix" || card.place.leftBacklog);

/** Only `passed` is a tick. A row that was skipped is none. */
function lacking(fixes: Card[], ...names: string[]): Phrase | null {
  const gaps = names.map((name) => {
    const passed = ({ proof }: Card) => proof.verdict?.rows.find((row) => row.name === name)?.status === "passed";
    return gapIn(fixes, say("checklist.gap.row", { name: named(name) }), (card) => !passed(card));
  });
  return sentences(...gaps) || null;
}

export function checklistOf(state: GoalState, { reviews }: Loop): Checklist {
  const work = workCards(state);
  const fixes = work.filter((card) => card.statement.kind === "fix" && card.place.column === "done");
  const pending = state.findings.filter(({ status }) => status === "pending").map(({ id }) => id);
  const untried = state.findings.filter((finding) => isUnsettled(state, finding)).map(({ id }) => id);
  const reviewed = new Set(
    state.cards.all.flatMap(({ statement }) => (statement.role?.name === "reviewer" ? statement.role.round : [])),
  );
  const unrecorded = [...reviewed].filter((round) => !reviews.some((review) => review.round === round));
  const spun = reviews.filter(
    (_, index) => index >= 2 && reviews.slice(index - 2, index + 1).every(({ empty, completed }) => empty && completed),
  );
  const reports = [...state.sealedRounds, state.round];
  const gaps = {
    research: lastPlayed(state, "research") ? null : say("checklist.gap.research"),
    findings:
      sentences(
        pending.length > 0 && say("checklist.gap.pending", { pending: listed(pending) }),
        untried.length > 0 && say("checklist.gap.untried", { untried: listed(untried) }),
      ) || null,
    causes: lacking(fixes, "cause"),
    redGreen: lacking(fixes, "red"),
    rows: lacking(fixes, "run", "lint", "entry", "red"),
    ladder: gapIn(work, say("checklist.gap.ladder"), isOffLadder),
    records:
      unrecorded.length > 0
        ? say("checklist.gap.records", { unrecorded: unrecorded.join(", ") })
        : gapIn(work, say("checklist.gap.report"), (card) => isGivenUp(card) && !card.place.giveUpReport),
    noSpinning: spun.length > 0 ? say("checklist.gap.spun", { spun: spun.map(({ round }) => round).join(", ") }) : null,
    index: reports.every(({ total, index }) => total === 0 || index !== null) ? null : say("checklist.gap.index"),
  };
  return Object.entries(gaps).map(([name, missing]) => ({
    line: say(`checklist.${name as keyof typeof gaps}`),
    ticked: missing === null,
    missing,
  }));
}

/** Empty only when the goal may be called clean. */
export function whyNotClean(state: GoalState, loop: Loop): Phrase[] {
  const work = workCards(state);
  return [
    gapIn(work, say("checklist.gap.open"), isOwed),
    gapIn(work, word("given_up"), isGivenUp),
    gapIn(work, say("checklist.gap.stale"), (card) => card.proof.stale !== null),
    ...failingChecks(state),
    ...unmetCriteria(
      state,
      state.goal.criteria.filter(({ check }) => check),
    ),
    ...checklistOf(state, loop).map(({ line, missing }) => missing && say("checklist.notTicked", { line, missing })),
  ].filter((reason) => reason !== null);
}
