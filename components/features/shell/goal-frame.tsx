"use client";

import { GitBranch } from "lucide-react";
import { useSelectedLayoutSegment } from "next/navigation";
import type { ReactNode } from "react";
import { problemOf } from "@/components/data/api";
import { useBoard } from "@/components/data/board";
import { useWatchGoal } from "@/components/data/connection";
import { GoalContext, useRead } from "@/components/data/hooks";
import { UnlessViewer } from "@/components/data/me";
import { goalStatuses } from "@/components/features/common/labels";
import { ForgeTrouble } from "@/components/features/delivery/forge";
import { msg, t } from "@/components/language";
import { Badge, StateBadge } from "@/components/ui/badge";
import { ButtonLink, Link } from "@/components/ui/button";
import { EmptyState, Loaded } from "@/components/ui/states";
import type { GoalView } from "@/lib/operations/replies";

export const goalTabs = [msg("Board"), msg("Overview"), msg("Loop"), msg("Efficiency"), msg("Replay"), msg("Settings")];

export const tabAddress = (goal: string, tab: string): string =>
  `/goals/${goal}${tab === "Board" ? "" : `/${tab.toLowerCase()}`}`;

function GoalHeader({ goal, controls }: { goal: GoalView; controls: ReactNode }): ReactNode {
  const current = useSelectedLayoutSegment() ?? "board";

  useWatchGoal(goal.key);
  return (
    <header className="shrink-0 border-b px-4 pt-2.5">
      <div className="flex min-h-7 flex-wrap items-center gap-x-4 gap-y-1 sm:gap-y-2">
        <div className="flex min-w-0 flex-1 basis-72 items-center gap-2">
          <h1 title={goal.objective} className="truncate font-semibold text-base tracking-tight">
            {goal.objective}
          </h1>
          <StateBadge {...goalStatuses[goal.status]} />
          {goal.sample && <Badge title={t("Its agents follow a script. Its checks are real.")}>{t("Sample")}</Badge>}
          <ForgeTrouble />
        </div>
        <UnlessViewer>{controls}</UnlessViewer>
      </div>
      <div className="flex items-center justify-between gap-4">
        <nav
          aria-label={t("Goal")}
          className="flex shrink-0 gap-3 max-sm:flex-1 max-sm:justify-between max-sm:gap-1 sm:gap-4"
        >
          {goalTabs.map((tab) => (
            <Link
              key={tab}
              href={tabAddress(goal.key, tab)}
              aria-current={tab.toLowerCase() === current ? "page" : undefined}
              className="-mb-px flex items-center justify-center border-transparent border-b-2 py-2 font-medium text-muted hover:text-ink aria-[current]:border-accent aria-[current]:text-ink"
            >
              {t(tab)}
            </Link>
          ))}
        </nav>
        {goal.branch && (
          <p
            title={t("Proven work lands on this branch")}
            className="hidden min-w-0 items-center gap-1 text-faint sm:flex"
          >
            <GitBranch aria-hidden className="size-3.5 shrink-0" />
            <code className="select-all truncate font-mono text-xs">{goal.branch}</code>
          </p>
        )}
      </div>
    </header>
  );
}

/** Reads the cards beside the goal, where the board itself would wait for it. */
function EarlyBoard({ goal }: { goal: string }): null {
  useBoard(goal);
  return null;
}

interface Props {
  goalKey: string;
  /** Shown at the right of the header. It may call `useGoal`. */
  controls?: ReactNode;
  children: ReactNode;
}

export function GoalFrame({ goalKey, controls, children }: Props): ReactNode {
  const read = useRead("getGoal", { goal: goalKey });
  const isBoard = useSelectedLayoutSegment() === null;
  if (read.error && ["not_found", "invalid"].includes(problemOf(read.error).code)) {
    return (
      <EmptyState
        title={t("There is no such goal")}
        actions={<ButtonLink href="/">{t("Go to the latest goal")}</ButtonLink>}
      >
        {t("Check the address, or choose a goal in the side bar.")}
      </EmptyState>
    );
  }
  return (
    <>
      {isBoard && !read.data && <EarlyBoard goal={goalKey} />}
      <Loaded read={read}>
        {(goal) => (
          <GoalContext value={goal}>
            <GoalHeader goal={goal} controls={controls} />
            {children}
          </GoalContext>
        )}
      </Loaded>
    </>
  );
}
