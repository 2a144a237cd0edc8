import { type ReactNode, useState } from "react";
import { useGoal, useRead } from "@/components/data/hooks";
import { CardLink } from "@/components/features/common/cards";
import { ColumnIcon, kindLooks } from "@/components/features/common/labels";
import { Findings } from "@/components/features/loop/findings";
import { format, msg, t } from "@/components/language";
import { Badge } from "@/components/ui/badge";
import { Dialog } from "@/components/ui/dialog";
import { Loaded } from "@/components/ui/states";
import type { Report } from "@/lib/model/figures";
import type { Dashboard, FigureQuery } from "@/lib/views/dashboard";
import { costOf, tokensOf } from "./amounts";

export type Figure = FigureQuery["figure"] | "findingsDiscarded";

const titles: Record<Figure, string> = {
  total: msg("Cards that count"),
  solved: msg("Cards solved"),
  unsolved: msg("Cards not solved"),
  claimed: msg("Cards called done"),
  plainLoop: msg("Cards whose first “done” held"),
  falseGreens: msg("Cards with a false “done”"),
  ladderSteps: msg("Cards that climbed the ladder"),
  turns: msg("Cards that took turns"),
  findingsDiscarded: msg("Findings discarded"),
};

function Cards(query: FigureQuery & { goal: string }): ReactNode {
  return (
    <Loaded read={useRead("listCardsBehind", { ...query, limit: 1000 }, { staleTime: 0 })}>
      {({ items }) => (
        <ul className="flex flex-col gap-1.5">
          {items.length === 0 && <li className="text-muted">{t("There are none.")}</li>}
          {items.map(({ key, title, column }) => (
            <li key={key} className="flex items-center gap-2">
              <ColumnIcon column={column} />
              <CardLink card={key} title={title} />
            </li>
          ))}
        </ul>
      )}
    </Loaded>
  );
}

type BehindProps = Omit<FigureQuery, "figure"> & { figure: Figure; children: ReactNode };

/** A number that opens the cards behind it. */
export function Behind({ figure, round, agent, kind, children }: BehindProps): ReactNode {
  const { key: goal } = useGoal();
  const [open, setOpen] = useState(false);
  return (
    <>
      <button
        type="button"
        title={t(titles[figure])}
        onClick={() => setOpen(true)}
        className="rounded decoration-dotted underline-offset-4 hover:text-accent hover:underline"
      >
        {children}
      </button>
      {open && (
        <Dialog
          title={t(titles[figure])}
          description={[round && t("Round {round}", { round }), agent].filter(Boolean).join(" · ")}
          onClose={() => setOpen(false)}
        >
          {figure === "findingsDiscarded" ? (
            <Findings status="discarded" round={round} />
          ) : (
            <Cards goal={goal} figure={figure} round={round} agent={agent} kind={kind} />
          )}
        </Dialog>
      )}
    </>
  );
}

