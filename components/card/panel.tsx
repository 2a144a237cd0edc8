"use client";

import { Pencil, Square, X } from "lucide-react";
import { Tabs } from "radix-ui";
import { type ReactNode, useEffect, useRef, useState } from "react";
import { columnLooks, columnName } from "@/components/board/column-icon";
import type { RequestMove } from "@/components/board/use-moves";
import { useRead } from "@/components/data/hooks";
import { OpenInEditor } from "@/components/editor/open-in-editor";
import { msg, useT } from "@/components/language";
import { UnlessViewer } from "@/components/people/only";
import { Badge } from "@/components/ui/badge";
import { Button, IconButton } from "@/components/ui/button";
import { Loaded } from "@/components/ui/states";
import { useKey } from "@/components/ui/use-key";
import type { CardView, Column } from "@/lib/model/card";
import { CardForm } from "./card-form";
import { Details } from "./details";
import { History } from "./history";
import { TitleInPlace } from "./in-place";
import { GradeBadge } from "./labels";
import { Holder } from "./lease";
import { MessageBox } from "./message-box";
import { MoveMenu } from "./move-menu";
import { Proof } from "./proof";
import { Transcript } from "./transcript";

const tabs = {
  details: { label: msg("Details"), Content: Details },
  transcript: { label: msg("Transcript"), Content: Transcript },
  proof: { label: msg("Proof"), Content: Proof },
  history: { label: msg("History"), Content: History },
};
type Tab = keyof typeof tabs;

/** What a card in this state is most likely opened for. */
function tabFor(card: CardView): Tab | null {
  if (card.column === "gated" || card.column === "dropped") return "details";
  if (card.column === "running") return card.lease?.dispatched ? "transcript" : "details";
  if (card.column === "verifying") return card.transcript ? "transcript" : "proof";
  return card.verdict ? "proof" : null;
}

/** The tab follows the card from column to column, until a person chooses one. */
function useTab(card: CardView): [Tab, (tab: string) => void] {
  const [state, setState] = useState<{ tab: Tab; follows: Column | null }>({
    tab: tabFor(card) ?? "details",
    follows: card.column,
  });
  if (state.follows && state.follows !== card.column)
    setState({ tab: tabFor(card) ?? state.tab, follows: card.column });
  return [state.tab, (tab) => setState({ tab: tab as Tab, follows: null })];
}

function Body({ card }: { card: CardView }): ReactNode {
  const t = useT();
  const [tab, setTab] = useTab(card);
  const { Content } = tabs[tab];
  return (
    <Tabs.Root value={tab} onValueChange={setTab} className="flex min-h-0 flex-1 flex-col">
      <div className="shrink-0 border-b px-4">
        <TitleInPlace card={card} />
        <div className="mt-2 flex flex-wrap items-center gap-x-2 gap-y-1">
          <Badge {...columnLooks[card.column]}>{columnName(card.column, t)}</Badge>
          <GradeBadge card={card} />
          {card.lease ? (
            <Holder card={card} />
          ) : (
            <p className="wrap-anywhere line-clamp-2 text-muted text-xs">{card.next}</p>
          )}
        </div>
        <Tabs.List aria-label={t("About this card")} className="-mx-2 mt-1.5 flex">
          {Object.entries(tabs).map(([name, { label }]) => (
            <Tabs.Trigger
              key={name}
              value={name}
              className="-mb-px flex items-center gap-1.5 rounded-t-md border-transparent border-b-2 px-2 py-2 -outline-offset-2 font-medium text-muted hover:text-ink aria-selected:border-accent aria-selected:text-ink"
            >
              {t(label)}
              {name === "details" && card.gates.length > 0 && (
                <Badge tone="warn" title={t("Open questions")}>
                  {card.gates.length}
                </Badge>
              )}
            </Tabs.Trigger>
          ))}
        </Tabs.List>
      </div>
      <Tabs.Content
        key={tab}
        value={tab}
        // A draft must not vanish because the card moved on.
        onFocus={({ target }) => target.closest("[data-editor]") && setTab(tab)}
        className="relative flex min-h-0 flex-1 flex-col overflow-y-auto -outline-offset-2"
      >
        <Content card={card} />
      </Tabs.Content>
      {card.column !== "done" && card.column !== "dropped" && (
        <UnlessViewer>
          <MessageBox card={card} />
        </UnlessViewer>
      )}
    </Tabs.Root>
  );
}

interface Props {
  cardKey: string;
  onMove: RequestMove;
  onClose: () => void;
}

export function Panel({ cardKey, onMove, onClose }: Props): ReactNode {
  const t = useT();
  const read = useRead("getCard", { card: cardKey });
  const card = read.data;
  const [editing, setEditing] = useState(false);
  const panel = useRef<HTMLElement>(null);
  useEffect(() => panel.current?.focus(), []);

  function close(): void {
    document.querySelector<HTMLElement>(`[data-card="${CSS.escape(cardKey)}"]`)?.focus();
    onClose();
  }
  // While a card is being dragged, Escape is for the drag.
  useKey((key) => key === "Escape" && !document.querySelector("[data-card][aria-pressed=true]") && close());

  return (
    <aside
      ref={panel}
      tabIndex={-1}
      aria-label={t("Card {card}", { card: cardKey })}
      className="fixed inset-0 z-20 flex animate-slide flex-col bg-surface outline-none md:static md:w-[min(42rem,62%)] md:shrink-0 md:border-l"
    >
      <div className="flex h-11 shrink-0 items-center gap-1.5 pr-2 pl-4">
        <p className="flex-1 truncate font-medium text-faint text-xs">{cardKey}</p>
        <UnlessViewer>
          {card?.lease?.holderKind === "agent" && (
            <Button
              size="sm"
              variant="danger"
              icon={Square}
              title={t("Its work is kept")}
              onClick={() => onMove(card, "ready", {})}
            >
              {t("Stop the turn")}
            </Button>
          )}
          {card && <OpenInEditor card={card} />}
          {card && <MoveMenu card={card} onMove={onMove} />}
          {card && !card.role && <IconButton label={t("Edit")} icon={Pencil} onClick={() => setEditing(true)} />}
        </UnlessViewer>
        <IconButton label={t("Close the panel")} icon={X} onClick={close} />
      </div>
      <Loaded read={read}>{(loaded) => <Body card={loaded} />}</Loaded>
      {editing && <CardForm card={card} onClose={() => setEditing(false)} />}
    </aside>
  );
}
