import { secretsIn } from "@/lib/core/redact";
import type { AcpPreset, ConfigOf, RunnerConfig } from "@/lib/model/runners";
import { allowedEnvironment } from "@/server/execution/process/environment";
import type { TurnRequest } from "./runner";

/** What each client documents for its login and endpoint. Anything else, such as a cloud's keys, takes `passEnv`. */
const clientVariables: Record<"claude-code" | "codex" | AcpPreset, string[]> = {
  "claude-code": [
    ..."ANTHROPIC_API_KEY ANTHROPIC_AUTH_TOKEN ANTHROPIC_BASE_URL ANTHROPIC_MODEL CLAUDE_CODE_OAUTH_TOKEN".split(" "),
    ..."CLAUDE_CONFIG_DIR CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC CLAUDE_CODE_MAX_RETRIES".split(" "),
  ],
  codex: "CODEX_HOME CODEX_API_KEY OPENAI_API_KEY OPENAI_BASE_URL".split(" "),
  cursor: ["CURSOR_API_KEY"],
  gemini: [
    ..."GEMINI_API_KEY GOOGLE_API_KEY GOOGLE_GEMINI_BASE_URL".split(" "),
    ..."GOOGLE_CLOUD_PROJECT GOOGLE_CLOUD_LOCATION GOOGLE_GENAI_USE_VERTEXAI".split(" "),
  ],
  opencode: "OPENCODE_CONFIG OPENCODE_CONFIG_DIR OPENCODE_API_KEY ANTHROPIC_API_KEY OPENAI_API_KEY".split(" "),
};

function namesFor(config: RunnerConfig): string[] {
  const passed = config.passEnv ?? [];
  if (config.kind === "shell") return passed;
  if (config.kind === "llm") return passed.filter((name) => name !== apiKeyVariable(config));
  const client = config.kind === "acp" ? config.preset : config.kind;
  return [...(client ? clientVariables[client] : []), ...passed];
}

/** A provider's usual key goes to that provider's own address only. Any other address must be given one by name. */
export function apiKeyVariable({ apiKeyEnv, provider, baseUrl }: ConfigOf<"llm">): string | null {
  if (apiKeyEnv) return apiKeyEnv;
  const origin = baseUrl && new URL(baseUrl).origin;
  if (provider === "anthropic") return !origin || origin === "https://api.anthropic.com" ? "ANTHROPIC_API_KEY" : null;
  return origin === "https://api.openai.com" ? "OPENAI_API_KEY" : null;
}

export function environmentOf(config: RunnerConfig, turn: Pick<TurnRequest, "env">): Record<string, string> {
  return { ...allowedEnvironment(namesFor(config)), ...turn.env };
}

/** The values to redact from this runner's output. Whatever `passEnv` names counts, since names can mislead. */
export function secretsOf(config: RunnerConfig): string[] {
  const keyVariable = config.kind === "llm" ? apiKeyVariable(config) : null;
  const named = [...(config.passEnv ?? []), ...(keyVariable ? [keyVariable] : [])];
  const values = named.flatMap((name) => process.env[name]?.trim() || []);
  return [...new Set([...values, ...secretsIn(allowedEnvironment(namesFor(config)))])];
}
