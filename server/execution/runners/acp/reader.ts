import type { SessionUpdate, ToolCallContent, ToolCallUpdate } from "@agentclientprotocol/sdk";
import { z } from "zod";
import type { TurnEvent } from "@/lib/model/agent";
import type { Prices } from "@/lib/model/runners";
import { lastWords, type Tokens, tokenCount, usageEvent } from "@/server/execution/runners/common/usage";

const MESSAGE_KEPT = 8000;
const OPEN_CALLS = 100;
const INPUT_KEPT = 32_000;

/** Not yet in the stable protocol, so an agent may leave it out. */
const reportedTokens = z.object({
  usage: z.object({
    totalTokens: tokenCount,
    inputTokens: tokenCount,
    outputTokens: tokenCount,
    thoughtTokens: tokenCount,
    cachedReadTokens: tokenCount,
    cachedWriteTokens: tokenCount,
  }),
});

interface OpenCall {
  name: string;
  input: string;
  shown: boolean;
}

/** Turns an ACP session's updates into a transcript's events. */
export class AcpReader {
  private message = "";
  private messageOver = false;
  private cost: number | undefined;
  private start: { id: string; cost: number; resumable: boolean } | null = null;
  private sessionCost = 0;
  private readonly calls = new Map<string, OpenCall>();

  constructor(
    private readonly emit: (event: TurnEvent) => void,
    private readonly prices: Prices | undefined,
  ) {}

  get lastMessage(): string | null {
    return lastWords(this.message);
  }

  /** What the next turn can resume, with its cost so far. */
  get session(): { id: string; cost: number } | null {
    return this.start?.resumable ? { id: this.start.id, cost: this.sessionCost } : null;
  }

  /** Updates before this are an earlier turn's, which an agent plays back as it loads a session. */
  begin(session: { id: string; cost: number }, { resumable }: { resumable: boolean }): void {
    this.start = { ...session, resumable };
    this.sessionCost = session.cost;
  }

  read(update: SessionUpdate): void {
    if (!this.start) return;
    if (update.sessionUpdate === "agent_message_chunk" && update.content.type === "text") {
      this.message = ((this.messageOver ? "" : this.message) + update.content.text).slice(0, MESSAGE_KEPT);
      this.messageOver = false;
      this.emit({ type: "message", text: update.content.text });
    } else if (update.sessionUpdate === "agent_thought_chunk" && update.content.type === "text") {
      this.emit({ type: "thinking", text: update.content.text });
    } else if (update.sessionUpdate === "tool_call" || update.sessionUpdate === "tool_call_update") {
      this.readCall(update);
    } else if (update.sessionUpdate === "usage_update" && update.cost?.currency === "USD") {
      this.sessionCost = update.cost.amount;
      // An agent says zero for a model whose price it does not know.
      if (this.sessionCost <= this.start.cost || this.prices) return;
      this.cost = this.sessionCost - this.start.cost;
      this.emit({ type: "usage", usage: { costUsd: this.cost } });
    }
  }

  /** An agent announces a call before it knows the input, so the call is shown once it is under way. */
  readCall({ toolCallId: id, title, status, rawInput, content, rawOutput }: ToolCallUpdate): void {
    this.messageOver = true;
    const call = this.calls.get(id) ?? { name: (title ?? "tool").slice(0, INPUT_KEPT), input: "{}", shown: false };
    if (rawInput) call.input = JSON.stringify(rawInput).slice(0, INPUT_KEPT);
    if (!call.shown && status && status !== "pending") {
      call.shown = true;
      this.emit({ type: "tool_call", id, name: call.name, input: call.input });
    }
    if (status === "completed" || status === "failed") {
      this.calls.delete(id);
      const output = content?.map(textOf).join("\n") ?? JSON.stringify(rawOutput) ?? "";
      this.emit({ type: "tool_result", id, output, failed: status === "failed" });
    } else if (this.calls.size < OPEN_CALLS) this.calls.set(id, call);
  }

  readResponse(response: unknown): void {
    const used = reportedTokens.safeParse(response).data?.usage;
    if (!used) return;
    // Gemini CLI counts cached tokens as input, and OpenCode counts them apart. The total tells which.
    const cachedApart =
      used.totalTokens === used.inputTokens + used.outputTokens ? 0 : used.cachedReadTokens + used.cachedWriteTokens;
    const tokens: Tokens = {
      input: used.inputTokens + cachedApart,
      cached: Math.min(used.cachedReadTokens, used.inputTokens + cachedApart),
      cacheWritten: used.cachedWriteTokens,
      output: used.outputTokens + used.thoughtTokens,
    };
    this.emit(usageEvent(tokens, this.prices, this.cost));
  }
}

function textOf(part: ToolCallContent): string {
  if (part.type === "diff") return `Changed ${part.path}`;
  return part.type === "content" && part.content.type === "text" ? part.content.text : `[${part.type}]`;
}
