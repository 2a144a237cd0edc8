"use client";

import clsx from "clsx";
import { Check, Inbox as InboxIcon, Target } from "lucide-react";
import { Checkbox } from "radix-ui";
import { type ReactNode, useRef, useState } from "react";
import { toast } from "sonner";
import { useDrafts } from "@/components/data/drafts";
import { useAll, useRead, useWrite } from "@/components/data/hooks";
import { CardLink } from "@/components/features/common/cards";
import { questionElement, useClosedWithNote, useCursor } from "@/components/features/questions/cursor";
import { filesWith, forgetUnsent, Question, QuestionByKey, unsentWith } from "@/components/features/questions/question";
import { t } from "@/components/language";
import { Kbd } from "@/components/ui/badge";
import { isInSight, useKey } from "@/components/ui/browser";
import { Button, ButtonLink, Link } from "@/components/ui/button";
import { Disclosure } from "@/components/ui/disclosure";
import { Page, PageHeader } from "@/components/ui/page";
import { EmptyState, Loaded } from "@/components/ui/states";
import { limits } from "@/lib/core/limits";
import { messageOf } from "@/lib/core/text";
import type { GateView } from "@/lib/operations/replies";

function TitledCard({ card }: { card: string }): ReactNode {
  const { data } = useRead("getCard", { card });
  return <CardLink card={card} title={data?.title} />;
}

function acknowledge({ askedBy, kind, answer }: GateView): void {
  const delivers = askedBy === "loopboard" && ["publish", "production"].includes(kind) && answer?.option === "approve";
  toast(delivers ? t("It has started. The goal's Deliver menu will show how it ends.") : t("Answer sent."));
}

interface EntryProps {
  gate: GateView;
  current?: boolean;
  hotkeys?: boolean;
  selection?: { selected: boolean; toggle: () => void };
  onFocus?: () => void;
}

function Entry({ gate, current, hotkeys, selection, onFocus }: EntryProps): ReactNode {
  const goals = useAll("listGoals");
  return (
    <li
      tabIndex={-1}
      aria-current={current || undefined}
      onFocus={onFocus}
      className={clsx("scroll-mt-4 scroll-mb-20 rounded-lg border outline-none", current && "border-accent")}
    >
      <div
        className={clsx(
          "flex flex-wrap items-center gap-x-3 gap-y-1 rounded-t-lg border-b px-4 py-2 text-xs",
          selection?.selected ? "bg-accent-soft" : "bg-sunken",
        )}
      >
        {selection && (
          <Checkbox.Root
            aria-label={t("Select {name}", { name: gate.key })}
            checked={selection.selected}
            onCheckedChange={selection.toggle}
            className="grid size-4 shrink-0 place-items-center rounded border border-faint bg-surface text-on-accent data-[state=checked]:border-accent data-[state=checked]:bg-accent"
          >
            <Checkbox.Indicator>
              <Check aria-hidden className="size-3" />
            </Checkbox.Indicator>
          </Checkbox.Root>
        )}
        <Link href={`/goals/${gate.goal}`} className="flex min-w-0 items-center gap-1.5 text-muted hover:text-ink">
          <Target aria-hidden className="size-3.5 shrink-0" />
          <span className="max-w-72 truncate">
            {goals.find(({ key }) => key === gate.goal)?.objective ?? gate.goal}
          </span>
        </Link>
        {gate.card && <TitledCard card={gate.card} />}
      </div>
      <div className="p-3 sm:p-4">
        <Question gate={gate} hotkeys={hotkeys} onAnswered={acknowledge} />
      </div>
    </li>
  );
}

type Option = GateView["options"][number];

/** The options that every one of them offers under the same name, and that need no text. */
function sharedOptions(gates: GateView[]): Option[] {
  const offers = ({ options }: GateView, { id, label }: Option): boolean =>
    options.some((own) => own.id === id && own.label === label && !own.needsText);
  return (gates[0]?.options ?? []).filter((option) => gates.every((gate) => offers(gate, option)));
}

/** Gives every selected question one answer. Those that are refused stay selected. */
function SelectionBar({ gates, onClear }: { gates: GateView[]; onClear: () => void }): ReactNode {
  const drafts = useDrafts();
  const bar = useRef<HTMLElement>(null);
  const answer = useWrite("answer", { inline: true });
  const [busy, setBusy] = useState(false);
  const options = sharedOptions(gates);

  async function send({ id, label }: Option): Promise<void> {
    if (busy) return;
    setBusy(true);
    let sent = 0;
    for (const gate of gates) {
      const { key } = gate;
      try {
        await answer.mutateAsync({
          gate: key,
          option: id,
          text: unsentWith(drafts, gate) || undefined,
          ...(await filesWith(gate)),
        });
        forgetUnsent(drafts, gate);
        sent += 1;
      } catch (error) {
        toast.error(t("{gate} was not answered. {why}", { gate: key, why: messageOf(error) }));
      }
    }
    setBusy(false);
    if (sent > 0)
      toast(
        t("Answered {count, plural, one {# question} other {# questions}}: {option}.", {
          count: sent,
          option: label,
        }),
      );
  }

  useKey((key) => {
    const option = options[Number(key) - 1];
    const inSight = gates.every((gate) => isInSight(questionElement(gate.key)?.querySelector("h3")));
    if (option && inSight) void send(option);
    else if (option) {
      bar.current?.querySelectorAll("button")[Number(key) - 1]?.focus();
      toast(t("Some of the selected questions are off the screen. Press Enter to answer them all."));
    }
    if (key === "Escape") onClear();
  });

  return (
    <section
      ref={bar}
      aria-label={t("Selected questions")}
      className="sticky bottom-4 flex flex-wrap items-center gap-2 rounded-lg border border-line-strong bg-raised px-3 py-2 shadow-float"
    >
      <p role="status" className="mr-auto">
        <b className="font-medium">{t("{count} selected", { count: gates.length })}</b>
        {options.length === 0 && <span className="text-muted">{t(", with no option in common")}</span>}
      </p>
      {options.map((option, index) => (
        <Button key={option.id} size="sm" className="max-w-full" disabled={busy} onClick={() => send(option)}>
          <span className="truncate">{option.label}</span>
          {index < 9 && <Kbd>{index + 1}</Kbd>}
        </Button>
      ))}
      <Button size="sm" variant="ghost" onClick={onClear}>
        {t("Clear")} <Kbd>Esc</Kbd>
      </Button>
    </section>
  );
}

