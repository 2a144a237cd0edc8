import type { ReactNode } from "react";
import { type FieldValues, useWatch } from "react-hook-form";
import { OperationDialog } from "@/components/data/form";
import { saysTheSame } from "@/components/data/form-values";
import { useAll } from "@/components/data/hooks";
import { optionsOf, t } from "@/components/language";
import { CodeBlock } from "@/components/ui/code";
import { SecretDialog } from "@/components/ui/dialog";
import { More } from "@/components/ui/disclosure";
import { Field } from "@/components/ui/field";
import { Section } from "@/components/ui/page";
import { type RunnerConfig, runnerSchema } from "@/lib/model/runners";
import { API_ROOT } from "@/lib/operations/declare";
import type { AgentView } from "@/lib/operations/replies";
import { type RunnerField, runnerFormsOf } from "./runner-form";

const runnerForms = runnerFormsOf(runnerSchema);

function RunnerFields({ kind }: { kind: string }): ReactNode {
  const fields = runnerForms[kind]?.fields ?? [];
  const show = ({ first: _, label, hint, placeholder, options, ...field }: RunnerField): ReactNode => (
    <Field
      key={field.name}
      {...field}
      mono={!field.type}
      label={t(label)}
      hint={hint && t(hint)}
      placeholder={placeholder && t(placeholder)}
      options={options && optionsOf(options)}
      className={field.type === "number" && label.length < 30 ? undefined : "sm:col-span-2"}
    />
  );
  const more = fields.filter(({ first }) => !first);
  return (
    <>
      {fields.filter(({ first }) => first).map(show)}
      {more.length > 0 && (
        <More summary={t("More settings")}>
          <div className="grid gap-4 sm:grid-cols-2 sm:*:has-[[role=switch]]:col-span-2">{more.map(show)}</div>
        </More>
      )}
    </>
  );
}

function AgentFields(): ReactNode {
  const kind: string = useWatch({ name: "runner.kind" });
  return (
    <>
      <Field
        name="runner.kind"
        label={t("Runner")}
        options={{ ...optionsOf(runnerForms), outside: t("Outside agent (claims cards by itself)") }}
        hint={
          kind === "outside"
            ? t("You run it. It gets a token, and connects over MCP or HTTP.")
            : t("The server starts its turns.")
        }
      />
      <RunnerFields key={kind} kind={kind} />
      <Field
        name="capabilities"
        list="commas"
        label={t("Capabilities")}
        placeholder="frontend, gpu"
        hint={t("Optional, with commas between. A card that needs one goes only to agents that have it.")}
      />
    </>
  );
}

const runnerOf = ({ runner }: FieldValues): RunnerConfig | null => (runner.kind === "outside" ? null : runner);

export function AddAgent({ runner, onClose }: { runner?: RunnerConfig; onClose?: () => void }): ReactNode {
  return (
    <OperationDialog
      operation="createAgent"
      title={t("Add an agent")}
      submit={t("Add agent")}
      values={{ runner: runner ?? { kind: "claude-code" } }}
      draft={JSON.stringify(["createAgent", runner])}
      input={(typed) => ({ ...typed, runner: runnerOf(typed) })}
      result={(agent) => !agent.runner && <TokenDialog {...agent} onClose={onClose} />}
      onClose={onClose}
    >
      <Field name="name" label={t("Name")} />
      <AgentFields />
    </OperationDialog>
  );
}

export function EditAgent({ agent: { name, capabilities, runner } }: { agent: AgentView }): ReactNode {
  return (
    <OperationDialog
      operation="editAgent"
      title={t("Edit {name}", { name })}
      submit={t("Save")}
      base={{ agent: name, capabilities: [] }}
      values={{ capabilities, runner: runner ?? { kind: "outside" } }}
      // Sending a runner marks the agent up, so one that was not changed stays out.
      input={(typed) => ({ ...typed, runner: saysTheSame(runnerOf(typed), runner) ? undefined : runnerOf(typed) })}
    >
      <AgentFields />
    </OperationDialog>
  );
}

export function TokenDialog({
  name,
  token,
  onClose,
}: {
  name: string;
  token: string;
  onClose?: () => void;
}): ReactNode {
  const goal = useAll("listGoals").at(-1)?.key;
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
    <SecretDialog
      title={t("Connect {name}", { name })}
      advice={t("Copy the token now: it is shown only once. Whoever holds it can have code run on this machine.")}
      done={t("Done")}
      onClose={onClose}
    >
      <Section title={t("Token")}>
        <CodeBlock copy text={token} />
      </Section>
      {ways.map(({ text, ...heading }) => (
        <Section key={heading.title} {...heading}>
          <CodeBlock copy text={text} />
        </Section>
      ))}
    </SecretDialog>
  );
}
