"use client";

import { CircleCheck } from "lucide-react";
import type { ReactNode } from "react";
import { useGoal, useRead } from "@/components/data/hooks";
import { CardLink } from "@/components/features/common/cards";
import { Grounds, Mark } from "@/components/features/overview/criteria";
import { Question } from "@/components/features/questions/question";
import { format, msg, t } from "@/components/language";
import { Link } from "@/components/ui/button";
import { CodeBlock } from "@/components/ui/code";
import { Disclosure } from "@/components/ui/disclosure";
import { Page, Section } from "@/components/ui/page";
import { Loaded, Notice } from "@/components/ui/states";
import { limits } from "@/lib/core/limits";
import type { OutputOf } from "@/lib/operations";
import type { Loop } from "@/lib/operations/replies";
import { Findings } from "./findings";
import { PlanGraph } from "./plan";
import { Roles } from "./roles";

interface Tick {
  label: string;
  /** Null while it has not been checked. */
  ticked: boolean | null;
  note?: ReactNode;
}

function Ticks({ ticks }: { ticks: Tick[] }): ReactNode {
  return (
    <ul className="divide-y rounded-lg border">
      {ticks.map(({ label, ticked, note }) => (
        <li key={label} className="flex gap-2 px-3 py-2">
          <Mark ticked={ticked} />
          <div className="wrap-anywhere min-w-0 flex-1">
            {label}
            {note && <div className="whitespace-pre-wrap text-muted text-xs">{note}</div>}
          </div>
        </li>
      ))}
    </ul>
  );
}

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

function Progress({ loop, round }: { loop: Loop; round: number }): ReactNode {
  const { key, quota } = useGoal();
  const gates = useRead("listGates", { goal: key, status: "open", limit: 1000 }).data?.items ?? [];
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

type View = OutputOf<"getLoop">;

const AGENTS_WORDS = msg("An agent's words, which no check vouches for.");

function Prose({ children }: { children: ReactNode }): ReactNode {
  return (
    <div className="wrap-anywhere whitespace-pre-wrap rounded-lg border border-line-strong border-dashed px-4 py-3">
      {children}
    </div>
  );
}

function Criteria({ loop, criteria }: View): ReactNode {
  if (criteria.length === 0) return null;
  const ticks = criteria.map((criterion) => ({
    label: criterion.text,
    ticked: criterion.holds,
    note: <Grounds criterion={criterion} />,
  }));
  const description =
    loop?.kind === "build"
      ? t("The server runs each check on the goal's branch at the end of a round.")
      : t("The server runs each check on the goal's branch once work has landed.");
  return (
    <Section title={t("Criteria")} description={description}>
      <Ticks ticks={ticks} />
    </Section>
  );
}

/** Any goal with a repository takes findings, though most have none. */
function OwnFindings(): ReactNode {
  const filed = useRead("listFindings", { goal: useGoal().key, limit: 1 }).data?.items.length;
  if (!filed) return null;
  return (
    <Section title={t("Findings")} description={t("Admitted on evidence, not on votes.")}>
      <Findings />
    </Section>
  );
}

function Build({ writeUp, report, alerts }: View): ReactNode {
  return (
    <>
      {writeUp && (
        <Section title={t("Write-up")} description={t(AGENTS_WORDS)}>
          <Prose>{writeUp}</Prose>
        </Section>
      )}
      {report && (
        <Section title={t("The monitor's report")} description={t(AGENTS_WORDS)}>
          {alerts.map((alert) => (
            <Notice key={alert} tone="warn">
              {alert}
            </Notice>
          ))}
          <Prose>{report}</Prose>
        </Section>
      )}
    </>
  );
}

function Converge({ loop, checklist, research, sleepingLenses }: View): ReactNode {
  const asleep = loop?.ending ? [] : sleepingLenses.map((lens) => t(lens));
  return (
    <>
      <Section
        title={t("Findings")}
        description={
          asleep.length > 0
            ? t("Admitted on evidence, not on votes. Lenses asleep: {lenses}.", { lenses: format.list(asleep) })
            : t("Admitted on evidence, not on votes.")
        }
      >
        <Findings />
      </Section>
      <Section title={t("Checklist")} description={t("The server ticks these. The goal is clean only with all nine.")}>
        <Ticks
          ticks={checklist.map(({ line, ticked, missing }) => ({
            label: line,
            ticked,
            note: missing,
          }))}
        />
      </Section>
      {research && (
        <Section title={t("Records")}>
          <Disclosure summary={t("Research")}>
            <Prose>
              {research.practices.map(({ text, source }) => (
                <p key={text}>
                  {text}
                  {source && ` (${source})`}
                </p>
              ))}
              {research.notFound.map((text) => (
                <p key={text} className="text-muted">
                  {t("Not found: {text}", { text })}
                </p>
              ))}
            </Prose>
          </Disclosure>
          {loop?.reviews.map(({ round, changeRecord, meetingRecord }) => (
            <Disclosure key={round} summary={t("Round {round}: change record and meeting record", { round })}>
              <div className="flex flex-col gap-2">
                <CodeBlock copy text={changeRecord} />
                <CodeBlock copy text={meetingRecord} />
              </div>
            </Disclosure>
          ))}
        </Section>
      )}
    </>
  );
}

export function LoopPage(): ReactNode {
  const { key } = useGoal();
  return (
    <Loaded read={useRead("getLoop", { goal: key })}>
      {(view) => (
        <Page>
          {view.loop && <Progress loop={view.loop} round={view.round} />}
          <Section
            title={t("Plan")}
            description={
              view.loop
                ? t("Each card waits for those that lead to it.")
                : t("This goal runs under no loop: you file its cards.")
            }
          >
            <PlanGraph goal={key} plan={view.plan} />
            {view.plan.length === limits.list && (
              <p className="text-faint text-xs">
                {t("Only the latest {count} work cards are drawn. The board has them all.", { count: limits.list })}
              </p>
            )}
          </Section>
          <Criteria {...view} />
          {view.loop?.kind === "build" && <Build {...view} />}
          {view.loop?.kind === "converge" ? <Converge {...view} /> : <OwnFindings />}
          <Section title={t("Roles")} description={t("Choose who plays each, or give it a prompt of your own.")}>
            <Roles />
          </Section>
        </Page>
      )}
    </Loaded>
  );
}
