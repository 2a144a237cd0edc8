import clsx from "clsx";
import {
  Activity,
  CircleQuestionMark,
  Columns3,
  Flag,
  Hourglass,
  Minus,
  ShieldCheck,
  ShieldEllipsis,
  Trophy,
  X,
} from "lucide-react";
import type { ReactNode } from "react";
import { useRead, useWrite } from "@/components/data/hooks";
import { UnlessViewer } from "@/components/data/me";
import { openCard } from "@/components/features/common/cards";
import { ProofMarks } from "@/components/features/common/labels";
import { DiffFile } from "@/components/features/diff/diff";
import { splitDiff } from "@/components/features/diff/diff-files";
import { useCardDiff } from "@/components/features/diff/live-diff";
import { format, msg, t } from "@/components/language";
import { StateBadge, type StateLook } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Dialog, DialogButton } from "@/components/ui/dialog";
import { Loaded, Notice } from "@/components/ui/states";
import type { CardView } from "@/lib/operations/replies";

type RaceView = NonNullable<CardView["race"]>;
type Entry = RaceView["entries"][number];

const stages: Record<Entry["stage"], StateLook> = {
  waiting: { label: msg("Waiting"), tone: "neutral", icon: Hourglass },
  working: { label: msg("Working"), tone: "accent", icon: Activity },
  checking: { label: msg("Being checked"), tone: "accent", icon: ShieldEllipsis },
  proven: { label: msg("Proven"), tone: "good", icon: ShieldCheck },
  won: { label: msg("Won"), tone: "good", icon: Trophy },
  failed: { label: msg("Failed"), tone: "bad", icon: X },
  unproven: { label: msg("Not proven"), tone: "warn", icon: CircleQuestionMark },
  withdrawn: { label: msg("Withdrawn"), tone: "neutral", icon: Minus },
};

const sideBySide = (entries: Entry[]): string => (entries.length > 2 ? "@lg:grid-cols-3" : "@md:grid-cols-2");

function Heading({ entry }: { entry: Entry }): ReactNode {
  return (
    <div className="flex flex-wrap items-center justify-between gap-x-2 gap-y-1">
      <h3 className="wrap-anywhere font-semibold">{entry.agent}</h3>
      <StateBadge {...stages[entry.stage]} />
    </div>
  );
}

function Figure({ name, bad, children }: { name: string; bad?: boolean; children: ReactNode }): ReactNode {
  return (
    <div className="flex justify-between gap-2">
      <dt className="wrap-anywhere text-faint">{name}</dt>
      <dd className={clsx("shrink-0 tabular-nums", bad && "font-medium text-bad")}>{children}</dd>
    </div>
  );
}

function Figures({ entry: { standing, turns, costUsd }, race }: { entry: Entry; race: RaceView }): ReactNode {
  const agentOf = (key: string): string => race.entries.find(({ card }) => card === key)?.agent ?? key;
  const share = (part: number, total: number): string => t("{part} of {total}", { part, total });
  const missed = standing?.against.flatMap((run) => run.missed) ?? [];
  return (
    <div className="flex flex-col gap-1.5 text-xs">
      <dl className="flex flex-col gap-1">
        {standing?.against.map(({ testsOf, passed, failed, total }) => (
          <Figure key={testsOf} name={t("Tests of {agent}", { agent: agentOf(testsOf) })} bad={failed > 0}>
            {passed + failed === 0 ? t("Do not apply") : share(passed, passed + failed)}
            {passed + failed > 0 && passed + failed < total && ` ${t("that apply")}`}
          </Figure>
        ))}
        {standing?.mutants && standing.mutants.tried > 0 && (
          <Figure name={t("Mutants caught")}>{share(standing.mutants.caught, standing.mutants.tried)}</Figure>
        )}
        {standing && <Figure name={t("Lines outside tests")}>{standing.lines}</Figure>}
        <Figure name={t("Turns")}>{turns}</Figure>
        {turns > 0 && <Figure name={t("Cost")}>{format.dollars(costUsd)}</Figure>}
      </dl>
      {missed.length > 0 && (
        <p className="wrap-anywhere text-bad">{t("Fails: {tests}", { tests: missed.join("; ") })}</p>
      )}
    </div>
  );
}

