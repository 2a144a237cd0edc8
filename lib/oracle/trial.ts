import { type Phrase, say, sentences } from "@/lib/messages/message";
import { type TrialStep, trialStepSchema } from "@/lib/model/checking";
import type { Checks } from "@/lib/model/settings";
import { failuresIn } from "./reports/compare";
import type { Report } from "./reports/report";
import { measured } from "./rows/metric";
import { type Execution, howItEnded, passedCount, quoted } from "./rows/row";

type Result = Pick<TrialStep, "status" | "detail">;

export function trialCommands(checks: Checks): Pick<TrialStep, "name" | "command">[] {
  return trialStepSchema.shape.name.options.flatMap((name) => {
    const command = name === "metric" ? checks.metric?.command : checks[name];
    return command ? [{ name, command }] : [];
  });
}

const consequences: Record<TrialStep["name"], Phrase> = {
  setup: say("setup.effect.setup"),
  lint: say("setup.effect.lint"),
  test: say("setup.effect.test"),
  entry: say("setup.effect.blocks"),
  hidden: say("setup.effect.blocks"),
  metric: say("setup.effect.metric"),
};

function byReport(report: Report, execution: Execution, checks: Checks): Result {
  const ending = howItEnded(execution, checks);
  if (!report.finished) {
    const where = checks.report?.path ?? say("row.standardOutput");
    const detail = say("setup.noReport", { ending, format: checks.report?.format ?? "", where });
    return { status: "failed", detail };
  }
  const [passing, failing] = [passedCount(report), failuresIn(report)];
  if (failing.length === 0 && execution.ok) return { status: "passed", detail: passing };
  const found =
    failing.length > 0 ? say("setup.alreadyFailing", { failing: quoted(failing) }) : say("setup.ended", { ending });
  return { status: "failed", detail: say("setup.oldFailures", { passing, found }) };
}

/** How a command did on the base, and what that will mean for cards. */
export function judgeTrial(name: TrialStep["name"], execution: Execution, checks: Checks): Result {
  const ending = say("setup.ended", {
    ending: howItEnded(name === "setup" ? { ...execution, trouble: null } : execution, checks),
  });
  if (execution.trouble && name !== "setup") return { status: "inconclusive", detail: ending };
  if (name === "test" && execution.report) return byReport(execution.report, execution, checks);
  if (!execution.ok) return { status: "failed", detail: sentences(ending, consequences[name]) };
  if (name !== "metric") return { status: "passed", detail: say("setup.passes") };
  const value = measured(execution);
  return value === null
    ? { status: "failed", detail: say("setup.noNumber", { metric: consequences.metric }) }
    : { status: "passed", detail: say("setup.baseMeasures", { value }) };
}
