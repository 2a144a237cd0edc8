import { z } from "zod";
import type { TurnEvent } from "@/lib/model/agent";
import type { Prices } from "@/lib/model/runners";
import { wholeWords } from "./faults";

export interface Tokens {
  /** All input, the cached part included. */
  input: number;
  cached: number;
  output: number;
}

export const noTokens: Tokens = { input: 0, cached: 0, output: 0 };

export function addTokens(a: Tokens, b: Tokens): Tokens {
  return { input: a.input + b.input, cached: a.cached + b.cached, output: a.output + b.output };
}

/** The owner's prices come before the client's own figure. With neither, the cost is unknown, not zero. */
export function usageEvent(
  { input, cached, output }: Tokens,
  prices: Prices | undefined,
  reportedCost?: number,
): TurnEvent {
  const costUsd = prices
    ? ((input - cached) * prices.input + cached * (prices.cachedInput ?? prices.input) + output * prices.output) / 1e6
    : reportedCost;
  return {
    type: "usage",
    usage: { inputTokens: input, outputTokens: output, ...(costUsd !== undefined && { costUsd }) },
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
