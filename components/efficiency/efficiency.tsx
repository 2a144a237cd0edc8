"use client";

import { ChartColumn } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useRead, useWrite } from "@/components/data/hooks";
import { useFollow } from "@/components/goal/use-follow";
import { useT } from "@/components/language";
import { LockedForViewer } from "@/components/people/only";
import { useGoal } from "@/components/shell/goal-frame";
import { Button, ButtonLink } from "@/components/ui/button";
import { FormDialog } from "@/components/ui/dialog";
import { Page, Section } from "@/components/ui/page";
import { EmptyState, Loaded } from "@/components/ui/states";
import type { Dashboard as Figures } from "@/lib/views/dashboard";
import { AgentTable } from "./agent-table";
import { Compare } from "./compare";
import { ExportButtons } from "./export-buttons";
import { LevelChart } from "./level-chart";
import { ReportTable } from "./report-table";
import { SpendMeter } from "./spend-meter";
import { Costs, Headlines } from "./stats";

function CloseRound({ goal, round }: { goal: string; round: number }): ReactNode {
  const t = useT();
  const [asking, setAsking] = useState(false);
  const close = useWrite("closeRound", { inline: true, onSuccess: () => setAsking(false) });
  return (
    <>
      <Button size="sm" onClick={() => setAsking(true)}>
        {t("Close round {round}", { round })}
      </Button>
      {asking && (
        <FormDialog
          title={t("Close round {round}?", { round })}
          submit={t("Close round")}
          busy={close.isPending}
          error={close.error}
          onSubmit={() => close.mutate({ goal })}
          onClose={() => setAsking(false)}
        >
          <p className="text-muted">
            {t("Its report is sealed and round {next} opens, which lowers the index. This cannot be undone.", {
              next: round + 1,
            })}
          </p>
        </FormDialog>
      )}
    </>
  );
}

function Dashboard({ goal, figures }: { goal: string; figures: Figures }): ReactNode {
  const t = useT();
  const { rounds, total, reports, agents } = figures;
  return (
    <Page wide>
      <Headlines {...figures} />
      <div className="grid gap-x-3 gap-y-6 md:grid-cols-[2fr_1fr]">
        <Section title={t("Level by round")} description={t("The percentage of cards solved, counted in three ways.")}>
          {reports.some((report) => report.total > 0) ? (
            <LevelChart reports={reports} />
          ) : (
            <div className="flex flex-1 rounded-lg border">
              <EmptyState
                icon={ChartColumn}
                title={t("Nothing to measure yet")}
                actions={<ButtonLink href={`/goals/${goal}`}>{t("Add a card on the board")}</ButtonLink>}
              >
                {t("A card counts from the moment that it leaves the backlog.")}
              </EmptyState>
            </div>
          )}
        </Section>
        <SpendMeter />
      </div>
      <Costs {...figures} />
      <Section
        title={t("Round reports")}
        description={t("Each number opens the cards behind it.")}
        actions={
          total > 0 && (
            <LockedForViewer>
              <CloseRound goal={goal} round={rounds} />
            </LockedForViewer>
          )
        }
      >
        <ReportTable reports={reports} />
      </Section>
      {agents.length > 0 && (
        <Section title={t("By agent")}>
          <AgentTable agents={agents} />
        </Section>
      )}
      <Compare />
      <Section title={t("Export")} description={t("Figures and titles only: no evidence, transcript or local path.")}>
        <div className="flex gap-2">
          <ExportButtons goal={goal} />
        </div>
      </Section>
    </Page>
  );
}

export function Efficiency(): ReactNode {
  const { key } = useGoal();
  useFollow("getDashboard");
  const read = useRead("getDashboard", { goal: key });
  return <Loaded read={read}>{(figures) => <Dashboard goal={key} figures={figures} />}</Loaded>;
}
