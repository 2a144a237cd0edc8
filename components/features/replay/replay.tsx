"use client";

import { type UseQueryResult, useQuery } from "@tanstack/react-query";
import clsx from "clsx";
import { ChevronLeft, ChevronRight, ChevronsLeft, ChevronsRight } from "lucide-react";
import { useSearchParams } from "next/navigation";
import { type ReactNode, useEffect, useState } from "react";
import { useConnection } from "@/components/data/connection";
import { useGoal, useRead } from "@/components/data/hooks";
import { t } from "@/components/language";
import { useKey } from "@/components/ui/browser";
import { Button, IconButton } from "@/components/ui/button";
import { Loaded } from "@/components/ui/states";
import { limits } from "@/lib/core/limits";
import type { Step } from "@/lib/operations/replies";
import { PastBoard, PastEvidence, PastGoal, WhatHappened } from "./moment";

/** Every step of the goal. It does not follow the goal, so the slider stays still under the person's hand. */
function useSteps(goal: string): UseQueryResult<Step[]> {
  const { api } = useConnection();
  return useQuery({
    queryKey: ["steps", goal],
    staleTime: Infinity,
    gcTime: 0,
    async queryFn() {
      const steps: Step[] = [];
      let cursor: string | undefined;
      do {
        const page = await api("listTurns", { goal, limit: limits.page, cursor });
        steps.push(...page.items);
        cursor = page.nextCursor ?? undefined;
      } while (cursor);
      return steps;
    },
  });
}

interface ScrubberProps {
  steps: Step[];
  index: number;
  onChange: (index: number) => void;
  children?: ReactNode;
}

function Scrubber({ steps, index, onChange, children }: ScrubberProps): ReactNode {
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

/** The server replays the log for each board, so a slider that is still moving asks for none. */
const SETTLE_MS = 120;

function Player({ goal, steps, children }: { goal: string; steps: Step[]; children: ReactNode }): ReactNode {
  const inUrl = Number(useSearchParams().get("seq"));
  const [index, setIndex] = useState(() => {
    const found = inUrl > 0 ? steps.findIndex(({ seq }) => seq >= inUrl) : -1;
    return found < 0 ? steps.length - 1 : found;
  });
  // Every goal's log starts with its creation, so there is always a step.
  const step = steps[index] as Step;
  const [seq, setSeq] = useState(step.seq);
  const [chosen, setChosen] = useState<{ card: string; index: number } | null>(null);
  useEffect(() => {
    if (seq === step.seq) return;
    const timer = setTimeout(() => {
      setSeq(step.seq);
      history.replaceState(null, "", `?seq=${step.seq}`);
    }, SETTLE_MS);
    return () => clearTimeout(timer);
  }, [seq, step.seq]);

  const read = useRead("replayBoard", { goal, seq }, { keepPrevious: true, staleTime: Infinity });
  const behind = read.data?.board.seq !== step.seq;
  const selected = chosen?.index === index ? chosen.card : (step.card ?? chosen?.card ?? null);
  const card = read.data?.board.columns.flatMap(({ cards }) => cards).find(({ key }) => key === selected);
  return (
    <>
      <Scrubber steps={steps} index={index} onChange={setIndex}>
        {children}
      </Scrubber>
      <div
        aria-busy={behind}
        className="grid min-h-0 flex-1 auto-rows-max content-start overflow-y-auto md:grid-cols-[1fr_22rem] md:grid-rows-[auto_1fr] md:content-stretch md:overflow-hidden"
      >
        <div className="max-h-[45vh] overflow-y-auto border-b p-4 md:col-start-2 md:border-l">
          <WhatHappened step={step} />
        </div>
        <div
          className={clsx(
            "min-w-0 p-3 transition-opacity md:col-start-1 md:row-span-2 md:row-start-1 md:overflow-auto",
            behind && "opacity-70",
          )}
        >
          <Loaded read={read}>
            {({ board }) => (
              <PastBoard board={board} selected={selected} onSelect={(key) => setChosen({ card: key, index })} />
            )}
          </Loaded>
        </div>
        <div className="flex min-w-0 flex-col gap-5 p-4 md:overflow-y-auto md:border-l *:shrink-0">
          {read.data && (
            <>
              <PastGoal {...read.data} />
              <PastEvidence card={card} />
            </>
          )}
        </div>
      </div>
    </>
  );
}

export function Replay(): ReactNode {
  const { key, seq } = useGoal();
  const read = useSteps(key);
  return (
    <Loaded read={read}>
      {(steps) => (
        <Player goal={key} steps={steps}>
          {seq > (steps.at(-1)?.seq ?? 0) && (
            <Button size="sm" busy={read.isFetching} onClick={() => void read.refetch()}>
              {t("Load newer steps")}
            </Button>
          )}
        </Player>
      )}
    </Loaded>
  );
}
