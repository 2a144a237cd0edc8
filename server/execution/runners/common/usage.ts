import { z } from "zod";
import type { TurnEvent } from "@/lib/model/agent";
import type { Prices } from "@/lib/model/runners";
import { wholeWords } from "./faults";

export interface Tokens {
  /** All input, the cached part included. */
  input: number;
  cached: number;
  /** The part of the input that was written to the cache. */
  cacheWritten?: number;
  output: number;
}

export const noTokens: Tokens = { input: 0, cached: 0, output: 0 };

export function addTokens(a: Tokens, b: Tokens): Tokens {
  const cacheWritten = (a.cacheWritten ?? 0) + (b.cacheWritten ?? 0);
  return { input: a.input + b.input, cached: a.cached + b.cached, cacheWritten, output: a.output + b.output };
}

/** What Anthropic charges for a write to its five-minute cache, against plain input. */
const CACHE_WRITE_FACTOR = 1.25;

function costOf({ input, cached, cacheWritten = 0, output }: Tokens, prices: Prices): number {
  const { cachedInput = prices.input, cacheWrite = prices.input * CACHE_WRITE_FACTOR } = prices;
  const plain = Math.max(0, input - cached - cacheWritten);
  return (plain * prices.input + cached * cachedInput + cacheWritten * cacheWrite + output * prices.output) / 1e6;
}

/** The owner's prices come before the client's own figure. With neither, the cost is unknown, not zero. */
export function usageEvent(tokens: Tokens, prices: Prices | undefined, reportedCost?: number): TurnEvent {
  const costUsd = prices ? costOf(tokens, prices) : reportedCost;
  return {
    type: "usage",
    usage: { inputTokens: tokens.input, outputTokens: tokens.output, ...(costUsd !== undefined && { costUsd }) },
  };
}

/** A tool's answer, which is a string or MCP's content blocks, as text. */
export const contentText = z
  .union([
    z.string(),
    z
      .array(z.object({ type: z.string(), text: z.string().optional() }))
      .transform((blocks) => blocks.map(({ type, text }) => text ?? `[${type}]`).join("\n")),
  ])
  .catch("");

/** A session's id goes on a command line and into a file's name. */
export const sessionId = z.string().regex(/^\w[\w-]{0,99}$/);

export const tokenCount = z.number().int().min(0).default(0).catch(0);

export function lastWords(text: string): string | null {
  return wholeWords(text.trim(), 4000) || null;
}
