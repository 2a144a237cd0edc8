"use client";

import clsx from "clsx";
import { useSearchParams } from "next/navigation";
import { type ReactNode, useEffect, useState } from "react";
import { useRead } from "@/components/data/hooks";
import { useT } from "@/components/language";
import { useGoal } from "@/components/shell/goal-frame";
import { Button } from "@/components/ui/button";
import { Loaded } from "@/components/ui/states";
import type { Step } from "@/lib/views/history";
import { PastEvidence, PastGoal, WhatHappened } from "./moment";
import { PastBoard } from "./past-board";
import { Scrubber } from "./scrubber";
import { useSteps } from "./use-steps";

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
  const t = useT();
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
