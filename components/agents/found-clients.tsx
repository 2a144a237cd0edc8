"use client";

import { Plus } from "lucide-react";
import type { ReactNode } from "react";
import { useRead, useWrite } from "@/components/data/hooks";
import { useT } from "@/components/language";
import { Button } from "@/components/ui/button";

/** A button for each client that is installed, so that a first agent takes one click. */
export function FoundClients(): ReactNode {
  const t = useT();
  const create = useWrite("createAgent");
  const clients = useRead("findClients", {}, { staleTime: Infinity }).data?.items ?? [];
  return clients.map(({ name, label, runner, path }) => (
    <Button
      key={name}
      size="sm"
      icon={Plus}
      title={path}
      disabled={create.isPending}
      onClick={() => create.mutate({ name, runner })}
    >
      {t("Add {client}", { client: label })}
    </Button>
  ));
}
