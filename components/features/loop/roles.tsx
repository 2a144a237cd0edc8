import { Pencil } from "lucide-react";
import type { ReactNode } from "react";
import { OperationDialog } from "@/components/data/form";
import { pruned } from "@/components/data/form-values";
import { useAll, useGoal, useRead, useWrite } from "@/components/data/hooks";
import { LockedForViewer } from "@/components/data/me";
import { t } from "@/components/language";
import { Badge } from "@/components/ui/badge";
import { DialogButton } from "@/components/ui/dialog";
import { Field, Switch } from "@/components/ui/field";
import { LoadedList } from "@/components/ui/states";
import type { OutputOf } from "@/lib/operations";

type Role = OutputOf<"listRoles">["items"][number];

/** The roles that only some loops have. Any other is listed for every goal. */
const loopRoles: Record<string, string[]> = {
  build: ["goal", "planner", "synthesis", "memory", "monitor"],
  converge: ["research", "reviewer"],
};
const isPlayed = ({ name }: Role, loop: string | null): boolean =>
  Object.entries(loopRoles).every(([kind, names]) => kind === loop || !names.includes(name));

function RoleDialog({ role: { name, prompt: own } }: { role: Role }): ReactNode {
  const { key: goal, roles } = useGoal();
  const agents = useAll("listAgents");
  const players = { "": t("Any agent"), ...Object.fromEntries(agents.map((agent) => [agent.name, agent.name])) };
  return (
    <OperationDialog
      wide
      operation="configureGoal"
      title={t("The {role} role", { role: t(name) })}
      submit={t("Save")}
      draft={`role:${goal}:${name}`}
      values={{ prompt: own, agent: "", ...roles[name] }}
      input={({ prompt, agent }) => ({
        goal,
        roles: { ...roles, [name]: pruned({ prompt: prompt === own.trim() ? "" : prompt, agent }) ?? {} },
      })}
    >
      <Field
        name="prompt"
        rows={8}
        label={t("Prompt")}
        hint={t("Empty it to go back to the role's own. The shape of its result is added for you.")}
      />
      <Field name="agent" label={t("Played by")} options={players} />
    </OperationDialog>
  );
}

export function Roles(): ReactNode {
  const { key, loop, roles, examiner, critics, unproven } = useGoal();

  const configure = useWrite("configureGoal");
  return (
    <div className="flex flex-col gap-3">
      <LockedForViewer>
        <LoadedList read={useRead("listRoles", {})}>
          {(role) =>
            isPlayed(role, loop) && (
              <li key={role.name} className="flex items-center gap-2 py-1 pr-1.5 pl-3">
                <span className="flex-1 font-medium capitalize">{t(role.name)}</span>
                {roles[role.name]?.prompt && <Badge>{t("Your prompt")}</Badge>}
                <span className="truncate text-muted text-xs">{roles[role.name]?.agent ?? t("Any agent")}</span>
                <DialogButton iconOnly label={t("Edit the {role} role", { role: t(role.name) })} icon={Pencil}>
                  <RoleDialog role={role} />
                </DialogButton>
              </li>
            )
          }
        </LoadedList>
        <Switch
          label={t("Examiner")}
          hint={t("One more turn, which does not see the work, writes cases that each passing card must also meet.")}
          checked={examiner}
          onChange={(on) => configure.mutate({ goal: key, examiner: on })}
        />
        <Switch
          label={t("Critics")}
          hint={t("Two more turns try to refute each card that passes its checks, and a third breaks a tie.")}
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
    </div>
  );
}
