import { z } from "zod";
import { listed } from "@/lib/core/text";
import { type Card, isClosed } from "@/lib/model/card";
import type { Loop } from "@/lib/model/loop";
import type { GoalState } from "@/lib/model/state";
import type { RowName } from "@/lib/model/verdict";
import { lastPlayed, workCards } from "./phase";

export const checklistSchema = z.array(
  z.object({ line: z.string(), ticked: z.boolean(), missing: z.string().nullable() }),
);
type Checklist = z.output<typeof checklistSchema>;

const keysOf = (cards: Card[], what: string): string | null =>
  cards.length > 0 ? `${listed(cards.map(({ key }) => key))}: ${what}.` : null;

/** Only `passed` is a tick. A row that was skipped is none. */
function lacking(fixes: Card[], ...names: RowName[]): string | null {
  const gaps = names.flatMap((name) => {
    const without = fixes.filter((card) => card.verdict?.rows.find((row) => row.name === name)?.status !== "passed");
    return keysOf(without, `the ${name} row did not pass or was skipped`) ?? [];
  });
  return gaps.join(" ") || null;
}

export function checklistOf(state: GoalState, { reviews }: Loop): Checklist {
  const work = workCards(state);
  const fixes = work.filter((card) => card.kind === "fix" && card.column === "done");
  const pending = state.findings.filter(({ status }) => status === "pending").map(({ id }) => id);
  const reviewed = new Set(state.cards.all.flatMap(({ role }) => (role?.name === "reviewer" ? role.round : [])));
  const unrecorded = [...reviewed].filter((round) => !reviews.some((review) => review.round === round));
  const spun = reviews.filter(
    (_, index) => index >= 2 && reviews.slice(index - 2, index + 1).every(({ empty, completed }) => empty && completed),
  );
  const reports = [...state.sealedRounds, state.round];
  const lines: Record<string, string | null> = {
    "Research is recorded": lastPlayed(state, "research") ? null : "No research was reported.",
    "Findings were checked against the code": pending.length > 0 ? `${listed(pending)}: still pending.` : null,
    "Root causes are given": lacking(fixes, "cause"),
    "Each fix was red before and green after": lacking(fixes, "red"),
    "The rows run, lint, entry and red are filled": lacking(fixes, "run", "lint", "entry", "red"),
    "The ladder was followed": keysOf(
      work.filter((card) => card.grade === "overridden" || card.failures > 4),
      "overridden, or tried past the ladder's end",
    ),
    "Both records and every give-up report are written":
      (unrecorded.length > 0 ? `Round ${unrecorded.join(", ")} has no records yet.` : null) ??
      keysOf(
        work.filter((card) => card.dropKind === "given_up" && !card.giveUpReport),
        "no give-up report",
      ),
    "No empty rounds were spun":
      spun.length > 0 ? `Round ${spun.map(({ round }) => round).join(", ")} followed two empty reviews.` : null,
    "The efficiency index is recorded": reports.every(({ total, index }) => total === 0 || index !== null)
      ? null
      : "A round has no index.",
  };
  return Object.entries(lines).map(([line, missing]) => ({ line, ticked: missing === null, missing }));
}

/** Empty only when the goal may be called clean. */
export function whyNotClean(state: GoalState, loop: Loop): string[] {
  const work = workCards(state);
  return [
    keysOf(
      work.filter((card) => !isClosed(card) && (card.kind === "fix" || card.leftBacklog)),
      "still open",
    ),
    keysOf(
      work.filter((card) => card.dropKind === "given_up"),
      "given up",
    ),
    keysOf(
      work.filter((card) => card.stale !== null),
      "its proof is stale",
    ),
    ...checklistOf(state, loop).map(({ line, missing }) => missing && `Not ticked: ${line}. ${missing}`),
  ].filter((reason) => reason !== null);
}
