"use client";

import clsx from "clsx";
import { Check, Target } from "lucide-react";
import { Checkbox } from "radix-ui";
import type { ReactNode } from "react";
import { toast } from "sonner";
import { useRead } from "@/components/data/hooks";
import { Question } from "@/components/gate/question";
import { CardLink } from "@/components/goal/card-link";
import { type T, useT } from "@/components/language";
import { Link } from "@/components/ui/link";
import { limits } from "@/lib/model/fields";
import type { GateView } from "@/lib/model/gate";

function TitledCard({ card }: { card: string }): ReactNode {
  const { data } = useRead("getCard", { card });
  return <CardLink card={card} title={data?.title} />;
}

function acknowledge({ askedBy, kind, answer }: GateView, t: T): void {
  const delivers = askedBy === "loopboard" && ["publish", "production"].includes(kind) && answer?.option === "approve";
  toast(delivers ? t("It has started. The goal's Deliver menu will show how it ends.") : t("Answer sent."));
}

interface Props {
  gate: GateView;
  current?: boolean;
  hotkeys?: boolean;
  selection?: { selected: boolean; toggle: () => void };
  onFocus?: () => void;
}

export function Entry({ gate, current, hotkeys, selection, onFocus }: Props): ReactNode {
  const t = useT();
  const goals = useRead("listGoals", { limit: limits.page }).data?.items;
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
            {goals?.find(({ key }) => key === gate.goal)?.objective ?? gate.goal}
          </span>
        </Link>
        {gate.card && <TitledCard card={gate.card} />}
      </div>
      <div className="p-4">
        <Question gate={gate} hotkeys={hotkeys} onAnswered={(answered) => acknowledge(answered, t)} />
      </div>
    </li>
  );
}
