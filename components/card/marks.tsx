import clsx from "clsx";
import { Check, Ellipsis, type LucideIcon, Minus, User, X } from "lucide-react";
import type { ReactNode } from "react";
import { msg, useT } from "@/components/language";
import type { T } from "@/components/language/translator";
import { type Tone, toneFill, toneText } from "@/components/ui/badge";
import { Tooltip } from "@/components/ui/tooltip";
import type { Row, RowStatus } from "@/lib/model/verdict";

export const statusLooks: Record<RowStatus, { label: string; tone: Tone; icon: LucideIcon }> = {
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
  hidden: msg("Hidden check"),
  metric: msg("Metric"),
};

export const rowTitle = (name: string, t: T): string => t(rowTitles[name] ?? name);

export function Mark({ status, className }: { status: RowStatus; className: string }): ReactNode {
  const { icon: Icon, tone } = statusLooks[status];
  return (
    <Icon aria-hidden strokeWidth={3} className={clsx("rounded-sm p-0.5", toneText[tone], toneFill[tone], className)} />
  );
}

export function ProofMarks({ rows }: { rows: Row[] }): ReactNode {
  const t = useT();
  const words = rows.map(({ name, status }) =>
    t("{name}: {value}", { name: rowTitle(name, t), value: t(statusLooks[status].label).toLowerCase() }),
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
