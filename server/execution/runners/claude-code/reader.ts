import { z } from "zod";
import { say } from "@/lib/messages/message";
import { type Fault, notice } from "@/lib/model/agent";
import type { ConfigOf } from "@/lib/model/runners";
import { type ClientTurn, NO_MCP } from "@/server/execution/runners/common/client";
import { faultOf, LONGEST_WAIT_MS } from "@/server/execution/runners/common/faults";
import {
  addTokens,
  contentText,
  lastWords,
  noTokens,
  sessionId,
  type Tokens,
  tokenCount,
  usageEvent,
} from "@/server/execution/runners/common/usage";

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
      cacheWritten: used.cache_creation_input_tokens,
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
type Block = z.infer<typeof block>;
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
type Result = z.infer<typeof result>;

const known = z.discriminatedUnion("type", [
  z.object({
    type: z.literal("stream_event"),
    api_message_id: z.string().optional(),
    event: z.object({ usage: usage.optional() }),
  }),
  z.object({
    type: z.literal("assistant"),
    parent_tool_use_id: z.string().nullish(),
    message: z.object({ id: z.string(), content, usage }),
  }),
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
      subtype: z.literal("background_tasks_changed"),
      tasks: z.array(z.unknown()),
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
type ClaudeMessage = z.infer<typeof known>;

const CALLS_REMEMBERED = 100;

/** Follows one run of Claude Code: passes on its events, and keeps what the turn's result needs. */
export class ClaudeReader {
  session: string | null = null;
  lastMessage: string | null = null;
  /** Undefined until the client has given its result. */
  fault: Fault | null | undefined;
  /** The client stopped at a bound of its own. */
  unfinished: string | undefined;
  private tokens = noTokens;
  private billed = { tokens: noTokens, cost: 0 };
  private readonly recentCalls = new Map<string, Tokens>();
  private retryAfterSeconds: number | undefined;

  constructor(
    private readonly config: ConfigOf<"claude-code">,
    private readonly turn: ClientTurn,
    private readonly resumed: boolean,
  ) {}

  read(message: ClaudeMessage): void {
    if (message.type === "stream_event") {
      if (message.api_message_id && message.event.usage) this.count(message.api_message_id, message.event.usage);
    } else if (message.type === "result") this.finish(message);
    else if (message.type === "rate_limit_event") {
      const { status, resetsAt } = message.rate_limit_info;
      if (status === "rejected" && resetsAt) this.retryAfterSeconds = resetsAt - Date.now() / 1000;
    } else if (message.type !== "system") {
      const speaker = message.type === "assistant" && message.parent_tool_use_id ? "sub-agent" : message.type;
      for (const block of message.message.content) if (block) this.show(block, speaker);
      if (message.type === "assistant") this.count(message.message.id, message.message.usage);
    } else if (message.subtype === "init") {
      this.session = message.session_id;
      const server = message.mcp_servers.find(({ name }) => name === "loopboard");
      if (this.turn.mcp && server?.status !== "connected" && server?.status !== "pending") this.turn.emit(NO_MCP);
    } else if (message.subtype === "background_tasks_changed") this.turn.inBackground(message.tasks.length);
    else this.retrying(message.error, message.error_status, message.retry_delay_ms);
  }

  private show(block: Block, speaker: "assistant" | "sub-agent" | "user"): void {
    const { emit } = this.turn;
    if (block.type === "tool_use") {
      emit({ type: "tool_call", id: block.id, name: block.name, input: JSON.stringify(block.input ?? {}) });
    } else if (block.type === "tool_result") {
      emit({ type: "tool_result", id: block.tool_use_id, output: block.content, failed: block.is_error ?? false });
    } else if (block.type === "thinking") {
      if (block.thinking) emit({ type: "thinking", text: `${block.thinking}\n` });
    } else if (speaker !== "user") {
      if (speaker === "assistant") this.lastMessage = lastWords(block.text);
      emit({ type: "message", text: `${block.text}\n` });
    }
  }

  /** One model call reports its tokens several times, as they grow. */
  private count(call: string, now: Tokens): void {
    const before = this.recentCalls.get(call) ?? noTokens;
    const grown = (field: keyof Tokens): number => Math.max(0, (now[field] ?? 0) - (before[field] ?? 0));
    const more = {
      input: grown("input"),
      cached: grown("cached"),
      cacheWritten: grown("cacheWritten"),
      output: grown("output"),
    };
    if (more.input + more.output === 0) return;
    this.recentCalls.set(call, addTokens(before, more));
    for (const old of this.recentCalls.keys())
      if (this.recentCalls.size > CALLS_REMEMBERED) this.recentCalls.delete(old);
    this.tokens = addTokens(this.tokens, more);
    this.turn.emit(usageEvent(this.tokens, this.config.prices));
  }

  private retrying(error: string, status: number | null | undefined, delayMs: number): void {
    const text = `${error}${status ? ` (${status})` : ""}`;
    if (status === 429 && delayMs > LONGEST_WAIT_MS) {
      const retryAfterSeconds = this.retryAfterSeconds ?? delayMs / 1000;
      this.turn.fail(faultOf(this.turn.speaker, { text, status, retryAfterSeconds }));
    } else this.turn.emit(notice(say("runner.clientRetries", { text })));
  }

  private finish(result: Result): void {
    this.bill(result);
    const denied = [...new Set(result.permission_denials.map(({ tool_name }) => tool_name))].join(", ");
    if (denied) this.turn.emit(notice(say("runner.permissionDenied", { denied })));
    const text = result.result || result.errors.join("\n") || result.subtype;
    const reachedBound = result.subtype.startsWith("error_max_");
    this.unfinished = reachedBound ? text : undefined;
    const failure = { text, status: result.api_error_status, retryAfterSeconds: this.retryAfterSeconds };
    this.fault = result.is_error && !reachedBound ? faultOf(this.turn.speaker, failure) : null;
  }

  private bill({ model_usage_since_last_result: byModel, total_cost_usd: sessionCost }: Result): void {
    if (!byModel) {
      // An older client has only the session's total, which is this turn's cost unless it was resumed.
      if (!this.resumed) this.turn.emit(usageEvent(this.tokens, this.config.prices, sessionCost));
      return;
    }
    for (const used of Object.values(byModel)) {
      const input = used.inputTokens + used.cacheCreationInputTokens + used.cacheReadInputTokens;
      const tokens = addTokens(this.billed.tokens, {
        input,
        cached: used.cacheReadInputTokens,
        cacheWritten: used.cacheCreationInputTokens,
        output: used.outputTokens,
      });
      this.billed = { tokens, cost: this.billed.cost + used.costUSD };
    }
    // The bill also has the client's own calls, but lacks one that was cut short.
    if (this.billed.tokens.input >= this.tokens.input) this.tokens = this.billed.tokens;
    this.turn.emit(usageEvent(this.tokens, this.config.prices, this.billed.cost));
  }
}
