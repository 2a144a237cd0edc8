import type { ReactNode } from "react";
import { useFormat, useT } from "@/components/language";
import type { Dashboard } from "@/lib/views/dashboard";
import { Behind } from "./behind";
import { Table } from "./table";

export function AgentTable({ agents }: Pick<Dashboard, "agents">): ReactNode {
  const t = useT();
  const format = useFormat();
  return (
    <Table head={[t("Agent"), t("Passed"), t("Failed"), t("Verified success"), t("Turns"), t("Tokens"), t("Cost")]}>
      {agents.map(({ name, passed, failed, turns, tokens, costUsd }) => (
        <tr key={name} className="border-t">
          <th scope="row" className="text-left">
            {name}
          </th>
          <td>
            <Behind figure="solved" agent={name}>
              {passed}
            </Behind>
          </td>
          <td>
            <Behind figure="falseGreens" agent={name}>
              {failed}
            </Behind>
          </td>
          <td>
            <Behind figure="solved" agent={name}>
              {passed + failed === 0 ? "–" : `${Math.round((passed / (passed + failed)) * 100)}%`}
            </Behind>
          </td>
          <td>
            <Behind figure="turns" agent={name}>
              {format.count(turns)}
            </Behind>
          </td>
          <td>
            <Behind figure="turns" agent={name}>
              {format.count(tokens)}
            </Behind>
          </td>
          <td>
            <Behind figure="turns" agent={name}>
              {format.dollars(costUsd)}
            </Behind>
          </td>
        </tr>
      ))}
    </Table>
  );
}
