import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { APICallError, type ModelMessage, modelMessageSchema, type ToolSet } from "ai";
import { z } from "zod";
import { redactDeep, redactor, secretsIn } from "@/lib/core/redact";
import { say } from "@/lib/messages/message";
import { type Fault, notice } from "@/lib/model/agent";
import type { ConfigOf } from "@/lib/model/runners";
import { readRecord, writeRecord } from "@/server/execution/files";
import { briefing, FRESH_SESSION } from "@/server/execution/runners/common/client";
import type { WatchedTurn } from "@/server/execution/runners/common/faults";
import type { TurnRequest, TurnResult } from "@/server/execution/runners/common/runner";
import { addTokens, lastWords, noTokens, sessionId, usageEvent } from "@/server/execution/runners/common/usage";
import { faultOfError, modelOf, type Step, step } from "./model";
import { connectBoard, folderTools, inOrder } from "./tools";

type Config = ConfigOf<"llm">;

const MAX_STEPS = 100;
const RETRY_DELAYS_MS = [1000, 4000];
/** Once one of these has worked the lease is over, and one more model call would buy nothing. */
const ENDS_TURN = new Set(["writeback", "gate", "release", "monitor"]);

interface Conversation {
  messages: ModelMessage[];
  lastMessage: string | null;
}

/** `apiKeyEnv` is the variable that holds the key, also where that is the provider's usual one. */
export async function runModel(config: Config, turn: WatchedTurn): Promise<TurnResult> {
  const earlier = sessionId.safeParse(turn.session).data;
  const stored = earlier && (await readRecord(fileOf(turn, earlier)));
  const history = z.array(modelMessageSchema).safeParse(stored).data ?? null;
  if (earlier && !history) turn.emit(FRESH_SESSION);
  const prompt: ModelMessage = { role: "user", content: briefing(turn, { resumed: history !== null }) };
  const conversation: Conversation = { messages: [...(history ?? []), prompt], lastMessage: null };

  const board = await connectBoard(turn);
  const over = new AbortController();
  const toolTurn = { ...turn, signal: AbortSignal.any([turn.signal, over.signal]) };
  const commands: Promise<unknown>[] = [];
  const tools = inOrder({ ...board.tools, ...folderTools(toolTurn, (ended) => commands.push(ended)) });
  const fault = await converse(config, toolTurn, tools, conversation).catch((error) => faultOfError(config, error));
  over.abort();
  await Promise.all([board.close(), ...commands]);

  const { messages, lastMessage } = conversation;
  if (messages.at(-1) === prompt) return { fault, session: history && turn.session, lastMessage };
  const session = (history && earlier) ?? randomUUID();
  const redact = redactor([...turn.secrets, ...secretsIn(turn.env)]);
  await writeRecord(fileOf(turn, session), redactDeep(messages, redact));
  return { fault, session, lastMessage };
}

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
      return { kind: "no_output", message: say("runner.unreadableAnswer", { model: config.model }) };
    }
    if (finishReason !== "stop") turn.emit(notice(say("runner.modelStoppedEarly", { finishReason })));
    return null;
  }
  turn.emit(notice(say("runner.maxSteps", { maxSteps })));
  return null;
}

/** A provider's passing error is tried again here. A rate limit is the server's to wait for. */
async function retried(turn: WatchedTurn, call: () => Promise<Step>): Promise<Step> {
  for (const delay of RETRY_DELAYS_MS) {
    try {
      return await call();
    } catch (error) {
      if (!APICallError.isInstance(error) || !error.isRetryable || error.statusCode === 429) throw error;
      turn.emit(notice(say("runner.callRetried", { statusCode: error.statusCode ?? say("runner.noAnswer") })));
      await sleep(delay, undefined, { signal: turn.signal });
    }
  }
  return call();
}

const HISTORY_TOKENS = 80_000;
const CHARACTERS_A_TOKEN = 4;
/** Cutting well below the limit keeps the provider's cache good for many calls. */
const CUT_TO = 0.6;

const fileOf = ({ sessionDir }: TurnRequest, session: string): string => join(sessionDir, `llm-${session}.json`);

/** Drops the oldest exchanges of a long history. This turn's prompt stays, and so does each call with its result. */
export function fitted(messages: ModelMessage[], tokens = HISTORY_TOKENS): ModelMessage[] {
  const sizes = messages.map((message) => JSON.stringify(message).length / CHARACTERS_A_TOKEN);
  let size = sizes.reduce((sum, one) => sum + one, 0);
  if (size <= tokens) return messages;
  const prompt = messages.findLastIndex(({ role }) => role === "user");
  const lastReply = messages.findLastIndex(({ role }) => role !== "tool");
  let from = 0;
  while (from < lastReply && (size > tokens * CUT_TO || messages[from]?.role === "tool")) size -= sizes[from++] ?? 0;
  const opening: ModelMessage[] =
    prompt < from ? messages.slice(prompt, prompt + 1) : [{ role: "user", content: "[Older messages were left out.]" }];
  return [...opening, ...messages.slice(from)];
}
