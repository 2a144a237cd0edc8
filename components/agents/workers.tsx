"use client";

import { Check, CircleOff, type LucideIcon, TriangleAlert, WifiOff } from "lucide-react";
import { type ReactNode, useEffect } from "react";
import { useRead } from "@/components/data/hooks";
import { CardLink } from "@/components/goal/card-link";
import { msg, useT } from "@/components/language";
import { Badge, type Tone } from "@/components/ui/badge";
import { Section } from "@/components/ui/page";
import { Notice } from "@/components/ui/states";
import { RelativeTime } from "@/components/ui/time";
import type { WorkerView } from "@/lib/tasks/route";
import type { TaskType } from "@/lib/tasks/tasks";

/** Workers are not in the log, so no socket speaks of them. */
const REFRESH_MS = 2000;

const states: Record<WorkerView["state"], { label: string; tone: Tone; icon: LucideIcon }> = {
  up: { label: msg("Online"), tone: "good", icon: Check },
  blocked: { label: msg("Takes no tasks"), tone: "warn", icon: TriangleAlert },
  silent: { label: msg("Not answering"), tone: "bad", icon: WifiOff },
  stopped: { label: msg("Shut down"), tone: "neutral", icon: CircleOff },
};

const taskLabels: Record<TaskType, string> = {
  turn: msg("A turn on {subject}"),
  verify: msg("The checks of {subject}"),
  change: msg("Checking a merge or revert in {subject}"),
  refresh: msg("Refreshing proof in {subject}"),
  trial: msg("An approved command in {subject}"),
  probe: msg("The probe of {subject}"),
  held: msg("Letting a file of {subject} through"),
  long: msg("The long command of {subject}"),
  test: msg("Testing a runner"),
};

function WorkerRow({ worker }: { worker: WorkerView }): ReactNode {
  const t = useT();
  const { name, state, running, concurrency, problem, lastRefusal } = worker;
  const { label, tone, icon } = states[state];
  const slots = t("{count, plural, one {# turn} other {# turns}} at once", { count: concurrency });
  return (
    <li aria-label={name} className="flex flex-col gap-2 px-4 py-3">
      <div className="flex flex-wrap items-start gap-x-4 gap-y-2">
        <div className="min-w-0 flex-1 basis-64">
          <div className="flex flex-wrap items-center gap-x-2 gap-y-1">
            <h3 className="wrap-anywhere font-medium">{name}</h3>
            <Badge tone={tone} icon={icon}>
              {t(label)}
            </Badge>
          </div>
          <p className="wrap-anywhere mt-0.5 text-faint text-xs">
            {[slots, worker.capabilities.join(", "), worker.clients.join(", ")].filter(Boolean).join(" · ")}
          </p>
        </div>
        <div className="text-muted text-xs leading-5 sm:w-88">
          {running.map(({ task, goal, card, since }) => (
            <p key={`${task}/${card ?? goal}/${since}`}>
              {t.rich(taskLabels[task], { subject: card ? <CardLink card={card} /> : (goal ?? "") })}
            </p>
          ))}
          {state === "up" && running.length === 0 && <p>{t("Waiting for a task")}</p>}
          <p className="text-faint">{t.rich("Last seen {when}", { when: <RelativeTime at={worker.lastSeenAt} /> })}</p>
        </div>
      </div>
      {state === "blocked" && problem && <Notice tone="warn">{problem}</Notice>}
      {state === "up" && lastRefusal && (
        <Notice tone="warn">
          <p className="max-h-40 overflow-y-auto whitespace-pre-wrap">
            {t("It handed a task back: {reason}", { reason: lastRefusal })}
          </p>
        </Notice>
      )}
    </li>
  );
}

/** Shown once a worker has joined. Most installs have none. */
export function Workers(): ReactNode {
  const t = useT();
  const { data, refetch } = useRead("listWorkers", {});
  useEffect(() => {
    const timer = setInterval(() => document.hidden || void refetch(), REFRESH_MS);
    return () => clearInterval(timer);
  }, [refetch]);
  if (!data?.items.length) return null;
  return (
    <Section title={t("Workers")} description={t("Other machines that run turns, checks and probes.")}>
      <ul className="divide-y rounded-lg border">
        {data.items.map((worker) => (
          <WorkerRow key={worker.name} worker={worker} />
        ))}
      </ul>
    </Section>
  );
}
