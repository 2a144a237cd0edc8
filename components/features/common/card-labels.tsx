import type { ReactNode } from "react";
import { useGoal, useRead } from "@/components/data/hooks";
import { t } from "@/components/language";
import { setQuery } from "@/components/ui/browser";
import { limits } from "@/lib/core/limits";

const chip = "max-w-full truncate rounded-full border px-1.5 text-muted text-xs leading-4.5";
const ON_A_FACE = 3;

/** Every label on the goal's cards. Empty until they have loaded. */
export function useLabels(): string[] {
  const read = useRead("listLabels", { goal: useGoal().key, limit: limits.page });
  return read.data?.items.map(({ name }) => name) ?? [];
}

export function LabelChips({ labels }: { labels: string[] }): ReactNode {
  if (labels.length === 0) return null;
  const rest = labels.slice(ON_A_FACE);
  return (
    <p className="flex flex-wrap gap-1">
      {labels.slice(0, ON_A_FACE).map((label) => (
        <span key={label} title={label} className={chip}>
          {label}
        </span>
      ))}
      {rest.length > 0 && (
        <span title={rest.join(", ")} className="text-faint text-xs leading-5">
          +{rest.length}
        </span>
      )}
    </p>
  );
}

interface LabelButtonsProps {
  labels: string[];
  titleOf: (label: string) => string;
  onChoose: (label: string) => void;
}

export function LabelButtons({ labels, titleOf, onChoose }: LabelButtonsProps): ReactNode {
  return (
    <span className="flex flex-wrap gap-1">
      {labels.map((label) => (
        <button
          key={label}
          type="button"
          title={titleOf(label)}
          onClick={() => onChoose(label)}
          className="group flex max-w-full items-center justify-center"
        >
          {/* A finger's target is taller than the chip. */}
          <span className={`${chip} group-hover:border-line-strong group-hover:text-ink touch:px-3 touch:py-1`}>
            {label}
          </span>
        </button>
      ))}
    </span>
  );
}

/** Each leads to the cards that have it. */
export function LabelLinks({ labels }: { labels: string[] }): ReactNode {
  return (
    <LabelButtons
      labels={labels}
      titleOf={(label) => t("Show the cards labelled {label}", { label })}
      onChoose={(label) => setQuery({ label, card: null })}
    />
  );
}
