import { useState } from "react";
import type { Board } from "@/lib/views/board";
import { isFolded } from "./folded-roles";

export interface Selection {
  /** While it is on, a plain click ticks a card and does not open it. */
  isOn: boolean;
  /** In the board's order. A card that is no longer on show is not among them. */
  keys: string[];
  /** With `range`, every card from the last one ticked to this one. */
  toggle: (key: string, range?: boolean) => void;
  set: (keys: string[]) => void;
  all: () => void;
  end: () => void;
}

export function useSelection(board: Board | undefined): Selection {
  const [ticked, setTicked] = useState<string[] | null>(null);
  const shown =
    board?.columns.flatMap(({ cards }) => cards.filter((card) => !isFolded(card)).map(({ key }) => key)) ?? [];
  const isTicked = new Set(ticked);
  function toggle(key: string, range = false): void {
    const [from, to] = [shown.indexOf(ticked?.at(-1) ?? key), shown.indexOf(key)];
    const added = range && from >= 0 ? shown.slice(Math.min(from, to), Math.max(from, to) + 1) : [];
    const others = [...new Set([...isTicked, ...added])].filter((other) => other !== key);
    setTicked(isTicked.has(key) && !range ? others : [...others, key]);
  }
  return {
    isOn: ticked !== null,
    keys: shown.filter((key) => isTicked.has(key)),
    toggle,
    set: setTicked,
    all: () => setTicked(shown),
    end: () => setTicked(null),
  };
}
