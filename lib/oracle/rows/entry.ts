import { say } from "@/lib/messages/message";
import { mustPassItsPart } from "./must-pass";
import { type Comparison, type Finding, type RowDefinition, skipped } from "./row";

async function judge(work: Comparison): Promise<Finding> {
  if (work.checks.entry) return mustPassItsPart(work, say("row.entry.subject"), work.checks.entry);
  return { ...skipped(say("row.entry.none")), limits: [say("row.entry.limit")] };
}

export const entryRow = { name: "entry", health: true, judge } satisfies RowDefinition;
