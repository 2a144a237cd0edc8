import type { ReactNode } from "react";
import { OperationDialog } from "@/components/data/form";
import { UnlessViewer } from "@/components/data/me";
import { t } from "@/components/language";
import { Code, Commit, CopyButton } from "@/components/ui/code";
import { DialogButton } from "@/components/ui/dialog";
import { Section } from "@/components/ui/page";
import { Notice } from "@/components/ui/states";
import { isPrivateHold, mayLetThrough, placeOfHeld } from "@/lib/core/columns";
import type { HeldBack as Item } from "@/lib/model/held-back";
import type { CardView } from "@/lib/operations/replies";

function LetThrough({ card, item }: { card: CardView; item: Item }): ReactNode {
  const isPrivate = isPrivateHold(item.why);
  return (
    <OperationDialog
      operation="letThrough"
      base={{ card: card.key, path: item.path }}
      title={t("Let {path} through?", { path: item.path })}
      description={
        card.column === "done"
          ? t("It lands on the goal's branch in a commit of its own.")
          : t("It becomes part of the card's work, and is checked with the rest.")
      }
      submit={t("Let it through")}
      danger={isPrivate}
    >
      {isPrivate && (
        <Notice tone="warn">{t("Once it is merged or pushed, a secret in it stays in the history.")}</Notice>
      )}
      {item.why === "submodule" && (
        <Notice tone="warn">{t("Only the pointer to the submodule's commit lands. Push that commit yourself.")}</Notice>
      )}
    </OperationDialog>
  );
}

/** What the card's turns made that does not land: why, where it is kept, and a way to land it after all. */
export function HeldBack({ card }: { card: CardView }): ReactNode {
  const { heldBack, column } = card;
  if (heldBack.length === 0) return null;
  const folders = new Map(heldBack.flatMap(({ folder, worker }) => (folder ? [[folder, worker]] : [])));
  return (
    <Section title={t("Held back")} description={t("Kept, but not checked and not part of what lands.")}>
      <ul className="divide-y overflow-hidden rounded-lg border">
        {heldBack.map((item) => (
          <li key={`${item.path} ${item.folder ?? item.commit}`} className="flex items-center gap-2 px-3 py-2">
            <span className="min-w-0 flex-1">
              <Code>{placeOfHeld(item)}</Code>
              <span className="block text-muted text-xs">
                {item.reason} {item.why === "aside" && item.commit && <Commit id={item.commit} />}
              </span>
            </span>
            {mayLetThrough(item) && column !== "running" && column !== "dropped" && (
              <UnlessViewer>
                <DialogButton
                  size="sm"
                  label={t("Let through")}
                  aria-label={t("Let {path} through?", { path: item.path })}
                >
                  <LetThrough card={card} item={item} />
                </DialogButton>
              </UnlessViewer>
            )}
          </li>
        ))}
      </ul>
      {[...folders].map(([folder, worker]) => (
        <p key={folder} className="flex items-center gap-1 text-muted text-xs">
          <span className="wrap-anywhere min-w-0">
            {worker
              ? t("The files are on the worker {worker}, in {folder}", { worker, folder })
              : t("The files are in {folder}", { folder })}
          </span>
          <CopyButton text={folder} />
        </p>
      ))}
    </Section>
  );
}
