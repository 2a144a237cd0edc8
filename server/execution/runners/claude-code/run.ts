import type { ConfigOf } from "@/lib/model/runners";
import { briefing, FRESH_SESSION } from "../briefing";
import { missingProgram, startClient } from "../client";
import { sessionId } from "../content";
import type { TurnResult } from "../runner";
import { type WatchedTurn, watched } from "../watch";
import { claudeMessage } from "./messages";
import { ClaudeReader } from "./reader";

type Config = ConfigOf<"claude-code">;

const TOOLS = "Bash,Read,Edit,Write,Glob,Grep,NotebookEdit";
/** Left alone, the client retries a refused key for three minutes. */
const RETRIES = "4";

export const run = watched<Config>(async (config, turn) => {
  const missing = await missingProgram(config);
  if (missing) return { fault: missing, session: turn.session, lastMessage: null };
  const earlier = sessionId.safeParse(turn.session).data;
  if (earlier) {
    const result = await runOnce(config, turn, earlier);
    if (result.session || turn.signal.aborted) return { ...result, session: result.session ?? earlier };
    turn.emit(FRESH_SESSION);
  }
  return runOnce(config, turn, null);
});

async function runOnce(config: Config, turn: WatchedTurn, resume: string | null): Promise<TurnResult> {
  const resumed = resume !== null;
  const reader = new ClaudeReader(config, turn, resumed);
  const { stdin, ended } = startClient(config, turn, {
    args: argumentsOf(config, turn, resume),
    env: { CLAUDE_CODE_MAX_RETRIES: process.env.CLAUDE_CODE_MAX_RETRIES ?? RETRIES },
    schema: claudeMessage,
    onMessage: (message) => message && reader.read(message),
  });
  stdin.end(briefing(turn, { resumed, projectSettings: config.projectSettings }));
  const unexplained = await ended;
  const { fault = unexplained, session, lastMessage } = reader;
  return { fault, session, lastMessage };
}

function argumentsOf(config: Config, { mcp, budget }: WatchedTurn, resume: string | null): string[] {
  // biome-ignore lint/suspicious/noTemplateCurlyInString: the client expands it, which keeps the token out of `ps`.
  const loopboard = mcp && { type: "http", url: mcp.url, headers: { Authorization: "Bearer ${LOOPBOARD_TOKEN}" } };
  return [
    ...["--print", "--output-format", "stream-json", "--verbose", "--include-partial-messages"],
    ...["--tools", TOOLS, "--allowedTools", `${TOOLS},mcp__loopboard`],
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
