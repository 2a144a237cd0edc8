"use client";

import { type ReactNode, useRef, useState } from "react";
import { useT } from "@/components/language";
import { Kbd } from "@/components/ui/badge";
import { useKey } from "@/components/ui/use-key";
import type { GateView } from "@/lib/model/gate";
import { Entry } from "./entry";
import { SelectionBar } from "./selection-bar";

/** J and K move, X selects, and a number answers the selected questions, or else the current one. */
export function OpenQuestions({ gates }: { gates: GateView[] }): ReactNode {
  const t = useT();
  const list = useRef<HTMLUListElement>(null);
  const [cursor, setCursor] = useState({ key: "", index: 0 });
  const [marked, setMarked] = useState<string[]>([]);
  const selected = gates.filter(({ key }) => marked.includes(key));
  // The cursor stays on its question while others come and go. Once that is answered, it passes to the next.
  const found = gates.findIndex(({ key }) => key === cursor.key);
  const current = found < 0 ? Math.min(cursor.index, gates.length - 1) : found;

  const toggle = (key: string): void =>
    setMarked((keys) => (keys.includes(key) ? keys.filter((other) => other !== key) : [...keys, key]));

  useKey((key) => {
    const index = current + ({ j: 1, k: -1, x: 0 }[key] ?? Number.NaN);
    const gate = gates[index];
    if (!gate) return;
    if (key === "x") toggle(gate.key);
    setCursor({ key: gate.key, index });
    (list.current?.children[index] as HTMLElement | undefined)?.focus();
  });

  return (
    <>
      {gates.length > 1 && (
        <p className="flex flex-wrap items-center gap-1 text-muted text-xs pointer-coarse:hidden">
          <Kbd>J</Kbd> <Kbd>K</Kbd> <span className="sr-only">{t("J and K")}</span> {t("move")}
          <span className="w-2" /> <Kbd>X</Kbd> <span className="sr-only">X</span> {t("select")}
          <span className="w-2" /> <Kbd>1–9</Kbd> <span className="sr-only">{t("1 to 9")}</span> {t("answer")}
        </p>
      )}
      <ul ref={list} aria-label={t("Open questions")} className="flex flex-col gap-4">
        {gates.map((gate, index) => (
          <Entry
            key={gate.key}
            gate={gate}
            current={gates.length > 1 && index === current}
            hotkeys={index === current && selected.length === 0}
            selection={{ selected: marked.includes(gate.key), toggle: () => toggle(gate.key) }}
            onFocus={() => setCursor({ key: gate.key, index })}
          />
        ))}
      </ul>
      {selected.length > 0 && <SelectionBar gates={selected} onClear={() => setMarked([])} />}
    </>
  );
}
