import { CircleAlert, RefreshCw } from "lucide-react";
import type { ReactNode } from "react";
import { toast } from "sonner";
import { useGoal, useRead, useWrite } from "@/components/data/hooks";
import { UnlessViewer } from "@/components/data/me";
import { t } from "@/components/language";
import { Badge } from "@/components/ui/badge";
import { Button, Link } from "@/components/ui/button";
import { Field } from "@/components/ui/field";
import { Loaded, Notice } from "@/components/ui/states";
import { limits } from "@/lib/core/limits";
import { DEFAULT_POLL_SECONDS } from "@/lib/model/forge";
import { PullRequest } from "./pull-requests";

export function ForgeFields(): ReactNode {
  return (
    <>
      <Field
        name="forge.label"
        label={t("Follow issues with this label")}
        hint={t("Each becomes a card. One by someone with no write access waits for your approval.")}
      />
      <Field
        name="forge.repo"
        mono
        label={t("Issues and pull requests are in")}
        hint={t("Leave it empty for origin. If origin is a fork, name its upstream.")}
        placeholder="owner/name"
      />
      <Field
        name="forge.everySeconds"
        type="number"
        label={t("Seconds between looks")}
        placeholder={`${DEFAULT_POLL_SECONDS}`}
      />
      <Field
        name="forge.mend"
        type="switch"
        label={t("Send failed checks and review comments back to the card")}
        hint={t("The mended work is proved again, and pushed only when you approve it.")}
      />
    </>
  );
}

function OpenPullRequests({ goal }: { goal: string }): ReactNode {
  return (
    <Loaded read={useRead("listPullRequests", { goal, limit: limits.page })}>
      {({ items }) =>
        items.map((pull) => pull.state === "open" && <PullRequest key={pull.url} pull={pull} withCards />)
      }
    </Loaded>
  );
}

/** What the goal follows now. It is empty until there is something. */
export function ForgeStatus(): ReactNode {
  const goal = useGoal().key;
  const { data } = useRead("getForge", { goal });
  const sync = useWrite("syncForge", {
    onSuccess: ({ trouble }) => void (trouble || toast(t("Up to date with GitHub."))),
  });
  if (!data || (!data.label && data.openPullRequests === 0)) return null;
  return (
    <>
      <div className="flex items-center justify-between gap-3">
        <p className="text-muted">
          {t(
            "Following {issues, plural, one {# open issue} other {# open issues}} and {pulls, plural, one {# open pull request} other {# open pull requests}}.",
            { issues: data.issues, pulls: data.openPullRequests },
          )}
        </p>
        <UnlessViewer>
          <Button size="sm" icon={RefreshCw} busy={sync.isPending} onClick={() => sync.mutate({ goal })}>
            {t("Look now")}
          </Button>
        </UnlessViewer>
      </div>
      {data.trouble && (
        <Notice tone="warn">
          <p className="whitespace-pre-wrap">{data.trouble}</p>
        </Notice>
      )}
      <OpenPullRequests goal={goal} />
    </>
  );
}

/** A board that has stopped hearing from GitHub must not look up to date. */
export function ForgeTrouble(): ReactNode {
  const { key: goal, forge, delivery } = useGoal();
  const trouble = useRead("getForge", { goal }, { enabled: Boolean(forge?.label || delivery) }).data?.trouble;
  if (!trouble) return null;
  return (
    <Link href={`/goals/${goal}/settings#github`} title={trouble} className="flex shrink-0 items-center">
      <Badge tone="warn" icon={CircleAlert}>
        {t("Cannot read GitHub")}
      </Badge>
    </Link>
  );
}
