import clsx from "clsx";
import {
  Activity,
  Bug,
  Check,
  Circle,
  CircleCheck,
  CircleDashed,
  CirclePause,
  CirclePlay,
  CircleQuestionMark,
  CircleSlash,
  CircleStop,
  Drama,
  Ellipsis,
  Eye,
  FlaskConical,
  History,
  Hourglass,
  type LucideIcon,
  Minus,
  Radar,
  ShieldAlert,
  ShieldCheck,
  ShieldEllipsis,
  SquareCheck,
  Target,
  Unplug,
  User,
  UserCheck,
  Wrench,
  X,
} from "lucide-react";
import type { ReactNode } from "react";
import { msg, optionsOf, t } from "@/components/language";
import { StateBadge, type StateLook, type Tone, Tooltip, toneFill, toneText } from "@/components/ui/badge";
import type { Column } from "@/lib/core/columns";
import type { RowStatus } from "@/lib/model/verdict";
import type { CardView, Row } from "@/lib/operations/replies";

export const kindLooks = {
  task: { label: msg("Task"), icon: SquareCheck },
  fix: { label: msg("Fix"), icon: Bug },
  chore: { label: msg("Chore"), icon: Wrench },
  experiment: { label: msg("Experiment"), icon: FlaskConical },
  monitor: { label: msg("Monitor"), icon: Radar },
  role: { label: msg("Role"), icon: Drama },
};

const priorityLabels = [msg("Urgent"), msg("High"), msg("Normal"), msg("Low"), msg("Lowest")];
export const priorityName = (priority: number): string => t(priorityLabels[priority] ?? "");

const grades = {
  proven: { label: msg("Proven"), title: msg("The server's own checks passed"), tone: "good", icon: ShieldCheck },
  accepted: { label: msg("Accepted"), title: msg("A person accepted it"), tone: "accent", icon: UserCheck },
  checked: { label: msg("Checked"), title: msg("A chore whose checks pass"), tone: "accent", icon: SquareCheck },
  reviewed: { label: msg("Reviewed"), title: msg("Only critics have passed it"), tone: "warn", icon: Eye },
  overridden: { label: msg("Overridden"), title: msg("A person overrode its checks"), tone: "warn", icon: ShieldAlert },
} as const;

export function GradeBadge({
  card: { grade, stale, column },
}: {
  card: Pick<CardView, "grade" | "stale" | "column">;
}): ReactNode {
  if (!grade || column !== "done") return null;
  if (stale) return <StateBadge label={msg("Stale")} tone="warn" icon={History} title={stale} />;
  return <StateBadge {...grades[grade]} title={t(grades[grade].title)} />;
}

export const priorityOptions = (): Record<string, string> => optionsOf(Object.fromEntries(priorityLabels.entries()));

export const columnLooks: Record<Column, { icon: LucideIcon; tone: Tone }> = {
  backlog: { icon: CircleDashed, tone: "neutral" },
  ready: { icon: Circle, tone: "neutral" },
  running: { icon: CirclePlay, tone: "accent" },
  verifying: { icon: ShieldEllipsis, tone: "accent" },
  gated: { icon: CircleQuestionMark, tone: "warn" },
  monitoring: { icon: Radar, tone: "neutral" },
  done: { icon: CircleCheck, tone: "good" },
  dropped: { icon: CircleSlash, tone: "neutral" },
};

export function ColumnIcon({ column }: { column: Column }): ReactNode {
  const { icon: Icon, tone } = columnLooks[column];
  return <Icon aria-hidden className={clsx("size-3.5 shrink-0", toneText[tone])} />;
}

export function columnName(column: string): string {
  return t(
    "{column, select, backlog {Backlog} ready {Ready} running {Running} verifying {Verifying} gated {Needs you} monitoring {Monitoring} done {Done} other {Dropped}}",
    { column },
  );
}

export function columnOptions(names: readonly Column[]): Record<string, string> {
  return Object.fromEntries(names.map((name) => [name, columnName(name)]));
}

export const statusLooks: Record<RowStatus, Required<StateLook>> = {
  passed: { label: msg("Passed"), tone: "good", icon: Check },
  failed: { label: msg("Failed"), tone: "bad", icon: X },
  skipped: { label: msg("Skipped"), tone: "neutral", icon: Minus },
  inconclusive: { label: msg("Could not run"), tone: "warn", icon: Ellipsis },
  needs_person: { label: msg("Needs a person"), tone: "warn", icon: User },
};

const rowTitles: Record<string, string> = {
  scope: msg("Stays in scope"),
  cause: msg("Names its root cause"),
  lint: msg("Build and lint"),
  run: msg("Tests"),
  entry: msg("The real entry point"),
  red: msg("Red before, green after"),
  kept: msg("Old tests kept"),
  exercised: msg("Changes exercised"),
  hidden: msg("Hidden check"),
  metric: msg("Metric"),
  pictures: msg("Pictures of its pages"),
};

export const rowTitle = (name: string): string => t(rowTitles[name] ?? name);

export function Mark({ status, className }: { status: RowStatus; className: string }): ReactNode {
  const { icon: Icon, tone } = statusLooks[status];
  return (
    <Icon aria-hidden strokeWidth={3} className={clsx("rounded-sm p-0.5", toneText[tone], toneFill[tone], className)} />
  );
}

export function ProofMarks({ rows }: { rows: Row[] }): ReactNode {
  const words = rows.map(({ name, status }) =>
    t("{name}: {value}", { name: rowTitle(name), value: t(statusLooks[status].label).toLowerCase() }),
  );
  return (
    <Tooltip content={words.map((line) => <p key={line}>{line}</p>)}>
      <span role="img" aria-label={words.join(". ")} className="flex min-w-0 gap-px">
        {rows.map(({ name, status }) => (
          <Mark key={name} status={status} className="size-3.25 min-w-0" />
        ))}
      </span>
    </Tooltip>
  );
}

export const agentStates = {
  idle: { label: msg("Idle"), tone: "neutral", icon: CircleDashed },
  working: { label: msg("Working"), tone: "accent", icon: Activity },
  limited: { label: msg("Rate limited"), tone: "warn", icon: Hourglass },
  down: { label: msg("Down"), tone: "bad", icon: Unplug },
} as const;

export const goalStatuses = {
  active: { label: msg("Active"), tone: "accent", icon: Target },
  paused: { label: msg("Paused"), tone: "warn", icon: CirclePause },
  finished: { label: msg("Finished"), tone: "good", icon: CircleCheck },
  stopped: { label: msg("Stopped"), tone: "neutral", icon: CircleStop },
} as const;
