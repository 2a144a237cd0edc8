"use client";

import { Bot, Inbox, ListChecks, Plus, SearchX, Upload } from "lucide-react";
import { useSearchParams } from "next/navigation";
import { type ReactNode, useState } from "react";
import { useBoard, useFilter } from "@/components/data/board";
import { useGoal, useRead } from "@/components/data/hooks";
import { OwnersOnly, UnlessViewer, useMyRole, ViewerNote } from "@/components/data/me";
import { FoundClients } from "@/components/features/agents/clients";
import { NewCard } from "@/components/features/card/card-form";
import { Panel } from "@/components/features/card/panel";
import { openCard, useOpenCard } from "@/components/features/common/cards";
import { MoveDialog } from "@/components/features/moves/move-dialog";
import { useAgents, useMoves } from "@/components/features/moves/moves";
import { QueueButton } from "@/components/features/queue/queue";
import { t } from "@/components/language";
import { Kbd } from "@/components/ui/badge";
import { setQuery, useKey } from "@/components/ui/browser";
import { Button, ButtonLink } from "@/components/ui/button";
import { DialogButton } from "@/components/ui/dialog";
import { EmptyState, Loaded } from "@/components/ui/states";
import { hasEnded } from "@/lib/core/columns";
import { limits } from "@/lib/core/limits";
import { Columns } from "./columns";
import { clearFilter, Filters, pressed } from "./filters";
import { ImportDialog } from "./import-dialog";
import { HeldDuringDrag } from "./layout";
import { SelectionBar, useSelection } from "./selection";

/** One line that leads to the next step, where the cards themselves do not. */
function NextStep(): ReactNode {
  const goal = useGoal();
  const agents = useAgents();
  const hasCards = Object.values(goal.counts).some((count) => count > 0);
  const questions = useRead(
    "listGates",
    { goal: goal.key, status: "open", limit: limits.page },
    { enabled: goal.openGates > 0 },
  );
  if (goal.openGates > 0 && questions.data?.items.some(({ cards }) => cards.length === 0)) {
    return (
      <>
        <p>{t("This goal waits for your answer to a question.")}</p>
        <ButtonLink href="/inbox" size="sm" icon={Inbox}>
          {t("Answer it")}
        </ButtonLink>
      </>
    );
  }
  if (!hasCards) return <p>{t("This goal has no cards yet. A card is one piece of work that a check can prove.")}</p>;
  if (goal.status !== "active")
    return (
      <p>
        {t("The goal is {status, select, paused {paused} stopped {stopped} other {finished}}, so no turn starts.", {
          status: goal.status,
        })}
      </p>
    );
  if (goal.sample && goal.counts.done === 0) {
    return (
      <p>
        {t(
          "Drag a card to Running, then click it. The checks stop “hasty”, who lies. Drop the card on “careful” for a real fix.",
        )}
      </p>
    );
  }
  if (goal.spend.turns > 0 || goal.counts.ready === 0 || !agents) return null;
  if (agents.length > 0)
    return <p>{t("Drag a card to Running to dispatch an agent. Click a card to see its work.")}</p>;
  return (
    <>
      <p>{t("No agent can be dispatched yet.")}</p>
      <OwnersOnly>
        <FoundClients />
      </OwnersOnly>
      <ButtonLink href="/agents" size="sm" icon={Bot}>
        {t("Add an agent")}
      </ButtonLink>
    </>
  );
}

export function BoardPage(): ReactNode {
  const goal = useGoal();
  const read = useBoard(goal.key);
  const readOnly = useMyRole() === "viewer";
  const takesCards = !readOnly && !hasEnded(goal);
  const moves = useMoves(goal.key);
  const openKey = useOpenCard();

  const [creating, setCreating] = useState(false);
  const [dragging, setDragging] = useState(false);
  const askedForCard = useSearchParams().has("new");
  const selection = useSelection(read.data);
  const { isFiltered } = useFilter();
  const hasCards = Object.values(goal.counts).some((count) => count > 0);
  const isBlank = read.data?.columns.every(({ count }) => count === 0);
  function closeForm(): void {
    setCreating(false);
    if (askedForCard) setQuery({ new: null });
  }
  useKey((key, event) => {
    if (key === "Escape" && !openKey) selection.end();
    if (key !== "c" || !takesCards) return;
    event.preventDefault();
    setCreating(true);
  });
  return (
    <div className="group/board relative flex min-h-0 flex-1">
      <div className="relative flex min-w-0 flex-1 flex-col">
        <div className="flex shrink-0 items-center gap-1.5 px-3 py-2 text-xs max-sm:overflow-x-auto max-sm:py-1.5 sm:flex-wrap">
          {takesCards && (
            <>
              <Button size="sm" icon={Plus} aria-keyshortcuts="c" onClick={() => setCreating(true)}>
                {t("New card")} <Kbd>C</Kbd>
              </Button>
              <DialogButton size="sm" variant="ghost" icon={Upload} label={t("Import")}>
                <ImportDialog />
              </DialogButton>
            </>
          )}
          <Filters />
          <UnlessViewer>
            <Button
              size="sm"
              variant="ghost"
              icon={ListChecks}
              aria-pressed={selection.isOn}
              className={pressed}
              onClick={() => (selection.isOn ? selection.end() : selection.set([]))}
            >
              <span className="max-sm:sr-only">{t("Select")}</span>
            </Button>
          </UnlessViewer>
          <QueueButton />
        </div>

        <HeldDuringDrag dragging={dragging}>
          <div className="flex flex-wrap items-center gap-x-3 gap-y-1.5 px-3.5 pb-2 text-muted text-xs empty:hidden">
            {readOnly ? <ViewerNote /> : <NextStep />}
          </div>
        </HeldDuringDrag>
        {isFiltered && isBlank ? (
          <EmptyState
            icon={SearchX}
            title={t("No card matches")}
            actions={<Button onClick={clearFilter}>{t("Show all cards")}</Button>}
          />
        ) : (
          <Loaded read={read}>
            {(board) => (
              <Columns
                board={board}
                moves={moves}
                onDragging={setDragging}
                selection={selection}
                onCreate={isBlank && !hasCards && takesCards ? () => setCreating(true) : undefined}
              />
            )}
          </Loaded>
        )}
        <SelectionBar selection={selection} />
      </div>
      {openKey && <Panel key={openKey} cardKey={openKey} onMove={moves.request} onClose={() => openCard(null)} />}
      {(creating || askedForCard) && <NewCard onClose={closeForm} />}

      {moves.asking && <MoveDialog {...moves.asking} onSubmit={moves.complete} onClose={moves.close} />}
    </div>
  );
}
