"use client";

import { CircleCheck, Pause, Play, Square } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useWrite } from "@/components/data/hooks";
import { msg, useT } from "@/components/language";
import { useGoal } from "@/components/shell/goal-frame";
import { Button } from "@/components/ui/button";
import { Dialog, FormDialog } from "@/components/ui/dialog";
import { Switch } from "@/components/ui/field";
import { DeliverMenu } from "./deliver-menu";

function Autopilot(): ReactNode {
  const t = useT();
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

const endings = {
  stopped: {
    title: msg("Stop this goal?"),
    submit: msg("Stop goal"),
    effect: msg("Running turns end now. Their work is kept and their cards return to Ready. You can resume later."),
  },
  finished: {
    title: msg("Finish this goal?"),
    submit: msg("Finish goal"),
    effect: msg(
      "No more turns start, and the goal's branch stays as it is. Every card must be done, dropped or parked.",
    ),
  },
};

function EndDialog({ status, onClose }: { status: keyof typeof endings; onClose: () => void }): ReactNode {
  const t = useT();
  const { key: goal } = useGoal();
  const end = useWrite("configureGoal", { inline: true, onSuccess: onClose });
  const { title, submit, effect } = endings[status];
  return (
    <FormDialog
      title={t(title)}
      submit={t(submit)}
      danger={status === "stopped"}
      busy={end.isPending}
      error={end.error}
      onSubmit={() => end.mutate({ goal, status })}
      onClose={onClose}
    >
      <p className="text-muted">{t(effect)}</p>
    </FormDialog>
  );
}

export function GoalControls(): ReactNode {
  const t = useT();
  const { key: goal, status } = useGoal();
  const [ending, setEnding] = useState<keyof typeof endings | null>(null);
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
          <Button size="sm" variant="ghost" icon={Square} onClick={() => setEnding("stopped")}>
            {t("Stop")}
          </Button>
          <Button size="sm" variant="ghost" icon={CircleCheck} onClick={() => setEnding("finished")}>
            {t("Finish")}
          </Button>
        </>
      )}
      {ending && <EndDialog status={ending} onClose={() => setEnding(null)} />}
    </fieldset>
  );
}