function EntryColumn({ card, race, entry }: { card: CardView; race: RaceView; entry: Entry }): ReactNode {
  const { data: own } = useRead("getCard", { card: entry.card });
  const choose = useWrite("settleRace");
  const isJudged = ["proven", "won", "failed", "unproven"].includes(entry.stage);
  return (
    <li
      data-entry={entry.agent}
      className={clsx(
        "flex min-w-0 flex-col gap-2.5 rounded-lg border p-3",
        race.taken === entry.card && "border-good",
      )}
    >
      <Heading entry={entry} />
      {isJudged && own?.verdict && <ProofMarks rows={own.verdict.rows} />}
      <Figures entry={entry} race={race} />
      {own && entry.stage !== "working" && (
        <p className={clsx("wrap-anywhere line-clamp-5 text-xs", own.column === "gated" ? "text-warn" : "text-muted")}>
          {entry.stage === "won" || entry.stage === "proven" ? own.summary : own.next}
        </p>
      )}
      <div className="mt-auto flex flex-wrap gap-1.5">
        <Button size="sm" onClick={() => openCard(entry.card)}>
          {t("Open {card}", { card: entry.card })}
        </Button>
        {entry.mayBeChosen && (
          <UnlessViewer>
            <Button
              size="sm"
              busy={choose.isPending}
              onClick={() => choose.mutate({ card: card.key, entry: entry.card })}
            >
              {t("Go on with this one")}
            </Button>
          </UnlessViewer>
        )}
      </div>
    </li>
  );
}

const FILES_SHOWN = 20;

function EntryDiff({ entry }: { entry: Entry }): ReactNode {
  return (
    <section aria-label={entry.agent} className="flex min-w-0 flex-col gap-2">
      <Heading entry={entry} />
      <Loaded read={useCardDiff(entry.card, entry.stage === "working")}>
        {({ text, files, cut }) => (
          <>
            {files.length === 0 && <p className="text-faint">{t("No file changed.")}</p>}
            {splitDiff(text)
              .slice(0, FILES_SHOWN)
              .map((file) => (
                <DiffFile key={file.path} file={file} />
              ))}
            {(cut || files.length > FILES_SHOWN) && (
              <Notice tone="warn">
                {t("This is only the start. Open {card} for the rest.", { card: entry.card })}
              </Notice>
            )}
          </>
        )}
      </Loaded>
    </section>
  );
}

export function Race({ card }: { card: CardView }): ReactNode {
  const settle = useWrite("settleRace");
  const { race } = card;
  if (!race) return null;
  const isAwaited = race.entries.some(({ stage }) => stage === "waiting" || stage === "working");
  const hasProven = race.entries.some(({ stage }) => stage === "proven" || stage === "checking");
  return (
    <div className="@container flex flex-col gap-3 p-4">
      <Notice tone={race.winner ? "good" : "neutral"} icon={race.winner ? Trophy : Flag}>
        {race.ending ??
          (isAwaited
            ? t("Only a proven entry can win. They are compared once all are in.")
            : t("The server is checking and comparing the entries."))}
      </Notice>
      <ul className={clsx("grid gap-2", sideBySide(race.entries))}>
        {race.entries.map((entry) => (
          <EntryColumn key={entry.card} card={card} race={race} entry={entry} />
        ))}
      </ul>
      <div className="flex flex-wrap gap-2">
        <DialogButton size="sm" icon={Columns3} label={t("Compare their changes")}>
          <Dialog full title={t("The entries for {card}", { card: card.key })}>
            <div
              className={clsx(
                "grid min-h-0 gap-x-3 gap-y-6 overflow-y-auto",
                race.entries.length > 2 ? "lg:grid-cols-3" : "md:grid-cols-2",
              )}
            >
              {race.entries.map((entry) => (
                <EntryDiff key={entry.card} entry={entry} />
              ))}
            </div>
          </Dialog>
        </DialogButton>
        {isAwaited && (
          <UnlessViewer>
            <Button
              size="sm"
              variant="ghost"
              icon={Flag}
              title={t("Entries that are still at work are stopped. Their work is kept.")}
              busy={settle.isPending}
              onClick={() => settle.mutate({ card: card.key })}
            >
              {hasProven ? t("Decide without the rest") : t("Call off the race")}
            </Button>
          </UnlessViewer>
        )}
      </div>
    </div>
  );
}
