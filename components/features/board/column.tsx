import { useDroppable } from "@dnd-kit/core";
import { useMutation } from "@tanstack/react-query";
import clsx from "clsx";
import { ArrowDownToLine, Ban, Bot, CircleDashed, Plus, User } from "lucide-react";
import { type CSSProperties, type ReactNode, useEffect, useRef } from "react";
import { toast } from "sonner";
import { useFilter } from "@/components/data/board";
import { type CachedBoard, lengthen } from "@/components/data/board-cache";
import { useConnection } from "@/components/data/connection";
import { useGoal } from "@/components/data/hooks";
import { UnlessViewer, useMyName } from "@/components/data/me";
import { agentStates, ColumnIcon, columnName } from "@/components/features/common/labels";
import {
  type Drag,
  offersChoice,
  type Prospect,
  prospectOf,
  type Target,
  useAgents,
} from "@/components/features/moves/moves";
import { t } from "@/components/language";
import { Button } from "@/components/ui/button";
import { agentOf, hasEnded, isQueue } from "@/lib/core/columns";
import { messageOf } from "@/lib/core/text";
import type { AgentView, Board } from "@/lib/operations/replies";

/** With no agent, it stands for the person. */
function Choice({ agent }: { agent?: AgentView }): ReactNode {
  const choice = agent
    ? { action: t("Dispatch {name}", { name: agent.name }), details: { agent: agent.name } }
    : { action: t("Take it yourself"), details: { self: true } };
  const target: Target = { column: "running", choice };
  const { setNodeRef, isOver } = useDroppable({ id: agent ? `agent:${agent.name}` : "me", data: target });
  const Icon = agent ? Bot : User;
  return (
    <div
      ref={setNodeRef}
      data-choice={agent?.name ?? "me"}
      data-over={isOver}
      className={clsx(
        "flex h-9 min-h-5 items-center gap-1.5 rounded-md border px-2 text-xs",
        isOver ? "border-accent bg-accent text-on-accent" : "border-line-strong bg-raised",
      )}
    >
      <Icon aria-hidden className="size-3.5 shrink-0" />
      <span className="flex-1 truncate font-medium">{agent?.name ?? t("Me")}</span>
      {agent && agent.state !== "idle" && (
        <span className="lowercase opacity-75">{t(agentStates[agent.state].label)}</span>
      )}
    </div>
  );
}

function Choices(): ReactNode {
  const agents = useAgents() ?? [];
  return (
    <div className="flex max-h-2/3 shrink-0 flex-col gap-1 p-1.5">
      <p className="px-1 text-muted text-xs">{t("Or choose who works on it")}</p>
      {agents.map((agent) => (
        <Choice key={agent.name} agent={agent} />
      ))}
      <Choice />
    </div>
  );
}

type ColumnPage = Board["columns"][number];

function ShowMore({ column, dragging }: { column: ColumnPage; dragging: boolean }): ReactNode {
  const { name, cards, count, nextCursor } = column;
  const { client } = useConnection();
  const queryKey = useFilter().keyOf(useGoal().key);
  const more = useMutation({
    mutationFn() {
      client.setQueryData<CachedBoard>(queryKey, (board) => board && lengthen(board, name));
      // This cancels a read that is under way, which would put the shorter column back.
      return client.refetchQueries({ queryKey, exact: true }, { throwOnError: true });
    },
    onError: (error) => toast.error(messageOf(error)),
  });
  // Nobody can press it with a card in their hand.
  const button = useRef<HTMLButtonElement>(null);
  const { mutate } = more;
  useEffect(() => {
    if (!dragging || !nextCursor || !button.current) return;
    const near = { root: button.current.parentElement, rootMargin: "200px" };
    const observer = new IntersectionObserver((seen) => seen.at(-1)?.isIntersecting && mutate(), near);
    observer.observe(button.current);
    return () => observer.disconnect();
  }, [dragging, nextCursor, mutate]);
  if (!nextCursor) return null;
  return (
    <Button ref={button} size="sm" variant="ghost" busy={more.isPending} onClick={() => more.mutate()}>
      {t("Show more ({count})", { count: count - cards.length })}
    </Button>
  );
}

function ProspectNote({ prospect: { allowed, text }, folded }: { prospect: Prospect; folded: boolean }): ReactNode {
  const Icon = allowed ? ArrowDownToLine : Ban;
  return (
    <p
      className={clsx(
        "flex gap-1.5 text-xs",
        allowed ? "font-medium text-accent" : "text-muted",
        folded
          ? "min-h-0 items-center pb-2 [writing-mode:vertical-rl]"
          : "mx-1.5 mb-1.5 shrink-0 rounded-lg border border-dashed bg-surface p-2.5",
        !folded && (allowed ? "border-accent" : "border-line-strong"),
      )}
    >
      <Icon aria-hidden className="mt-px size-3.5 shrink-0" />
      <span className={folded ? "truncate" : "wrap-anywhere"}>{text}</span>
    </p>
  );
}

/** Running stays open, because its agents are drop targets and nothing should shift under a drag. */
export function isNarrow({ name, count }: ColumnPage, invites: boolean): boolean {
  return count === 0 && name !== "running" && !(name === "ready" && invites);
}

