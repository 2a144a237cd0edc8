import clsx from "clsx";
import {
  Circle,
  CircleCheck,
  CircleDashed,
  CirclePlay,
  CircleQuestionMark,
  CircleSlash,
  type LucideIcon,
  Radar,
  ShieldEllipsis,
} from "lucide-react";
import type { ReactNode } from "react";
import type { T } from "@/components/language/translator";
import { type Tone, toneText } from "@/components/ui/badge";
import type { Column } from "@/lib/model/card";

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

export function columnName(column: string, t: T): string {
  return t(
    "{column, select, backlog {Backlog} ready {Ready} running {Running} verifying {Verifying} gated {Needs you} monitoring {Monitoring} done {Done} other {Dropped}}",
    { column },
  );
}
