"use client";

import { ChevronLeft, ChevronRight, ChevronsLeft, ChevronsRight } from "lucide-react";
import type { ReactNode } from "react";
import { useT } from "@/components/language";
import { IconButton } from "@/components/ui/button";
import { useKey } from "@/components/ui/use-key";
import type { Step } from "@/lib/views/history";

interface Props {
  steps: Step[];
  index: number;
  onChange: (index: number) => void;
  children?: ReactNode;
}

export function Scrubber({ steps, index, onChange, children }: Props): ReactNode {
  const t = useT();
  const last = steps.length - 1;
  const go = (to: number): void => onChange(Math.max(0, Math.min(last, to)));
  const startsTurn = (step: Step, at: number): boolean => step.turn > (steps[at - 1]?.turn ?? 0);
  const previousTurn = (): void => go(steps.findLastIndex((step, at) => at < index && startsTurn(step, at)));
  function nextTurn(): void {
    const found = steps.findIndex((step, at) => at > index && startsTurn(step, at));
    go(found < 0 ? last : found);
  }
  useKey((key, event) => {
    if (key === "ArrowLeft") event.shiftKey ? previousTurn() : go(index - 1);
    if (key === "ArrowRight") event.shiftKey ? nextTurn() : go(index + 1);
  });
  // Marks that would lie on top of each other are drawn once.
  const marks = new Set(
    steps.flatMap(({ byPerson }, at) => (byPerson ? Math.round((at / (last || 1)) * 400) / 4 : [])),
  );
  const turn = steps[index]?.turn ?? 0;
  const position = [
    t("Step {step} of {total}", { step: index + 1, total: steps.length }),
    turn === 0 ? t("before any turn") : t("turn {turn} of {total}", { turn, total: steps[last]?.turn }),
  ].join(" · ");
  return (
    <div className="shrink-0 border-b px-4 py-2">
      <div className="flex flex-wrap items-center gap-x-3">
        <div className="-ml-1.5 flex">
          <IconButton label={t("Previous turn")} icon={ChevronsLeft} disabled={index === 0} onClick={previousTurn} />
          <IconButton
            label={t("Previous step")}
            icon={ChevronLeft}
            disabled={index === 0}
            onClick={() => go(index - 1)}
          />
          <IconButton
            label={t("Next step")}
            icon={ChevronRight}
            disabled={index === last}
            onClick={() => go(index + 1)}
          />
          <IconButton label={t("Next turn")} icon={ChevronsRight} disabled={index === last} onClick={nextTurn} />
        </div>
        <p className="font-medium tabular-nums">{position}</p>
        {children}
        <p className="ml-auto hidden text-faint text-xs md:block">
          <span className="text-warn">▲</span> {t("a person stepped in · ← → to step, with Shift for a turn")}
        </p>
      </div>
      <input
        type="range"
        aria-label={t("Step")}
        aria-valuetext={position}
        min={0}
        max={last}
        value={index}
        onChange={(event) => go(Number(event.target.value))}
        className="mt-1 block w-full accent-accent"
      />
      <div aria-hidden className="relative mx-2 mt-0.5 h-1.5">
        {[...marks].map((percent) => (
          <span
            key={percent}
            style={{ left: `${percent}%` }}
            className="absolute h-1.5 w-2 -translate-x-1/2 bg-warn [clip-path:polygon(50%_0,100%_100%,0_100%)]"
          />
        ))}
      </div>
    </div>
  );
}
