import { Archive, Bell, Bot, Brain, Inbox, type LucideIcon, Plus, Search, User, Users } from "lucide-react";
import Image from "next/image";
import { usePathname } from "next/navigation";
import type { ReactNode } from "react";
import { useRead } from "@/components/data/hooks";
import { roleLabels, UnlessViewer, useMyName, useMyRole } from "@/components/data/me";
import { goalStatuses } from "@/components/features/common/labels";
import { msg, t } from "@/components/language";
import { Badge, Kbd } from "@/components/ui/badge";
import { Link } from "@/components/ui/button";
import { owner } from "@/lib/core/actor";
import { DraftsButton } from "./drafts";

export function Logo({ size = 20 }: { size?: number }): ReactNode {
  return <Image src="/icon.svg" alt="" width={size} height={size} loading="eager" />;
}

/** Who is signed in. The built-in owner, who is often the only person, is not told. */
function SignedIn(): ReactNode {
  const name = useMyName();
  const role = useMyRole();
  if (!name || !role || name === owner.name) return null;
  return (
    <p title={t("Signed in as {name}", { name })} className="flex h-7.5 shrink-0 items-center gap-2 px-2 text-muted">
      <User aria-hidden className="size-4 shrink-0" />
      <span className="flex-1 truncate">{name}</span>
      <Badge>{t(roleLabels[role])}</Badge>
    </p>
  );
}

export const pages = [
  { href: "/inbox", icon: Inbox, label: msg("Inbox") },
  { href: "/agents", icon: Bot, label: msg("Agents") },
  { href: "/people", icon: Users, label: msg("People") },
  { href: "/memory", icon: Brain, label: msg("Memory") },
  { href: "/notifications", icon: Bell, label: msg("Notifications") },
];

const row =
  "flex h-7.5 shrink-0 items-center gap-2 rounded-md px-2 font-medium text-muted -outline-offset-2 hover:bg-hover aria-[current]:bg-hover aria-[current]:text-ink";

interface ItemProps {
  href: string;
  icon: LucideIcon;
  label: string;
  /** Open questions. */
  count?: number;
  onNavigate: () => void;
}

function Item({ href, icon: Icon, label, count = 0, onNavigate }: ItemProps): ReactNode {
  const current = `${usePathname()}/`.startsWith(`${href}/`);
  return (
    <Link href={href} title={label} onClick={onNavigate} aria-current={current ? "page" : undefined} className={row}>
      <Icon aria-hidden className="size-4 shrink-0" />
      <span className="flex-1 truncate">{label}</span>
      {count > 0 && (
        <Badge tone="warn" title={t("Open questions")}>
          {count}
        </Badge>
      )}
    </Link>
  );
}

interface SidebarProps {
  onNavigate: () => void;
  onFind: () => void;
  /** The buttons at its foot. */
  children: ReactNode;
}

export function Sidebar({ onNavigate, onFind, children }: SidebarProps): ReactNode {
  const read = useRead("listGoals", { limit: 1000 });
  const hasArchived = Boolean(useRead("listGoals", { archived: true, limit: 1 }).data?.items.length);
  const goals = read.data?.items.toReversed() ?? [];
  const questions = goals.reduce((total, goal) => total + goal.openGates, 0);
  return (
    <nav aria-label={t("Main")} className="flex h-full flex-col gap-0.5 p-2">
      <Link href="/" onClick={onNavigate} className="mb-2 flex h-8 items-center gap-2 rounded-md px-1.5 font-semibold">
        <Logo /> Loopboard
      </Link>
      <button type="button" aria-keyshortcuts="Control+K Meta+K" onClick={onFind} className={row}>
        <Search aria-hidden className="size-4 shrink-0" />
        <span className="flex-1 text-left">{t("Find")}</span>
        <Kbd>Ctrl K</Kbd>
      </button>
      {pages.map((page) => (
        <Item
          key={page.href}
          {...page}
          label={t(page.label)}
          count={page.href === "/inbox" ? questions : 0}
          onNavigate={onNavigate}
        />
      ))}
      <p className="mt-4 mb-1 px-2 font-medium text-faint text-xs">{t("Goals")}</p>
      <div className="flex min-h-0 flex-col gap-0.5 overflow-y-auto">
        {goals.map(({ key, status, objective, openGates }) => (
          <Item
            key={key}
            href={`/goals/${key}`}
            icon={goalStatuses[status].icon}
            label={objective}
            count={openGates}
            onNavigate={onNavigate}
          />
        ))}
        {!read.data && (
          <p className="px-2 py-1 text-faint text-xs">{read.error ? t("Could not be loaded") : t("Loading…")}</p>
        )}
      </div>
      {hasArchived && <Item href="/archive" icon={Archive} label={t("Archived goals")} onNavigate={onNavigate} />}
      <UnlessViewer>
        <Item href="/goals/new" icon={Plus} label={t("New goal")} onNavigate={onNavigate} />
      </UnlessViewer>
      <div className="mt-auto pt-2">
        <DraftsButton className={`${row} w-full`} />
        <SignedIn />
        <div className="flex gap-0.5">{children}</div>
      </div>
    </nav>
  );
}
