import { defined, groupOf, itemsOf, numberOf, textOf, type Values } from "@/components/goal/values";
import type { AcpPreset, LlmProvider, Prices, RunnerConfig } from "@/lib/model/runners";

export const OUTSIDE = "outside";

/** The runner that the form describes, or null for an outside agent. The server checks it. */
export function runnerOf(values: Values): RunnerConfig | null {
  const text = (name: string): string | undefined => textOf(values[`runner.${name}`]);
  const number = (name: string): number | undefined => numberOf(text(name));
  const kind = text("kind");
  const passEnv = itemsOf(text("passEnv"), /[\s,]/);
  const metered = {
    passEnv,
    silenceSeconds: number("silenceSeconds"),
    prices: groupOf<Prices>({
      input: number("prices.input"),
      output: number("prices.output"),
      cachedInput: number("prices.cachedInput"),
    }),
  };
  const client = {
    ...metered,
    args: itemsOf(text("args")),
    projectSettings: text("projectSettings") === "true" || undefined,
  };
  switch (kind) {
    case "shell":
      return defined({ kind, command: text("command") ?? "", passEnv });
    case "claude-code":
    case "codex":
      return defined({ kind, ...client, path: text("path"), model: text("model") });
    case "acp":
      return defined({ kind, ...client, preset: text("preset") as AcpPreset | undefined, command: text("command") });
    case "llm":
      return defined({
        kind,
        ...metered,
        provider: (text("provider") ?? "anthropic") as LlmProvider,
        model: text("model") ?? "",
        baseUrl: text("baseUrl"),
        apiKeyEnv: text("apiKeyEnv"),
        maxOutputTokens: number("maxOutputTokens"),
        historyTokens: number("historyTokens"),
        maxSteps: number("maxSteps"),
      });
    default:
      return null;
  }
}
