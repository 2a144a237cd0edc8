import { type UseMutationResult, useMutation } from "@tanstack/react-query";
import { X } from "lucide-react";
import { type ReactNode, useState } from "react";
import { toast } from "sonner";
import { useFilter } from "@/components/data/board";
import { useConnection } from "@/components/data/connection";
import { FormDialog } from "@/components/data/form";
import { readWhole, useGoal, useWrite } from "@/components/data/hooks";
import { useSubmit } from "@/components/data/use-form";
import { useLabels } from "@/components/features/common/card-labels";
import { columnOptions, priorityOptions } from "@/components/features/common/labels";
import { DropFields } from "@/components/features/moves/move-dialog";
import { t } from "@/components/language";
import { Button, IconButton } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { OptionMenu } from "@/components/ui/menu";
import type { Column } from "@/lib/core/columns";
import { limits } from "@/lib/core/limits";
import { messageOf } from "@/lib/core/text";
import type { MoveDetails } from "@/lib/decisions/board/moves";
import type { Board } from "@/lib/operations/replies";
import { isFolded } from "./card-list";

export interface Selection {
  /** While it is on, a plain click ticks a card and does not open it. */
  isOn: boolean;
  /** In the board's order. A card that the filter hides is not among them. */
  keys: string[];
  /** With `range`, every card from the last one ticked to this one. */
  toggle: (key: string, range?: boolean) => void;
  set: (keys: string[]) => void;
  /** Every card that the filter matches, also beyond the columns' first pages. */
  all: UseMutationResult<string[], Error, void>;
  end: () => void;
}

export function useSelection(board: Board | undefined): Selection {
  const [ticked, setTicked] = useState<string[] | null>(null);
  const shown =
    board?.columns.flatMap(({ cards }) => cards.filter((card) => !isFolded(card)).map(({ key }) => key)) ?? [];
  const isTicked = new Set(ticked);

  const { api } = useConnection();
  const query = { goal: useGoal().key, ...useFilter().filter };
  // What "All" found beyond the cards on show. It holds only for the filter that found it.
  const [beyond, setBeyond] = useState({ query: "", keys: [] as string[] });
  const all = useMutation({
    async mutationFn() {
      const { items } = await readWhole(api, "listCards", { ...query, limit: limits.page });
      const keys = items.filter((card) => !isFolded(card)).map(({ key }) => key);
      setBeyond({ query: JSON.stringify(query), keys });
      setTicked((before) => before && keys);
      return keys;
    },
    onError: (error) => toast.error(messageOf(error)),
  });
  const reachable = new Set([...shown, ...(beyond.query === JSON.stringify(query) ? beyond.keys : [])]);

  function toggle(key: string, range = false): void {
    const [from, to] = [shown.indexOf(ticked?.at(-1) ?? key), shown.indexOf(key)];
    const added = range && from >= 0 ? shown.slice(Math.min(from, to), Math.max(from, to) + 1) : [];
    const others = [...new Set([...isTicked, ...added])].filter((other) => other !== key);
    setTicked(isTicked.has(key) && !range ? others : [...others, key]);
  }
  return {
    isOn: ticked !== null,
    keys: [...reachable].filter((key) => isTicked.has(key)),
    toggle,
    set: setTicked,
    all,
    end: () => setTicked(null),
  };
}

/** The other columns ask something about each card. */
const targets = ["backlog", "ready", "running", "dropped"] as const;

interface Report {
  changed: number;
  refusals: { key: string; error: unknown }[];
}

async function changeEach(keys: string[], change: (card: string) => Promise<unknown>): Promise<Report> {
  const refusals: Report["refusals"] = [];
  for (const key of keys) await change(key).catch((error) => refusals.push({ key, error }));
  return { changed: keys.length - refusals.length, refusals };
}

function Refusals({ report: { changed, refusals }, onClose }: { report: Report; onClose: () => void }): ReactNode {
  return (
    <Dialog
      title={t("{count, plural, one {# card} other {# cards}} changed, {refused} refused", {
        count: changed,
        refused: refusals.length,
      })}
      description={t("The refused cards are as they were, and still selected.")}
      onClose={onClose}
    >
      <ul className="divide-y rounded-md border">
        {refusals.map(({ key, error }) => (
          <li key={key} className="flex gap-3 px-3 py-2">
            <span className="shrink-0 text-faint tabular-nums">{key}</span>
            <span className="wrap-anywhere">{messageOf(error)}</span>
          </li>
        ))}
      </ul>
    </Dialog>
  );
}

