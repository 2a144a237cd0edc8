import { Check, CircleDashed, X } from "lucide-react";
import type { ReactNode } from "react";
import { msg, useT } from "@/components/language";

export interface Tick {
  label: string;
  /** Null while it has not been checked. */
  ticked: boolean | null;
  note?: ReactNode;
}

const marks = {
  true: { icon: Check, label: msg("Holds"), look: "text-good" },
  false: { icon: X, label: msg("Does not hold"), look: "text-bad" },
  null: { icon: CircleDashed, label: msg("Not checked yet"), look: "text-faint" },
};

function Mark({ ticked }: Pick<Tick, "ticked">): ReactNode {
  const t = useT();
  const { icon: Icon, label, look } = marks[`${ticked}`];
  return <Icon role="img" aria-label={t(label)} className={`mt-0.5 size-4 shrink-0 ${look}`} />;
}

export function Ticks({ ticks }: { ticks: Tick[] }): ReactNode {
  return (
    <ul className="divide-y rounded-lg border">
      {ticks.map(({ label, ticked, note }) => (
        <li key={label} className="flex gap-2 px-3 py-2">
          <Mark ticked={ticked} />
          <div className="wrap-anywhere min-w-0 flex-1">
            {label}
            {note && <div className="whitespace-pre-wrap text-muted text-xs">{note}</div>}
          </div>
        </li>
      ))}
    </ul>
  );
}
