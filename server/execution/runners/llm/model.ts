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
import { retryAfterSeconds } from "@/lib/core/retry-after";
import { say } from "@/lib/messages/message";
import type { Fault } from "@/lib/model/agent";
import type { ConfigOf } from "@/lib/model/runners";
import { fetchOutside } from "@/server/base/proxy";
import { faultOf, type WatchedTurn } from "@/server/execution/runners/common/faults";
import { type Tokens, tokenCount } from "@/server/execution/runners/common/usage";
import { reasoningDetails, withDetails } from "./history";

type Config = ConfigOf<"llm">;

const ANTHROPIC_URL = "https://api.anthropic.com/v1";
/** That API demands a limit. */
const ANTHROPIC_OUTPUT_TOKENS = 16_000;
const LONGEST_REPLY_BYTES = 12_000_000;
const LONGEST_ERROR = 10_000;

/** Address and key are always given, so that the library reads neither from the server's environment. */
export function modelOf(config: Config, onTokens: (tokens: Tokens) => void): LanguageModel {
  const apiKey = process.env[config.apiKeyEnv ?? ""]?.trim() ?? "";
  const settings = { baseURL: config.baseUrl ?? ANTHROPIC_URL, apiKey };
  const maxOutputTokens =
    config.maxOutputTokens ?? (config.provider === "anthropic" ? ANTHROPIC_OUTPUT_TOKENS : undefined);
  const provider =
    config.provider === "anthropic"
      ? createAnthropic({ ...settings, fetch: boundedFetch })
      : createOpenAICompatible({
          ...settings,
          // The library keeps a tool call's signature under this name, and sends back only what it finds under "google".
          name: "google",
          includeUsage: true,
          metadataExtractor: reasoningDetails,
          fetch: withLimitField(config.model),
        });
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
              const { inputTokens, outputTokens, raw } = part.usage;
              const { total: input, cacheRead: cached = 0 } = inputTokens;
              const cacheWritten =
                inputTokens.cacheWrite ?? tokenCount.parse(Object(raw?.prompt_tokens_details).cache_write_tokens);
              if (input) onTokens({ input, cached, cacheWritten, output: outputTokens.total ?? 0 });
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
  const response = await fetchOutside(url, { ...init, redirect: "manual" });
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

/** OpenAI's reasoning models refuse `max_tokens`, and many other endpoints know nothing else. A refusal settles it. */
function withLimitField(model: string): typeof fetch {
  let renamed = /^(gpt-([5-9]|\d\d)|o\d)/.test(model);
  const send: typeof fetch = async (url, init) => {
    const { max_tokens: limit, ...rest } = JSON.parse(String(init?.body));
    if (renamed) return boundedFetch(url, { ...init, body: JSON.stringify({ ...rest, max_completion_tokens: limit }) });
    const response = await boundedFetch(url, init);
    if (!limit || response.status !== 400) return response;
    renamed = /not supported.*max_completion_tokens/s.test(await response.clone().text());
    return renamed ? send(url, init) : response;
  };
  return send;
}

export function faultOfError(config: Config, error: unknown): Fault {
  const name = config.apiKeyEnv;
  const signIn = name ? say("runner.signIn.checkKey", { name }) : say("runner.signIn.nameKey");
  const speaker = { label: config.model, signIn };
  const { message, cause, code } = Object(error);
  const text = [message ?? JSON.stringify(error), cause?.message].filter(Boolean).join(": ");
  if (!APICallError.isInstance(error)) return faultOf(speaker, { text, status: code >= 400 ? Number(code) : null });
  const { statusCode: status, responseHeaders = {}, responseBody, data, url } = error;
  // Anthropic's library gives an answer that it cannot read the status 500, though no wait mends that.
  if (/^\{"name":"AI_(JSONParse|TypeValidation)Error"/.test(responseBody ?? "")) return faultOf(speaker, { text });
  // The library cannot read every error: Gemini's come in a list.
  const said = [text, !data && responseBody?.slice(0, LONGEST_ERROR)].filter(Boolean).join(": ");
  return faultOf(speaker, {
    text: `${said} (${status ?? "no answer"} from ${url})`,
    status,
    retryAfterSeconds: retryAfterSeconds(responseHeaders, Date.now()),
  });
}

export const SYSTEM = `You are a software engineer who works alone on one card of a board, with nobody watching.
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
  return { ...result, messages: withDetails((await stream.response).messages, await stream.providerMetadata) };
}
