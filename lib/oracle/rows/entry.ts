import { mustPassItsPart } from "./must-pass";
import { type Comparison, type Finding, type RowDefinition, skipped } from "./row";

async function judge(work: Comparison): Promise<Finding> {
  if (work.checks.entry) return mustPassItsPart(work, "The entry check", work.checks.entry);
  return {
    ...skipped("The goal has no entry check."),
    limits: ["Nothing ran the product through its real entry point."],
  };
}

export const entryRow = { name: "entry", health: true, judge } satisfies RowDefinition;
