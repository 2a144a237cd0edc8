import { useState } from "react";
import { useFromDrafts } from "@/components/data/drafts";
import { useKey } from "@/components/ui/browser";
import type { GateView } from "@/lib/operations/replies";

export interface Cursor {
  /** The question that a number key answers, if any. */
  current: string | undefined;
  /** Its place among the questions, or the place that it left. */
  index: number;
  moveTo: (key: string) => void;
}

/**
 * It starts on the first question and stays there while others come and go. When that one leaves, it passes to none,
 * since a key may already be on its way. A number key then only puts it on the question that has taken the place.
 */
export function useCursor(keys: string[], within?: () => Element | null): Cursor {
  const [cursor, setCursor] = useState<{ key: string; index: number }>();
  if (!cursor && keys[0]) setCursor({ key: keys[0], index: 0 });
  const found = keys.indexOf(cursor?.key ?? "");
  const index = found < 0 ? Math.min(cursor?.index ?? 0, keys.length - 1) : found;
  const moveTo = (key: string): void => setCursor({ key, index: keys.indexOf(key) });
  useKey((key, event) => {
    const next = keys[index];
    if (found >= 0 || !next || !/^[1-9]$/.test(key)) return;
    event.preventDefault();
    moveTo(next);
    questionElement(next)?.scrollIntoView({ block: "nearest" });
  }, within);
  return { current: keys[found], index, moveTo };
}

export const questionElement = (key: string): Element | null =>
  document.querySelector(`[data-gate="${CSS.escape(key)}"]`);

/** An answer's note is read outside its form too, since several questions can be answered from the inbox's bar. */
export const noteDraft = ({ key, askedAt }: GateView): string => `answer:${key}:${askedAt}`;

/** The questions that were open here and have closed while a note to them was being written. */
export function useClosedWithNote(open: string[]): string[] {
  const [seen, setSeen] = useState(open);
  if (open.some((key) => !seen.includes(key))) setSeen([...new Set([...seen, ...open])]);
  const notes = useFromDrafts(Object.keys);
  return seen.filter((key) => !open.includes(key) && notes.some((name) => name.startsWith(`answer:${key}:`)));
}
