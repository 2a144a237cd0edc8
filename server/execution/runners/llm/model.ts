import { createAnthropic } from "@ai-sdk/anthropic";
import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import {
  APICallError,
  defaultSettingsMiddleware,
  type LanguageModel,
  type LanguageModelMiddleware,
  wrapLanguageModel,
} from "ai";
import type { Fault } from "@/lib/model/agent";
import type { ConfigOf } from "@/lib/model/runners";
import { apiKeyVariable } from "../environment";
import { faultOf } from "../faults";
import type { Tokens } from "../usage";

type Config = ConfigOf<"llm">;

const ANTHROPIC_URL = "https://api.anthropic.com/v1";
/** That API demands a limit. */
const ANTHROPIC_OUTPUT_TOKENS = 16_000;
const LONGEST_REPLY_BYTES = 12_000_000;

export function missingKey(config: Config): Fault | null {
  const name = apiKeyVariable(config);
  if (!name || process.env[name]?.trim()) return null;
  return { kind: "auth", message: `${config.model} has no key. Set ${name} for the server, and start it again.` };
}

/** Address and key are always given, so that the library reads neither from the server's environment. */
export function modelOf(config: Config, onTokens: (tokens: Tokens) => void): LanguageModel {
  const apiKey = process.env[apiKeyVariable(config) ?? ""]?.trim() ?? "";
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
              if (inputTokens.total)
                onTokens({
                  input: inputTokens.total,
                  cached: inputTokens.cacheRead ?? 0,
                  output: outputTokens.total ?? 0,
                });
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
  const name = apiKeyVariable(config);
  const signIn = name ? `Check the key in the server's ${name}.` : "Name the key's variable in apiKeyEnv.";
  const speaker = { label: config.model, signIn };
  const { message, cause } = Object(error);
  const text = [message ?? JSON.stringify(error), cause?.message].filter(Boolean).join(": ");
  if (!APICallError.isInstance(error)) return faultOf(speaker, { text });
  const { statusCode: status, responseHeaders, url } = error;
  const retryAfterSeconds = Number(responseHeaders?.["retry-after"]) || undefined;
  return faultOf(speaker, { text: `${text} (${status ?? "no answer"} from ${url})`, status, retryAfterSeconds });
}
