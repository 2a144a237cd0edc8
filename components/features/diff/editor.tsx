import { FolderCode, SquareArrowOutUpRight } from "lucide-react";
import type { ReactNode } from "react";
import { toast } from "sonner";
import { useGoal, useWrite } from "@/components/data/hooks";
import { t } from "@/components/language";
import { store, useStored } from "@/components/ui/browser";
import { IconButton } from "@/components/ui/button";
import { Menu, MenuItem } from "@/components/ui/menu";
import type { CardView } from "@/lib/operations/replies";
import type { DiffLine } from "./diff-files";

interface Place {
  path: string;
  line?: number;
}

function byPath(scheme: string): (place: Place) => string {
  return ({ path, line }) =>
    `${scheme}://file${path.split("/").map(encodeURIComponent).join("/")}${line ? `:${line}` : ""}`;
}

/** Each editor's own URL scheme, which the browser hands to it. */
const editors = {
  vscode: { name: "VS Code", url: byPath("vscode") },
  cursor: { name: "Cursor", url: byPath("cursor") },
  zed: { name: "Zed", url: byPath("zed") },
  jetbrains: {
    name: "JetBrains",
    url: ({ path, line }: Place) => `idea://open?file=${encodeURIComponent(path)}${line ? `&line=${line}` : ""}`,
  },
};
type Editor = keyof typeof editors;

const isEditor = (value: string | null): value is Editor => Object.hasOwn(editors, value ?? "");

const CHOICE = "loopboard:editor";

function chosen(): Editor {
  const stored = localStorage.getItem(CHOICE);
  return isEditor(stored) ? stored : "vscode";
}

interface Opener {
  editor: Editor;
  busy: boolean;
  open(file?: string, line?: number): void;
  copyPath(): void;
}

function useEditor(card: string): Opener {
  const editor = useStored(chosen, "vscode");
  const folder = useWrite("openCard");

  async function copy(path: string): Promise<void> {
    try {
      await navigator.clipboard.writeText(path);
      toast.success(t("Copied the path"), { description: path });
    } catch {
      toast.message(t("Select the path, and copy it"), { description: path, duration: 20_000 });
    }
  }

  function open(file?: string, line?: number): void {
    const onSuccess = ({ path: root, commit }: { path: string; commit: string | null }): void => {
      const path = file ? `${root}/${file}` : root;
      window.location.assign(editors[chosen()].url({ path, line }));
      // A page cannot tell whether an editor took the link, so the path is always on offer.
      toast.message(
        commit
          ? t("Opening a copy of its work. Edits there do not reach the card.")
          : t("Opening the folder that it works in."),
        {
          id: CHOICE,
          description: path,
          action: { label: t("Copy the path"), onClick: () => copy(path) },
        },
      );
    };
    folder.mutate({ card }, { onSuccess });
  }

  const copyPath = (): void => folder.mutate({ card }, { onSuccess: ({ path }) => copy(path) });
  return { editor, busy: folder.isPending, open, copyPath };
}

/** Opens a card's folder. The editor that is chosen from its menu is remembered. */
export function OpenInEditor({ card }: { card: CardView }): ReactNode {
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
              store(CHOICE, choice);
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