function DropHint(): ReactNode {
  if (hasEnded(useGoal())) return null;
  return (
    <UnlessViewer>
      <p className="rounded-lg border border-line-strong border-dashed px-2.5 py-5 text-center text-faint text-xs">
        {t("Drop a card here to start work on it")}
      </p>
    </UnlessViewer>
  );
}

interface BoardColumnProps {
  column: ColumnPage;
  drag: Drag | null;
  /** Given while the whole board is empty. */
  onCreate?: () => void;
  folded: boolean;
  /** Its children are then one cell for each lane. */
  inLanes: boolean;
  children: ReactNode;
}

export function BoardColumn({ column, drag, onCreate, folded, inLanes, children }: BoardColumnProps): ReactNode {
  const { name, count } = column;
  const target: Target = { column: name };
  const { setNodeRef, isOver } = useDroppable({ id: name, data: target });
  const prospect = drag && prospectOf(drag, target);
  const invites = name === "ready" && onCreate;
  const hasCells = inLanes && !folded;
  const note = prospect && <ProspectNote prospect={prospect} folded={folded} />;
  const choices = name === "running" && drag && offersChoice(drag) && <Choices />;
  return (
    <section
      ref={setNodeRef}
      data-column={name}
      data-over={isOver}
      data-drop={prospect ? (prospect.allowed ? "allowed" : "refused") : undefined}
      aria-label={columnName(name)}
      className={clsx(
        "relative row-span-full rounded-lg border transition-colors",
        hasCells ? "grid grid-cols-1 grid-rows-subgrid" : "flex flex-col",
        folded && "w-9 shrink-0 items-center gap-4",
        !folded &&
          !inLanes &&
          "min-w-72 max-w-88 sm:min-w-60 flex-1 basis-0 lg:min-w-36 lg:group-has-[aside]/board:min-w-44",
        prospect?.allowed ? "bg-accent-soft" : "bg-sunken",
        prospect && isOver ? (prospect.allowed ? "border-accent" : "border-line-strong") : "border-transparent",
      )}
    >
      <div className={clsx("shrink-0", inLanes && "sticky top-0 z-1 rounded-t-lg bg-inherit")}>
        <h2
          className={clsx(
            "flex items-center gap-1.5 whitespace-nowrap font-medium",
            folded ? "pt-2.75 text-muted [writing-mode:vertical-rl] [&:lang(zh)]:tracking-widest" : "h-9 px-2.5",
          )}
        >
          <ColumnIcon column={name} />
          {columnName(name)}
          {!folded && <span className="font-normal text-faint tabular-nums">{count}</span>}
        </h2>
        {hasCells && (
          <div className="absolute inset-x-0 top-full bg-inherit">
            {note}
            {choices}
          </div>
        )}
      </div>
      {hasCells ? children : note}
      {!folded && (
        <div
          className={clsx(
            "relative flex min-h-0 flex-1 flex-col gap-1.5 overflow-y-auto px-1.5 pt-px pb-1.5",
            prospect && "opacity-35",
            inLanes && "min-h-fit",
          )}
        >
          {!inLanes && children}
          {invites && (
            <Button variant="primary" icon={Plus} onClick={onCreate}>
              {t("Add the first card")}
            </Button>
          )}
          {count === 0 && name === "running" && !prospect && !inLanes && <DropHint />}
          <ShowMore column={column} dragging={!inLanes && isQueue(name) && drag?.card.column === name} />
        </div>
      )}
      {!inLanes && choices}
    </section>
  );
}

/** An agent's name. Null is the lane of cards that nobody has worked on. */
export type Lane = string | null;

export function lanesOf(columns: Board["columns"]): Lane[] {
  const lanes = new Set(columns.flatMap(({ cards }) => cards.map(agentOf)));
  return [...[...lanes].filter((lane) => lane !== null).sort((a, b) => a.localeCompare(b)), null];
}

export function useLaneLabel(): (lane: Lane) => string {
  const me = useMyName();
  return (lane) => (lane === me ? t("You") : (lane ?? t("No agent")));
}

/** Each column stays one element, and so one drop target. Its cells line up with the others' as a subgrid. */
export function laneGrid(lanes: Lane[], folded: boolean[]): CSSProperties {
  return {
    gridTemplateColumns: `6rem ${folded.map((isFolded) => (isFolded ? "2.25rem" : "minmax(10rem, 22rem)")).join(" ")}`,
    gridTemplateRows: `repeat(${lanes.length + 1}, max-content) 1fr`,
  };
}

export function LaneLabels({ lanes }: { lanes: Lane[] }): ReactNode {
  const laneLabel = useLaneLabel();
  const me = useMyName();
  return (
    <div aria-hidden className="sticky -left-3 z-2 row-span-full -ml-3 grid grid-rows-subgrid bg-surface pl-3">
      <div />
      {lanes.map((lane) => {
        const Icon = lane === null ? CircleDashed : lane === me ? User : Bot;
        return (
          <div key={lane ?? ""} title={laneLabel(lane)} className="min-w-0 border-line-strong border-t py-2.5">
            <p className="sticky top-2 flex gap-1.5 font-medium text-xs">
              <Icon className="mt-px size-3.5 shrink-0 text-muted" />
              <span className="wrap-anywhere line-clamp-3">{laneLabel(lane)}</span>
            </p>
          </div>
        );
      })}
    </div>
  );
}
