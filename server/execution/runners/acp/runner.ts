import { dirname, join } from "node:path";
import { say } from "@/lib/messages/message";
import { type AcpPreset, acpPresets, type ConfigOf } from "@/lib/model/runners";
import { fromHome, xdgHome } from "@/server/execution/files";
import { withProgram } from "@/server/execution/runners/common/client";
import type { Client, Program, Runner } from "@/server/execution/runners/common/runner";

type Preset = Omit<Client, "id" | "agent"> & { args: string[] };

const presets: Record<AcpPreset, Preset> = {
  cursor: {
    // Cursor also installs itself as `agent`, a name that many other programs have.
    file: "cursor-agent",
    args: ["acp"],
    install: say("runner.install.cursor"),
    signIn: say("runner.signIn.cursor"),
    variables: ["CURSOR_API_KEY"],
    files: () => ({
      folder: fromHome("~/.cursor"),
      settings: "mcp.json hooks.json rules commands skills",
      copied: [fromHome("~/.cursor/cli-config.json")],
      logins: [],
      loginFolder: join(xdgHome("CONFIG"), "cursor"),
      variables: (own) => ({ CURSOR_CONFIG_DIR: own, CURSOR_DATA_DIR: own }),
    }),
  },
  gemini: {
    file: "gemini",
    args: ["--acp"],
    install: "`npm install -g @google/gemini-cli`",
    signIn: say("runner.signIn.gemini"),
    variables: [
      ..."GEMINI_API_KEY GOOGLE_API_KEY GOOGLE_GEMINI_BASE_URL".split(" "),
      ..."GOOGLE_CLOUD_PROJECT GOOGLE_CLOUD_LOCATION GOOGLE_GENAI_USE_VERTEXAI".split(" "),
    ],
    files: () => ({
      folder: fromHome("~/.gemini"),
      settings: "settings.json .env GEMINI.md trustedFolders.json commands extensions policies skills agents",
      logins: ["oauth_creds.json", "google_accounts.json"],
      variables: (own) => ({ GEMINI_CLI_HOME: dirname(own) }),
    }),
  },
  opencode: {
    file: "opencode",
    args: ["acp"],
    install: "`npm install -g opencode-ai`",
    signIn: say("runner.signIn.opencode"),
    variables: "OPENCODE_CONFIG OPENCODE_CONFIG_DIR OPENCODE_API_KEY ANTHROPIC_API_KEY OPENAI_API_KEY".split(" "),
    files() {
      const [usual, named] = [join(xdgHome("CONFIG"), "opencode"), process.env.OPENCODE_CONFIG_DIR];
      return {
        folder: join(xdgHome("DATA"), "opencode"),
        alsoPrivate: [usual],
        settings: "",
        logins: ["auth.json", "mcp-auth.json"],
        variables: (own) => ({ XDG_DATA_HOME: dirname(own) }),
        movesNeighbours: true,
        mirrored: [
          { folder: usual, variables: (own) => ({ XDG_CONFIG_HOME: dirname(own) }) },
          ...(named ? [{ folder: named, variables: (own: string) => ({ OPENCODE_CONFIG_DIR: own }) }] : []),
        ],
      };
    },
  },
};

const clients = acpPresets.map((id) => ({
  ...presets[id],
  id,
  agent: { name: id, runner: { kind: "acp" as const, preset: id } },
}));

/** The schema lets no config through that has neither a preset nor a command. */
function programOf({ preset, command, args }: ConfigOf<"acp">): Program {
  const client = clients.find(({ id }) => id === preset);
  return { file: command ?? client?.file ?? "", args: args ?? client?.args ?? [], client };
}

export const runner: Runner<"acp"> = {
  kind: "acp",
  clients,
  programOf,
  async run(config, request) {
    const { runAgent } = await import("./run");
    return withProgram(config, programOf(config), request, (turn) => runAgent(config, turn));
  },
};
