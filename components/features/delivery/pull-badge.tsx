import {
  Check,
  Clock,
  GitMerge,
  GitPullRequest,
  GitPullRequestClosed,
  Hand,
  MessageSquare,
  Minus,
  X,
} from "lucide-react";
import type { ReactNode } from "react";
import { msg, t } from "@/components/language";
import { Badge, type StateLook } from "@/components/ui/badge";
import type { CardView } from "@/lib/operations/replies";

type Summary = NonNullable<CardView["pullRequest"]>;
type Looks<Name extends keyof Summary> = Record<string & Summary[Name], Required<StateLook>>;

export const stateLooks: Looks<"state"> = {
  open: { label: msg("In review"), tone: "accent", icon: GitPullRequest },
  merged: { label: msg("Merged"), tone: "good", icon: GitMerge },
  closed: { label: msg("Closed unmerged"), tone: "neutral", icon: GitPullRequestClosed },
};

export const checkLooks: Looks<"checks"> = {
  failed: { label: msg("Check failed"), tone: "bad", icon: X },
  pending: { label: msg("Checks running"), tone: "neutral", icon: Clock },
  stopped: { label: msg("Check not run"), tone: "warn", icon: Minus },
  passed: { label: msg("Passed"), tone: "good", icon: Check },
};

export const reviewLooks: Looks<"review"> = {
  approved: { label: msg("Approved"), tone: "good", icon: Check },
  changes_requested: { label: msg("Changes asked"), tone: "warn", icon: MessageSquare },
};

/** The one thing about it that matters most. */
function lookOf({ state, checks, review, isHeld }: Summary): StateLook {
  if (state !== "open") return stateLooks[state];
  if (isHeld) return { label: msg("Not pushed"), tone: "warn", icon: Hand };
  if (checks === "failed") return checkLooks.failed;
  if (review === "changes_requested") return reviewLooks[review];
  if (checks && checks !== "passed") return checkLooks[checks];
  return review ? reviewLooks[review] : stateLooks.open;
}

export function PullBadge({ card: { pullRequest } }: { card: Pick<CardView, "pullRequest"> }): ReactNode {
  if (!pullRequest) return null;
  const { label, ...look } = lookOf(pullRequest);
  const number = `${pullRequest.number}`;
  return (
    <Badge {...look} title={t("Pull request #{number}", { number })} className="w-fit max-w-full">
      <span className="truncate">{`#${number} ${t(label)}`}</span>
    </Badge>
  );
}
