import { blame } from "./must-pass";
import { type Comparison, type Execution, type Finding, howItEnded, type RowDefinition, shown, skipped } from "./row";

/** The last number on the last line of standard output. */
export function measured({ ok, lastLine }: Execution): number | null {
  const numbers = lastLine.replace(/(?<=\d),(?=\d{3}\b)/g, "").match(/(?<![\w.])-?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?/gi);
  const value = Number(numbers?.at(-1));
  return ok && Number.isFinite(value) && !/\b(nan|inf|infinity)\W*$/i.test(lastLine) ? value : null;
}

async function judge(work: Comparison): Promise<Finding> {
  if (!work.checks.metric) return skipped("The goal has no metric.");
  const { command, direction, margin = 0 } = work.checks.metric;
  const after = await work.run("candidate", command);
  if (after.trouble) return blame(work, "The metric", command, after);
  const before = await work.run("base", command);
  const runs = [shown("The metric on the base", before), shown("The metric on the candidate", after)];
  const [base, candidate] = [measured(before), measured(after)];
  const fault = (run: Execution): string =>
    run.ok ? "printed no number on its last line" : howItEnded(run, work.checks);
  if (base === null) return { status: "inconclusive", detail: `On the base, the metric ${fault(before)}.`, runs };
  if (candidate === null) return { status: "failed", detail: `The metric ${fault(after)}.`, runs };

  // Rounding keeps a gain that equals the margin from beating it by a floating-point error.
  const gain = Number((direction === "max" ? candidate - base : base - candidate).toPrecision(12));
  const improved = gain > margin;
  return {
    status: "passed",
    detail: `The metric went from ${base} to ${candidate}, which ${improved ? "beats" : "does not beat"} the base by more than ${margin}.`,
    runs,
    metric: { base, candidate, improved },
    limits: ["The metric was measured once on each side."],
  };
}

export const metricRow = {
  name: "metric",
  appliesTo: (kind) => kind === "experiment",
  proves: () => true,
  judge,
} satisfies RowDefinition;
