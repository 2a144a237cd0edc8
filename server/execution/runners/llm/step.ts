import { type LanguageModel, type ModelMessage, streamText, type ToolSet } from "ai";
import type { WatchedTurn } from "../watch";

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
