import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";

interface Props {
  icon: LucideIcon;
  title: string;
  badge?: ReactNode;
  note: ReactNode;
  /** Its controls. */
  children: ReactNode;
}

export function Row({ icon: Icon, title, badge, note, children }: Props): ReactNode {
  return (
    <li className="flex items-center gap-1.5 px-4 py-3">
      <Icon aria-hidden className="mr-1.5 size-7 shrink-0 rounded-full bg-hover p-1.5 text-muted" />
      <div className="wrap-anywhere min-w-0 flex-1">
        <p className="flex flex-wrap items-center gap-x-2 font-medium">
          {title} {badge}
        </p>
        <p className="text-faint text-xs">{note}</p>
      </div>
      {children}
    </li>
  );
}
