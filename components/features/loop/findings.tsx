import { Check, Clock, Copy, Eye, X } from "lucide-react";
import type { ReactNode } from "react";
import { OperationDialog } from "@/components/data/form";
import { useGoal, useRead } from "@/components/data/hooks";
import { LockedForViewer } from "@/components/data/me";
import { CardLink } from "@/components/features/common/cards";
import { msg, t } from "@/components/language";
import { StateBadge } from "@/components/ui/badge";
import { Code } from "@/components/ui/code";
import { DialogButton } from "@/components/ui/dialog";
import { Field } from "@/components/ui/field";
import { Loaded, Placeholder } from "@/components/ui/states";
import type { Finding } from "@/lib/operations/replies";

const statuses = {
  pending: { label: msg("Pending"), tone: "warn", icon: Clock },
  admitted: { label: msg("Admitted"), tone: "accent", icon: Check },
  watch: { label: msg("Watch list"), tone: "neutral", icon: Eye },
  duplicate: { label: msg("Duplicate"), tone: "neutral", icon: Copy },
  discarded: { label: msg("Discarded"), tone: "neutral", icon: X },
} as const;
const order = Object.keys(statuses);

function NotABug({ finding: { id, status, title, card } }: { finding: Finding }): ReactNode {
  const plan = useRead("getLoop", { goal: useGoal().key }).data?.plan;
  const isFixed = plan?.some(({ key, column }) => key === card && column === "done");
  if (status === "discarded" || status === "duplicate" || isFixed) return null;
  return (
    <div className="ml-auto font-normal">
      <LockedForViewer>
        <DialogButton size="sm" label={t("Not a bug")}>
          <OperationDialog
            operation="dismissFinding"
            base={{ finding: id }}
            title={title}
            effect={
              card ? t("The finding is discarded, and {card} is cancelled.", { card }) : t("The finding is discarded.")
            }
            submit={t("Not a bug")}
          >
            <Field name="reason" label={t("Reason")} />
          </OperationDialog>
        </DialogButton>
      </LockedForViewer>
    </div>
  );
}

export function Findings({ status, round }: { status?: Finding["status"]; round?: number }): ReactNode {
  const goal = useGoal().key;
  return (
    <Loaded read={useRead("listFindings", { goal, status, limit: 1000 })}>
      {({ items }) => {
        const shown = items.filter((finding) => !round || finding.round === round);
        if (shown.length === 0) return <Placeholder>{t("No findings.")}</Placeholder>;
        return (
          <ul className="divide-y rounded-lg border">
            {shown
              .sort((a, b) => order.indexOf(a.status) - order.indexOf(b.status))
              .map((finding) => (
                <li key={finding.id} className="flex flex-col gap-1 px-3 py-2">
                  <div className="wrap-anywhere flex flex-wrap items-center gap-2 font-medium">
                    <StateBadge {...statuses[finding.status]} /> {finding.title}{" "}
                    {finding.card && <CardLink card={finding.card} />}
                    <NotABug finding={finding} />
                  </div>
                  <p className="wrap-anywhere text-muted text-xs">
                    {finding.location && <Code>{finding.location}</Code>} {finding.reason}{" "}
                    <span className="text-faint">
                      {t("{id}, round {round}, by {name}", { id: finding.id, round: finding.round, name: finding.by })}
                      {finding.lens && ` (${t(finding.lens)})`}
                    </span>
                  </p>
                </li>
              ))}
          </ul>
        );
      }}
    </Loaded>
  );
}
