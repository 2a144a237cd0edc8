import type { MetadataExtractor } from "@ai-sdk/openai-compatible";
import type { JSONValue, ModelMessage, ProviderMetadata } from "ai";
import { z } from "zod";
import { wholeWords } from "@/server/execution/runners/common/faults";

export const HISTORY_TOKENS = 80_000;
const CHARACTERS_A_TOKEN = 4;
/** Cutting well below the limit keeps the provider's cache good for many calls. */
const CUT_TO = 0.6;

export const tokensIn = (value: unknown): number => JSON.stringify(value).length / CHARACTERS_A_TOKEN;

/** Drops the oldest exchanges of a long history. This turn's prompt stays, and so does each call with its result. */
export function fitted(messages: ModelMessage[], prompt: ModelMessage, tokens: number): ModelMessage[] {
  const sizes = messages.map(tokensIn);
  let size = sizes.reduce((sum, one) => sum + one, 0);
  if (size <= tokens) return messages;
  const promptAt = messages.indexOf(prompt);
  const lastReply = messages.findLastIndex(({ role }) => role !== "tool");
  let from = 0;
  for (; from < lastReply && (size > tokens * CUT_TO || messages[from]?.role === "tool"); from++) {
    if (from !== promptAt) size -= sizes[from] ?? 0;
  }
  if (from === Number(promptAt === 0)) return messages;
  const opening: ModelMessage = promptAt < from ? prompt : { role: "user", content: "[Older messages were left out.]" };
  return unbound([opening, ...messages.slice(from)]);
}

/** Shortens the tools' results of one step, so that together they take about so many tokens at most. */
export function withResultsWithin(messages: ModelMessage[], tokens: number): ModelMessage[] {
  return messages.map((message) => {
    if (message.role !== "tool" || tokensIn(message) <= tokens) return message;
    const share = tokens / tokensIn(message) / 2;
    const content = message.content.map((part) => {
      if (part.type !== "tool-result" || (part.output.type !== "text" && part.output.type !== "error-text"))
        return part;
      const { value } = part.output;
      const kept = Math.max(100, Math.floor(value.length * share));
      if (value.length <= 2 * kept) return part;
      const cut = `${wholeWords(value, kept)}\n[The middle is left out, to fit the context]\n${value.slice(-kept).replace(/^\S*/, "")}`;
      return { ...part, output: { ...part.output, value: cut } };
    });
    return { ...message, content };
  });
}

/** OpenRouter's record of a model's reasoning, which has to go back as it came. */
const detailsSchema = z.array(z.record(z.string(), z.json())).catch([]);
type Detail = z.infer<typeof detailsSchema>[number];

/**
 * Claude's thinking is signed together with all that came before it, and is refused once any of that has changed. It may
 * be left out. Other models' signatures hold through such a change, and may not be left out.
 */
export function unbound(messages: ModelMessage[]): ModelMessage[] {
  return messages.flatMap((message): ModelMessage[] => {
    if (message.role !== "assistant" || typeof message.content === "string") return [message];
    const details = detailsSchema.parse(message.providerOptions?.openaiCompatible?.reasoning_details);
    const viaRouter = details.some(({ format }) => String(format).startsWith("anthropic"));
    const content = message.content.filter(
      (part) => part.type !== "reasoning" || !(viaRouter || part.providerOptions?.anthropic),
    );
    return content.length > 0 ? [viaRouter ? { role: "assistant", content } : { ...message, content }] : [];
  });
}

/** A detail's text arrives in pieces, and its signature after them. */
function addPiece(details: Detail[], piece: Detail): void {
  const last = details.at(-1);
  if (!last || last.type !== piece.type || last.index !== piece.index || "data" in piece) details.push({ ...piece });
  else {
    for (const [name, value] of Object.entries(piece)) {
      if (value) last[name] = name === "text" || name === "summary" ? `${last[name] ?? ""}${value}` : value;
    }
  }
}

/** The library itself drops these. */
export const reasoningDetails: MetadataExtractor = {
  extractMetadata: async () => undefined,
  createStreamExtractor() {
    const details: Detail[] = [];
    return {
      processChunk(chunk) {
        for (const piece of detailsSchema.parse(Object(chunk).choices?.[0]?.delta?.reasoning_details))
          addPiece(details, piece);
      },
      buildMetadata: () =>
        details.length > 0 ? { openaiCompatible: { reasoning_details: details as JSONValue } } : undefined,
    };
  },
};

/** Puts what `reasoningDetails` found where the library sends it back from. */
export function withDetails(messages: ModelMessage[], { openaiCompatible }: ProviderMetadata = {}): ModelMessage[] {
  return messages.map((message) =>
    message.role === "assistant" && openaiCompatible ? { ...message, providerOptions: { openaiCompatible } } : message,
  );
}
