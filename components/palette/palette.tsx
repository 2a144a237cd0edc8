"use client";

import { Command } from "cmdk";
import { useParams, usePathname, useRouter } from "next/navigation";
import { Dialog } from "radix-ui";
import { type ReactNode, useState } from "react";
import { ColumnIcon } from "@/components/board/column-icon";
import { useOpenCard } from "@/components/card/open-card";
import { useRead } from "@/components/data/hooks";
import { useExplain, useT } from "@/components/language";
import { limits } from "@/lib/model/fields";
import { type PaletteActions, useCommands } from "./use-commands";

const CARDS_SHOWN = 8;

const group =
  "*:[[cmdk-group-heading]]:px-2 *:[[cmdk-group-heading]]:pt-2 *:[[cmdk-group-heading]]:pb-1 *:[[cmdk-group-heading]]:text-faint *:[[cmdk-group-heading]]:text-xs";
const item = "flex h-8 cursor-pointer items-center gap-2 rounded-md px-2 aria-selected:bg-hover";

export function Palette({ onClose, ...actions }: PaletteActions & { onClose: () => void }): ReactNode {
  const t = useT();
  const explain = useExplain();
  const router = useRouter();
  const { goal } = useParams<{ goal?: string }>();
  const onBoard = usePathname() === `/goals/${goal}`;
  const [, openCard] = useOpenCard();
  const [opener] = useState(() => document.activeElement as HTMLElement | null);
  const [typed, setTyped] = useState("");
  const [chosen, setChosen] = useState("");
  const search = typed.trim();
  const enabled = Boolean(goal && search);
  const found = useRead("listCards", { goal: goal ?? "", search, limit: CARDS_SHOWN }, { enabled });
  const cards = (enabled && found.data?.items) || [];
  const words = search.toLowerCase().split(/\s+/);
  const groups = Object.entries(useCommands(goal, actions))
    .map(([heading, all]) => ({
      heading,
      commands: all.filter(({ label }) => words.every((word) => label.toLowerCase().includes(word))),
    }))
    .filter(({ commands }) => commands.length > 0);
  // Cards arrive after the keystroke, so the list cannot choose its first row by itself.
  const ids = [...groups.flatMap(({ commands }) => commands.map(({ id }) => id)), ...cards.map(({ key }) => key)];
  const closeAnd = (run: () => void) => (): void => {
    onClose();
    run();
  };

  return (
    <Dialog.Root open onOpenChange={onClose}>
      <Dialog.Portal>
        <Dialog.Overlay className="fixed inset-0 z-40 flex animate-appear items-start justify-center bg-scrim p-3 sm:pt-[14vh]">
          <Dialog.Content
            aria-describedby={undefined}
            onCloseAutoFocus={() => document.activeElement === document.body && opener?.focus()}
            className="w-full min-w-0 max-w-xl rounded-xl border bg-surface shadow-float outline-none"
          >
            <Dialog.Title className="sr-only">{t("Command palette")}</Dialog.Title>
            <Command
              label={t("Find a card or a page")}
              shouldFilter={false}
              vimBindings={false}
              loop
              value={ids.includes(chosen) ? chosen : (ids[0] ?? "")}
              onValueChange={setChosen}
            >
              <Command.Input
                value={typed}
                onValueChange={setTyped}
                maxLength={limits.line}
                placeholder={goal ? t("Find a card or a page…") : t("Find a goal or a page…")}
                className="h-12 w-full border-b px-4 text-base outline-none placeholder:text-faint"
              />
              <Command.List
                label={t("Suggestions")}
                className="max-h-[min(26rem,60dvh)] scroll-py-1.5 overflow-y-auto p-1.5"
              >
                {groups.map(({ heading, commands }) => (
                  <Command.Group key={heading} heading={heading} className={group}>
                    {commands.map(({ id, label, icon: Icon, run }) => (
                      <Command.Item key={id} value={id} className={item} onSelect={closeAnd(run)}>
                        <Icon aria-hidden className="size-3.5 shrink-0 text-muted" />
                        <span className="truncate">{label}</span>
                      </Command.Item>
                    ))}
                  </Command.Group>
                ))}
                {cards.length > 0 && (
                  <Command.Group heading={t("Cards")} className={group}>
                    {cards.map(({ key, title, column }) => (
                      <Command.Item
                        key={key}
                        value={key}
                        className={item}
                        onSelect={closeAnd(() => (onBoard ? openCard(key) : router.push(`/goals/${goal}?card=${key}`)))}
                      >
                        <ColumnIcon column={column} />
                        <span className="shrink-0 text-muted tabular-nums">{key}</span>
                        <span className="truncate">{title}</span>
                      </Command.Item>
                    ))}
                  </Command.Group>
                )}
              </Command.List>
              {ids.length === 0 && (
                <p role="status" className="px-4 pt-3 pb-6 text-center text-faint">
                  {found.error ? explain(found.error) : found.isFetching ? t("Searching…") : t("Nothing matches.")}
                </p>
              )}
            </Command>
          </Dialog.Content>
        </Dialog.Overlay>
      </Dialog.Portal>
    </Dialog.Root>
  );
}
