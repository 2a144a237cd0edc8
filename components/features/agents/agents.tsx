"use client";

import { Bot, Check, CircleOff, KeyRound, Pencil, Plus, Trash2, TriangleAlert, Wallet, WifiOff } from "lucide-react";
import { type ReactNode, useState } from "react";
import { OperationDialog } from "@/components/data/form";
import { useRead, useWrite } from "@/components/data/hooks";
import { OwnersOnly } from "@/components/data/me";
import { CardLink } from "@/components/features/common/cards";
import { agentStates } from "@/components/features/common/labels";
import { costOf, tokensOf } from "@/components/features/efficiency/amounts";
import { msg, t } from "@/components/language";
import { StateBadge, type StateLook } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { DialogButton } from "@/components/ui/dialog";
import { ListRow, Page, PageHeader, Section } from "@/components/ui/page";
import { EmptyState, LoadedList, Notice } from "@/components/ui/states";
import { RelativeTime } from "@/components/ui/time";
import { limits } from "@/lib/core/limits";
import type { RunnerConfig } from "@/lib/model/runners";
import type { AgentView, WorkerView } from "@/lib/operations/replies";
import { AddAgent, EditAgent, TokenDialog } from "./agent-dialogs";
import { Clients } from "./clients";

function TrackRecord({ agent }: { agent: AgentView }): ReactNode {
  const { successRate, passed, failed, turns, tokens, costUsd } = agent;
  const spent = [
    t("{count, plural, one {# turn} other {# turns}}", { count: turns }),
    tokens > 0 && t("{count} tokens", { count: tokensOf(agent) }),
    costUsd !== null && costOf(agent),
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

function AgentRow({ agent }: { agent: AgentView }): ReactNode {
  const test = useWrite("testAgent");

  const named = { agent: agent.name };
  const { state, scripted, capabilities, payer, detail, until } = agent;
  const runner = [agent.runnerLabel ?? t("Outside agent"), capabilities.join(", ")].filter(Boolean).join(" · ");
  const trouble = detail && (
    <Notice tone={agentStates[state].tone}>
      <p className="max-h-40 overflow-y-auto whitespace-pre-wrap">{detail}</p>
      {until && (
        <p className="text-muted text-xs">{t.rich("It resumes {when}.", { when: <RelativeTime at={until} /> })}</p>
      )}
    </Notice>
  );
  const tested = test.data && (
    <Notice tone={test.data.ok ? "good" : "warn"} icon={test.data.ok ? Check : undefined}>
      <p role="status" className="max-h-40 overflow-y-auto whitespace-pre-wrap">
        {test.data.detail}
      </p>
    </Notice>
  );
  return (
    <ListRow
      title={agent.name}
      badge={[
        <StateBadge key="" {...agentStates[state]} />,
        agent.cards.map((card) => <CardLink key={card} card={card} />),
      ]}
      note={scripted ? t("Scripted: no model, and only for the sample") : runner}
      below={
        <>
          {payer && (
            <p className="wrap-anywhere flex gap-1.5 text-muted text-xs">
              <Wallet aria-hidden className="mt-px size-3.5 shrink-0 text-faint" />
              {payer.detail}
            </p>
          )}
          {test.data?.inconclusive ? tested : trouble || tested}
        </>
      }
    >
      <TrackRecord agent={agent} />
      <OwnersOnly>
        <div className="flex items-center justify-end gap-0.5 sm:w-40">
          {agent.runner && (
            <Button size="sm" className="mr-1" busy={test.isPending} onClick={() => test.mutate(named)}>
              {t("Test")}
            </Button>
          )}
          <DialogButton iconOnly label={t("Edit")} icon={Pencil}>
            <EditAgent agent={agent} />
          </DialogButton>
          <DialogButton iconOnly label={t("New token")} icon={KeyRound}>
            <OperationDialog
              operation="replaceToken"
              base={named}
              title={t("Give {name} a new token?", { name: agent.name })}
              effect={t("Its old token stops working at once.")}
              submit={t("Make a new token")}
              result={(issued) => <TokenDialog {...issued} />}
            />
          </DialogButton>
          <DialogButton iconOnly label={t("Retire")} icon={Trash2}>
            <OperationDialog
              danger
              operation="retireAgent"
              base={named}
              title={t("Retire {name}?", { name: agent.name })}
              effect={t(
                "It gets no more cards and its token stops working. Its history stays, so its name cannot be used again.",
              )}
              submit={t("Retire")}
            />
          </DialogButton>
        </div>
      </OwnersOnly>
    </ListRow>
  );
}

/** Workers are not in the log, so no socket speaks of them. */
const REFRESH_MS = 2000;

const states: Record<WorkerView["state"], StateLook> = {
  up: { label: msg("Online"), tone: "good", icon: Check },
  blocked: { label: msg("Takes no tasks"), tone: "warn", icon: TriangleAlert },
  silent: { label: msg("Not answering"), tone: "bad", icon: WifiOff },
  stopped: { label: msg("Shut down"), tone: "neutral", icon: CircleOff },
};

const taskLabels: Record<string, string> = {
  turn: msg("A turn on {subject}"),
  verify: msg("The checks of {subject}"),
  change: msg("Checking a merge or revert in {subject}"),
  stack: msg("Checking a stack of cards in {subject}"),
  refresh: msg("Refreshing proof in {subject}"),
  trial: msg("An approved command in {subject}"),
  probe: msg("The probe of {subject}"),
  held: msg("Letting a file of {subject} through"),
  long: msg("The long command of {subject}"),
  test: msg("Testing a runner"),
};

function WorkerRow({ worker }: { worker: WorkerView }): ReactNode {
  const { name, state, running, concurrency, problem, lastRefusal } = worker;

  const slots = t("{count, plural, one {# turn} other {# turns}} at once", { count: concurrency });
  const refusal = state === "up" && lastRefusal && t("It handed a task back: {reason}", { reason: lastRefusal });
  const trouble = state === "blocked" ? problem : refusal;
  return (
    <ListRow
      title={name}
      badge={<StateBadge {...states[state]} />}
      note={[slots, worker.capabilities.join(", "), worker.clients.join(", ")].filter(Boolean).join(" · ")}
      below={
        trouble && (
          <Notice tone="warn">
            <p className="max-h-40 overflow-y-auto whitespace-pre-wrap">{trouble}</p>
          </Notice>
        )
      }
    >
      <div className="text-muted text-xs leading-5 sm:w-88">
        {running.map(({ task, goal, card, since }) => (
          <p key={`${task}/${card ?? goal}/${since}`}>
            {t.rich(taskLabels[task] ?? task, { subject: card ? <CardLink card={card} /> : (goal ?? "") })}
          </p>
        ))}
        {state === "up" && running.length === 0 && <p>{t("Waiting for a task")}</p>}
        <p className="text-faint">{t.rich("Last seen {when}", { when: <RelativeTime at={worker.lastSeenAt} /> })}</p>
      </div>
    </ListRow>
  );
}

/** Shown once a worker has joined. Most installs have none. */
function Workers(): ReactNode {
  const read = useRead("listWorkers", {}, { refetchInterval: REFRESH_MS });
  if (!read.data?.items.length) return null;
  return (
    <Section title={t("Workers")} description={t("Other machines that run turns, checks and probes.")}>
      <LoadedList read={read}>{(worker) => <WorkerRow key={worker.name} worker={worker} />}</LoadedList>
    </Section>
  );
}

export function Agents(): ReactNode {
  const read = useRead("listAgents", { limit: limits.page });
  const [refused, setRefused] = useState<RunnerConfig | null>(null);
  const add = (
    <DialogButton variant="primary" icon={Plus} label={t("Add an agent")}>
      <AddAgent />
    </DialogButton>
  );
  const empty = (
    <EmptyState icon={Bot} title={t("No agents yet")}>
      {t("Add an installed client below in one click, or add any other agent with the button above.")}
    </EmptyState>
  );
  return (
    <Page>
      <PageHeader
        title={t("Agents")}
        description={t("Agents that any goal can use. Their record counts only what the checks confirmed.")}
        actions={<OwnersOnly>{add}</OwnersOnly>}
      />
      <LoadedList read={read} label={t("Agents")} empty={empty}>
        {(agent) => <AgentRow key={agent.name} agent={agent} />}
      </LoadedList>
      <Workers />
      <OwnersOnly>
        {read.data && <Clients agents={read.data.items} onRefused={({ runner }) => setRefused(runner)} />}
      </OwnersOnly>
      {refused && <AddAgent runner={refused} onClose={() => setRefused(null)} />}
    </Page>
  );
}
