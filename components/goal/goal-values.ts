import type { Checks, QuotaInput, Scope, WorkspaceInput } from "@/lib/model/settings";
import type { GoalView } from "@/lib/views/goal";
import { defined, groupOf, itemsOf, numberOf, textOf, type Values, valuesOf } from "./values";

export function workspaceOf(values: Values): WorkspaceInput | undefined {
  const repo = textOf(values["workspace.repo"]);
  if (!repo) return undefined;
  return defined({ repo, baseBranch: textOf(values["workspace.baseBranch"]), copy: itemsOf(values["workspace.copy"]) });
}

export function checksOf(values: Values): Checks {
  const text = (name: string): string | undefined => textOf(values[`checks.${name}`]);
  const command = text("metric.command");
  const direction = text("metric.direction") === "max" ? "max" : "min";
  const format = text("report.format") as NonNullable<Checks["report"]>["format"] | undefined;
  return defined<Checks>({
    setup: text("setup"),
    lint: text("lint"),
    test: text("test"),
    entry: text("entry"),
    hidden: text("hidden"),
    metric: command ? defined({ command, direction, margin: numberOf(text("metric.margin")) }) : undefined,
    report: format && defined({ format, path: text("report.path") }),
    timeoutSeconds: numberOf(text("timeoutSeconds")),
  });
}

export function scopeOf(values: Values): Scope {
  return defined({
    allow: itemsOf(values["scope.allow"]),
    protect: itemsOf(values["scope.protect"]),
    tests: itemsOf(values["scope.tests"]),
  });
}

export function quotaOf(values: Values): QuotaInput {
  const number = (name: string): number | undefined => numberOf(values[`quota.${name}`]);
  const turnMinutes = number("turnSeconds");
  return defined({
    turns: number("turns"),
    tokens: number("tokens"),
    costUsd: number("costUsd"),
    minutes: number("minutes"),
    rounds: number("rounds"),
    concurrency: number("concurrency"),
    turnSeconds: turnMinutes && Math.round(turnMinutes * 60),
    window: groupOf<NonNullable<QuotaInput["window"]>>({
      hours: number("window.hours"),
      turns: number("window.turns"),
      tokens: number("window.tokens"),
      costUsd: number("window.costUsd"),
    }),
  });
}

/** A turn's bound is stored in seconds and typed in minutes. */
export function quotaValues(quota: GoalView["quota"]): Values {
  return valuesOf({ quota: { ...quota, turnSeconds: Number((quota.turnSeconds / 60).toFixed(3)) } });
}

export interface CriterionRow {
  /** React's key for the row. */
  row: number;
  id?: string;
  text: string;
  check?: string;
}

export const isBlank = ({ text, check }: CriterionRow): boolean => !textOf(text) && !textOf(check);

export function criteriaOf(rows: CriterionRow[]): Omit<CriterionRow, "row">[] {
  return rows.filter((row) => !isBlank(row)).map(({ id, text, check }) => defined({ text, check: textOf(check), id }));
}

export function reviewOf(values: Values): Pick<GoalView, "review" | "agentCommands"> {
  return {
    review: values.review === "always" ? "always" : "auto",
    agentCommands: values.agentCommands === "allow" ? "allow" : "ask",
  };
}
