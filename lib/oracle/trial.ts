import { plural } from "@/lib/core/text";
import type { TrialStep } from "@/lib/model/checking";
import type { Checks } from "@/lib/model/settings";
import { idsWith } from "./reports/compare";
import type { Report } from "./reports/report";
import { measured } from "./rows/metric";
import { type Execution, howItEnded, listed } from "./rows/row";

type Result = Pick<TrialStep, "status" | "detail">;

export function trialCommands(checks: Checks): Pick<TrialStep, "name" | "command">[] {
  return (["setup", "lint", "test", "entry", "hidden", "metric"] as const).flatMap((name) => {
    const command = name === "metric" ? checks.metric?.command : checks[name];
    return command ? [{ name, command }] : [];
  });
}

const consequences: Record<TrialStep["name"], string> = {
  setup: "No check can run until it passes.",
  lint: "A card is held back only if it adds a problem.",
  test: "Configure a report, so that old failures can be told from new ones.",
  entry: "No card lands until it passes.",
  hidden: "No card lands until it passes.",
  metric: "No experiment can be judged until it prints a number.",
};

function byReport(report: Report, execution: Execution, checks: Checks): Result {
  const ending = `It ${howItEnded(execution, checks)}`;
  if (!report.finished) {
    const where = checks.report?.path ?? "standard output";
    const detail = `${ending} and left no whole ${checks.report?.format} report in ${where}. Every card would fail: correct the command or the report setting.`;
    return { status: "failed", detail };
  }
  const passing = `${plural(report.tests.filter(({ status }) => status === "passed").length, "test")} passed.`;
  const failing = [...idsWith(report, "failed"), ...report.broken.map(({ name }) => name)];
  if (failing.length === 0 && execution.ok) return { status: "passed", detail: passing };
  const found = failing.length > 0 ? `Already failing: ${listed(failing)}` : ending;
  return { status: "failed", detail: `${passing} ${found}. That holds back no card that leaves it no worse.` };
}

/** How a command did on the base, and what that will mean for cards. */
export function judgeTrial(name: TrialStep["name"], execution: Execution, checks: Checks): Result {
  const ending = `It ${howItEnded(name === "setup" ? { ...execution, trouble: null } : execution, checks)}.`;
  if (execution.trouble && name !== "setup") return { status: "inconclusive", detail: ending };
  if (name === "test" && execution.report) return byReport(execution.report, execution, checks);
  if (!execution.ok) return { status: "failed", detail: `${ending} ${consequences[name]}` };
  if (name !== "metric") return { status: "passed", detail: "It passes." };
  const value = measured(execution);
  return value === null
    ? { status: "failed", detail: `Its last line has no number. ${consequences.metric}` }
    : { status: "passed", detail: `The base measures ${value}.` };
}
