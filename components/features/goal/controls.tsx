"use client";

import { Archive, CircleCheck, Pause, Play, Square } from "lucide-react";
import { type ReactNode, useState } from "react";
import { OperationDialog } from "@/components/data/form";
import { useGoal, useWrite } from "@/components/data/hooks";
import { DeliverMenu } from "@/components/features/delivery/deliver";
import { format, t } from "@/components/language";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Dialog, DialogButton } from "@/components/ui/dialog";
import { Field, Switch } from "@/components/ui/field";
import { hasEnded } from "@/lib/core/columns";

function Autopilot(): ReactNode {
  const { key: goal, createdAt, autopilot, agentCommands, quota, spend } = useGoal();
  const [asking, setAsking] = useState(false);
  const asked = `loopboard:asked-commands:${goal}:${createdAt}`;
  const configure = useWrite("configureGoal", {
    onSuccess(_, input) {
      if (input.agentCommands) localStorage.setItem(asked, "yes");
      setAsking(false);
    },
  });
  function turn(on: boolean): void {
    if (on && agentCommands === "ask" && !localStorage.getItem(asked)) setAsking(true);
    else configure.mutate({ goal, autopilot: on });
  }
  const start = (choice: "ask" | "allow") => (): void =>
    configure.mutate({ goal, autopilot: true, agentCommands: choice });
  return (
    <div className="mr-2" title={t("The server starts turns by itself, within the quota")}>
      <Switch label={t("Autopilot")} checked={autopilot} onChange={turn} />
      {asking && (
        <Dialog
          title={t("Turn on autopilot")}
          description={t(
            "The server will start turns by itself: {atOnce} at once, and at most {count, plural, one {# more turn} other {# more turns}}.",
            { atOnce: quota.concurrency, count: Math.max(0, quota.turns - spend.turns) },
          )}
          onClose={() => setAsking(false)}
        >
          <p className="font-medium">{t("May commands that agents write run without asking you?")}</p>
          <p className="mt-1 text-muted">
            {t(
              "An agent can propose a check or a probe, which then runs as you on this machine. If you want to be asked, its card waits for your answer while other cards go on. You can change this in Settings.",
            )}
          </p>
          <div className="mt-4 flex flex-wrap justify-end gap-2">
            <Button disabled={configure.isPending} onClick={start("allow")}>
              {t("Run them unasked")}
            </Button>
            <Button variant="primary" autoFocus disabled={configure.isPending} onClick={start("ask")}>
              {t("Ask me first")}
            </Button>
          </div>
        </Dialog>
      )}
    </div>
  );
}

function Resume(): ReactNode {
  const view = useGoal();
  const { key: goal, status, resumption } = view;
  const configure = useWrite("configureGoal");
  if (!hasEnded(view) || resumption === "plain") {
    return (
      <Button size="sm" icon={Play} onClick={() => configure.mutate({ goal, status: "active" })}>
        {status === "finished" ? t("Reopen") : t("Resume")}
      </Button>
    );
  }
  if (resumption === "never") return null;
  return (
    <DialogButton size="sm" variant="ghost" icon={Play} label={t("Reopen")}>
      <OperationDialog
        operation="configureGoal"
        base={{ goal, status: "active", withoutLoop: true }}
        title={t("Reopen this goal?")}
        effect={t(
          "Its loop has ended, and plans and reviews no more. The goal goes on as a plain board, with the cards that it has and those that you add.",
        )}
        submit={t("Reopen without the loop")}
      />
    </DialogButton>
  );
}

export function GoalControls(): ReactNode {
  const { key: goal, status, longCommands, archived } = useGoal();

  const configure = useWrite("configureGoal");
  const live = !hasEnded({ status });
  return (
    <fieldset
      aria-label={t("Goal controls")}
      className="flex min-w-0 flex-wrap items-center gap-0.5 max-sm:[&_button>svg:first-child]:hidden"
    >
      {live && <Autopilot />}
      {archived && <Badge icon={Archive}>{t("Archived")}</Badge>}
      <DeliverMenu />
      {status === "active" ? (
        <Button
          size="sm"
          variant="ghost"
          icon={Pause}
          title={t("Let running turns end, and start no more")}
          onClick={() => configure.mutate({ goal, status: "paused" })}
        >
          {t("Pause")}
        </Button>
      ) : (
        <Resume />
      )}
      {live && (
        <>
          <DialogButton size="sm" variant="ghost" icon={Square} label={t("Stop")}>
            <OperationDialog
              danger
              operation="configureGoal"
              base={{ goal, status: "stopped" }}
              title={t("Stop this goal?")}
              effect={t(
                "Running turns end now. Their work is kept and their cards return to Ready. You can resume later.",
              )}
              submit={t("Stop goal")}
            >
              {longCommands.length > 0 && (
                <Field
                  name="endLongCommands"
                  type="switch"
                  label={t("Also end the long command of {cards}", { cards: format.list(longCommands) })}
                  hint={t("Otherwise it runs on, and its result is kept.")}
                />
              )}
            </OperationDialog>
          </DialogButton>
          <DialogButton size="sm" variant="ghost" icon={CircleCheck} label={t("Finish")}>
            <OperationDialog
              operation="configureGoal"
              base={{ goal, status: "finished" }}
              title={t("Finish this goal?")}
              effect={t(
                "No more turns start, and the goal's branch stays as it is. Every card must be done, dropped or parked.",
              )}
              submit={t("Finish goal")}
            />
          </DialogButton>
        </>
      )}
    </fieldset>
  );
}
