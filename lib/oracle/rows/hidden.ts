import { type Phrase, say } from "@/lib/messages/message";
import { mustPassItsPart } from "./must-pass";
import { type Comparison, type Finding, type RowDefinition, skipped } from "./row";

const details: Partial<Record<Finding["status"], Phrase>> = {
  failed: say("row.hidden.failed"),
  inconclusive: say("row.hidden.couldNotRun"),
};

async function judge(work: Comparison): Promise<Finding> {
  if (!work.checks.hidden) return { ...skipped(say("row.hidden.none")), limits: [say("row.hidden.limit")] };
  const finding = await mustPassItsPart(work, say("row.hidden.subject"), work.checks.hidden, { hidden: true });
  // Agents read the detail, so it does not even say how the check failed.
  return { ...finding, detail: details[finding.status] ?? finding.detail };
}

export const hiddenRow = { name: "hidden", health: true, judge } satisfies RowDefinition;
