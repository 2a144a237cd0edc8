import { createAnthropic } from "@ai-sdk/anthropic";
import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import {
  APICallError,
  defaultSettingsMiddleware,
  type LanguageModel,
  type LanguageModelMiddleware,
  type ModelMessage,
  streamText,
  type ToolSet,
  wrapLanguageModel,
} from "ai";
import { say } from "@/lib/messages/message";
import type { Fault } from "@/lib/model/agent";
import type { ConfigOf } from "@/lib/model/runners";
import { faultOf, type WatchedTurn } from "@/server/execution/runners/common/faults";
import type { Tokens } from "@/server/execution/runners/common/usage";

type Config = ConfigOf<"llm">;

const ANTHROPIC_URL = "https://api.anthropic.com/v1";
/** That API demands a limit. */
const ANTHROPIC_OUTPUT_TOKENS = 16_000;
const LONGEST_REPLY_BYTES = 12_000_000;

/** Address and key are always given, so that the library reads neither from the server's environment. */
export function modelOf(config: Config, onTokens: (tokens: Tokens) => void): LanguageModel {
  const apiKey = process.env[config.apiKeyEnv ?? ""]?.trim() ?? "";
  const settings = { baseURL: config.baseUrl ?? ANTHROPIC_URL, apiKey, fetch: boundedFetch };
  const maxOutputTokens =
    config.maxOutputTokens ?? (config.provider === "anthropic" ? ANTHROPIC_OUTPUT_TOKENS : undefined);
  const provider =
    config.provider === "anthropic"
      ? createAnthropic(settings)
      : createOpenAICompatible({ ...settings, name: "endpoint", includeUsage: true });
  return wrapLanguageModel({
    model: provider(config.model),
    middleware: [defaultSettingsMiddleware({ settings: { maxOutputTokens } }), metered(onTokens)],
  });
}

/** Reports a call's tokens as its reply ends. The library would wait until the tools have run. */
function metered(onTokens: (tokens: Tokens) => void): LanguageModelMiddleware {
  return {
    specificationVersion: "v3",
    async wrapStream({ doStream }) {
      const reply = await doStream();
      const stream = reply.stream.pipeThrough(
        new TransformStream({
          transform(part, controller) {
            if (part.type === "finish") {
              const { inputTokens, outputTokens } = part.usage;
              const { total: input, cacheRead: cached = 0 } = inputTokens;
              if (input) onTokens({ input, cached, output: outputTokens.total ?? 0 });
            }
            controller.enqueue(part);
          },
        }),
      );
      return { ...reply, stream };
    },
  };
}

/** A redirect would take the key to another address, and an endless reply would fill the server's memory. */
const boundedFetch: typeof fetch = async (url, init) => {
  const response = await fetch(url, { ...init, redirect: "manual" });
  let bytes = 0;
  const counter = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller) {
      bytes += chunk.length;
      if (bytes > LONGEST_REPLY_BYTES) controller.error(new Error("The reply went on past 12 MB."));
      else controller.enqueue(chunk);
    },
  });
  return new Response(response.body?.pipeThrough(counter), response);
};

export function faultOfError(config: Config, error: unknown): Fault {
  const name = config.apiKeyEnv;
  const signIn = name ? say("runner.signIn.checkKey", { name }) : say("runner.signIn.nameKey");
  const speaker = { label: config.model, signIn };
  const { message, cause } = Object(error);
  const text = [message ?? JSON.stringify(error), cause?.message].filter(Boolean).join(": ");
  if (!APICallError.isInstance(error)) return faultOf(speaker, { text });
  const { statusCode: status, responseHeaders, url } = error;
  const retryAfterSeconds = Number(responseHeaders?.["retry-after"]) || undefined;
  return faultOf(speaker, { text: `${text} (${status ?? "no answer"} from ${url})`, status, retryAfterSeconds });
}

const SYSTEM = `You are a software engineer who works alone on one card of a board, with nobody watching.
Look before you change anything, make the change with your tools, and run the checks that show it works.`;
const CACHED = { anthropic: { cacheControl: { type: "ephemeral" } } };

export interface Step {
  messages: ModelMessage[];
  text: string;
  /** The tools that were called, and whether each worked. */
  calls: { name: string; failed: boolean }[];
  finishReason: string;
}

/** One model call and the tools that it asks for. Throws what the provider threw. */
export async function step(
  model: LanguageModel,
  history: ModelMessage[],
  tools: ToolSet,
  turn: WatchedTurn,
): Promise<Step> {
  const stream = streamText({
    model,
    system: SYSTEM,
    messages: history.map((message, index) =>
      index === history.length - 1 ? { ...message, providerOptions: CACHED } : message,
    ),
    tools,
    abortSignal: AbortSignal.any([turn.signal]),
    maxRetries: 0,
    // The error arrives in the stream too. The default would print it, with the request, on the server's console.
    onError() {},
  });
  const result: Step = { messages: [], text: "", calls: [], finishReason: "other" };
  for await (const part of stream.fullStream) {
    turn.alive();
    if (part.type === "error") throw part.error;
    if (part.type === "text-delta") {
      result.text += part.text;
      turn.emit({ type: "message", text: part.text });
    } else if (part.type === "reasoning-delta") turn.emit({ type: "thinking", text: part.text });
    else if (part.type === "tool-call") {
      turn.emit({
        type: "tool_call",
        id: part.toolCallId,
        name: part.toolName,
        input: JSON.stringify(part.input ?? {}),
      });
    } else if (part.type === "tool-result" || part.type === "tool-error") {
      const failed = part.type === "tool-error";
      const output = String(failed ? (Object(part.error).message ?? part.error) : part.output);
      result.calls.push({ name: part.toolName, failed });
      turn.emit({ type: "tool_result", id: part.toolCallId, output, failed });
    } else if (part.type === "finish-step") result.finishReason = part.finishReason;
  }
  return { ...result, messages: (await stream.response).messages };
}
