import { Command } from "cmdk";
import { ArrowRight, Keyboard, Languages, type LucideIcon, Plus } from "lucide-react";
import { useParams, usePathname, useRouter } from "next/navigation";
import { type ReactNode, useState } from "react";
import { useAll, useRead } from "@/components/data/hooks";
import { isKey, MoreMatches, openCard } from "@/components/features/common/cards";
import { ColumnIcon, goalStatuses } from "@/components/features/common/labels";
import { msg, t } from "@/components/language";
import { languageNames } from "@/components/language/languages";
import { Dialog } from "@/components/ui/dialog";
import { Section } from "@/components/ui/page";
import { limits } from "@/lib/core/limits";
import { messageOf } from "@/lib/core/text";
import { goalTabs, tabAddress } from "./goal-frame";
import { pages } from "./sidebar";
import { chooseLanguage, otherLanguage, themeLooks } from "./switches";
import { type Theme, themes } from "./theme";

interface PaletteCommand {
  id: string;
  label: string;
  icon: LucideIcon;
  run: () => void;
}

interface PaletteActions {
  onTheme: (theme: Theme) => void;
  onShortcuts: () => void;
}

/** What the palette offers besides cards, by heading. */
function useCommands(goal: string | undefined, actions: PaletteActions): Record<string, PaletteCommand[]> {
  const router = useRouter();
  const other = otherLanguage();
  const goals = useAll("listGoals").toReversed();
  const link = (label: string, icon: LucideIcon, href: string): PaletteCommand => ({
    id: `${href} ${label}`,
    label,
    icon,
    run: () => router.push(href),
  });
  return {
    [t("This goal")]: goal
      ? [
          link(t("New card"), Plus, `/goals/${goal}?new=card`),
          ...goalTabs.map((tab) => link(t(tab), ArrowRight, tabAddress(goal, tab))),
        ]
      : [],
    [t("Go to")]: [
      ...pages.map(({ label, icon, href }) => link(t(label), icon, href)),
      link(t("New goal"), Plus, "/goals/new"),
    ],
    [t("Goals")]: goals.map(({ key, objective, status }) =>
      link(objective, goalStatuses[status].icon, `/goals/${key}`),
    ),
    [t("Interface")]: [
      { id: "shortcuts", label: t("Keyboard shortcuts"), icon: Keyboard, run: actions.onShortcuts },
      ...themes.map((theme) => ({
        id: theme,
        icon: themeLooks[theme].icon,
        label: t(themeLooks[theme].label),
        run: () => actions.onTheme(theme),
      })),
      { id: other, label: languageNames[other], icon: Languages, run: () => chooseLanguage(other) },
    ],
  };
}

const CARDS_SHOWN = 8;

const group =
  "*:[[cmdk-group-heading]]:px-2 *:[[cmdk-group-heading]]:pt-2 *:[[cmdk-group-heading]]:pb-1 *:[[cmdk-group-heading]]:text-faint *:[[cmdk-group-heading]]:text-xs";
const item = "flex h-8 cursor-pointer items-center gap-2 rounded-md px-2 aria-selected:bg-hover";

export function Palette({ onClose, ...actions }: PaletteActions & { onClose: () => void }): ReactNode {
  const router = useRouter();
  const { goal } = useParams<{ goal?: string }>();
  const onBoard = usePathname() === `/goals/${goal}`;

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
    .filter(({ commands }) => commands.length > 0 && !cards.some(({ key }) => isKey(key, search)));
  // Cards arrive after the keystroke, so the list cannot choose its first row by itself.
  const ids = [...groups.flatMap(({ commands }) => commands.map(({ id }) => id)), ...cards.map(({ key }) => key)];
  const closeAnd = (run: () => void) => (): void => {
    onClose();
    run();
  };

  return (
    <Dialog bare title={t("Command palette")} onClose={onClose}>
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
        <Command.List label={t("Suggestions")} className="max-h-[min(26rem,60dvh)] scroll-py-1.5 overflow-y-auto p-1.5">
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
        {enabled && found.data?.nextCursor && (
          <div className="border-t px-2 py-1">
            <MoreMatches />
          </div>
        )}
        {ids.length === 0 && (
          <p role="status" className="px-4 pt-3 pb-6 text-center text-faint">
            {found.error ? messageOf(found.error) : found.isFetching ? t("Searching…") : t("Nothing matches.")}
          </p>
        )}
      </Command>
    </Dialog>
  );
}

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
