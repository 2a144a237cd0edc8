"use client";

import type { ReactNode } from "react";
import { useWrite } from "@/components/data/hooks";
import { ChoiceField, DraftContext, DraftError, TextField, useValues } from "@/components/goal/form";
import { itemsOf, type Values, valuesOf } from "@/components/goal/values";
import { useT } from "@/components/language";
import { FormDialog } from "@/components/ui/dialog";
import type { RunnerConfig } from "@/lib/model/runners";
import type { OutputOf } from "@/lib/operations";
import type { AgentView } from "@/lib/views/agent";
import { runnerFields } from "./runner-fields";
import { OUTSIDE, runnerOf } from "./runner-values";

function initialValues(agent: AgentView): Values {
  return { capabilities: agent.capabilities.join(", "), ...valuesOf({ runner: agent.runner ?? { kind: OUTSIDE } }) };
}

interface Props {
  /** The one to edit. Without it, the form adds one. */
  agent?: AgentView;
  /** The runner that a new agent's form starts with. */
  suggested?: RunnerConfig;
  onAdded?: (agent: OutputOf<"createAgent">) => void;
  onClose: () => void;
}

export function AgentDialog({ agent, suggested, onAdded, onClose }: Props): ReactNode {
  const t = useT();
  const [values, change] = useValues(agent ? initialValues(agent) : valuesOf({ runner: suggested }));
  const create = useWrite("createAgent", { inline: true, onSuccess: onAdded });
  const edit = useWrite("editAgent", { inline: true, onSuccess: onClose });
  const runner = runnerOf(values);
  const kinds = {
    shell: t("Shell command"),
    "claude-code": "Claude Code",
    codex: "Codex",
    acp: t("ACP agent"),
    llm: t("Model API"),
    [OUTSIDE]: t("Outside agent (claims cards by itself)"),
  };
  const RunnerFields = runner && runnerFields[runner.kind];

  function submit(): void {
    const capabilities = itemsOf(values.capabilities, /[,，]/) ?? [];
    if (!agent) create.mutate({ name: values.name ?? "", capabilities, runner });
    // Sending a runner marks the agent up, so one that was not changed stays out.
    else if (JSON.stringify(runner) === JSON.stringify(runnerOf(initialValues(agent))))
      edit.mutate({ agent: agent.name, capabilities });
    else edit.mutate({ agent: agent.name, capabilities, runner });
  }

  return (
    <DraftContext value={{ values, change, error: create.error ?? edit.error }}>
      <FormDialog
        title={agent ? t("Edit {name}", { name: agent.name }) : t("Add an agent")}
        submit={agent ? t("Save") : t("Add agent")}
        busy={create.isPending || edit.isPending}
        onSubmit={submit}
        onClose={onClose}
      >
        {!agent && <TextField name="name" label={t("Name")} />}
        <ChoiceField
          name="runner.kind"
          label={t("Runner")}
          options={kinds}
          hint={
            runner
              ? t("The server starts its turns.")
              : t("You run it. It gets a token, and connects over MCP or HTTP.")
          }
        />
        {RunnerFields && <RunnerFields />}
        <TextField
          name="capabilities"
          label={t("Capabilities")}
          placeholder="frontend, gpu"
          hint={t("Optional, with commas between. A card that needs one goes only to agents that have it.")}
        />
        <DraftError />
      </FormDialog>
    </DraftContext>
  );
}
