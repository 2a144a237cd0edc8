import type { OutputOf } from "@/lib/operations";
import type { GateView } from "@/lib/operations/replies";
import { indent, lines, outline, table } from "@/server/cli/client/terminal";

/** The cards that a merge or a pull request delivers. */
export function reviewLines({ key, review }: GateView): string {
  if (!review) return "";
  const { cards, unvouched, otherCommits, openCards } = review;
  const rows = cards.map(({ key, title, column, grade, stale, reverted }) => {
    const ungraded = column === "dropped" ? column : "reopened";
    return [key, reverted ? "reverted" : stale ? `${grade}, stale` : (grade ?? ungraded), title];
  });
  return lines(
    table(rows),
    unvouched.length > 0 && `Neither proven nor accepted: ${unvouched.join(", ")}`,
    otherCommits > 0 && `Commits that are no card's: ${otherCommits}`,
    openCards > 0 && `Open cards that are not part of it: ${openCards}`,
    `Read the change with: loopboard diff ${key}`,
  );
}

export function diffLines({ files, text, cut }: OutputOf<"getDiff">): string {
  const counts = table(files.map(({ path, added, removed }) => [`+${added}`, `-${removed}`, path]));
  return lines(
    counts || "No file changes.",
    text && `\n${text}`,
    cut && "\nIt is cut here. Read a later file with --path.",
  );
}

export function pullLines(pull: OutputOf<"listPullRequests">["items"][number]): string {
  const { url, state, cards, conflicts, checks, reviews, next, held, gate } = pull;
  const details = {
    cards: cards.join(", "),
    checks: table(checks.map(({ status, name }) => [status, name])) || null,
    reviews: reviews.map(({ by, verdict }) => `${by}: ${verdict.replace("_", " ")}`),
    next,
    notPushed: held,
    question: gate,
  };
  return lines(`${url} (${state}${conflicts ? ", with conflicts" : ""})`, indent(outline(details)));
}
