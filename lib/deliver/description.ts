import type { Card, Grade } from "@/lib/card/card";
import { listed, plural } from "@/lib/core/text";
import type { Goal } from "@/lib/goal/goal";
import type { GoalState } from "@/lib/goal/state";
import { shareable } from "@/lib/notify/notice";

/** GitHub takes 65,536 characters. */
const MOST = 60_000;

const grades: Record<Grade, string> = {
  proven: "Proven by checks that the server ran",
  accepted: "Accepted by a person",
  reviewed: "Seen only by critics",
  overridden: "Landed by a person, against its verdict",
};

/** What is never published, beside private evidence: the hidden check, and this machine's paths. */
export function unpublished({ checks, workspace }: Goal): string[] {
  return [checks.hidden, workspace?.gitDir, workspace?.userRepo, workspace?.checkout].flatMap((text) => text || []);
}

/** Makes text fit to publish, on one line. */
export function sharerOf({ cards, goal }: GoalState): (text: string) => string {
  const evidence = cards.all.flatMap((card) => card.privateTexts);
  const withheld = [...evidence, ...unpublished(goal)].sort((a, b) => b.length - a.length);
  return (text) => shareable(text, withheld).replace(/\s+/g, " ");
}

/** In code, GitHub draws no markup, mentions nobody and closes no issue. */
function asCode(text: string): string {
  const fence = "`".repeat(Math.max(0, ...(text.match(/`+/g) ?? []).map(({ length }) => length)) + 1);
  return `${fence} ${text} ${fence}`;
}

function closingLine({ link, column }: Card, origin: string): string[] {
  const [, repository, number] =
    /^https?:\/\/[^/]+\/([\w.-]+\/[\w.-]+)\/issues\/(\d+)\/?([?#]|$)/.exec(link ?? "") ?? [];
  if (!repository || column !== "done") return [];
  const own = /([\w.-]+\/[\w.-]+?)(\.git)?\/?$/.exec(origin)?.[1]?.toLowerCase() === repository.toLowerCase();
  return [`Fixes ${own ? "" : repository}#${number}`];
}

function proofOf(card: Card, share: (text: string) => string): string {
  const { key, title, grade, stale, verdict, landedCommit } = card;
  const rows = (verdict?.rows ?? []).filter(({ name, status }) => name !== "hidden" && status !== "skipped");
  const facts = [
    ...rows.map(({ name, status, detail }) => `${name}: ${status.replace("_", " a ")}. ${detail}`),
    ...(verdict?.provingTests.length ? [`From red to green: ${listed(verdict.provingTests, 10)}`] : []),
    ...(verdict?.limits ?? []).filter((limit) => !limit.includes("hidden")).map((limit) => `Not covered: ${limit}`),
  ];
  const heading = `### ${key} ${asCode(share(title))}`;
  // The verdict of a reopened card may be about later work.
  if (!grade) return `${heading}\n\nIt landed as ${landedCommit}, and is no longer done.`;
  const standing = `${grades[grade]}, at ${landedCommit}.${stale ? " That proof is now stale." : ""}`;
  return [heading, standing, facts.map((fact) => `    ${share(fact)}`).join("\n")].join("\n\n").trimEnd();
}

/** A pull request's body. It holds no output, no evidence and nothing of the hidden check. */
export function describeCards(state: GoalState, cards: Card[], origin: string): string {
  const share = sharerOf(state);
  const closing = [...new Set(cards.flatMap((card) => closingLine(card, origin)))].join("\n");
  let body = [`Goal: ${asCode(share(state.goal.objective))}`, closing].filter(Boolean).join("\n\n");
  for (const [index, card] of cards.entries()) {
    const proof = proofOf(card, share);
    if (body.length + proof.length > MOST) return `${body}\n\nAnd ${plural(cards.length - index, "more card")}.`;
    body += `\n\n${proof}`;
  }
  return body;
}
