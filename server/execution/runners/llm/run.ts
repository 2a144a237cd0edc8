import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { APICallError, type ModelMessage, type ToolSet } from "ai";
import { redactor, secretsIn } from "@/lib/core/redact";
import type { Fault } from "@/lib/model/agent";
import type { ConfigOf } from "@/lib/model/runners";
import { briefing, FRESH_SESSION } from "../briefing";
import { lastWords, sessionId } from "../content";
import { secretsOf } from "../environment";
import { addTokens, noTokens, usageEvent } from "../usage";
import { type WatchedTurn, watched } from "../watch";
import { connectBoard } from "./board-tools";
import { fitted, loadHistory, saveHistory } from "./history";
import { faultOfError, missingKey, modelOf } from "./model";
import { type Step, step } from "./step";
import { inOrder, worktreeTools } from "./tools";

type Config = ConfigOf<"llm">;

const MAX_STEPS = 100;
const RETRY_DELAYS_MS = [1000, 4000];
/** Once one of these has worked the lease is over, and one more model call would buy nothing. */
const ENDS_TURN = new Set(["writeback", "gate", "release", "monitor"]);

interface Conversation {
  messages: ModelMessage[];
  lastMessage: string | null;
}

export const run = watched<Config>(async (config, turn) => {
  const noKey = missingKey(config);
  if (noKey) return { fault: noKey, session: turn.session, lastMessage: null };
  const earlier = sessionId.safeParse(turn.session).data;
  const history = earlier ? await loadHistory(turn.sessionDir, earlier) : null;
  if (earlier && !history) turn.emit(FRESH_SESSION);
  const prompt: ModelMessage = { role: "user", content: briefing(turn, { resumed: history !== null }) };
  const conversation: Conversation = { messages: [...(history ?? []), prompt], lastMessage: null };

  const board = await connectBoard(turn);
  const over = new AbortController();
  const toolTurn = { ...turn, signal: AbortSignal.any([turn.signal, over.signal]) };
  const commands: Promise<unknown>[] = [];
  const tools = inOrder({ ...board.tools, ...worktreeTools(config, toolTurn, (ended) => commands.push(ended)) });
  const fault = await converse(config, toolTurn, tools, conversation).catch((error) => faultOfError(config, error));
  over.abort();
  await Promise.all([board.close(), ...commands]);

  const { messages, lastMessage } = conversation;
  if (messages.at(-1) === prompt) return { fault, session: history && turn.session, lastMessage };
  const session = (history && earlier) ?? randomUUID();
  await saveHistory(
    turn.sessionDir,
    session,
    messages,
    redactor([...secretsOf(config), ...turn.secrets, ...secretsIn(turn.env)]),
  );
  return { fault, session, lastMessage };
});

async function converse(
  config: Config,
  turn: WatchedTurn,
  tools: ToolSet,
  conversation: Conversation,
): Promise<Fault | null> {
  const maxSteps = config.maxSteps ?? MAX_STEPS;
  let used = noTokens;
  const model = modelOf(config, (tokens) => {
    used = addTokens(used, tokens);
    turn.emit(usageEvent(used, config.prices));
  });
  for (let count = 0; count < maxSteps; count++) {
    conversation.messages = fitted(conversation.messages, config.historyTokens);
    const { messages, text, calls, finishReason } = await retried(turn, () =>
      step(model, conversation.messages, tools, turn),
    );
    conversation.messages.push(...messages);
    conversation.lastMessage = lastWords(text) ?? conversation.lastMessage;
    if (turn.signal.aborted || calls.some(({ name, failed }) => !failed && ENDS_TURN.has(name))) return null;
    if (calls.length > 0) continue;
    if (!text && finishReason === "other") {
      const message = `${config.model} sent no readable answer. Check that baseUrl is the API's address, and the provider.`;
      return { kind: "no_output", message };
    }
    if (finishReason !== "stop") turn.emit({ type: "notice", text: `The model stopped early: ${finishReason}.` });
    return null;
  }
  turn.emit({ type: "notice", text: `The turn reached its limit of ${maxSteps} model calls.` });
  return null;
}

/** A provider's passing error is tried again here. A rate limit is the server's to wait for. */
async function retried(turn: WatchedTurn, call: () => Promise<Step>): Promise<Step> {
  for (const delay of RETRY_DELAYS_MS) {
    try {
      return await call();
    } catch (error) {
      if (!APICallError.isInstance(error) || !error.isRetryable || error.statusCode === 429) throw error;
      turn.emit({
        type: "notice",
        text: `The model call failed (${error.statusCode ?? "no answer"}), and is tried again.`,
      });
      await sleep(delay, undefined, { signal: turn.signal });
    }
  }
  return call();
}
