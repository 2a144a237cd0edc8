import clsx from "clsx";
import type { LucideIcon } from "lucide-react";
import { Fragment, type ReactNode } from "react";

/** A page that scrolls, in a column of readable width. */
export function Page({ wide, children }: { wide?: boolean; children: ReactNode }): ReactNode {
  return (
    <div className="relative min-h-0 flex-1 overflow-y-auto">
      <div className={clsx("mx-auto flex flex-col gap-6 px-4 py-6 sm:px-8", wide ? "max-w-6xl" : "max-w-3xl")}>
        {children}
      </div>
    </div>
  );
}

interface HeaderProps {
  title: string;
  description?: ReactNode;
  actions?: ReactNode;
}

export function PageHeader({ title, description, actions }: HeaderProps): ReactNode {
  return (
    <header className="flex flex-wrap items-start justify-between gap-3">
      <div className="min-w-0">
        <h1 className="font-semibold text-lg tracking-tight">{title}</h1>
        {description && <p className="text-muted">{description}</p>}
      </div>
      {actions && <div className="flex flex-wrap gap-2">{actions}</div>}
    </header>
  );
}

export function Section({ title, description, actions, children }: HeaderProps & { children: ReactNode }): ReactNode {
  return (
    <section aria-label={title} className="flex min-w-0 flex-col gap-2">
      <div className="flex items-center justify-between gap-3">
        <div className="min-w-0">
          <h2 className="font-semibold">{title}</h2>
          {description && <p className="text-faint text-xs">{description}</p>}
        </div>
        {actions}
      </div>
      {children}
    </section>
  );
}

/** Names beside their values. One with no value is left out. */
export function Facts({ facts }: { facts: Record<string, ReactNode> }): ReactNode {
  return (
    <dl className="grid grid-cols-[6.5rem_minmax(0,1fr)] gap-x-3 gap-y-1.5">
      {Object.entries(facts)
        .filter(([, value]) => value)
        .map(([name, value]) => (
          <Fragment key={name}>
            <dt className="text-faint">{name}</dt>
            <dd className="wrap-anywhere whitespace-pre-wrap">{value}</dd>
          </Fragment>
        ))}
    </dl>
  );
}

interface ListRowProps {
  icon?: LucideIcon;
  title: string;
  /** What stands beside the title. */
  badge?: ReactNode;
  note?: ReactNode;
  /** Notices, under the whole row. */
  below?: ReactNode;
  /** Its controls. */
  children?: ReactNode;
}

export function ListRow({ icon: Icon, title, badge, note, below, children }: ListRowProps): ReactNode {
  return (
    <li aria-label={title} className="flex flex-col gap-2 px-4 py-3">
      <div className="flex flex-wrap items-center gap-x-1.5 gap-y-2">
        {Icon && <Icon aria-hidden className="mr-1.5 size-7 shrink-0 rounded-full bg-hover p-1.5 text-muted" />}
        <div className="wrap-anywhere min-w-0 flex-1 basis-40">
          <p className="flex flex-wrap items-center gap-x-2 gap-y-1 font-medium">
            {title} {badge}
          </p>
          <div className="mt-0.5 text-faint text-xs">{note}</div>
        </div>
        {children}
      </div>
      {below}
    </li>
  );
}

/** Lines of text, each once. */
export function Bullets({ lines, className }: { lines: string[]; className?: string }): ReactNode {
  return (
    <ul className={clsx("wrap-anywhere flex list-disc flex-col gap-1 pl-4 marker:text-faint", className)}>
      {[...new Set(lines)].map((line) => (
        <li key={line}>{line}</li>
      ))}
    </ul>
  );
}
