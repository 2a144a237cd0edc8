"use client";

import { CircleCheck, Pause, Play, Square } from "lucide-react";
import { type ReactNode, useState } from "react";
import { OperationDialog } from "@/components/data/form";
import { useGoal, useWrite } from "@/components/data/hooks";
import { t } from "@/components/language";
import { Button } from "@/components/ui/button";
import { Dialog, DialogButton } from "@/components/ui/dialog";
import { Switch } from "@/components/ui/field";
import { DeliverMenu } from "./delivery";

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

export function GoalControls(): ReactNode {
  const { key: goal, status } = useGoal();

  const configure = useWrite("configureGoal");
  const live = status === "active" || status === "paused";
  return (
    <fieldset
      aria-label={t("Goal controls")}
      className="flex min-w-0 flex-wrap items-center gap-0.5 max-sm:[&_button>svg:first-child]:hidden"
    >
      {live && <Autopilot />}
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
        <Button size="sm" icon={Play} onClick={() => configure.mutate({ goal, status: "active" })}>
          {status === "finished" ? t("Reopen") : t("Resume")}
        </Button>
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
            />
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
