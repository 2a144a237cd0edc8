import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { APICallError, asSchema, type ModelMessage, modelMessageSchema, type ToolSet } from "ai";
import { z } from "zod";
import { redactDeep, redactor, secretsIn } from "@/lib/core/redact";
import { type Phrase, say } from "@/lib/messages/message";
import { notice } from "@/lib/model/agent";
import type { ConfigOf } from "@/lib/model/runners";
import { readRecord, writeRecord } from "@/server/execution/files";
import { briefing, FRESH_SESSION } from "@/server/execution/runners/common/client";
import { LONGEST_WAIT_MS, type WatchedTurn } from "@/server/execution/runners/common/faults";
import type { TurnRequest, TurnResult } from "@/server/execution/runners/common/runner";
import { addTokens, lastWords, noTokens, sessionId, usageEvent } from "@/server/execution/runners/common/usage";
import { fitted, HISTORY_TOKENS, tokensIn, unbound, withResultsWithin } from "./history";
import { faultOfError, modelOf, type Step, SYSTEM, step } from "./model";
import { ollamaContext } from "./ollama";
import { showingPictures } from "./pictures";
import { connectBoard, folderTools, inOrder } from "./tools";

type Config = ConfigOf<"llm">;

const MAX_STEPS = 100;
const RETRY_DELAYS_MS = [1000, 4000];
/** Once one of these has worked the lease is over, and one more model call would buy nothing. */
const ENDS_TURN = new Set(["writeback", "gate", "release", "monitor"]);
const CUT_OFFS_IN_A_ROW = 3;
const CUT_OFF =
  "That reply was cut off at the limit on its length, and none of its tools ran. Give it again in smaller steps.";
/** The rest is for the reply, and for code, which takes more tokens than the estimate allows. */
const USABLE_CONTEXT = 0.6;
const LEAST_SPARE_TOKENS = 1500;

interface Conversation {
  /** This turn's own, among the messages. */
  prompt: ModelMessage;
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
  // What was saved is redacted, and the tools may have changed since.
  const conversation: Conversation = { prompt, messages: [...unbound(history ?? []), prompt], lastMessage: null };

  const board = await connectBoard(turn);
  const over = new AbortController();
  const toolTurn = { ...turn, signal: AbortSignal.any([turn.signal, over.signal]) };
  const commands: Promise<unknown>[] = [];
  const tools = inOrder({ ...board.tools, ...folderTools(toolTurn, (ended) => commands.push(ended)) });
  const ending = await converse(config, toolTurn, tools, conversation).catch((error) => ({
    fault: faultOfError(config, error),
  }));
  over.abort();
  await Promise.all([board.close(), ...commands]);

  const { messages, lastMessage } = conversation;
  if (messages.at(-1) === prompt) return { ...ending, session: history && turn.session, lastMessage };
  const session = (history && earlier) ?? randomUUID();
  const redact = redactor([...turn.secrets, ...secretsIn(turn.env)]);
  await writeRecord(fileOf(turn, session), redactDeep(messages, redact));
  return { ...ending, session, lastMessage };
}

type Ending = Pick<TurnResult, "fault" | "unfinished">;

const cutShort = (unfinished: Phrase): Ending => ({ fault: null, unfinished });

async function converse(
  config: Config,
  turn: WatchedTurn,
  tools: ToolSet,
  conversation: Conversation,
): Promise<Ending> {
  const { maxSteps = MAX_STEPS, historyTokens = HISTORY_TOKENS } = config;
  const { prompt } = conversation;
  const context = await ollamaContext(config, turn.signal);
  const room = context ? await roomIn(context, tools) : Infinity;
  const spare = room - tokensIn(prompt);
  if (context && spare < LEAST_SPARE_TOKENS) {
    return { fault: { kind: "crash", message: say("runner.contextTooSmall", { model: config.model, context }) } };
  }
  let used = noTokens;
  let cutOffs = 0;
  const model = modelOf(config, (tokens) => {
    used = addTokens(used, tokens);
    turn.emit(usageEvent(used, config.prices));
  });
  const call = showingPictures(turn, prompt, (messages) =>
    retried(config, turn, () => step(model, messages, tools, turn)),
  );
  for (let count = 0; count < maxSteps; count++) {
    conversation.messages = fitted(conversation.messages, prompt, Math.min(historyTokens, room));
    const { messages, text, calls, finishReason } = await call(conversation.messages);
    if (finishReason === "length") {
      // None of its tools has run, and a call with no result would be refused.
      conversation.messages.push(
        { role: "assistant", content: text.trim() || "…" },
        { role: "user", content: CUT_OFF },
      );
      if (++cutOffs === CUT_OFFS_IN_A_ROW) return cutShort(say("runner.cutOff", { model: config.model }));
      turn.emit(notice(say("runner.cutOffRetried")));
      continue;
    }
    cutOffs = 0;
    if (!["stop", "tool-calls"].includes(finishReason) && calls.length === 0) {
      if (turn.signal.aborted) return { fault: null };
      if (text || finishReason !== "other") return cutShort(say("runner.modelStoppedEarly", { finishReason }));
      return { fault: { kind: "no_output", message: say("runner.unreadableAnswer", { model: config.model }) } };
    }
    conversation.messages.push(...withResultsWithin(messages, spare / 2));
    conversation.lastMessage = lastWords(text) ?? conversation.lastMessage;
    const wroteBack = calls.some(({ name, failed }) => !failed && ENDS_TURN.has(name));
    if (turn.signal.aborted || wroteBack || calls.length === 0) return { fault: null };
  }
  return cutShort(say("runner.maxSteps", { maxSteps }));
}

/** What a fixed context leaves for the conversation. */
async function roomIn(context: number, tools: ToolSet): Promise<number> {
  const described = await Promise.all(
    Object.values(tools).map(async ({ description, inputSchema }) => [
      description,
      await asSchema(inputSchema).jsonSchema,
    ]),
  );
  return context * USABLE_CONTEXT - tokensIn([SYSTEM, described]);
}

/** A provider's passing error is tried again here. A rate limit or a long wait is the server's to sit out. */
async function retried(config: Config, turn: WatchedTurn, call: () => Promise<Step>): Promise<Step> {
  for (const delay of RETRY_DELAYS_MS) {
    try {
      return await call();
    } catch (error) {
      if (!APICallError.isInstance(error) || !error.isRetryable || error.statusCode === 429) throw error;
      const askedMs = (faultOfError(config, error).retryAfterSeconds ?? 0) * 1000;
      if (askedMs > LONGEST_WAIT_MS) throw error;
      turn.emit(notice(say("runner.callRetried", { statusCode: error.statusCode ?? say("runner.noAnswer") })));
      await sleep(Math.max(delay, askedMs), undefined, { signal: turn.signal });
    }
  }
  return call();
}

const fileOf = ({ sessionDir }: TurnRequest, session: string): string => join(sessionDir, `llm-${session}.json`);
