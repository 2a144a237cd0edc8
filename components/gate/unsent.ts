import { useState } from "react";
import { forgetComments, unsentComments } from "@/components/card/diff-comments";
import type { GateView } from "@/lib/model/gate";

export const isAboutWork = ({ kind }: GateView): boolean => kind === "acceptance" || kind === "scope";

const keyOf = ({ key, askedAt }: GateView): string => `loopboard:note:${key}:${askedAt}`;
const noteOn = (gate: GateView): string => sessionStorage.getItem(keyOf(gate)) ?? "";

/** It is kept outside its form, since several questions can be answered from the inbox's bar. */
export function useNote(gate: GateView): [string, (note: string) => void] {
  const [note, setNote] = useState(() => noteOn(gate));
  return [
    note,
    (next) => {
      setNote(next);
      sessionStorage.setItem(keyOf(gate), next);
    },
  ];
}

/** All that goes with an answer: the note, and the comments on the diff that the question shows. */
export function unsentWith(gate: GateView, diff?: string | null): string {
  return [noteOn(gate), ...(diff ? unsentComments(diff) : [])].join("\n\n").trim();
}

export function forgetUnsent(gate: GateView, diff?: string | null): void {
  sessionStorage.removeItem(keyOf(gate));
  if (diff) forgetComments(diff);
}
