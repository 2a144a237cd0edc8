import type { ReactNode } from "react";
import { ChoiceField, SwitchField, TextField } from "@/components/goal/form";
import { useT } from "@/components/language";
import { More } from "@/components/ui/more";
import type { RunnerKind } from "@/lib/model/runners";

function PassEnv(): ReactNode {
  const t = useT();
  return (
    <TextField
      name="runner.passEnv"
      label={t("Variables to pass on")}
      mono
      rows={1}
      hint={t("Names of the server's environment variables that it may see, one a line.")}
    />
  );
}

function Metering(): ReactNode {
  const t = useT();
  return (
    <>
      <div className="grid grid-cols-3 gap-x-3 gap-y-1.5">
        <TextField name="runner.prices.input" label={t("Input price")} type="number" />
        <TextField name="runner.prices.output" label={t("Output price")} type="number" />
        <TextField name="runner.prices.cachedInput" label={t("Cached price")} type="number" />
        <p className="col-span-3 text-faint text-xs">
          {t("Dollars for a million tokens, for a runner that reports no cost.")}
        </p>
      </div>
      <TextField
        name="runner.silenceSeconds"
        label={t("Seconds of silence before it counts as hung")}
        type="number"
        placeholder="600"
      />
      <PassEnv />
    </>
  );
}

function ClientOptions(): ReactNode {
  const t = useT();
  return (
    <>
      <TextField name="runner.args" label={t("Arguments")} mono rows={1} hint={t("One a line.")} />
      <SwitchField
        name="runner.projectSettings"
        label={t("Load the repository's own settings")}
        hint={t("Its hooks and MCP servers then run without asking.")}
      />
      <Metering />
    </>
  );
}

function Client(): ReactNode {
  const t = useT();
  return (
    <>
      <TextField name="runner.model" label={t("Model")} mono placeholder={t("The client's default")} />
      <More summary={t("More settings")}>
        <TextField name="runner.path" label={t("Program")} mono placeholder={t("Found on PATH")} />
        <ClientOptions />
      </More>
    </>
  );
}

function Shell(): ReactNode {
  const t = useT();
  return (
    <>
      <TextField
        name="runner.command"
        label={t("Command")}
        mono
        rows={2}
        hint={t(
          "It runs in the card's worktree, with the prompt on standard input. Changing files and exiting 0 claims “done”.",
        )}
      />
      <More summary={t("More settings")}>
        <PassEnv />
      </More>
    </>
  );
}

function Acp(): ReactNode {
  const t = useT();
  return (
    <>
      <ChoiceField
        name="runner.preset"
        label={t("Client")}
        options={{ "": t("Another program"), cursor: "Cursor", gemini: "Gemini CLI", opencode: "OpenCode" }}
      />
      <TextField
        name="runner.command"
        label={t("Program")}
        mono
        hint={t("Without arguments. A known client needs none.")}
      />
      <More summary={t("More settings")}>
        <ClientOptions />
      </More>
    </>
  );
}

function Llm(): ReactNode {
  const t = useT();
  return (
    <>
      <div className="grid gap-4 sm:grid-cols-2">
        <ChoiceField
          name="runner.provider"
          label={t("Provider")}
          options={{ anthropic: "Anthropic", "openai-compatible": t("OpenAI-compatible") }}
        />
        <TextField name="runner.model" label={t("Model")} mono />
      </div>
      <TextField name="runner.baseUrl" label={t("API address")} mono hint={t("Anthropic needs none.")} />
      <TextField
        name="runner.apiKeyEnv"
        label={t("Variable that holds the key")}
        mono
        hint={t("Its name in the server's environment, such as OPENAI_API_KEY. The key itself is never stored.")}
      />
      <More summary={t("More settings")}>
        <div className="grid grid-cols-3 gap-3">
          <TextField name="runner.maxSteps" label={t("Calls a turn")} type="number" placeholder="100" />
          <TextField name="runner.maxOutputTokens" label={t("Reply tokens")} type="number" />
          <TextField name="runner.historyTokens" label={t("History tokens")} type="number" placeholder="80000" />
        </div>
        <Metering />
      </More>
    </>
  );
}

export const runnerFields: Record<RunnerKind, () => ReactNode> = {
  shell: Shell,
  "claude-code": Client,
  codex: Client,
  acp: Acp,
  llm: Llm,
};
