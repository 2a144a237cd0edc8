"use client";

import type { ReactNode } from "react";
import { useRead } from "@/components/data/hooks";
import { useFollow } from "@/components/goal/use-follow";
import { msg, useFormat, useT } from "@/components/language";
import { useGoal } from "@/components/shell/goal-frame";
import { Code, CodeBlock } from "@/components/ui/code";
import { Disclosure } from "@/components/ui/disclosure";
import { Page, Section } from "@/components/ui/page";
import { Loaded, Notice } from "@/components/ui/states";
import type { OutputOf } from "@/lib/operations";
import { Findings } from "./findings";
import { lensName } from "./names";
import { PlanGraph } from "./plan-graph";
import { Progress } from "./progress";
import { Roles } from "./roles";
import { Ticks } from "./ticks";

type View = OutputOf<"getLoop">;

const AGENTS_WORDS = msg("An agent's words, which no check vouches for.");

function Prose({ children }: { children: ReactNode }): ReactNode {
  return (
    <div className="wrap-anywhere whitespace-pre-wrap rounded-lg border border-line-strong border-dashed px-4 py-3">
      {children}
    </div>
  );
}

function Build({ loop, writeUp, report, alerts }: View): ReactNode {
  const t = useT();
  const ticks = useGoal().criteria.map(({ id, text, check }) => {
    const result = loop?.criteria.find((checked) => checked.id === id);
    const note = (
      <>
        {check && <Code>{check}</Code>}
        {result && !result.holds && `\n${result.output}`}
      </>
    );
    return { label: text, ticked: result?.holds ?? null, note };
  });
  return (
    <>
      {ticks.length > 0 && (
        <Section
          title={t("Criteria")}
          description={t("The server runs each check on the goal's branch at the end of a round.")}
        >
          <Ticks ticks={ticks} />
        </Section>
      )}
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
  const t = useT();
  const format = useFormat();
  const asleep = loop?.ending ? [] : sleepingLenses.map((lens) => lensName(lens, t));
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
        <Findings goal={useGoal().key} />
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
  const t = useT();
  const { key } = useGoal();
  useFollow("getLoop");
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
          </Section>
          {view.loop?.kind === "build" && <Build {...view} />}
          {view.loop?.kind === "converge" && <Converge {...view} />}
          <Section title={t("Roles")} description={t("Choose who plays each, or give it a prompt of your own.")}>
            <Roles />
          </Section>
        </Page>
      )}
    </Loaded>
  );
}
