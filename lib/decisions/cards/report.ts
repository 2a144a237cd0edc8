import { clip, clipStart, shortCommit } from "@/lib/core/text";
import type { Attempt, Card } from "@/lib/model/card";

function describeAttempt({ agent, summary, failure, output, commit }: Attempt, index: number): string {
  const heading = `Attempt ${index + 1}, by ${agent ?? "a person"}${commit ? `, at ${shortCommit(commit)}` : ""}`;
  const printed = clipStart(output.trim(), 800).replace(/^(?=.)/gm, "    ");
  return [heading, `Said: ${summary}`, `Found: ${failure}`, printed].filter(Boolean).join("\n");
}

export function describeAttempts(card: Card): string {
  return card.attempts.map(describeAttempt).join("\n\n");
}

function bestState({ attempts, work }: Card): string {
  const best = attempts.toSorted((a, b) => a.rowsPassed.length - b.rowsPassed.length).at(-1);
  if (!best?.commit) return work ? `Commit ${work}, not verified.` : "No change was made.";
  return `Commit ${best.commit}, which passed ${best.rowsPassed.join(", ") || "no row"}.`;
}

export function giveUpReport(card: Card, reason: string): string {
  const ruledOut = [...new Set(card.attempts.map(({ summary }) => `- ${clip(summary, 300)}`))];
  const last = card.attempts.at(-1);
  const unblock = last
    ? `A change that gets past this: ${last.failure}\nA narrower statement, a reproduction or a corrected check may be needed first.`
    : "Settle the reason above.";
  return [
    `${card.key} was given up. ${reason}`,
    describeAttempts(card),
    `Ruled out\n${ruledOut.join("\n") || "Nothing: no attempt reached a verdict."}`,
    `Best state reached\n${bestState(card)}`,
    `What would unblock it\n${unblock} Then move the card to Ready.`,
  ]
    .filter(Boolean)
    .join("\n\n");
}
