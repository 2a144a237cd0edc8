import { type Phrase, say } from "@/lib/messages/message";
import { blame } from "./must-pass";
import { type Comparison, type Execution, type Finding, howItEnded, type RowDefinition, shown, skipped } from "./row";

/** The last number on the last line of standard output. */
export function measured({ ok, lastLine }: Execution): number | null {
  const numbers = lastLine.replace(/(?<=\d),(?=\d{3}\b)/g, "").match(/(?<![\w.])-?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?/gi);
  const value = Number(numbers?.at(-1));
  return ok && Number.isFinite(value) && !/\b(nan|inf|infinity)\W*$/i.test(lastLine) ? value : null;
}

async function judge(work: Comparison): Promise<Finding> {
  if (!work.checks.metric) return skipped(say("row.metric.none"));
  const { command, direction, margin = 0 } = work.checks.metric;
  const after = await work.run("candidate", command);
  if (after.trouble) return blame(work, say("row.metric.subject"), command, after);
  const before = await work.run("base", command);
  const runs = [shown(say("row.metric.onBase"), before), shown(say("row.metric.onCandidate"), after)];
  const [base, candidate] = [measured(before), measured(after)];
  const fault = (run: Execution): Phrase => (run.ok ? say("row.metric.noNumber") : howItEnded(run, work.checks));
  if (base === null)
    return { status: "inconclusive", detail: say("row.metric.baseFault", { fault: fault(before) }), runs };
  if (candidate === null) return { status: "failed", detail: say("row.metric.fault", { fault: fault(after) }), runs };

  // Rounding keeps a gain that equals the margin from beating it by a floating-point error.
  const gain = Number((direction === "max" ? candidate - base : base - candidate).toPrecision(12));
  const improved = gain > margin;
  return {
    status: "passed",
    detail: say(improved ? "row.metric.beats" : "row.metric.doesNotBeat", { base, candidate, margin }),
    runs,
    metric: { base, candidate, improved },
    limits: [say("row.metric.limit")],
  };
}

export const metricRow = {
  name: "metric",
  appliesTo: (kind) => kind === "experiment",
  proves: () => true,
  judge,
} satisfies RowDefinition;
