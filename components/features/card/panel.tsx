import { useInfiniteQuery } from "@tanstack/react-query";
import { Bot, Pencil, Server, Square, User, X } from "lucide-react";
import { Tabs } from "radix-ui";
import { type ReactNode, useEffect, useRef, useState } from "react";
import { useConnection } from "@/components/data/connection";
import { useHasDraft } from "@/components/data/drafts";
import { useGoal, useRead } from "@/components/data/hooks";
import { UnlessViewer } from "@/components/data/me";
import { Unsent } from "@/components/data/unsent";
import { useAttach, useStrayPaste } from "@/components/features/attachments/attachments";
import { useFileTarget } from "@/components/features/attachments/files";
import { Holder } from "@/components/features/common/cards";
import { columnLooks, columnName, GradeBadge } from "@/components/features/common/labels";
import { PullBadge } from "@/components/features/delivery/pull-badge";
import { OpenInEditor } from "@/components/features/diff/editor";
import { hasChanges, LiveDiff } from "@/components/features/diff/live-diff";
import { MoveMenu } from "@/components/features/moves/move-menu";
import type { RequestMove } from "@/components/features/moves/moves";
import { PreviewButton } from "@/components/features/preview/preview";
import { CardInQueue } from "@/components/features/queue/runs";
import { Race } from "@/components/features/race/race";
import { msg, t } from "@/components/language";
import { Badge } from "@/components/ui/badge";
import { useKey } from "@/components/ui/browser";
import { Button, IconButton } from "@/components/ui/button";
import { DialogButton } from "@/components/ui/dialog";
import { Loaded } from "@/components/ui/states";
import { RelativeTime } from "@/components/ui/time";
import type { Column } from "@/lib/core/columns";
import type { CardView, EventView } from "@/lib/operations/replies";
import { EditCard } from "./card-form";
import { Details } from "./details";
import { inPlaceDraft, TitleInPlace } from "./in-place";
import { AskBox, MessageBox, messageDraft } from "./message-box";
import { Proof } from "./proof";
import { Transcript } from "./transcript";

const actorIcons = { person: User, agent: Bot, system: Server };

function Entry({ event: { actor, actorKind, at, text } }: { event: EventView }): ReactNode {
  const Icon = actorIcons[actorKind];
  return (
    <li className="flex flex-wrap gap-x-2.5">
      <Icon aria-hidden className="size-5 shrink-0 rounded-full bg-hover p-1 text-muted" />
      <p className="wrap-anywhere min-w-0 flex-1 whitespace-pre-wrap">{text}</p>
      <p className="text-faint text-xs leading-5 max-sm:w-full max-sm:pl-7.5 sm:max-w-2/5 sm:text-right">
        {actor} · <RelativeTime at={at} />
      </p>
    </li>
  );
}

export function History({ card }: { card: CardView }): ReactNode {
  const { api } = useConnection();
  const read = useInfiniteQuery({
    queryKey: ["cardHistory", card.key, "pages"],
    queryFn: ({ pageParam }) => api("cardHistory", { card: card.key, order: "desc", limit: 50, cursor: pageParam }),
    initialPageParam: undefined as string | undefined,
    getNextPageParam: (page) => page.nextCursor,
  });
  return (
    <Loaded read={read}>
      {({ pages }) => (
        <div className="flex flex-col gap-3 p-4">
          <ol className="flex flex-col gap-2.5">
            {pages.flatMap(({ items }) => items.map((event) => <Entry key={event.seq} event={event} />))}
          </ol>
          {read.hasNextPage && (
            <Button size="sm" busy={read.isFetchingNextPage} onClick={() => read.fetchNextPage()}>
              {t("Show earlier")}
            </Button>
          )}
        </div>
      )}
    </Loaded>
  );
}

const tabs = {
  details: { label: msg("Details"), Content: Details },
  race: { label: msg("Race"), Content: Race },
  transcript: { label: msg("Transcript"), Content: Transcript },
  changes: { label: msg("Changes"), Content: LiveDiff },
  proof: { label: msg("Proof"), Content: Proof },
  history: { label: msg("History"), Content: History },
};
type Tab = keyof typeof tabs;

/** What a card in this state is most likely opened for. */
function tabFor(card: CardView): Tab | null {
  if (card.entrant && card.column === "dropped" && card.verdict) return "proof";
  if (card.column === "gated" || card.column === "dropped") return "details";
  if (card.column === "done" && card.asked.length > 0) return "details";
  if (card.race && !card.lease && (card.race.ending === null || card.race.winner)) return "race";
  if (card.column === "running") return card.lease?.dispatched ? "transcript" : "details";
  if (card.column === "verifying") return card.transcript ? "transcript" : "proof";
  return card.verdict ? "proof" : null;
}

