"use client";

import { type ReactNode, useState } from "react";
import { ColumnIcon } from "@/components/board/column-icon";
import { useRead } from "@/components/data/hooks";
import { CardLink } from "@/components/goal/card-link";
import { msg, useT } from "@/components/language";
import { Findings } from "@/components/loop/findings";
import { useGoal } from "@/components/shell/goal-frame";
import { Dialog } from "@/components/ui/dialog";
import { Loaded } from "@/components/ui/states";
import type { FigureQuery } from "@/lib/views/dashboard";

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
  const t = useT();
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

/** A number that opens the cards behind it. */
export function Behind({
  figure,
  round,
  agent,
  children,
}: Omit<FigureQuery, "figure"> & { figure: Figure; children: ReactNode }): ReactNode {
  const t = useT();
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
            <Findings goal={goal} status="discarded" round={round} />
          ) : (
            <Cards goal={goal} figure={figure} round={round} agent={agent} />
          )}
        </Dialog>
      )}
    </>
  );
}
