import { z } from "zod";
import { contentText, sessionId, tokenCount } from "../content";
import type { Tokens } from "../usage";

const usage = z
  .object({
    input_tokens: tokenCount,
    cache_creation_input_tokens: tokenCount,
    cache_read_input_tokens: tokenCount,
    output_tokens: tokenCount,
  })
  .transform(
    (used): Tokens => ({
      input: used.input_tokens + used.cache_creation_input_tokens + used.cache_read_input_tokens,
      cached: used.cache_read_input_tokens,
      output: used.output_tokens,
    }),
  );

const usageByModel = z.record(
  z.string(),
  z.object({
    inputTokens: tokenCount,
    cacheCreationInputTokens: tokenCount,
    cacheReadInputTokens: tokenCount,
    outputTokens: tokenCount,
    costUSD: z.number().min(0),
  }),
);

const block = z.discriminatedUnion("type", [
  z.object({ type: z.literal("text"), text: z.string() }),
  z.object({ type: z.literal("thinking"), thinking: z.string() }),
  z.object({ type: z.literal("tool_use"), id: z.string(), name: z.string(), input: z.unknown() }),
  z.object({
    type: z.literal("tool_result"),
    tool_use_id: z.string(),
    content: contentText,
    is_error: z.boolean().nullish(),
  }),
]);
export type Block = z.infer<typeof block>;
const content = z.array(block.nullable().catch(null));

const result = z.object({
  type: z.literal("result"),
  subtype: z.string(),
  is_error: z.boolean(),
  result: z.string().nullish(),
  errors: z.array(z.string()).catch([]),
  api_error_status: z.number().nullish(),
  permission_denials: z.array(z.object({ tool_name: z.string() })).catch([]),
  total_cost_usd: z.number().min(0).optional(),
  model_usage_since_last_result: usageByModel.optional().catch(undefined),
});
export type Result = z.infer<typeof result>;

const known = z.discriminatedUnion("type", [
  z.object({
    type: z.literal("stream_event"),
    api_message_id: z.string().optional(),
    event: z.object({ usage: usage.optional() }),
  }),
  z.object({ type: z.literal("assistant"), message: z.object({ id: z.string(), content, usage }) }),
  z.object({ type: z.literal("user"), message: z.object({ content }) }),
  z.discriminatedUnion("subtype", [
    z.object({
      type: z.literal("system"),
      subtype: z.literal("init"),
      session_id: sessionId,
      mcp_servers: z.array(z.object({ name: z.string(), status: z.string() })).catch([]),
    }),
    z.object({
      type: z.literal("system"),
      subtype: z.literal("api_retry"),
      retry_delay_ms: z.number(),
      error_status: z.number().nullish(),
      error: z.string().catch("an error"),
    }),
  ]),
  z.object({
    type: z.literal("rate_limit_event"),
    rate_limit_info: z.object({ status: z.string(), resetsAt: z.number().optional() }),
  }),
  result,
]);

/** Every version adds kinds of message. Those are signs of life, and nothing more. */
export const claudeMessage = z.union([
  known,
  z.object({ type: z.string(), session_id: z.string() }).transform(() => null),
]);
export type ClaudeMessage = z.infer<typeof known>;
