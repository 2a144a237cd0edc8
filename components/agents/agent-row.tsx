"use client";

import { Check, KeyRound, Pencil, Trash2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useWrite } from "@/components/data/hooks";
import { CardLink } from "@/components/goal/card-link";
import { useFormat, useT } from "@/components/language";
import { OwnersOnly } from "@/components/people/only";
import { Badge } from "@/components/ui/badge";
import { Button, IconButton } from "@/components/ui/button";
import { FormDialog } from "@/components/ui/dialog";
import { Notice } from "@/components/ui/states";
import { RelativeTime } from "@/components/ui/time";
import type { AgentView } from "@/lib/views/agent";
import { AgentDialog } from "./agent-dialog";
import { agentStates } from "./states";
import { TokenDialog } from "./token-dialog";

function TrackRecord({ agent }: { agent: AgentView }): ReactNode {
  const t = useT();
  const format = useFormat();
  const { successRate, passed, failed, turns, tokens, costUsd } = agent;
  const spent = [
    t("{count, plural, one {# turn} other {# turns}}", { count: turns }),
    tokens > 0 && t("{count} tokens", { count: format.count(tokens) }),
    costUsd !== null && format.dollars(costUsd),
  ];
  return (
    <div className="flex-1 basis-36 text-xs sm:w-44 sm:flex-none tabular-nums">
      {successRate === null ? (
        <p className="text-muted leading-5">{t("Nothing verified yet")}</p>
      ) : (
        <p title={t("How often the checks confirmed its “done”")} className="text-muted leading-5">
          {t.rich("<b>{rate}%</b> verified, {passed} of {total}", {
            rate: successRate,
            passed,
            total: passed + failed,
            b: (text) => <b className="font-semibold text-ink text-sm">{text}</b>,
          })}
        </p>
      )}
      <p className="mt-0.5 text-faint">{spent.filter(Boolean).join(" · ")}</p>
    </div>
  );
}

export function AgentRow({ agent }: { agent: AgentView }): ReactNode {
  const t = useT();
  const [dialog, setDialog] = useState<"edit" | "token" | "retire" | null>(null);
  const close = (): void => setDialog(null);
  const test = useWrite("testAgent");
  const token = useWrite("replaceToken", { inline: true, onSuccess: close });
  const retire = useWrite("retireAgent", { inline: true, onSuccess: close });
  const { label, tone, icon } = agentStates[agent.state];
  const named = { agent: agent.name };
  return (
    <li aria-label={agent.name} className="flex flex-col gap-2 px-4 py-3">
      <div className="flex flex-wrap items-center gap-x-4 gap-y-2">
        <div className="min-w-0 flex-1 basis-64">
          <div className="flex flex-wrap items-center gap-x-2 gap-y-1">
            <h2 className="wrap-anywhere font-medium">{agent.name}</h2>
            <Badge tone={tone} icon={icon}>
              {t(label)}
            </Badge>
            {agent.cards.map((card) => (
              <CardLink key={card} card={card} />
            ))}
          </div>
          <p className="wrap-anywhere mt-0.5 text-faint text-xs">
            {agent.scripted
              ? t("Scripted: no model, and only for the sample")
              : (agent.runnerLabel ?? t("Outside agent"))}
            {!agent.scripted && agent.capabilities.length > 0 && ` · ${agent.capabilities.join(", ")}`}
          </p>
        </div>
        <TrackRecord agent={agent} />
        <OwnersOnly>
          <div className="flex items-center justify-end gap-0.5 sm:w-40">
            {agent.runner && (
              <Button size="sm" className="mr-1" busy={test.isPending} onClick={() => test.mutate(named)}>
                {t("Test")}
              </Button>
            )}
            <IconButton label={t("Edit")} icon={Pencil} onClick={() => setDialog("edit")} />
            <IconButton label={t("New token")} icon={KeyRound} onClick={() => setDialog("token")} />
            <IconButton label={t("Retire")} icon={Trash2} onClick={() => setDialog("retire")} />
          </div>
        </OwnersOnly>
      </div>
      {agent.detail ? (
        <Notice tone={tone}>
          <p className="max-h-40 overflow-y-auto whitespace-pre-wrap">{agent.detail}</p>
          {agent.until && (
            <p className="text-muted text-xs">
              {t.rich("It resumes {when}.", { when: <RelativeTime at={agent.until} /> })}
            </p>
          )}
        </Notice>
      ) : (
        test.data?.ok && (
          <Notice tone="good" icon={Check}>
            <p role="status">{test.data.detail}</p>
          </Notice>
        )
      )}
      {dialog === "edit" && <AgentDialog agent={agent} onClose={close} />}
      {dialog === "token" && (
        <FormDialog
          title={t("Give {name} a new token?", { name: agent.name })}
          submit={t("Make a new token")}
          busy={token.isPending}
          error={token.error}
          onSubmit={() => token.mutate(named)}
          onClose={close}
        >
          <p className="text-muted">{t("Its old token stops working at once.")}</p>
        </FormDialog>
      )}
      {token.data && <TokenDialog name={agent.name} token={token.data.token} onClose={token.reset} />}
      {dialog === "retire" && (
        <FormDialog
          danger
          title={t("Retire {name}?", { name: agent.name })}
          submit={t("Retire")}
          busy={retire.isPending}
          error={retire.error}
          onSubmit={() => retire.mutate(named)}
          onClose={close}
        >
          <p className="text-muted">
            {t(
              "It gets no more cards and its token stops working. Its history stays, so its name cannot be used again.",
            )}
          </p>
        </FormDialog>
      )}
    </li>
  );
}
