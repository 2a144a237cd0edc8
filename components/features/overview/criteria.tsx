import { Check, CircleDashed, X } from "lucide-react";
import type { ReactNode } from "react";
import { msg, t } from "@/components/language";
import { Code } from "@/components/ui/code";
import type { OutputOf } from "@/lib/operations";

const marks = {
  true: { icon: Check, label: msg("Holds"), look: "text-good" },
  false: { icon: X, label: msg("Does not hold"), look: "text-bad" },
  null: { icon: CircleDashed, label: msg("Not checked yet"), look: "text-faint" },
};

export function Mark({ ticked }: { ticked: boolean | null }): ReactNode {
  const { icon: Icon, label, look } = marks[`${ticked}`];
  return <Icon role="img" aria-label={t(label)} className={`mt-0.5 size-4 shrink-0 ${look}`} />;
}

type Criterion = OutputOf<"getLoop">["criteria"][number];

function groundsOf({ check, holds, by, unusable, running }: Criterion): string {
  if (by === "person") return holds ? t("A person says that it holds") : t("A person says that it does not hold");
  if (unusable) return t("Its check could not run");
  if (holds !== null)
    return holds ? t("Its check passes on the goal's branch") : t("Its check fails on the goal's branch");
  if (running) return t("Its check is running");
  return check ? t("Its check has not run on the latest commit") : t("It has no check, so the server cannot tick it");
}

/** What a criterion's mark rests on. */
export function Grounds({ criterion }: { criterion: Criterion }): ReactNode {
  const { check, holds, output } = criterion;
  return (
    <div className="flex flex-col items-start gap-1 text-muted text-xs">
      <p>{groundsOf(criterion)}</p>
      {check && <Code>{check}</Code>}
      {!holds && output.trim() && (
        <p className="wrap-anywhere line-clamp-6 whitespace-pre-wrap font-mono text-faint">{output.trim()}</p>
      )}
    </div>
  );
}
