import clsx from "clsx";
import { Clock, ListOrdered, LoaderCircle } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useGoal, useRead } from "@/components/data/hooks";
import { openCard } from "@/components/features/common/cards";
import { msg, t } from "@/components/language";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Dialog, useClose } from "@/components/ui/dialog";
import { EmptyState, Loaded } from "@/components/ui/states";
import { LIVE_MS, type Queue, RunningCheck, timeLeft } from "./runs";

type Entry = Queue["entries"][number];

const GLANCE_MS = 3000;

const stages: Record<Entry["stage"], string> = {
  own: msg("Running its own tests"),
  waiting: msg("Waits for the checks ahead of it"),
  stack: msg("Being checked in a stack"),
  alone: msg("Being checked by itself"),
  landing: msg("Moving the branch"),
};

function titleOf({ type, title }: Entry): string | null {
  if (type === "sync") return t("Your new commits");
  if (type === "card") return title;
  return t(type === "revert" ? msg("Revert: {title}") : msg("Add what was held back: {title}"), { title: title ?? "" });
}

function Row({ entry }: { entry: Entry }): ReactNode {
  const close = useClose();
  const { place, card, stage, splitting, isRunning, secondsLeft } = entry;
  const Icon = isRunning ? LoaderCircle : Clock;
  function open(): void {
    close();
    openCard(card);
  }
  return (
    <li data-queued={card ?? ""}>
      <button
        type="button"
        disabled={!card}
        onClick={open}
        className="grid w-full grid-cols-[1.5rem_minmax(0,1fr)] items-baseline gap-y-0.5 rounded-md px-2 py-1.5 text-left enabled:hover:bg-hover"
      >
        <span className="text-faint text-xs tabular-nums">{place}</span>
        <span className="truncate">
          {card && <span className="text-faint">{card} </span>}
          {titleOf(entry)}
        </span>
        <span className="col-start-2 flex flex-wrap items-center gap-x-1.5 text-muted text-xs">
          <Icon aria-hidden className={clsx("size-3", isRunning && "text-accent motion-safe:animate-spin")} />
          {stage === "own" && !isRunning ? t("Waits to run its own tests") : t(stages[stage])}
          {splitting && <Badge tone="warn">{t("Its stack failed")}</Badge>}
          {stage !== "landing" && <span className="ml-auto tabular-nums">{timeLeft(secondsLeft)}</span>}
        </span>
      </button>
    </li>
  );
}

function Contents({ queue: { length, entries, runs } }: { queue: Queue }): ReactNode {
  if (length + runs.length === 0) {
    return (
      <EmptyState icon={ListOrdered} title={t("Nothing waits to land")}>
        {t("A card joins the queue when its work is written back.")}
      </EmptyState>
    );
  }
  const heading = "mb-2 font-medium text-muted text-xs";
  return (
    <div className="grid gap-5 md:grid-cols-2">
      <section className="min-w-0">
        <h3 className={heading}>{t("Waiting to land")}</h3>
        <ol className="-mx-2 max-h-[40vh] overflow-y-auto empty:hidden md:max-h-[62vh]">
          {entries.map((entry) => (
            <Row key={`${entry.type} ${entry.card ?? entry.place}`} entry={entry} />
          ))}
        </ol>
        {length === 0 && <p className="text-faint text-xs">{t("Nothing waits to land")}</p>}
        {length > entries.length && (
          <p className="mt-2 text-faint text-xs">
            {t("{count} more are behind these.", { count: length - entries.length })}
          </p>
        )}
      </section>
      <section className="min-w-0">
        <h3 className={heading}>{t("Running now")}</h3>
        <ul className="flex flex-col gap-2 empty:hidden">
          {runs.map((run) => (
            <RunningCheck key={run.id} run={run} />
          ))}
        </ul>
        {runs.length === 0 && <p className="text-faint text-xs">{t("No command is running at this moment.")}</p>}
      </section>
    </div>
  );
}

/** It says how long the queue is, and opens on all of it. */
export function QueueButton(): ReactNode {
  const goal = useGoal();
  const [isOpen, setOpen] = useState(false);
  const isBusy = goal.counts.verifying > 0;
  const polling = { enabled: isOpen || isBusy, refetchInterval: isOpen ? LIVE_MS : GLANCE_MS };
  const read = useRead("getQueue", { goal: goal.key }, polling);
  if (!goal.workspace) return null;
  const { length = 0, secondsLeft = null } = (polling.enabled && read.data) || {};
  return (
    <>
      <Button
        size="sm"
        variant="ghost"
        icon={ListOrdered}
        className={clsx(length > 0 && "max-sm:order-first")}
        onClick={() => setOpen(true)}
      >
        {t("Queue")}
        {length > 0 && <Badge tone="accent">{length}</Badge>}
        {!!secondsLeft && <span className="font-normal tabular-nums max-xl:hidden">{timeLeft(secondsLeft)}</span>}
      </Button>
      {isOpen && (
        <Dialog
          wide
          title={t("Queue")}
          description={t("Times come from this goal's earlier runs, and hold if every check passes.")}
          onClose={() => setOpen(false)}
        >
          <Loaded read={read}>{(queue) => <Contents queue={queue} />}</Loaded>
        </Dialog>
      )}
    </>
  );
}
