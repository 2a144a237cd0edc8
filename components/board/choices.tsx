"use client";

import { useDroppable } from "@dnd-kit/core";
import clsx from "clsx";
import { Bot, User } from "lucide-react";
import type { ReactNode } from "react";
import { agentStates } from "@/components/agents/states";
import { useT } from "@/components/language";
import type { AgentView } from "@/lib/views/agent";
import type { Target } from "./targets";
import { useAgents } from "./use-agents";

/** With no agent, it stands for the person. */
function Choice({ agent }: { agent?: AgentView }): ReactNode {
  const t = useT();
  const choice = agent
    ? { action: t("Dispatch {name}", { name: agent.name }), details: { agent: agent.name } }
    : { action: t("Take it yourself"), details: { self: true } };
  const target: Target = { column: "running", choice };
  const { setNodeRef, isOver } = useDroppable({ id: agent ? `agent:${agent.name}` : "me", data: target });
  const Icon = agent ? Bot : User;
  return (
    <div
      ref={setNodeRef}
      data-choice={agent?.name ?? "me"}
      data-over={isOver}
      className={clsx(
        "flex h-9 min-h-5 items-center gap-1.5 rounded-md border px-2 text-xs",
        isOver ? "border-accent bg-accent text-on-accent" : "border-line-strong bg-raised",
      )}
    >
      <Icon aria-hidden className="size-3.5 shrink-0" />
      <span className="flex-1 truncate font-medium">{agent?.name ?? t("Me")}</span>
      {agent && agent.state !== "idle" && (
        <span className="lowercase opacity-75">{t(agentStates[agent.state].label)}</span>
      )}
    </div>
  );
}

export function Choices(): ReactNode {
  const t = useT();
  const agents = useAgents() ?? [];
  return (
    <div className="flex max-h-2/3 shrink-0 flex-col gap-1 p-1.5">
      <p className="px-1 text-muted text-xs">{t("Or choose who works on it")}</p>
      {agents.map((agent) => (
        <Choice key={agent.name} agent={agent} />
      ))}
      <Choice />
    </div>
  );
}