export function SelectionBar({ selection }: { selection: Selection }): ReactNode {
  const { keys } = selection;
  const [dropping, setDropping] = useState(false);
  const [done, setDone] = useState(0);
  const move = useWrite("move", { inline: true });
  const edit = useWrite("editCard", { inline: true });
  const bulk = useMutation({
    mutationFn: (change: (card: string) => Promise<unknown>) =>
      changeEach(keys, (card) => {
        setDone(keys.indexOf(card) + 1);
        return change(card);
      }),
    onSuccess({ changed, refusals }) {
      if (refusals.length > 0) return selection.set(refusals.map(({ key }) => key));
      toast.success(t("{count, plural, one {# card} other {# cards}} changed.", { count: changed }));
      selection.end();
    },
  });
  const moveAll = (column: Column, details?: MoveDetails): Promise<Report> =>
    bulk.mutateAsync((card) => move.mutateAsync({ card, column, ...details }));
  const { api } = useConnection();
  const labels = useLabels();
  async function addLabel(card: string, label: string): Promise<unknown> {
    const { labels: own, version } = await api("getCard", { card });
    return edit.mutateAsync({ card, labels: [...own, label], version });
  }
  const disabled = keys.length === 0 || bulk.isPending;
  return (
    <>
      {selection.isOn && (
        <section
          aria-label={t("Selection")}
          className="absolute inset-x-2 bottom-3 z-10 mx-auto flex w-fit animate-appear flex-wrap items-center justify-center gap-1.5 rounded-xl border border-line-strong bg-raised p-1.5 pl-3 shadow-float"
        >
          <p role="status" className="whitespace-nowrap font-medium text-xs tabular-nums">
            {bulk.isPending
              ? t("Changing {done} of {count}…", { done, count: keys.length })
              : t("{count} selected", { count: keys.length })}
          </p>
          <Button
            size="sm"
            variant="ghost"
            title={t("Every card that matches, on show or not. Folded role cards are left out.")}
            busy={selection.all.isPending}
            disabled={bulk.isPending}
            onClick={() => selection.all.mutate()}
          >
            {t("All")}
          </Button>
          <OptionMenu
            label={t("Move to")}
            options={columnOptions(targets)}
            disabled={disabled}
            onChoose={(column) => (column === "dropped" ? setDropping(true) : moveAll(column as Column))}
          />
          <OptionMenu
            label={t("Priority")}
            options={priorityOptions()}
            disabled={disabled}
            onChoose={(priority) => bulk.mutate((card) => edit.mutateAsync({ card, priority: Number(priority) }))}
          />
          {labels.length > 0 && (
            <OptionMenu
              label={t("Add a label")}
              options={Object.fromEntries(labels.map((name) => [name, name]))}
              disabled={disabled}
              onChoose={(label) => bulk.mutate((card) => addLabel(card, label))}
            />
          )}
          <IconButton label={t("Stop selecting")} icon={X} onClick={selection.end} />
        </section>
      )}
      {dropping && (
        <DropMany
          count={keys.length}
          onDrop={(details) => moveAll("dropped", details)}
          onClose={() => setDropping(false)}
        />
      )}
      {!dropping && bulk.data && bulk.data.refusals.length > 0 && <Refusals report={bulk.data} onClose={bulk.reset} />}
    </>
  );
}

function DropMany({
  count,
  onDrop,
  onClose,
}: {
  count: number;
  onDrop: (details: MoveDetails) => Promise<Report>;
  onClose: () => void;
}): ReactNode {
  const title = t("Drop {count, plural, one {# card} other {# cards}}", { count });
  const form = useSubmit({
    draft: "drop",
    title,
    keepsDraft: true,
    send: onDrop,
    onSuccess({ refusals }): void {
      if (refusals.length === 0) form.forget();
      onClose();
    },
  });
  return (
    <FormDialog danger form={form} title={title} submit={t("Drop")} onClose={onClose}>
      <DropFields />
    </FormDialog>
  );
}