/** J and K move, X selects, and a number answers the selected questions, or else the current one. */
function OpenList({ gates, empty }: { gates: GateView[]; empty: ReactNode }): ReactNode {
  const list = useRef<HTMLUListElement>(null);
  const keys = gates.map(({ key }) => key);
  const cursor = useCursor(keys);
  const closed = useClosedWithNote(keys);
  const [marked, setMarked] = useState<string[]>([]);
  const selected = gates.filter(({ key }) => marked.includes(key));

  const toggle = (key: string): void =>
    setMarked((keys) => (keys.includes(key) ? keys.filter((other) => other !== key) : [...keys, key]));

  useKey((key) => {
    // With no current question, the next is the one that has taken its place.
    const index = cursor.index + ({ j: cursor.current ? 1 : 0, k: -1, x: 0 }[key] ?? Number.NaN);
    const gate = gates[index];
    if (!gate) return;
    if (key === "x") toggle(gate.key);
    cursor.moveTo(gate.key);
    (list.current?.children[index] as HTMLElement | undefined)?.focus();
  });

  return (
    <>
      {closed.map((key) => (
        <div key={key} className="rounded-lg border p-4">
          <QuestionByKey gateKey={key} />
        </div>
      ))}
      {gates.length === 0 && empty}
      {gates.length > 1 && (
        <p className="flex flex-wrap items-center gap-1 text-muted text-xs pointer-coarse:hidden">
          <Kbd>J</Kbd> <Kbd>K</Kbd> <span className="sr-only">{t("J and K")}</span> {t("move")}
          <span className="w-2" /> <Kbd>X</Kbd> <span className="sr-only">X</span> {t("select")}
          <span className="w-2" /> <Kbd>1–9</Kbd> <span className="sr-only">{t("1 to 9")}</span> {t("answer")}
        </p>
      )}
      <ul ref={list} aria-label={t("Open questions")} className="flex flex-col gap-4 empty:hidden">
        {gates.map((gate) => (
          <Entry
            key={gate.key}
            gate={gate}
            current={gates.length > 1 && gate.key === cursor.current}
            hotkeys={gate.key === cursor.current && selected.length === 0}
            selection={{ selected: marked.includes(gate.key), toggle: () => toggle(gate.key) }}
            onFocus={() => cursor.moveTo(gate.key)}
          />
        ))}
      </ul>
      {selected.length > 0 && <SelectionBar gates={selected} onClear={() => setMarked([])} />}
    </>
  );
}

const STEP = 20;

function Questions({ status, empty }: { status: "open" | "answered"; empty: ReactNode }): ReactNode {
  const [limit, setLimit] = useState(STEP);
  return (
    <Loaded read={useRead("listGates", { status, limit }, { keepPrevious: true })}>
      {({ items, nextCursor }) =>
        items.length === 0 && status === "answered" ? (
          empty
        ) : (
          <div className="flex flex-col gap-4">
            {status === "open" ? (
              <OpenList gates={items} empty={empty} />
            ) : (
              <ul aria-label={t("Answered questions")} className="flex flex-col gap-4">
                {items.map((gate) => (
                  <Entry key={gate.key} gate={gate} />
                ))}
              </ul>
            )}
            {nextCursor && limit < limits.page && (
              <Button className="self-center" onClick={() => setLimit(limit + STEP)}>
                {t("Show more")}
              </Button>
            )}
          </div>
        )
      }
    </Loaded>
  );
}

export function Inbox(): ReactNode {
  return (
    <Page>
      <PageHeader
        title={t("Inbox")}
        description={t("Questions from every goal, oldest first. Other work goes on meanwhile.")}
      />
      <Questions
        status="open"
        empty={
          <EmptyState
            icon={InboxIcon}
            title={t("Nothing needs you")}
            actions={<ButtonLink href="/notifications">{t("Be told when something does")}</ButtonLink>}
          >
            {t("When an agent or a check needs a person's judgment, the question waits here.")}
          </EmptyState>
        }
      />
      <Disclosure summary={t("Answered questions")}>
        <Questions status="answered" empty={<p className="text-faint">{t("No question has been answered yet.")}</p>} />
      </Disclosure>
    </Page>
  );
}
