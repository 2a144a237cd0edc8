"use client";

import { Bot, Plus } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useRead } from "@/components/data/hooks";
import { useT } from "@/components/language";
import { OwnersOnly } from "@/components/people/only";
import { Button } from "@/components/ui/button";
import { Page, PageHeader } from "@/components/ui/page";
import { EmptyState, Loaded } from "@/components/ui/states";
import { limits } from "@/lib/model/fields";
import type { RunnerConfig } from "@/lib/model/runners";
import { AgentDialog } from "./agent-dialog";
import { AgentRow } from "./agent-row";
import { Clients } from "./clients";
import { type Issued, TokenDialog } from "./token-dialog";
import { Workers } from "./workers";

export function Agents(): ReactNode {
  const t = useT();
  const read = useRead("listAgents", { limit: limits.page });
  const [adding, setAdding] = useState<RunnerConfig | null>(null);
  const [issued, setIssued] = useState<Issued | null>(null);
  return (
    <Page>
      <PageHeader
        title={t("Agents")}
        description={t("Peers that any goal can use. Their record counts only what the checks confirmed.")}
        actions={
          <OwnersOnly>
            <Button variant="primary" icon={Plus} onClick={() => setAdding({ kind: "claude-code" })}>
              {t("Add an agent")}
            </Button>
          </OwnersOnly>
        }
      />
      <Loaded read={read}>
        {({ items }) => (
          <>
            {items.length === 0 ? (
              <EmptyState icon={Bot} title={t("No agents yet")}>
                {t("Add an installed client below in one click, or add any other agent with the button above.")}
              </EmptyState>
            ) : (
              <ul aria-label={t("Agents")} className="divide-y rounded-lg border">
                {items.map((agent) => (
                  <AgentRow key={agent.name} agent={agent} />
                ))}
              </ul>
            )}
            <Workers />
            <OwnersOnly>
              <Clients agents={items} onRefused={({ runner }) => setAdding(runner)} />
            </OwnersOnly>
          </>
        )}
      </Loaded>
      {adding && (
        <AgentDialog
          suggested={adding}
          onClose={() => setAdding(null)}
          onAdded={(agent) => {
            setAdding(null);
            if (!agent.runner) setIssued(agent);
          }}
        />
      )}
      {issued && <TokenDialog name={issued.name} token={issued.token} onClose={() => setIssued(null)} />}
    </Page>
  );
}
