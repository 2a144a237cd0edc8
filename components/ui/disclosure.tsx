import clsx from "clsx";
import { ChevronRight } from "lucide-react";
import { type ReactNode, useState } from "react";

interface Props {
  summary: ReactNode;
  defaultOpen?: boolean;
  children: ReactNode;
}

/** Its content is rendered, and so fetched, only while it is open. */
export function Disclosure({ summary, defaultOpen = false, children }: Props): ReactNode {
  const [open, setOpen] = useState(defaultOpen);
  return (
    <div className="min-w-0">
      <button
        type="button"
        aria-expanded={open}
        onClick={() => setOpen(!open)}
        className="flex max-w-full items-center gap-1 rounded py-0.5 text-left font-medium text-muted text-xs hover:text-ink"
      >
        <ChevronRight aria-hidden className={clsx("size-3.5 shrink-0 transition-transform", open && "rotate-90")} />
        {summary}
      </button>
      {open && <div className="mt-2">{children}</div>}
    </div>
  );
}

interface MoreProps {
  summary: string;
  open?: boolean;
  children: ReactNode;
}

/** Folded fields stay mounted, so that a refusal can find its field and unfold it. */
export function More({ summary, open, children }: MoreProps): ReactNode {
  return (
    <details open={open || undefined} className="group min-w-0">
      <summary className="flex w-fit list-none items-center gap-1 rounded py-0.5 font-medium text-muted text-xs hover:text-ink">
        <ChevronRight aria-hidden className="size-3.5 shrink-0 transition-transform group-open:rotate-90" />
        {summary}
      </summary>
      <div className="mt-3 flex flex-col gap-4">{children}</div>
    </details>
  );
}
