"use client";

import { KeyRound } from "lucide-react";
import type { ReactNode } from "react";
import { useRead } from "@/components/data/hooks";
import { useT } from "@/components/language";
import { Button } from "@/components/ui/button";
import { CodeBlock } from "@/components/ui/code";
import { Dialog } from "@/components/ui/dialog";
import { Section } from "@/components/ui/page";
import { Notice } from "@/components/ui/states";
import { limits } from "@/lib/model/fields";
import { API_ROOT } from "@/lib/operations/declare";

export interface Issued {
  name: string;
  token: string;
}

export function TokenDialog({ name, token, onClose }: Issued & { onClose: () => void }): ReactNode {
  const t = useT();
  const goal = useRead("listGoals", { limit: limits.page }).data?.items.at(-1)?.key;
  const { origin } = location;
  const header = `"Authorization: Bearer ${token}"`;
  const ways = [
    {
      title: "MCP",
      description: t("For Claude Code. Any other client needs the same address and header."),
      text: `claude mcp add --transport http loopboard ${origin}/mcp --header ${header}`,
    },
    {
      title: "curl",
      description: goal
        ? t("Asks what to do next on your latest goal. It changes nothing.")
        : t("Checks that the token works."),
      text: `curl -H ${header} ${origin}${API_ROOT}${goal ? `/goals/${goal}/next` : "/me"}`,
    },
  ];
  return (
    <Dialog title={t("Connect {name}", { name })} onClose={onClose}>
      <div className="flex flex-col gap-4">
        <Notice tone="warn" icon={KeyRound}>
          {t("Copy the token now: it is shown only once. Whoever holds it can have code run on this machine.")}
        </Notice>
        <Section title={t("Token")}>
          <CodeBlock copy text={token} />
        </Section>
        {ways.map(({ text, ...heading }) => (
          <Section key={heading.title} {...heading}>
            <CodeBlock copy text={text} />
          </Section>
        ))}
        <Button variant="primary" className="self-end" onClick={onClose}>
          {t("Done")}
        </Button>
      </div>
    </Dialog>
  );
}
