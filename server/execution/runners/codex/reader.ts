import { createReadStream } from "node:fs";
import { stat } from "node:fs/promises";
import { text } from "node:stream/consumers";
import { glob } from "tinyglobby";
import { z } from "zod";
import { tryJson } from "@/lib/core/json";
import type { TurnEvent } from "@/lib/model/agent";
import { contentText, noTokens, sessionId, type Tokens, tokenCount } from "@/server/execution/runners/common/usage";

const threadTokens = z
  .object({ input_tokens: tokenCount, cached_input_tokens: tokenCount, output_tokens: tokenCount })
  .transform(
    (used): Tokens => ({ input: used.input_tokens, cached: used.cached_input_tokens, output: used.output_tokens }),
  );

const problem = z.object({ message: z.string() });
const call = { id: z.string(), status: z.string().optional() };

const item = z.discriminatedUnion("type", [
  z.object({ type: z.enum(["agent_message", "reasoning"]), text: z.string() }),
  z.object({ type: z.literal("error"), message: z.string() }),
  z.object({ type: z.literal("command_execution"), ...call, command: z.string(), aggregated_output: contentText }),
  z.object({
    type: z.literal("file_change"),
    ...call,
    changes: z.array(z.object({ path: z.string(), kind: z.string() })),
  }),
  z.object({ type: z.literal("web_search"), ...call, query: z.string() }),
  z.object({
    type: z.literal("mcp_tool_call"),
    ...call,
    server: z.string(),
    tool: z.string(),
    arguments: z.unknown(),
    result: z.object({ content: contentText }).nullish(),
    error: problem.nullish(),
  }),
]);
type Item = z.infer<typeof item>;

/** Null for a kind of message that says nothing of use here. */
export const codexMessage = z.union([
  z.discriminatedUnion("type", [
    z.object({ type: z.literal("thread.started"), thread_id: sessionId }),
    z.object({ type: z.literal("turn.completed"), usage: threadTokens }),
    z.object({ type: z.literal("turn.failed"), error: problem }),
    z.object({ type: z.literal("error"), message: z.string() }),
    z.object({ type: z.enum(["item.started", "item.completed"]), item }),
  ]),
  z.object({ type: z.string().regex(/^(thread|turn|item)\./) }).transform(() => null),
]);

/** What an item shows when it starts, and when it is complete. */
export function eventsOf(item: Item): { start?: Extract<TurnEvent, { type: "tool_call" }>; end: TurnEvent } {
  if ("text" in item)
    return { end: { type: item.type === "reasoning" ? "thinking" : "message", text: `${item.text}\n` } };
  if (item.type === "error") return { end: { type: "output", text: `${item.message}\n` } };
  const { name, input, output = "" } = toolOf(item);
  const failed = item.status === "failed" || item.status === "declined";
  return {
    start: { type: "tool_call", id: item.id, name, input: JSON.stringify(input ?? {}) },
    end: { type: "tool_result", id: item.id, output, failed },
  };
}

function toolOf(item: Extract<Item, { id: string }>): { name: string; input: unknown; output?: string } {
  switch (item.type) {
    case "command_execution":
      return { name: "shell", input: { command: item.command }, output: item.aggregated_output };
    case "file_change":
      return { name: "apply_patch", input: { changes: item.changes } };
    case "web_search":
      return { name: "web_search", input: { query: item.query } };
    case "mcp_tool_call":
      return {
        name: `mcp__${item.server}__${item.tool}`,
        input: item.arguments,
        output: item.error?.message ?? item.result?.content,
      };
  }
}

const TAIL_BYTES = 256_000;
const countLine = z.object({ payload: z.object({ info: z.object({ total_token_usage: threadTokens }) }) });

/**
 * Codex prints its tokens only when a turn ends well, and as totals for the whole thread. Its own record of the
 * thread has them after every call, so a bound can hold during the turn and a stopped turn is still counted.
 */
export class CodexMeter {
  total: Tokens;
  private record: string | undefined;

  constructor(
    /** CODEX_HOME, as the client has it. */
    private readonly home: string,
    private readonly before: Tokens = noTokens,
    private readonly onUsed: (thisTurn: Tokens) => void,
  ) {
    this.total = before;
  }

  set(total: Tokens): void {
    if (total.input + total.output <= this.total.input + this.total.output) return;
    this.total = total;
    const used = (field: "input" | "cached" | "output"): number => Math.max(0, total[field] - this.before[field]);
    this.onUsed({ input: used("input"), cached: used("cached"), output: used("output") });
  }

  async readRecord(thread: string): Promise<void> {
    try {
      this.record ??= (await glob(`sessions/*/*/*/rollout-*-${thread}.jsonl`, { cwd: this.home, absolute: true }))[0];
      if (!this.record) return;
      const start = Math.max(0, (await stat(this.record)).size - TAIL_BYTES);
      const line = (await text(createReadStream(this.record, { start })))
        .split("\n")
        .findLast((line) => line.includes('"total_token_usage"'));
      const total = countLine.safeParse(tryJson(line ?? "")).data?.payload.info.total_token_usage;
      if (total) this.set(total);
    } catch {
      // The record is Codex's own file. Without it, the count at the turn's end still stands.
    }
  }
}
