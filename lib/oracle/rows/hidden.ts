import { mustPassItsPart } from "./must-pass";
import { type Comparison, type Finding, type RowDefinition, skipped } from "./row";

const details: Partial<Record<Finding["status"], string>> = {
  failed: "The hidden check failed.",
  inconclusive: "The hidden check could not run.",
};

async function judge(work: Comparison): Promise<Finding> {
  if (!work.checks.hidden) {
    const limit = "There is no hidden check, so code that special-cases the tested input would pass.";
    return { ...skipped("The goal has no hidden check."), limits: [limit] };
  }
  const finding = await mustPassItsPart(work, "The hidden check", work.checks.hidden, { hidden: true });
  // Agents read the detail, so it does not even say how the check failed.
  return { ...finding, detail: details[finding.status] ?? finding.detail };
}

export const hiddenRow = { name: "hidden", health: true, judge } satisfies RowDefinition;