/** Figures, with a name at the start of each row. */
function Table({ head, children }: { head: string[]; children: ReactNode }): ReactNode {
  return (
    <div className="overflow-x-auto rounded-lg border">
      <table className="w-full whitespace-nowrap text-right tabular-nums [&_td]:px-3 [&_td]:py-2 [&_th]:px-3 [&_th]:py-2 [&_th]:font-medium">
        <thead className="bg-sunken text-muted text-xs">
          <tr>
            {head.map((label) => (
              <th key={label} scope="col" className="first:text-left">
                {label}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>{children}</tbody>
      </table>
    </div>
  );
}

function reportColumns(): { label: string; figure: Figure; cell: (report: Report) => ReactNode }[] {
  return [
    { label: t("Level"), figure: "solved", cell: ({ level }) => format.figure(level) },
    { label: t("Index"), figure: "solved", cell: ({ index }) => format.figure(index) },
    { label: t("Claimed"), figure: "claimed", cell: ({ claimedLevel }) => format.figure(claimedLevel) },
    { label: t("Plain loop"), figure: "plainLoop", cell: ({ plainLoopLevel }) => format.figure(plainLoopLevel) },
    {
      label: t("Solved"),
      figure: "total",
      cell: ({ solved, total }) => t("{part} of {total}", { part: solved, total }),
    },
    { label: t("False greens"), figure: "falseGreens", cell: ({ falseGreens }) => falseGreens },
    { label: t("Ladder steps"), figure: "ladderSteps", cell: ({ ladderSteps }) => ladderSteps },
    { label: t("Findings discarded"), figure: "findingsDiscarded", cell: ({ findingsDiscarded }) => findingsDiscarded },
    { label: t("Turns"), figure: "turns", cell: ({ turns }) => format.count(turns) },
    { label: t("Tokens"), figure: "turns", cell: tokensOf },
    {
      label: t("Cost"),
      figure: "turns",
      cell: (report) => (report.turns === 0 && report.costUsd === null ? "–" : costOf(report)),
    },
  ];
}

export function ReportTable({ reports }: { reports: Report[] }): ReactNode {
  const columns = reportColumns();
  return (
    <Table head={[t("Round"), ...columns.map(({ label }) => label)]}>
      {reports.toReversed().map((report) => (
        <tr key={report.round} className="border-t">
          <th scope="row" className="space-x-2 text-left">
            <span title={t("Opened {when}", { when: format.dateTime(report.openedAt) })}>{report.round}</span>{" "}
            {!report.sealed && <Badge tone="accent">{t("Open")}</Badge>}
            {report.degraded && (
              <Badge tone="warn" title={t("An agent was marked down in this round")}>
                {t("Degraded")}
              </Badge>
            )}
          </th>
          {columns.map(({ label, figure, cell }) => (
            <td key={label}>
              <Behind figure={figure} round={report.round}>
                {cell(report)}
              </Behind>
            </td>
          ))}
        </tr>
      ))}
    </Table>
  );
}

export function AgentTable({ agents }: Pick<Dashboard, "agents">): ReactNode {
  const cellsOf = ({ passed, failed, turns, ...spent }: Dashboard["agents"][number]): [Figure, ReactNode][] => [
    ["solved", passed],
    ["falseGreens", failed],
    ["solved", passed + failed === 0 ? "–" : `${Math.round((passed / (passed + failed)) * 100)}%`],
    ["turns", format.count(turns)],
    ["turns", tokensOf(spent)],
    ["turns", costOf(spent)],
  ];
  return (
    <Table head={[t("Agent"), t("Passed"), t("Failed"), t("Verified success"), t("Turns"), t("Tokens"), t("Cost")]}>
      {agents.map((agent) => (
        <tr key={agent.name} className="border-t">
          <th scope="row" className="text-left">
            {agent.name}
          </th>
          {cellsOf(agent).map(([figure, text], column) => (
            <td key={column}>
              <Behind figure={figure} agent={agent.name}>
                {text}
              </Behind>
            </td>
          ))}
        </tr>
      ))}
    </Table>
  );
}

function perDollar({ verifiedPerDollar, turnsOfUnknownCost }: Dashboard["byKind"][number]): string {
  if (verifiedPerDollar === null) return t("Unknown");
  const amount = verifiedPerDollar.toFixed(2);
  return turnsOfUnknownCost > 0 && verifiedPerDollar > 0 ? t("At most {amount}", { amount }) : amount;
}

export function KindTable({ byKind }: Pick<Dashboard, "byKind">): ReactNode {
  return (
    <Table head={[t("Agent"), t("Kind"), t("Races won"), t("Verified cards"), t("Cost"), t("Verified per dollar")]}>
      {byKind.map((record) => (
        <tr key={`${record.kind}/${record.agent}`} className="border-t">
          <th scope="row" className="text-left">
            {record.agent}
          </th>
          <td>{t(kindLooks[record.kind].label)}</td>
          <td>{record.races === 0 ? "–" : t("{part} of {total}", { part: record.wins, total: record.races })}</td>
          <td>
            <Behind figure="solved" agent={record.agent} kind={record.kind}>
              {record.verified}
            </Behind>
          </td>
          <td>{costOf(record)}</td>
          <td>{perDollar(record)}</td>
        </tr>
      ))}
    </Table>
  );
}
