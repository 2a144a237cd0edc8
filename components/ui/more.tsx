import { ChevronRight } from "lucide-react";
import type { ReactNode } from "react";

interface Props {
  summary: string;
  open?: boolean;
  children: ReactNode;
}

/** Folded fields stay mounted, so that a refusal can find its field and unfold it. */
export function More({ summary, open, children }: Props): ReactNode {
  return (
    <details
      open={open || undefined}
      onInvalid={(event) => event.currentTarget.setAttribute("open", "")}
      className="group min-w-0"
    >
      <summary className="flex w-fit list-none items-center gap-1 rounded py-0.5 font-medium text-muted text-xs hover:text-ink">
        <ChevronRight aria-hidden className="size-3.5 shrink-0 transition-transform group-open:rotate-90" />
        {summary}
      </summary>
      <div className="mt-3 flex flex-col gap-4">{children}</div>
    </details>
  );
}
