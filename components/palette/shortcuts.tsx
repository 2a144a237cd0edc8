import type { ReactNode } from "react";
import { msg, useT } from "@/components/language";
import { Dialog } from "@/components/ui/dialog";
import { Section } from "@/components/ui/page";

const groups: Record<string, [what: string, ...keys: string[]][]> = {
  [msg("Anywhere")]: [
    [msg("Find a card or a page"), "Ctrl K", "⌘ K"],
    [msg("Show these shortcuts"), "?"],
    [msg("Send a form"), "Ctrl Enter"],
    [msg("Close, or cancel"), "Esc"],
  ],
  [msg("On the board")]: [
    [msg("New card"), "C"],
    [msg("Search"), "/"],
    [msg("Go to the next or the previous card"), "J", "K"],
    [msg("Open the card"), "Enter"],
    [msg("Select the card"), "X", msg("Ctrl click")],
    [msg("Select up to the card"), msg("Shift click")],
    [msg("Pick the card up, or drop it"), msg("Space")],
    [msg("Carry it to another column"), "←", "→"],
    [msg("Reorder it, or choose its agent"), "↑", "↓"],
  ],
  [msg("Elsewhere")]: [
    [msg("Answer a question"), "1–9"],
    [msg("Step through a replay"), "←", "→"],
  ],
};

export function Shortcuts({ onClose }: { onClose: () => void }): ReactNode {
  const t = useT();
  return (
    <Dialog title={t("Keyboard shortcuts")} onClose={onClose}>
      <div className="flex flex-col gap-5">
        {Object.entries(groups).map(([title, rows]) => (
          <Section key={title} title={t(title)}>
            <dl className="flex flex-col gap-1.5">
              {rows.map(([what, ...keys]) => (
                <div key={what} className="flex items-center justify-between gap-3">
                  <dt className="text-muted">{t(what)}</dt>
                  <dd className="flex shrink-0 gap-1">
                    {keys.map((key) => (
                      <kbd
                        key={key}
                        className="min-w-5 rounded border bg-sunken px-1.5 py-0.5 text-center font-sans text-xs"
                      >
                        {t(key)}
                      </kbd>
                    ))}
                  </dd>
                </div>
              ))}
            </dl>
          </Section>
        ))}
      </div>
    </Dialog>
  );
}
