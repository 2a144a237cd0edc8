import { useSyncExternalStore } from "react";
import { toast } from "sonner";
import { useWrite } from "@/components/data/hooks";
import { useT } from "@/components/language";
import { type Editor, editors, isEditor } from "./editors";

const CHOICE = "loopboard:editor";

function subscribe(changed: () => void): () => void {
  window.addEventListener("storage", changed);
  return () => window.removeEventListener("storage", changed);
}

function chosen(): Editor {
  const stored = localStorage.getItem(CHOICE);
  return isEditor(stored) ? stored : "vscode";
}

export function chooseEditor(editor: Editor): void {
  localStorage.setItem(CHOICE, editor);
  // The browser tells only the other tabs.
  window.dispatchEvent(new Event("storage"));
}

interface Opener {
  editor: Editor;
  busy: boolean;
  open(file?: string, line?: number): void;
  copyPath(): void;
}

export function useEditor(card: string): Opener {
  const t = useT();
  const editor = useSyncExternalStore<Editor>(subscribe, chosen, () => "vscode");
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
