import { Trash2 } from "lucide-react";
import { type ReactNode, useMemo } from "react";
import { toast } from "sonner";
import { type DraftFields, type Drafts, useDrafts, useFromDrafts, useShowsDraft } from "@/components/data/drafts";
import { useWrite } from "@/components/data/hooks";
import { t } from "@/components/language";
import { Button, IconButton } from "@/components/ui/button";
import { Textarea } from "@/components/ui/field";
import { clip } from "@/lib/core/text";
import type { CardView } from "@/lib/operations/replies";
import { type DiffLine, type FileDiff, numberLines } from "./diff-files";

/** By the place that each is about, as its agent will read it. */
type ByPlace = Record<string, string>;

export interface Comments {
  drafts: ByPlace;
  /** Null discards it. */
  write: (place: string, text: string | null) => void;
  clear: () => void;
}

export function placeOf(path: string, { sign, number, text }: DiffLine): string {
  const file = path.split(" → ").at(sign === "-" ? 0 : -1);
  return `${file}:${number}${sign === "-" ? " (removed)" : ""}\n> ${clip(text.trim(), 120)}`;
}

const paragraphsOf = (drafts: ByPlace): string[] =>
  Object.entries(drafts).flatMap(([place, text]) => (text.trim() ? `${place}\n${text.trim()}` : []));

/** They belong to the card and not to one diff, so that a new verdict does not take them away. */
export const commentsDraft = (card: string): string => `comments:${card}`;

const textsOf = (fields: DraftFields = {}): ByPlace =>
  Object.fromEntries(Object.entries(fields).map(([place, { value }]) => [place, String(value)]));

/** For the answer to a question about the card's work, which takes them along. */
export const unsentComments = (drafts: Drafts, card: string): string[] =>
  paragraphsOf(textsOf(drafts.read(commentsDraft(card))));

export function useComments(card: string): Comments {
  const store = useDrafts();
  const name = commentsDraft(card);
  useShowsDraft(name);
  return {
    drafts: useFromDrafts((drafts) => textsOf(drafts[name]?.fields)),
    write(place, text) {
      const { [place]: _, ...others } = store.read(name);
      const fields = text === null ? others : { ...store.read(name), [place]: { value: text, label: place } };
      store.keep(name, t("Comments on {card}", { card }), fields);
    },
    clear: () => store.forget(name),
  };
}

interface BoxProps {
  place: string;
  /** What the line is called. */
  line: string;
  comments: Comments;
  autoFocus?: boolean;
  /** More buttons. */
  children?: ReactNode;
}

export function CommentBox({ place, line, comments, autoFocus, children }: BoxProps): ReactNode {
  return (
    <div className="flex items-start gap-1 border-y bg-sunken p-2 font-sans text-sm">
      <Textarea
        rows={2}
        autoFocus={autoFocus}
        aria-label={t("Your comment on {line}", { line })}
        placeholder={t("What should its agent change here?")}
        value={comments.drafts[place]}
        onChange={(event) => comments.write(place, event.target.value)}
      />
      {children}
      <IconButton label={t("Discard this comment")} icon={Trash2} onClick={() => comments.write(place, null)} />
    </div>
  );
}

/** Comments whose lines the change no longer has. They are sent with the rest. */
export function OutdatedComments({ files, comments }: { files: FileDiff[]; comments: Comments }): ReactNode {
  const places = useMemo(
    () => new Set(files.flatMap(({ path, lines }) => numberLines(lines).map((line) => placeOf(path, line)))),
    [files],
  );
  return Object.keys(comments.drafts)
    .filter((place) => !places.has(place))
    .map((place) => (
      <div key={place} className="overflow-hidden rounded-md border border-b-0">
        <p className="bg-warn-soft px-2.5 py-1.5 text-xs">{t("This line has changed since you commented on it.")}</p>
        <p className="wrap-anywhere whitespace-pre-wrap px-2.5 py-1.5 font-mono text-xs">{place}</p>
        <CommentBox place={place} line={place.split("\n")[0] ?? ""} comments={comments} />
      </div>
    ));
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
          : card.lease?.dispatched
            ? t("Its turn starts again with them. Its work is kept.")
            : t("Its agent gets them as one message.")}
      </p>
      <Button size="sm" variant="primary" busy={send.isPending} onClick={() => send.mutate({ card: card.key, text })}>
        {closed
          ? t("Reopen with {count, plural, one {# comment} other {# comments}}", { count: written.length })
          : card.lease
            ? t("Send {count, plural, one {# comment} other {# comments}}", { count: written.length })
            : t("Send back with {count, plural, one {# comment} other {# comments}}", { count: written.length })}
      </Button>
    </div>
  );
}
