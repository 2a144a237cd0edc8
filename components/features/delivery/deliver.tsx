import { CircleAlert, CircleCheck, GitMerge, GitPullRequestArrow, History, Rocket, Send, Tag } from "lucide-react";
import { useRouter } from "next/navigation";
import { type ReactNode, useState } from "react";
import { useGoal, useRead, useWrite } from "@/components/data/hooks";
import { useMyRole } from "@/components/data/me";
import { Question } from "@/components/features/questions/question";
import { msg, t } from "@/components/language";
import { Button, OutsideLink } from "@/components/ui/button";
import { CodeBlock, Commit } from "@/components/ui/code";
import { Dialog } from "@/components/ui/dialog";
import { Menu, MenuItem, type MenuItemProps, MenuSeparator } from "@/components/ui/menu";
import { Loaded, Loading, Notice } from "@/components/ui/states";
import type { DeliveryKind } from "@/lib/model/goal";
import type { CardView } from "@/lib/operations/replies";

const said: Record<DeliveryKind, Record<"running" | "done" | "failed", string>> = {
  merge: {
    running: msg("Merging"),
    done: msg("You have the goal's work."),
    failed: msg("Git stopped, and changed nothing. Put this right, then try again."),
  },
  pull_request: {
    running: msg("Opening the pull request"),
    done: msg("The pull request is open."),
    failed: msg("The pull request was not opened. Put this right, then try again."),
  },
  release: {
    running: msg("Releasing"),
    done: msg("The release command succeeded."),
    failed: msg("The release did not succeed."),
  },
  deploy: {
    running: msg("Deploying"),
    done: msg("The deploy command succeeded."),
    failed: msg("The deploy did not succeed."),
  },
};

function Outcome({ gate }: { gate?: string }): ReactNode {
  const { delivery } = useGoal();
  // The answer can arrive before the goal does, which then still shows the delivery before this one.
  if (!delivery || (gate && delivery.gate !== gate)) return <Loading label={t("Starting")} />;
  const { kind, status, detail, commit } = delivery;
  if (status === "running") return <Loading label={t(said[kind].running)} />;
  const address = kind === "pull_request" && /^https?:\/\/\S+$/.test(detail);
  return (
    <div className="flex flex-col gap-2">
      <Notice tone={status === "done" ? "good" : "bad"} icon={status === "done" ? CircleCheck : undefined}>
        <p>{t(said[kind][status])}</p>
        <p className="text-muted text-xs">{t.rich("Commit {commit}", { commit: <Commit id={commit} /> })}</p>
      </Notice>
      {address && <OutsideLink href={detail} />}
      {detail && !address && <CodeBlock text={detail} />}
    </div>
  );
}

function Progress({ gate: key }: { gate: string }): ReactNode {
  return (
    <Loaded read={useRead("getGate", { gate: key })}>
      {(gate) => {
        if (gate.status !== "answered") return <Question gate={gate} />;
        if (gate.answer?.option === "approve") return <Outcome gate={key} />;
        return <p className="text-muted">{t("Nothing was changed.")}</p>;
      }}
    </Loaded>
  );
}

/** A delivery's question and then its outcome. With no gate, the latest outcome. */
function DeliveryDialog({ gate, onClose }: { gate?: string; onClose: () => void }): ReactNode {
  return (
    <Dialog wide title={gate ? t("Deliver") : t("Latest delivery")} onClose={onClose}>
      {gate ? <Progress gate={gate} /> : <Outcome />}
    </Dialog>
  );
}

interface PushProps {
  /** With none, it is for the goal's pull request. */
  card?: string;
  label?: string;
  /** The dialog stays when the button goes, so that it can show the outcome. */
  isOffered: boolean;
}

/** Asks to open a pull request, or to push to the one that is open. */
export function PushButton({ card, label = t("Ask to push"), isOffered }: PushProps): ReactNode {
  const goal = useGoal().key;
  const [gate, setGate] = useState<string | null>(null);
  const deliver = useWrite("deliver", { onSuccess: ({ key }) => setGate(key) });
  return (
    <>
      {(isOffered || deliver.isPending) && (
        <Button
          size="sm"
          className="self-start"
          icon={GitPullRequestArrow}
          busy={deliver.isPending}
          onClick={() => deliver.mutate({ goal, kind: "pull_request", card })}
        >
          {deliver.isPending && card ? t("Checking it by itself") : label}
        </Button>
      )}
      {gate && <DeliveryDialog gate={gate} onClose={() => setGate(null)} />}
    </>
  );
}

export function PullRequestButton({ card }: { card: CardView }): ReactNode {
  const { workspace } = useGoal();
  const readOnly = useMyRole() === "viewer";
  const isOffered = Boolean(card.column === "done" && card.landedCommit && workspace?.baseBranch && !readOnly);
  return <PushButton card={card.key} label={t("Pull request")} isOffered={isOffered} />;
}

export function DeliverMenu(): ReactNode {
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
          hint={
            view.mergeWaitsFor
              ? t("Resume the goal first: {card} has a conflict to resolve", { card: view.mergeWaitsFor })
              : undelivered
                ? t("Take what has landed")
                : t("You have all that has landed")
          }
          disabled={running || !undelivered || view.mergeWaitsFor !== null}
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
