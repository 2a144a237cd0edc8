import { type ReactNode, useState } from "react";
import { toast } from "sonner";
import { keepDraft, readDraft } from "@/components/data/form-values";
import { useWrite } from "@/components/data/hooks";
import { t } from "@/components/language";
import { Button } from "@/components/ui/button";
import { clip } from "@/lib/core/text";
import type { CardView } from "@/lib/operations/replies";
import type { DiffLine } from "./diff-files";

/** By the place that each is about, as its agent will read it. */
type Drafts = Record<string, string>;

export interface Comments {
  drafts: Drafts;
  /** Null discards it. */
  write: (place: string, text: string | null) => void;
  clear: () => void;
}

export function placeOf(path: string, { sign, number, text }: DiffLine): string {
  const file = path.split(" → ").at(sign === "-" ? 0 : -1);
  return `${file}:${number}${sign === "-" ? " (removed)" : ""}\n> ${clip(text.trim(), 120)}`;
}

const paragraphsOf = (drafts: Drafts): string[] =>
  Object.entries(drafts).flatMap(([place, text]) => (text.trim() ? `${place}\n${text.trim()}` : []));

/** For the answer to a question about this diff, which takes them along. */
export const unsentComments = (artifact: string): string[] => paragraphsOf(readDraft(artifact));
/** Unsent comments outlast a change of tab and a reload. */
export function useComments(artifact: string): Comments {
  const [drafts, setDrafts] = useState(() => readDraft(artifact));
  function keep(next: Drafts): void {
    setDrafts(next);
    keepDraft(artifact, next);
  }
  return {
    drafts,
    write(place, text) {
      const { [place]: _, ...others } = drafts;
      keep(text === null ? others : { ...drafts, [place]: text });
    },
    clear: () => keep({}),
  };
}

/** They go as one message, since the first to arrive sends the card back. */
export function SendComments({ card, comments }: { card: CardView; comments: Comments }): ReactNode {
  const written = paragraphsOf(comments.drafts);
  const closed = card.column === "done" || card.column === "dropped";
  const reopen = useWrite("move");
  const send = useWrite("comment", {
    onSuccess() {
      comments.clear();
      toast(t("Your comments are on {card}.", { card: card.key }));
      // Stays English, as every reason in the log does: the next agent reads it.
      if (closed) reopen.mutate({ card: card.key, column: "ready", reason: "A person commented on its change." });
    },
  });
  if (written.length === 0) return null;
  const text = written.join("\n\n");
  return (
    <div className="sticky bottom-2 flex flex-wrap items-center justify-between gap-2 rounded-lg border border-line-strong bg-raised px-3 py-2 shadow-float">
      <p className="text-muted text-xs">
        {closed
          ? t("What has landed stays, and an agent takes it from there.")
          : t("Its agent gets them as one message.")}
      </p>
      <Button size="sm" variant="primary" busy={send.isPending} onClick={() => send.mutate({ card: card.key, text })}>
        {closed
          ? t("Reopen with {count, plural, one {# comment} other {# comments}}", { count: written.length })
          : t("Send back with {count, plural, one {# comment} other {# comments}}", { count: written.length })}
      </Button>
    </div>
  );
}
