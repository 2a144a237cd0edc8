"use client";

import { CircleAlert, GitMerge, GitPullRequestArrow, History, Rocket, Send, Tag } from "lucide-react";
import { useRouter } from "next/navigation";
import { type ReactNode, useState } from "react";
import { useWrite } from "@/components/data/hooks";
import { useT } from "@/components/language";
import { useGoal } from "@/components/shell/goal-frame";
import { Menu, MenuItem, type MenuItemProps, MenuSeparator } from "@/components/ui/menu";

import { DeliveryDialog } from "./delivery-dialog";

export function DeliverMenu(): ReactNode {
  const t = useT();
  const view = useGoal();
  const { key: goal, undelivered, workspace, delivery } = view;
  const router = useRouter();
  const [shown, setShown] = useState<{ gate?: string } | null>(null);
  const onSuccess = ({ key }: { key: string }): void => setShown({ gate: key });
  const merge = useWrite("merge", { onSuccess });
  const deliver = useWrite("deliver", { onSuccess });
  if (!workspace) return null;
  const { baseBranch } = workspace;
  const running = delivery?.status === "running";
  const script = (kind: "release" | "deploy"): Omit<MenuItemProps, "icon" | "label"> => ({
    hint: view[kind]?.command ?? t("Set its command in Settings"),
    disabled: running,
    onSelect: () =>
      view[kind]?.command ? deliver.mutate({ goal, kind }) : router.push(`/goals/${goal}/settings#delivery`),
  });
  return (
    <>
      <Menu
        wide
        label={t("Deliver")}
        variant={delivery?.status === "failed" ? "danger" : "ghost"}
        icon={delivery?.status === "failed" ? CircleAlert : Send}
        busy={merge.isPending || deliver.isPending}
      >
        <MenuItem
          icon={<GitMerge />}
          label={baseBranch ? t("Merge into {branch}", { branch: baseBranch }) : t("Apply to your folder")}
          hint={undelivered ? t("Take what has landed") : t("You have all that has landed")}
          disabled={running || !undelivered}
          onSelect={() => merge.mutate({ goal })}
        />
        {baseBranch && (
          <MenuItem
            icon={<GitPullRequestArrow />}
            label={t("Open a pull request")}
            hint={t("With each card's proof, through gh")}
            disabled={running}
            onSelect={() => deliver.mutate({ goal, kind: "pull_request" })}
          />
        )}
        <MenuItem icon={<Tag />} label={t("Release")} {...script("release")} />
        <MenuItem icon={<Rocket />} label={t("Deploy")} {...script("deploy")} />
        {delivery && (
          <>
            <MenuSeparator />
            <MenuItem
              icon={<History />}
              label={t("Latest delivery")}
              hint={t(
                "The {kind, select, merge {merge} pull_request {pull request} release {release} other {deploy}} {status, select, running {is under way} done {went through} other {failed}}",
                { kind: delivery.kind, status: delivery.status },
              )}
              onSelect={() => setShown({})}
            />
          </>
        )}
      </Menu>
      {shown && <DeliveryDialog {...shown} onClose={() => setShown(null)} />}
    </>
  );
}
