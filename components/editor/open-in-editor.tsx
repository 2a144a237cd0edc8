"use client";

import { FolderCode, SquareArrowOutUpRight } from "lucide-react";
import type { ReactNode } from "react";
import type { DiffLine } from "@/components/card/diff-files";
import { useT } from "@/components/language";
import { useGoal } from "@/components/shell/goal-frame";
import { IconButton } from "@/components/ui/button";
import { Menu, MenuItem } from "@/components/ui/menu";
import type { CardView } from "@/lib/model/card";
import { type Editor, editors } from "./editors";
import { chooseEditor, useEditor } from "./use-editor";

/** Opens a card's folder. The editor that is chosen from its menu is remembered. */
export function OpenInEditor({ card }: { card: CardView }): ReactNode {
  const t = useT();
  const { workspace } = useGoal();
  const { editor, busy, open, copyPath } = useEditor(card.key);
  if (!workspace && !card.transcript) return null;
  return (
    <div className="flex shrink-0 max-sm:hidden">
      <IconButton
        label={t("Open in {editor}", { editor: editors[editor].name })}
        icon={FolderCode}
        busy={busy}
        onClick={() => open()}
      />
      <Menu variant="ghost" label={editors[editor].name} className="-ml-1">
        {Object.entries(editors).map(([choice, { name }]) => (
          <MenuItem
            key={choice}
            label={t("Open in {editor}", { editor: name })}
            checked={choice === editor}
            onSelect={() => {
              chooseEditor(choice as Editor);
              open();
            }}
          />
        ))}
        <MenuItem label={t("Copy the path")} onSelect={copyPath} />
      </Menu>
    </div>
  );
}

interface LineProps {
  card: string;
  /** As the diff heads it, which for a rename is "old → new". */
  path: string;
  lines: DiffLine[];
  /** Its place among `lines`. Default: the first that changed. */
  index?: number;
}

/** Opens a diff's file at a line. A removed line is no longer there, so the nearest that is stands for it. */
export function OpenLine({ card, path, lines, index }: LineProps): ReactNode {
  const t = useT();
  const { editor, busy, open } = useEditor(card);
  if (lines.some(({ sign, text }) => sign === "note" && text.startsWith("deleted file"))) return null;
  const from = index ?? lines.findIndex(({ sign }) => sign === "+" || sign === "-");
  const remains = ({ sign }: DiffLine): boolean => sign === "+" || sign === " ";
  const line = (lines.slice(from).find(remains) ?? lines.findLast(remains))?.number ?? 1;
  const file = path.split(" → ").at(-1);
  return (
    <IconButton
      label={t("Open {place} in {editor}", { place: `${file}:${line}`, editor: editors[editor].name })}
      icon={SquareArrowOutUpRight}
      busy={busy}
      className={index === undefined ? "-my-1.5 -mr-1.5" : undefined}
      onClick={() => open(file, line)}
    />
  );
}
