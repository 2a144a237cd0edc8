import type { TurnEvent } from "@/lib/model/agent";
import type { Prices } from "@/lib/model/runners";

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
