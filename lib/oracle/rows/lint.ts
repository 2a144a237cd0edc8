import { say } from "@/lib/messages/message";
import { newFindings } from "@/lib/oracle/reports/findings";
import { blame } from "./must-pass";
import { type Comparison, type Finding, howItEnded, quoted, type RowDefinition, shown, skipped } from "./row";

async function judge(work: Comparison): Promise<Finding> {
  const command = work.checks.lint;
  if (!command) return skipped(say("row.lint.none"));
  const candidate = await work.run("candidate", command);
  if (candidate.trouble) return blame(work, say("row.lint.subject"), command, candidate);
  const runs = [shown(say("row.lint.onCandidate"), candidate)];
  if (candidate.ok) return { status: "passed", detail: say("row.lint.passed"), runs };

  const base = await work.run("base", command);
  if (base.ok || base.trouble)
    return { status: "failed", detail: say("row.lint.ended", { ending: howItEnded(candidate, work.checks) }), runs };
  runs.push(shown(say("row.lint.onBase"), base));
  const added = newFindings(base.output, candidate.output, work.diff);
  if (added.length > 0)
    return { status: "failed", detail: say("row.lint.newProblems", { added: quoted(added) }), runs };
  return { status: "passed", detail: say("row.lint.noWorse"), runs, limits: [say("row.lint.limit")] };
}

export const lintRow = { name: "lint", health: true, judge } satisfies RowDefinition;
