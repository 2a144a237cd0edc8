import { blame, compareProblems, lintProblem } from "./must-pass";
import { type Comparison, type Finding, howItEnded, listed, type RowDefinition, shown, skipped } from "./row";

async function judge(work: Comparison): Promise<Finding> {
  const command = work.checks.lint;
  if (!command) return skipped("The goal has no lint command.");
  const candidate = await work.run("candidate", command);
  if (candidate.trouble) return blame(work, "Lint", command, candidate);
  const runs = [shown("Lint on the candidate", candidate)];
  if (candidate.ok) return { status: "passed", detail: "Lint passes.", runs };

  const base = await work.run("base", command);
  if (base.ok || base.trouble) return { status: "failed", detail: `Lint ${howItEnded(candidate, work.checks)}.`, runs };
  runs.push(shown("Lint on the base", base));
  const { added } = compareProblems(base.output, candidate.output, lintProblem, work.diff.renames);
  if (added.length > 0) return { status: "failed", detail: `Lint has new problems: ${listed(added)}.`, runs };
  return {
    status: "passed",
    detail: "Lint already fails on the base, and prints no new problem.",
    runs,
    limits: ["Lint already fails on the base. If it stops at its first problem, a new one could hide behind that."],
  };
}

export const lintRow = { name: "lint", health: true, judge } satisfies RowDefinition;
