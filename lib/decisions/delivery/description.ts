import { plural } from "@/lib/core/text";
import { sharerOf } from "@/lib/decisions/cards/sharing";
import { listed, type Phrase } from "@/lib/messages/message";
import { english } from "@/lib/messages/render";
import type { Card, Grade } from "@/lib/model/card";
import type { Repository } from "@/lib/model/forge";
import type { GoalState } from "@/lib/model/state";

/** GitHub takes 65,536 characters. */
const MOST = 60_000;

const grades: Record<Grade, string> = {
  proven: "Proven by checks that the server ran",
  accepted: "Accepted by a person",
  checked: "A chore whose checks pass",
  reviewed: "Seen only by critics",
  overridden: "Landed by a person, against its verdict",
};

/** In code, GitHub draws no markup, mentions nobody and closes no issue. */
export function asCode(text: string): string {
  const fence = "`".repeat(Math.max(0, ...(text.match(/`+/g) ?? []).map(({ length }) => length)) + 1);
  return `${fence} ${text} ${fence}`;
}

function closingLine({ statement, place }: Card, repo: Repository): string[] {
  const [, repository, number] =
    /^https?:\/\/[^/]+\/([\w.-]+\/[\w.-]+)\/issues\/(\d+)\/?([?#]|$)/.exec(statement.link ?? "") ?? [];
  if (!repository || place.column !== "done") return [];
  const own = repo.name.toLowerCase() === repository.toLowerCase();
  return [`Fixes ${own ? "" : repository}#${number}`];
}

function proofOf(card: Card, share: (text: Phrase) => string): string {
  const { key } = card;
  const { title } = card.statement;
  const { grade, stale, verdict, landedCommit } = card.proof;
  const rows = (verdict?.rows ?? []).filter(({ name, status }) => name !== "hidden" && status !== "skipped");
  const facts = [
    ...rows.map(({ name, status, detail }) => `${name}: ${status.replace("_", " a ")}. ${english(detail)}`),
    ...(verdict?.provingTests.length ? [`From red to green: ${english(listed(verdict.provingTests, 10))}`] : []),
    ...(verdict?.limits ?? [])
      .map(english)
      .filter((limit) => !limit.includes("hidden"))
      .map((limit) => `Not covered: ${limit}`),
  ];
  const heading = `### ${key} ${asCode(share(title))}`;
  // The verdict of a reopened card may be about later work.
  if (!grade) return `${heading}\n\nIt landed as ${landedCommit}, and is no longer done.`;
  const standing = `${grades[grade]}, at ${landedCommit}.${stale ? " That proof is now stale." : ""}`;
  return [heading, standing, facts.map((fact) => `    ${share(fact)}`).join("\n")].join("\n\n").trimEnd();
}

/** A pull request's body. It holds no output, no evidence and nothing of the hidden check. */
export function describeCards(state: GoalState, cards: Card[], repo: Repository): string {
  const share = sharerOf(state);
  const closing = [...new Set(cards.flatMap((card) => closingLine(card, repo)))].join("\n");
  let body = [`Goal: ${asCode(share(state.goal.objective))}`, closing].filter(Boolean).join("\n\n");
  for (const [index, card] of cards.entries()) {
    const proof = proofOf(card, share);
    if (body.length + proof.length > MOST) return `${body}\n\nAnd ${plural(cards.length - index, "more card")}.`;
    body += `\n\n${proof}`;
  }
  return body;
}
