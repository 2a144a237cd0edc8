import clsx from "clsx";
import type { LucideIcon } from "lucide-react";
import type { ComponentProps, ReactNode } from "react";

export type Tone = "neutral" | "accent" | "good" | "bad" | "warn";

export const toneText: Record<Tone, string> = {
  neutral: "text-muted",
  accent: "text-accent",
  good: "text-good",
  bad: "text-bad",
  warn: "text-warn",
};

export const toneFill: Record<Tone, string> = {
  neutral: "bg-hover",
  accent: "bg-accent-soft",
  good: "bg-good-soft",
  bad: "bg-bad-soft",
  warn: "bg-warn-soft",
};

type BadgeProps = ComponentProps<"span"> & { tone?: Tone; icon?: LucideIcon };

export function Badge({ tone = "neutral", icon: Icon, className, children, ...rest }: BadgeProps): ReactNode {
  const shape = "inline-flex h-5 shrink-0 items-center gap-1 whitespace-nowrap rounded px-1.5 font-medium text-xs";
  return (
    <span className={clsx(shape, toneText[tone], toneFill[tone], className)} {...rest}>
      {Icon && <Icon aria-hidden className="size-3" />}
      {children}
    </span>
  );
}

export function Kbd({ children }: { children: ReactNode }): ReactNode {
  return (
    <kbd
      aria-hidden
      className="inline-flex h-4.5 min-w-4.5 shrink-0 items-center justify-center rounded border border-current/25 px-1 font-sans text-xs [button>&]:pointer-coarse:hidden"
    >
      {children}
    </kbd>
  );
}