/** The tab follows the card from column to column, until a person chooses one. */
function useTab(card: CardView): [Tab, (tab: string) => void] {
  const stage = card.column === "ready" && card.race?.ending === null ? "racing" : card.column;
  const [state, setState] = useState<{ tab: Tab; follows: Column | "racing" | null }>({
    tab: tabFor(card) ?? "details",
    follows: stage,
  });
  if (state.follows && state.follows !== stage) setState({ tab: tabFor(card) ?? state.tab, follows: stage });
  const isDescribing = useHasDraft(inPlaceDraft(card, "body"));
  if (state.follows && isDescribing) setState({ tab: "details", follows: null });
  return [state.tab, (tab) => setState({ tab: tab as Tab, follows: null })];
}

function Body({ card }: { card: CardView }): ReactNode {
  const [chosen, setTab] = useTab(card);
  // A part is shown only while the card has it.
  const has: Partial<Record<Tab, boolean>> = {
    changes: useGoal().workspace !== null && hasChanges(card),
    race: card.race !== null,
    transcript: card.race === null || card.transcript !== null,
  };
  const shownTabs = Object.entries(tabs).filter(([name]) => has[name as Tab] ?? true);
  const tab = has[chosen] === false ? (tabFor(card) ?? "details") : chosen;
  const { Content } = tabs[tab];
  return (
    <Tabs.Root value={tab} onValueChange={setTab} className="flex min-h-0 flex-1 flex-col">
      <div className="shrink-0 border-b px-4">
        <TitleInPlace card={card} />
        <div className="mt-2 flex flex-wrap items-center gap-x-2 gap-y-1">
          <Badge {...columnLooks[card.column]}>{columnName(card.column)}</Badge>
          <GradeBadge card={card} />
          <PullBadge card={card} />
          {card.lease ? (
            <Holder card={card} />
          ) : (
            <p className="wrap-anywhere line-clamp-2 text-muted text-xs">{card.next}</p>
          )}
          <PreviewButton card={card} className="ml-auto" />
        </div>
        <Tabs.List
          aria-label={t("About this card")}
          className="-mx-2 mt-1.5 flex overflow-x-auto pb-px -mb-px [scrollbar-width:none]"
        >
          {shownTabs.map(([name, { label }]) => (
            <Tabs.Trigger
              key={name}
              value={name}
              className="-mb-px flex shrink-0 items-center gap-1.5 rounded-t-md border-transparent border-b-2 px-2 py-2 -outline-offset-2 font-medium text-muted hover:text-ink aria-selected:border-accent aria-selected:text-ink"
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
        onFocus={({ target }) => target.matches("textarea") && setTab(tab)}
        className="relative flex min-h-0 flex-1 flex-col overflow-y-auto -outline-offset-2"
      >
        {(tab === "proof" || tab === "transcript") && <CardInQueue card={card} />}
        <Content card={card} />
      </Tabs.Content>
      {card.column === "done" || card.column === "dropped" ? (
        <>
          {" "}
          <Unsent name={messageDraft(card)} className="shrink-0 border-t p-3" />
          <UnlessViewer>{!card.role && <AskBox card={card} onAsked={() => setTab("details")} />}</UnlessViewer>
        </>
      ) : (
        <UnlessViewer>
          <MessageBox card={card} />
        </UnlessViewer>
      )}
    </Tabs.Root>
  );
}

interface PanelProps {
  cardKey: string;
  onMove: RequestMove;
  onClose: () => void;
}

export function Panel({ cardKey, onMove, onClose }: PanelProps): ReactNode {
  const read = useRead("getCard", { card: cardKey });
  const card = read.data;

  const attach = useAttach(cardKey);
  useStrayPaste(attach);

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
      {...useFileTarget(attach)}
      aria-label={t("Card {card}", { card: cardKey })}
      className="fixed inset-0 z-20 flex animate-slide flex-col bg-surface outline-none md:static md:w-[min(42rem,62%)] md:shrink-0 md:border-l"
    >
      <div className="flex h-11 touch:h-14 shrink-0 items-center gap-1.5 pr-2 pl-4">
        <p className="flex-1 truncate font-medium text-faint text-xs">{cardKey}</p>
        <UnlessViewer>
          {card?.lease?.holderKind === "agent" && !card.entrant && (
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
          {card && !card.role && !card.entrant && (
            <DialogButton iconOnly label={t("Edit")} icon={Pencil}>
              <EditCard card={card} />
            </DialogButton>
          )}
        </UnlessViewer>
        <IconButton label={t("Close the panel")} icon={X} onClick={close} />
      </div>
      <Loaded read={read}>{(loaded) => <Body card={loaded} />}</Loaded>
    </aside>
  );
}
