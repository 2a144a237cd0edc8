"use client";

import { Mail } from "lucide-react";
import type { ReactNode } from "react";
import { useRead, useWrite } from "@/components/data/hooks";
import { useFormat, useT } from "@/components/language";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Section } from "@/components/ui/page";
import { limits } from "@/lib/model/fields";
import { roleLabels } from "./roles";
import { Row } from "./row";

export function Invitations(): ReactNode {
  const t = useT();
  const format = useFormat();
  const withdraw = useWrite("withdrawInvitation");
  const open = useRead("listInvitations", { limit: limits.page }).data?.items ?? [];
  if (open.length === 0) return null;
  return (
    <Section title={t("Open invitations")}>
      <ul className="divide-y rounded-lg border">
        {open.map(({ id, name, role, expiresAt }) => (
          <Row
            key={id}
            icon={Mail}
            title={name}
            badge={<Badge>{t(roleLabels[role])}</Badge>}
            note={t("Works until {time}", { time: format.dateTime(expiresAt) })}
          >
            <Button size="sm" disabled={withdraw.isPending} onClick={() => withdraw.mutate({ invitation: id })}>
              {t("Withdraw")}
            </Button>
          </Row>
        ))}
      </ul>
    </Section>
  );
}
