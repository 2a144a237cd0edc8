import type { ReactNode } from "react";
import { useFormat, useT } from "@/components/language";
import { Badge } from "@/components/ui/badge";
import type { Report } from "@/lib/model/figures";
import { Behind, type Figure } from "./behind";
import { Table } from "./table";

function useColumns(): { label: string; figure: Figure; cell: (report: Report) => ReactNode }[] {
  const t = useT();
  const format = useFormat();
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
    { label: t("Tokens"), figure: "turns", cell: ({ tokens }) => format.count(tokens) },
    {
      label: t("Cost"),
      figure: "turns",
      cell: ({ costUsd, turns }) => (turns === 0 && costUsd === null ? "–" : format.dollars(costUsd)),
    },
  ];
}

export function ReportTable({ reports }: { reports: Report[] }): ReactNode {
  const t = useT();
  const format = useFormat();
  const columns = useColumns();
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
