"use client";

import { Pencil } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useRead, useWrite } from "@/components/data/hooks";
import { useT } from "@/components/language";
import { LockedForViewer } from "@/components/people/only";
import { useGoal } from "@/components/shell/goal-frame";
import { Badge } from "@/components/ui/badge";
import { IconButton } from "@/components/ui/button";
import { FormDialog } from "@/components/ui/dialog";
import { Field, Select, Switch, Textarea } from "@/components/ui/field";
import { valuesOf } from "@/components/ui/form-values";
import { Loaded } from "@/components/ui/states";
import type { OutputOf } from "@/lib/operations";
import type { GoalView } from "@/lib/views/goal";
import { roleName } from "./names";

type Role = OutputOf<"listRoles">["items"][number];

const played: Record<NonNullable<GoalView["loop"]> | "none", Role["name"][]> = {
  build: ["goal", "planner", "executor", "critic", "synthesis", "memory", "monitor"],
  converge: ["research", "reviewer", "executor", "critic"],
  none: ["executor", "critic"],
};

function RoleDialog({ role: { name, prompt: own }, onClose }: { role: Role; onClose: () => void }): ReactNode {
  const t = useT();
  const { key, roles } = useGoal();
  const agents = useRead("listAgents", { limit: 1000 }).data?.items;
  const save = useWrite("configureGoal", { inline: true, onSuccess: onClose });
  function submit(form: FormData): void {
    const { optional } = valuesOf(form);
    const prompt = optional("prompt")?.replaceAll("\r\n", "\n");
    const agent = optional("agent");
    save.mutate({
      goal: key,
      roles: { ...roles, [name]: { ...(prompt && prompt !== own && { prompt }), ...(agent && { agent }) } },
    });
  }
  return (
    <FormDialog
      wide
      title={t("The {role} role", { role: roleName(name, t) })}
      submit={t("Save")}
      busy={save.isPending || !agents}
      error={save.error}
      onSubmit={submit}
      onClose={onClose}
    >
      <Field
        label={t("Prompt")}
        hint={t("Empty it to go back to the role's own. The shape of its result is added for you.")}
      >
        <Textarea name="prompt" rows={8} defaultValue={roles[name]?.prompt ?? own} />
      </Field>
      <Field label={t("Played by")}>
        <Select key={agents?.length} name="agent" defaultValue={roles[name]?.agent ?? ""}>
          <option value="">{t("Any agent")}</option>
          {agents?.map((agent) => (
            <option key={agent.name}>{agent.name}</option>
          ))}
        </Select>
      </Field>
    </FormDialog>
  );
}

export function Roles(): ReactNode {
  const t = useT();
  const { key, loop, roles, critics, unproven } = useGoal();
  const [editing, setEditing] = useState<Role | null>(null);
  const configure = useWrite("configureGoal");
  return (
    <div className="flex flex-col gap-3">
      <LockedForViewer>
        <Loaded read={useRead("listRoles", {})}>
          {({ items }) => (
            <ul className="divide-y rounded-lg border">
              {played[loop ?? "none"]
                .flatMap((name) => items.filter((role) => role.name === name))
                .map((role) => (
                  <li key={role.name} className="flex items-center gap-2 py-1 pr-1.5 pl-3">
                    <span className="flex-1 font-medium capitalize">{roleName(role.name, t)}</span>
                    {roles[role.name]?.prompt && <Badge>{t("Your prompt")}</Badge>}
                    <span className="truncate text-muted text-xs">{roles[role.name]?.agent ?? t("Any agent")}</span>
                    <IconButton
                      label={t("Edit the {role} role", { role: roleName(role.name, t) })}
                      icon={Pencil}
                      onClick={() => setEditing(role)}
                    />
                  </li>
                ))}
            </ul>
          )}
        </Loaded>
        <Switch
          label={t("Critics")}
          hint={t("Three more turns try to refute each card that passes its checks.")}
          checked={critics}
          onChange={(on) => configure.mutate({ goal: key, critics: on })}
        />
        <Switch
          label={t("Let critics land what no check can decide")}
          hint={t("It lands as reviewed, and you accept those cards in one batch at the end.")}
          checked={unproven === "critics"}
          onChange={(on) => configure.mutate({ goal: key, unproven: on ? "critics" : "person" })}
        />
      </LockedForViewer>
      {editing && <RoleDialog role={editing} onClose={() => setEditing(null)} />}
    </div>
  );
}
