import clsx from "clsx";
import { CircleAlert, LoaderCircle, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { t } from "@/components/language";
import { messageOf } from "@/lib/core/text";
import { type Tone, toneFill, toneText } from "./badge";
import { Button } from "./button";

interface EmptyProps {
  icon?: LucideIcon;
  title: string;
  /** The next step. */
  actions?: ReactNode;
  children?: ReactNode;
}

export function EmptyState({ icon: Icon, title, actions, children }: EmptyProps): ReactNode {
  return (
    <div className="m-auto flex max-w-md flex-col items-center px-6 py-12 text-center">
      {Icon && <Icon aria-hidden className="mb-3 size-9 rounded-lg border bg-sunken p-2 text-muted" />}
      <h2 className="font-semibold text-base">{title}</h2>
      {children && <div className="wrap-anywhere mt-1 text-muted">{children}</div>}
      {actions && <div className="mt-4 flex flex-wrap justify-center gap-2">{actions}</div>}
    </div>
  );
}

export function Loading({ label }: { label?: string }): ReactNode {
  return (
    <div role="status" className="m-auto flex items-center justify-center gap-2 p-8 text-faint">
      <LoaderCircle aria-hidden className="size-4 animate-spin" />
      {label ?? t("Loading")}…
    </div>
  );
}

interface ErrorProps {
  error: Error;
  title?: string;
  onRetry?: () => void;
}

export function ErrorState({ error, title, onRetry }: ErrorProps): ReactNode {
  return (
    <EmptyState
      icon={CircleAlert}
      title={title ?? t("This could not be loaded")}
      actions={onRetry && <Button onClick={onRetry}>{t("Try again")}</Button>}
    >
      <p role="alert">{messageOf(error)}</p>
    </EmptyState>
  );
}

interface LoadedProps<Data> {
  read: { data: Data | undefined; error: Error | null; refetch: () => unknown };
  children: (data: Data) => ReactNode;
}

/** A read's loading and error states. What has loaded stays on show when a later read fails. */
export function Loaded<Data>({ read, children }: LoadedProps<Data>): ReactNode {
  if (read.data !== undefined) return children(read.data);
  return read.error ? <ErrorState error={read.error} onRetry={() => void read.refetch()} /> : <Loading />;
}

interface NoticeProps {
  tone?: Tone;
  icon?: LucideIcon;
  children: ReactNode;
}

export function Notice({ tone = "neutral", icon: Icon = CircleAlert, children }: NoticeProps): ReactNode {
  return (
    <div className={clsx("flex gap-2 rounded-md px-3 py-2", toneFill[tone])}>
      <Icon aria-hidden className={clsx("mt-0.5 size-4 shrink-0", toneText[tone])} />
      <div className="wrap-anywhere min-w-0 flex-1">{children}</div>
    </div>
  );
}

export function FormError({ error }: { error?: Error | null }): ReactNode {
  if (!error) return null;
  return (
    <Notice tone="bad">
      <p role="alert">{messageOf(error)}</p>
    </Notice>
  );
}

/** It stands where a list or a chart would. */
export function Placeholder({ children }: { children: ReactNode }): ReactNode {
  return <p className="rounded-lg border border-dashed px-4 py-3 text-muted">{children}</p>;
}

interface LoadedListProps<Item> {
  read: LoadedProps<{ items: Item[] }>["read"];
  label?: string;
  empty?: ReactNode;
  children: (item: Item) => ReactNode;
}

/** A read's items, each of which is an `<li>`. */
export function LoadedList<Item>({ read, label, empty, children }: LoadedListProps<Item>): ReactNode {
  if (read.data?.items.length === 0) return typeof empty === "string" ? <Placeholder>{empty}</Placeholder> : empty;
  return (
    <Loaded read={read}>
      {({ items }) => (
        <ul aria-label={label} className="divide-y rounded-lg border">
          {items.map(children)}
        </ul>
      )}
    </Loaded>
  );
}
