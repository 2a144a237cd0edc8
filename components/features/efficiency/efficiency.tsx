"use client";

import { useMutation } from "@tanstack/react-query";
import { ChartColumn, Download } from "lucide-react";
import dynamic from "next/dynamic";
import type { ReactNode } from "react";
import { toast } from "sonner";
import { useConnection } from "@/components/data/connection";
import { OperationDialog } from "@/components/data/form";
import { useGoal, useRead } from "@/components/data/hooks";
import { LockedForViewer } from "@/components/data/me";
import { format, t } from "@/components/language";
import { saveFile } from "@/components/ui/browser";
import { Button, ButtonLink } from "@/components/ui/button";
import { DialogButton } from "@/components/ui/dialog";
import { Page, Section } from "@/components/ui/page";
import { EmptyState, Loaded } from "@/components/ui/states";
import { hasEnded } from "@/lib/core/columns";
import { messageOf } from "@/lib/core/text";
import type { Dashboard as Figures } from "@/lib/views/dashboard";
import { costOf, tokensOf } from "./amounts";
import { SpendMeter } from "./spend-meter";
import { AgentTable, Behind, type Figure, KindTable, ReportTable } from "./tables";

// The server draws no goal's data, so its build can do without the charts' large library.
const LevelChart = dynamic(async () => (await import("./charts")).LevelChart, {
  ssr: false,
  loading: () => <div className="h-84 rounded-lg border" />,
});
const Compare = dynamic(async () => (await import("./charts")).Compare, { ssr: false });

interface StatProps {
  label: string;
  figure: Figure;
  value: ReactNode;
  small?: boolean;
  children?: ReactNode;
}

function Stat({ label, figure, value, small, children }: StatProps): ReactNode {
  return (
    <section aria-label={label} className="min-w-0 rounded-lg border px-4 py-3">
      <h2 className="font-medium text-muted text-xs">{label}</h2>
      <p className={`mt-1 font-semibold tabular-nums tracking-tight ${small ? "text-base" : "text-xl"}`}>
        <Behind figure={figure}>{value}</Behind>
      </p>
      {children && <p className="text-faint text-xs">{children}</p>}
    </section>
  );
}

function Headlines({ level, rounds, index, solved, total, falseGreens }: Figures): ReactNode {
  return (
    <div className="grid grid-cols-2 gap-3 md:grid-cols-4">
      <Stat label={t("Level")} figure="solved" value={format.figure(level)}>
        {t("{solved} of {total, plural, one {# card} other {# cards}} solved", { solved, total })}
      </Stat>
      <Stat label={t("Rounds")} figure="total" value={rounds}>
        {t("Passes over the work")}
      </Stat>
      <Stat label={t("Index")} figure="solved" value={format.figure(index)}>
        {t("Level ÷ rounds. Higher is better")}
      </Stat>
      <Stat label={t("False greens")} figure="falseGreens" value={falseGreens}>
        {t("Called done, and stopped")}
      </Stat>
    </div>
  );
}

const formats = [
  ["markdown", "Markdown"],
  ["csv", "CSV"],
  ["html", "HTML"],
] as const;

function ExportButtons({ goal }: { goal: string }): ReactNode {
  const { api } = useConnection();
  const download = useMutation({
    mutationFn: (format: (typeof formats)[number][0]) => api("exportEfficiency", { goal, format }),
    onError: (error) => toast.error(messageOf(error)),
    onSuccess: ({ filename, mediaType, content }) => saveFile(filename, new Blob([content], { type: mediaType })),
  });
  return formats.map(([format, label]) => (
    <Button key={format} size="sm" icon={Download} onClick={() => download.mutate(format)}>
      {label}
    </Button>
  ));
}

function CloseRound({ goal, round }: { goal: string; round: number }): ReactNode {
  if (hasEnded(useGoal())) return null;
  return (
    <DialogButton size="sm" label={t("Close round {round}", { round })}>
      <OperationDialog
        operation="closeRound"
        base={{ goal }}
        title={t("Close round {round}?", { round })}
        effect={t("Its report is sealed and round {next} opens, which lowers the index. This cannot be undone.", {
          next: round + 1,
        })}
        submit={t("Close round")}
      />
    </DialogButton>
  );
}

function Dashboard({ goal, figures }: { goal: string; figures: Figures }): ReactNode {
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
      {figures.byKind.length > 0 && (
        <Section
          title={t("By kind of card")}
          description={t(
            "Lost entries and failed turns count as cost. The best agent for a card is chosen with these.",
          )}
        >
          <KindTable byKind={figures.byKind} />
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
  const read = useRead("getDashboard", { goal: key });
  return <Loaded read={read}>{(figures) => <Dashboard goal={key} figures={figures} />}</Loaded>;
}

function Costs({ ladderSteps, findingsDiscarded, solved, perSolvedCard: each }: Figures): ReactNode {
  const tokens = solved === 0 ? "–" : tokensOf(each);
  const cost = solved === 0 ? "–" : costOf(each);
  return (
    <div className="grid grid-cols-2 gap-3 md:grid-cols-5">
      <Stat small label={t("Ladder steps")} figure="ladderSteps" value={ladderSteps} />
      <Stat small label={t("Findings discarded")} figure="findingsDiscarded" value={findingsDiscarded} />
      <Stat small label={t("Turns per solved card")} figure="turns" value={format.figure(each.turns)} />
      <Stat small label={t("Tokens per solved card")} figure="turns" value={tokens} />
      <Stat small label={t("Cost per solved card")} figure="turns" value={cost} />
    </div>
  );
}
