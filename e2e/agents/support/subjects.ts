import type { RunnerConfig } from "@/lib/model/runners";
import type { ClientName } from "./install";

export interface Subject {
  name: string;
  clients: ClientName[];
  runner(modelUrl: string): RunnerConfig;
  /** It resumes only in the same folder, and says what it spent only when its turn ends. */
  viaAcp?: true;
  /** It has no MCP tools, and saves its writeback as a file. */
  writesBackByFile?: true;
}

const prices = { input: 2, output: 10 };

const all: Subject[] = [
  { name: "Claude Code", clients: ["claude"], runner: () => ({ kind: "claude-code" }) },
  { name: "Codex", clients: ["codex"], runner: () => ({ kind: "codex", prices }) },
  {
    name: "OpenCode",
    clients: ["opencode"],
    runner: () => ({
      kind: "acp",
      preset: "opencode",
      passEnv: ["OPENCODE_DISABLE_MODELS_FETCH", "OPENCODE_DISABLE_DEFAULT_PLUGINS"],
    }),
    viaAcp: true,
  },
  {
    name: "Gemini CLI",
    clients: ["gemini"],
    runner: () => ({ kind: "acp", preset: "gemini", prices }),
    viaAcp: true,
    writesBackByFile: true,
  },
  ...(["anthropic", "openai-compatible"] as const).map(
    (provider): Subject => ({
      name: `llm (${provider})`,
      clients: [],
      runner: (url) => ({
        kind: "llm",
        provider,
        model: "scripted",
        baseUrl: `${url}/v1`,
        apiKeyEnv: "OPENAI_API_KEY",
        prices,
      }),
    }),
  ),
];

/** A second ACP client adds minutes, which CI does not have. */
export const subjects = all.filter(({ name }) => name !== "Gemini CLI" || process.env.WITH_GEMINI);
