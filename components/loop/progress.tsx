"use client";

import { CircleCheck } from "lucide-react";
import type { ReactNode } from "react";
import { useRead } from "@/components/data/hooks";
import { Question } from "@/components/gate/question";
import { CardLink } from "@/components/goal/card-link";
import { msg, useT } from "@/components/language";
import { useGoal } from "@/components/shell/goal-frame";
import { Link } from "@/components/ui/link";
import { Notice } from "@/components/ui/states";
import type { Loop } from "@/lib/model/loop";

const phases: Record<Loop["kind"], Record<string, string>> = {
  build: {
    defining: msg("Define"),
    approving: msg("Approve"),
    planning: msg("Plan"),
    executing: msg("Work"),
    checking: msg("Check"),
    "writing up": msg("Write up"),
    reflecting: msg("Remember"),
  },
  converge: { researching: msg("Research"), reviewing: msg("Review"), fixing: msg("Check and fix") },
};

function Ending({ ending: { success, summary, missing } }: { ending: NonNullable<Loop["ending"]> }): ReactNode {
  return (
    <Notice tone={success ? "good" : "warn"} icon={success ? CircleCheck : undefined}>
      <p className="font-medium">{summary}</p>
      <ul className="whitespace-pre-wrap">
        {missing.map((reason) => (
          <li key={reason}>{reason}</li>
        ))}
      </ul>
    </Notice>
  );
}

function NoRunner(): ReactNode {
  const t = useT();
  const agents = useRead("listAgents", { limit: 1000 }).data?.items;
  const { autopilot } = useGoal();
  if (!autopilot || !agents || agents.some((agent) => agent.runnerLabel && !agent.scripted)) return null;
  return (
    <Notice tone="warn">
      {t("No agent has a runner, so no role can start.")}{" "}
      <Link href="/agents" className="text-accent underline">
        {t("Add an agent")}
      </Link>
    </Notice>
  );
}

export function Progress({ loop, round }: { loop: Loop; round: number }): ReactNode {
  const t = useT();
  const { key, quota } = useGoal();
  const gates = useRead("listGates", { goal: key, status: "open" }).data?.items ?? [];
  if (loop.ending) return <Ending ending={loop.ending} />;
  return (
    <>
      <div className="flex flex-col gap-2">
        <ol aria-label={t("Steps of the loop")} className="grid grid-cols-4 gap-1 sm:flex">
          {Object.entries(phases[loop.kind]).map(([phase, label]) => (
            <li
              key={phase}
              aria-current={phase === loop.phase ? "step" : undefined}
              className="flex-1 whitespace-nowrap rounded-md border border-transparent bg-sunken px-1.5 py-1.5 text-center text-muted aria-[current]:border-accent aria-[current]:bg-accent-soft aria-[current]:font-semibold aria-[current]:text-accent"
            >
              {t(label)}
            </li>
          ))}
        </ol>
        <p className="flex flex-wrap gap-x-2 text-muted text-xs">
          {quota.rounds ? t("Round {round} of {total}", { round, total: quota.rounds }) : t("Round {round}", { round })}
          {loop.waitingFor.map((card) => (
            <CardLink key={card} card={card} />
          ))}
        </p>
      </div>
      <NoRunner />
      {gates.map((gate) => (
        <Question key={gate.key} gate={gate} />
      ))}
    </>
  );
}
