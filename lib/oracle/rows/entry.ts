import { say } from "@/lib/messages/message";
import { metBusyPort, mustPassItsPart } from "./must-pass";
import { type Comparison, type Finding, type RowDefinition, shown, skipped } from "./row";

const subject = say("row.entry.subject");

async function judge(work: Comparison): Promise<Finding> {
  const command = work.checks.entry;
  if (!command) return { ...skipped(say("row.entry.none")), limits: [say("row.entry.limit")] };
  const finding = await mustPassItsPart(work, subject, command);
  const candidate = await work.run("candidate", command);
  if (finding.status !== "failed" || !metBusyPort(candidate.run.exitCode, candidate.output)) return finding;

  // A person may well have the same server running.
  const base = await work.run("base", command, { fresh: true });
  if (!metBusyPort(base.run.exitCode, base.output)) return finding;
  const runs = [...(finding.runs ?? []), shown(say("row.onBase", { subject }), base)];
  return { status: "inconclusive", detail: say("row.entry.busyPort"), runs };
}

export const entryRow = { name: "entry", health: true, judge } satisfies RowDefinition;
