import { homedir } from "node:os";
import { join } from "node:path";
import { say } from "@/lib/messages/message";
import type { ConfigOf } from "@/lib/model/runners";
import { fromHome } from "@/server/execution/files";
import {
  briefing,
  type ClientTurn,
  resumeOrStart,
  startClient,
  withProgram,
} from "@/server/execution/runners/common/client";
import { type Picture, picturesToSend, withCaptions } from "@/server/execution/runners/common/pictures";
import type { Client, Program, Runner, TurnResult } from "@/server/execution/runners/common/runner";
import { sessionId } from "@/server/execution/runners/common/usage";
import { accountOf } from "./account";
import { ClaudeReader, claudeMessage } from "./reader";

type Config = ConfigOf<"claude-code">;

const TOOLS = "Bash,Read,Edit,Write,Glob,Grep,NotebookEdit,TaskStop";
/** Skills bring scripts of their own, and web pages a stranger's words. */
const TOOLS_IN_SANDBOX = `${TOOLS},Skill,Agent,Monitor,WebFetch,WebSearch`;
/** Left alone, the client retries a refused key for three minutes. */
const RETRIES = "4";

const client: Client = {
  id: "claude-code",
  agent: { name: "claude", runner: { kind: "claude-code" } },
  file: "claude",
  install: "`npm install -g @anthropic-ai/claude-code`",
  signIn: say("runner.signIn.claude"),
  variables: [
    ..."ANTHROPIC_API_KEY ANTHROPIC_AUTH_TOKEN ANTHROPIC_BASE_URL ANTHROPIC_MODEL CLAUDE_CODE_OAUTH_TOKEN".split(" "),
    ..."CLAUDE_CONFIG_DIR CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC CLAUDE_CODE_MAX_RETRIES".split(" "),
  ],
  files() {
    const { CLAUDE_CONFIG_DIR } = process.env;
    const state = join(CLAUDE_CONFIG_DIR || homedir(), ".claude.json");
    return {
      folder: CLAUDE_CONFIG_DIR || fromHome("~/.claude"),
      alsoPrivate: [state, `${state}.backup`],
      settings: "settings.json CLAUDE.md rules agents commands skills hooks plugins output-styles",
      copied: [state],
      logins: [".credentials.json"],
      // On macOS its login is in the keychain, under a name that follows its folder unless it is told otherwise.
      variables: (own) => ({
        CLAUDE_CONFIG_DIR: own,
        ...(process.platform === "darwin" && { CLAUDE_SECURESTORAGE_CONFIG_DIR: CLAUDE_CONFIG_DIR ?? "" }),
      }),
    };
  },
  account: (env) => accountOf(client.files(), env),
};

const programOf = ({ path = client.file, args = [] }: Config): Program => ({ file: path, args, client });

export const runner: Runner<"claude-code"> = {
  kind: "claude-code",
  clients: [client],
  programOf,
  run: (config, request) =>
    withProgram(config, programOf(config), request, (turn) =>
      resumeOrStart(turn, sessionId.safeParse(turn.session).data, (earlier) => runOnce(config, turn, earlier)),
    ),
};

async function runOnce(config: Config, turn: ClientTurn, resume?: string): Promise<TurnResult> {
  const resumed = resume !== undefined;
  const pictures = picturesToSend(turn, resumed);
  const reader = new ClaudeReader(config, turn, resumed);
  const { stdin, ended } = startClient(turn, {
    args: [...(pictures.length > 0 ? ["--input-format", "stream-json"] : []), ...argumentsOf(config, turn, resume)],
    env: {
      CLAUDE_CODE_MAX_RETRIES: process.env.CLAUDE_CODE_MAX_RETRIES ?? RETRIES,
      // It would end background work after ten minutes, and report success. The turn's own bound holds instead.
      CLAUDE_CODE_PRINT_BG_WAIT_CEILING_MS: "0",
    },
    schema: claudeMessage,
    onMessage: (message) => message && reader.read(message),
  });
  const text = briefing(turn, { resumed, projectSettings: config.projectSettings });
  stdin.end(pictures.length > 0 ? messageWith(pictures, text) : text);
  const unexplained = await ended;
  const { fault = unexplained, session, lastMessage, unfinished } = reader;
  return { fault, session, lastMessage, unfinished };
}

function messageWith(pictures: Picture[], text: string): string {
  const images = pictures.map(({ type, content }) => ({
    type: "image",
    source: { type: "base64", media_type: type, data: content.toString("base64") },
  }));
  const content = [...images, { type: "text", text: withCaptions(text, pictures) }];
  return `${JSON.stringify({ type: "user", message: { role: "user", content } })}\n`;
}

function argumentsOf(config: Config, { mcp, budget, sandbox }: ClientTurn, resume?: string): string[] {
  const tools = sandbox.confined ? TOOLS_IN_SANDBOX : TOOLS;
  // biome-ignore lint/suspicious/noTemplateCurlyInString: the client expands it, which keeps the token out of `ps`.
  const loopboard = mcp && { type: "http", url: mcp.url, headers: { Authorization: "Bearer ${LOOPBOARD_TOKEN}" } };
  return [
    ...["--print", "--output-format", "stream-json", "--verbose", "--include-partial-messages"],
    ...["--tools", tools, "--allowedTools", `${tools},mcp__loopboard`],
    ...(loopboard ? ["--mcp-config", JSON.stringify({ mcpServers: { loopboard } })] : []),
    ...(config.projectSettings ? [] : ["--setting-sources", "user", "--strict-mcp-config"]),
    ...(config.model ? ["--model", config.model] : []),
    // With the owner's own prices, the server knows the cost after each call, and the client's figure is not it.
    ...(budget.costUsd && !config.prices ? ["--max-budget-usd", String(budget.costUsd)] : []),
    ...(resume ? ["--resume", resume] : []),
    ...["--permission-mode", "dontAsk"],
    ...(config.args ?? []),
  ];
}
