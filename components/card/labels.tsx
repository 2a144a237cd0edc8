import {
  Bug,
  Drama,
  Eye,
  FlaskConical,
  History,
  Radar,
  ShieldAlert,
  ShieldCheck,
  SquareCheck,
  UserCheck,
} from "lucide-react";
import type { ReactNode } from "react";
import { msg, type T, useT } from "@/components/language";
import { Badge } from "@/components/ui/badge";
import type { Option } from "@/components/ui/menu";
import type { CardView } from "@/lib/model/card";

export const kindLooks = {
  task: { label: msg("Task"), icon: SquareCheck },
  fix: { label: msg("Fix"), icon: Bug },
  experiment: { label: msg("Experiment"), icon: FlaskConical },
  monitor: { label: msg("Monitor"), icon: Radar },
  role: { label: msg("Role"), icon: Drama },
};

const priorityLabels = [msg("Urgent"), msg("High"), msg("Normal"), msg("Low"), msg("Lowest")];
export const priorityName = (priority: number, t: T): string => t(priorityLabels[priority] ?? "");

export function priorityOptions(t: T): Option[] {
  return priorityLabels.map((label, priority) => ({ value: String(priority), label: t(label) }));
}

const grades = {
  proven: { label: msg("Proven"), title: msg("The server's own checks passed"), tone: "good", icon: ShieldCheck },
  accepted: { label: msg("Accepted"), title: msg("A person accepted it"), tone: "accent", icon: UserCheck },
  reviewed: { label: msg("Reviewed"), title: msg("Only critics have passed it"), tone: "warn", icon: Eye },
  overridden: { label: msg("Overridden"), title: msg("A person overrode its checks"), tone: "warn", icon: ShieldAlert },
} as const;

export function GradeBadge({ card: { grade, stale, column } }: { card: CardView }): ReactNode {
  const t = useT();
  if (!grade || column !== "done") return null;
  const { label, title, ...look } = grades[grade];
  if (!stale)
    return (
      <Badge {...look} title={t(title)}>
        {t(label)}
      </Badge>
    );
  return (
    <Badge tone="warn" icon={History} title={stale}>
      {t("Stale")}
    </Badge>
  );
}
