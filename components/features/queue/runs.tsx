import { type ReactNode, useLayoutEffect, useRef } from "react";
import { useGoal, useRead } from "@/components/data/hooks";
import { format, msg, t } from "@/components/language";
import { Badge } from "@/components/ui/badge";
import type { OutputOf } from "@/lib/operations";
import type { CardView } from "@/lib/operations/replies";

export type Queue = OutputOf<"getQueue">;
type Run = Queue["runs"][number];

export const LIVE_MS = 1000;
const CARDS_NAMED = 3;

const purposes: Record<Run["purpose"], string> = {
  own: msg("Own tests"),
  card: msg("All checks"),
  stack: msg("Stack"),
  change: msg("Merge or revert"),
  base: msg("The suite on the tip"),
  refresh: msg("Stale proof"),
  command: msg("Approved command"),
};

const duration = (seconds: number): string =>
  seconds < 60 ? t("{n} s", { n: seconds }) : format.duration(seconds * 1000);

export function timeLeft(seconds: number | null): string {
  if (seconds === null) return t("Time left unknown");
  return seconds === 0 ? t("Longer than earlier runs") : t("About {time} left", { time: duration(seconds) });
}

/** It keeps to the end, unless the reader has scrolled away from there. */
function Output({ text }: { text: string }): ReactNode {
  const box = useRef<HTMLPreElement>(null);
  const isAtEnd = useRef(true);
  useLayoutEffect(() => {
    if (text && isAtEnd.current) box.current?.scrollTo({ top: box.current.scrollHeight });
  }, [text]);
  return (
    <pre
      ref={box}
      // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it
      tabIndex={0}
      onScroll={({ currentTarget: { scrollHeight, scrollTop, clientHeight } }) => {
        isAtEnd.current = scrollHeight - scrollTop - clientHeight < 8;
      }}
      className="wrap-anywhere h-28 overflow-auto whitespace-pre-wrap border-t bg-sunken p-2.5 font-mono text-xs leading-4.5 -outline-offset-2"
    >
      {text || <span className="font-sans text-faint">{t("No output yet.")}</span>}
    </pre>
  );
}

export function RunningCheck({ run }: { run: Run }): ReactNode {
  const { purpose, cards, worker, side, isSetup, elapsedMs, command, output } = run;
  const whose =
    cards.length > CARDS_NAMED
      ? t("{count, plural, one {# card} other {# cards}}", { count: cards.length })
      : cards.join(", ");
  return (
    <li data-run className="min-w-0 overflow-hidden rounded-md border text-xs">
      <div className="flex flex-wrap items-center gap-x-2 gap-y-1 px-2.5 pt-2">
        <span className="font-medium">{t(purposes[purpose])}</span>
        <span className="text-muted empty:hidden">{whose}</span>
        {isSetup && <Badge>{t("Set-up")}</Badge>}
        {side === "base" && <Badge>{t("On the base")}</Badge>}
        <span className="ml-auto flex min-w-0 gap-2 text-muted tabular-nums">
          {worker && <span className="truncate">{t("Worker {worker}", { worker })}</span>}
          <span className="shrink-0">{duration(Math.floor(elapsedMs / 1000))}</span>
        </span>
      </div>
      {command === null ? (
        <p className="px-2.5 pt-1 pb-2 text-muted">{t("The hidden check. Its output is not shown here.")}</p>
      ) : (
        <>
          <p title={command} className="truncate px-2.5 pt-1 pb-2 font-mono text-muted">
            $ {command}
          </p>
          <Output text={output} />
        </>
      )}
    </li>
  );
}

/** In a card's panel: its place in the queue, and what is running for it. */
export function CardInQueue({ card }: { card: CardView }): ReactNode {
  const enabled = card.column === "verifying";
  const { data } = useRead("getQueue", { goal: useGoal().key }, { enabled, refetchInterval: LIVE_MS });
  const entry = enabled && data?.entries.find((queued) => queued.card === card.key);
  if (!entry || !data || entry.stage === "landing") return null;
  const run = data.runs.find(({ cards }) => cards.includes(card.key));
  return (
    <section aria-label={t("Queue")} className="flex shrink-0 flex-col gap-2 border-b p-4">
      <p className="flex flex-wrap justify-between gap-x-3 text-xs">
        <span className="font-medium">
          {t("Place {place} of {length} in the queue", { place: entry.place, length: data.length })}
        </span>
        <span className="text-muted tabular-nums">{timeLeft(entry.secondsLeft)}</span>
      </p>
      {run && (
        <ul>
          <RunningCheck run={run} />
        </ul>
      )}
    </section>
  );
}
