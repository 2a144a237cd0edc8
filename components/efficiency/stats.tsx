import type { ReactNode } from "react";
import { useFormat, useT } from "@/components/language";
import type { Dashboard } from "@/lib/views/dashboard";
import { Behind, type Figure } from "./behind";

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

export function Headlines({ level, rounds, index, solved, total, falseGreens }: Dashboard): ReactNode {
  const t = useT();
  const format = useFormat();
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

export function Costs({
  ladderSteps,
  findingsDiscarded,
  solved,
  perSolvedCard: { turns, tokens, costUsd },
}: Dashboard): ReactNode {
  const t = useT();
  const format = useFormat();
  return (
    <div className="grid grid-cols-2 gap-3 md:grid-cols-5">
      <Stat small label={t("Ladder steps")} figure="ladderSteps" value={ladderSteps} />
      <Stat small label={t("Findings discarded")} figure="findingsDiscarded" value={findingsDiscarded} />
      <Stat small label={t("Turns per solved card")} figure="turns" value={format.figure(turns)} />
      <Stat
        small
        label={t("Tokens per solved card")}
        figure="turns"
        value={tokens === null ? "–" : format.count(tokens)}
      />
      <Stat
        small
        label={t("Cost per solved card")}
        figure="turns"
        value={solved === 0 ? "–" : format.dollars(costUsd)}
      />
    </div>
  );
}
