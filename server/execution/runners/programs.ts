import type { AcpPreset, RunnerConfig } from "@/lib/agent/runner";

export type ClientConfig = Extract<RunnerConfig, { kind: "claude-code" | "codex" | "acp" }>;

interface Client {
  /** The program's usual name. */
  file: string;
  install: string;
  signIn: string;
}

export const clients: Record<"claude-code" | "codex" | AcpPreset, Client> = {
  "claude-code": {
    file: "claude",
    install: "`npm install -g @anthropic-ai/claude-code`",
    signIn: "Run `claude auth login`, or set ANTHROPIC_API_KEY for the server.",
  },
  codex: {
    file: "codex",
    install: "`npm install -g @openai/codex`",
    signIn: "Run `codex login`, or set CODEX_API_KEY for the server.",
  },
  // Cursor also installs itself as `agent`, a name that many other programs have.
  cursor: {
    file: "cursor-agent",
    install: "the installer at cursor.com/cli",
    signIn: "Run `cursor-agent login`, or set CURSOR_API_KEY for the server.",
  },
  gemini: {
    file: "gemini",
    install: "`npm install -g @google/gemini-cli`",
    signIn: "Run `gemini` once to sign in, or set GEMINI_API_KEY for the server.",
  },
  opencode: {
    file: "opencode",
    install: "`npm install -g opencode-ai`",
    signIn: "Run `opencode auth login`, or name the provider's key in passEnv.",
  },
};

export function clientOf(config: ClientConfig): Client | null {
  const name = config.kind === "acp" ? config.preset : config.kind;
  return name ? clients[name] : null;
}

/** The schema lets no config through that has neither. */
export function programOf(config: ClientConfig): string {
  return (config.kind === "acp" ? config.command : config.path) ?? clientOf(config)?.file ?? "";
}

/** The usual program of a runner's client; null where it has no client, or names a program of its own. */
export function clientProgramOf(config: RunnerConfig): string | null {
  if (config.kind === "shell" || config.kind === "llm") return null;
  const program = programOf(config);
  return program === clientOf(config)?.file ? program : null;
}
