import { Play } from "lucide-react";
import type { ReactNode } from "react";
import { saysTheSame } from "@/components/data/form-values";
import { useWrite } from "@/components/data/hooks";
import { statusLooks } from "@/components/features/common/labels";
import { format, t } from "@/components/language";
import { StateBadge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { CodeBlock } from "@/components/ui/code";
import { Disclosure } from "@/components/ui/disclosure";
import { FormError } from "@/components/ui/states";
import type { InputOf, OutputOf } from "@/lib/operations";
import { checkLabels } from "./fields";

function Step({ step }: { step: OutputOf<"tryChecks">["items"][number] }): ReactNode {
  return (
    <li className="flex flex-col gap-1 px-3 py-2.5">
      <div className="flex items-center gap-2">
        <StateBadge {...statusLooks[step.status]} />
        <b className="shrink-0 font-medium">{t(checkLabels[step.name] ?? step.name)}</b>
        <code title={step.command} className="min-w-0 flex-1 truncate font-mono text-faint text-xs">
          {step.command}
        </code>
        <span className="shrink-0 text-faint text-xs">{format.duration(step.durationMs)}</span>
      </div>
      <p className="wrap-anywhere text-muted">{step.detail}</p>
      {step.output.trim() && (
        <Disclosure summary={t("Output")} defaultOpen={step.status !== "passed"}>
          <CodeBlock text={step.output} />
        </Disclosure>
      )}
    </li>
  );
}

/** Runs the form's checks on the repository as it is, and shows how each did. */
export function Trial(input: InputOf<"tryChecks">): ReactNode {
  const trial = useWrite("tryChecks", { inline: true });
  const outdated = trial.data && !saysTheSame(trial.variables, input);
  let note = t("This runs the commands on this machine, in a checkout of their own.");
  if (trial.isPending) note = t("Running… You can go on without waiting.");
  if (outdated) note = t("The checks have changed since these results. Try them again.");
  if (trial.data?.items.length === 0 && !outdated) note = t("There is no command to try yet.");
  return (
    <div className="flex flex-col gap-3">
      <div className="flex flex-wrap items-center gap-x-3 gap-y-1.5">
        <Button icon={Play} busy={trial.isPending} onClick={() => trial.mutate(input)}>
          {t("Try the checks on the base")}
        </Button>
        <p role="status" className="text-faint text-xs">
          {note}
        </p>
      </div>
      {!!trial.data?.items.length && (
        <ul
          aria-label={t("Results on the base")}
          className={`divide-y rounded-lg border ${outdated ? "opacity-60" : ""}`}
        >
          {trial.data.items.map((step) => (
            <Step key={step.name} step={step} />
          ))}
        </ul>
      )}
      <FormError error={trial.error} />
    </div>
  );
}
