import { createHash } from "node:crypto";
import { THOUGHT } from "./protocols";

/** What the providers' own documents and errors say that they refuse. A model's name decides which rules it has. */

const BOUND = "Invalid `signature` in `thinking` block. The block is bound to a different conversation.";
const GEMINI_SIGNATURE = "signed-by-gemini";

const blocksOf = ({ content }) => (Array.isArray(content) ? content : []);

/** A signature covers the system prompt, the tools and every earlier message, but for their thinking and cache marks. */
function digestOf({ system, tools }, messages): string {
  const covered = (key, value) => {
    if (["cache_control", "reasoning_details", "reasoning_content"].includes(key)) return undefined;
    return Array.isArray(value) ? value.filter((block) => block?.type !== "thinking") : value;
  };
  return createHash("sha256")
    .update(JSON.stringify([system, tools, messages], covered))
    .digest("base64");
}

/** The models "claude-thinking" and "gemini-3" think before each reply. */
export function signatureFor(request): string | undefined {
  if (request.model === "claude-thinking") return digestOf(request, request.messages);
  return request.model === "gemini-3" ? GEMINI_SIGNATURE : undefined;
}

function ofAnthropic(request): string | undefined {
  const { messages, max_tokens } = request;
  if (!max_tokens) return "max_tokens: Field required";
  if (messages.at(-1).role === "assistant") return "The conversation must end with a user message.";
  for (const [at, message] of messages.entries()) {
    if (message.content.length === 0 && message.role !== "system") return "All messages must have non-empty content.";
    const answered = blocksOf(messages[at + 1] ?? {}).map((block) => block.tool_use_id);
    for (const { type, id, signature, thinking } of blocksOf(message)) {
      if (type === "tool_use" && !answered.includes(id))
        return "`tool_use` ids were found without `tool_result` blocks.";
      if (type === "thinking" && (thinking !== THOUGHT || signature !== digestOf(request, messages.slice(0, at))))
        return BOUND;
    }
  }
}

function ofChat(request): string | undefined {
  const { messages, model } = request;
  // "my-deployment" is one of them under a name of the user's own, as on Azure.
  if (/^(gpt-5|my-deployment)/.test(model) && "max_tokens" in request)
    return "Unsupported parameter: 'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead.";
  const turnStart = messages.findLastIndex(({ role }) => role === "user");
  for (const [at, { tool_calls: calls = [], reasoning_details: details = [] }] of messages.entries()) {
    if (calls.some(({ id }) => !messages.some(({ tool_call_id }) => tool_call_id === id)))
      return "An assistant message with 'tool_calls' must be followed by tool messages.";
    const signed = calls[0]?.extra_content?.google?.thought_signature === GEMINI_SIGNATURE;
    if (model === "gemini-3" && at > turnStart && calls.length > 0 && !signed)
      return "Function call is missing a thought_signature in functionCall parts.";
    if (
      details.some(({ text, signature }) => text !== THOUGHT || signature !== digestOf(request, messages.slice(0, at)))
    )
      return BOUND;
  }
}

export function refusalOf(path: string, request): string | undefined {
  if (path.startsWith("/v1/messages")) return ofAnthropic(request);
  return path.startsWith("/v1/chat/") ? ofChat(request) : undefined;
}

/** Ollama refuses nothing. It keeps the system prompt and the last message, and drops the oldest that do not fit. */
export function withinContext(request, tokens: number): object {
  const messages = [...request.messages];
  while (messages.length > 2 && JSON.stringify([request.tools, messages]).length / 3.5 > tokens) messages.splice(1, 1);
  return { ...request, messages };
}
