import clsx from "clsx";
import type { LucideIcon } from "lucide-react";
import { Tooltip as Radix } from "radix-ui";
import type { ComponentProps, ReactElement, ReactNode } from "react";
import { t } from "@/components/language";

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

export interface StateLook {
  /** In English, marked with `msg`. */
  label: string;
  tone: Tone;
  icon?: LucideIcon;
}

export function StateBadge({ label, ...look }: StateLook & { title?: string }): ReactNode {
  return <Badge {...look}>{t(label)}</Badge>;
}

export function Tooltip({ content, children }: { content: ReactNode; children: ReactElement }): ReactNode {
  return (
    <Radix.Root>
      <Radix.Trigger asChild>{children}</Radix.Trigger>
      <Radix.Portal>
        <Radix.Content
          sideOffset={6}
          collisionPadding={8}
          className="wrap-anywhere z-50 max-w-72 animate-appear rounded-md border bg-raised px-2 py-1.5 text-xs shadow-float"
        >
          {content}
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}
