import { basename } from "node:path";
import { simpleCommands } from "@/lib/core/shell";
import type { RunnerConfig } from "@/lib/model/runners";
import type { ClientName } from "@/server/execution/sandbox/clients";

export type ClientConfig = Extract<RunnerConfig, { kind: "claude-code" | "codex" | "acp" }>;

interface Client {
  /** The program's usual name. */
  file: string;
  install: string;
  signIn: string;
}

export const clients: Record<ClientName, Client> = {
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

/** What a runner starts, as one line. */
export function commandOf(config: RunnerConfig): string {
  if (config.kind === "llm") return "";
  return config.kind === "shell" ? config.command : [programOf(config), ...(config.args ?? [])].join(" ");
}

/** The clients whose login a runner needs: its own, or those that its command calls, be it through an ACP adapter. */
export function clientsRunBy(config: RunnerConfig): ClientName[] {
  if (config.kind === "claude-code" || config.kind === "codex") return [config.kind];
  if (config.kind === "acp" && config.preset) return [config.preset];
  const programs = simpleCommands(commandOf(config)).flatMap((words) => words.map((word) => basename(word)));
  const calls = (file: string): boolean =>
    programs.some((program) => new RegExp(`^${file}(-code|-agent|-cli|-ai)?(-acp)?(@.*)?$`).test(program));
  return (Object.keys(clients) as ClientName[]).filter((name) => calls(clients[name].file));
}
