import { randomUUID } from "node:crypto";

export type Reply = ({ text: string } | { tool: string; namespace?: string; input: unknown }) & {
  /** It reached the limit on output tokens. */
  cutOff?: true;
  /** How many of its input tokens were written to the cache. */
  cacheWrite?: number;
  /** It thinks first, and signs that. */
  signature?: string;
};
export type Protocol = (reply: Reply, model: string) => { events: object[]; whole: object };

/** What every reply says that it used. */
export const replyTokens = { input: 1000, output: 50 };

export const THOUGHT = "Let me think.";

const id = (prefix: string): string => `${prefix}_${randomUUID().replaceAll("-", "")}`;

const argumentsOf = ({ input, cutOff }: Extract<Reply, { tool: string }>): string =>
  JSON.stringify(input).slice(0, cutOff && -4);

const anthropic: Protocol = (reply, model) => {
  const isText = "text" in reply;
  const block = isText
    ? { type: "text", text: "" }
    : { type: "tool_use", id: id("toolu"), name: reply.tool, input: {} };
  const delta = isText
    ? { type: "text_delta", text: reply.text }
    : { type: "input_json_delta", partial_json: argumentsOf(reply) };
  const { signature, cutOff, cacheWrite = 0 } = reply;
  const stop = { stop_reason: cutOff ? "max_tokens" : isText ? "end_turn" : "tool_use", stop_sequence: null };
  const usage = {
    input_tokens: replyTokens.input - cacheWrite,
    cache_creation_input_tokens: cacheWrite,
    output_tokens: replyTokens.output,
  };
  const thinking = [
    { type: "content_block_start", index: 0, content_block: { type: "thinking", thinking: "" } },
    { type: "content_block_delta", index: 0, delta: { type: "thinking_delta", thinking: THOUGHT } },
    { type: "content_block_delta", index: 0, delta: { type: "signature_delta", signature } },
    { type: "content_block_stop", index: 0 },
  ];
  const index = signature ? 1 : 0;
  const message = { id: id("msg"), type: "message", role: "assistant", model };
  return {
    events: [
      { type: "message_start", message: { ...message, content: [], usage: { ...usage, output_tokens: 1 } } },
      ...(signature ? thinking : []),
      { type: "content_block_start", index, content_block: block },
      { type: "content_block_delta", index, delta },
      { type: "content_block_stop", index },
      { type: "message_delta", delta: stop, usage: { output_tokens: usage.output_tokens } },
      { type: "message_stop" },
    ],
    whole: { ...message, ...stop, usage, content: [{ ...block, ...(isText ? reply : { input: reply.input }) }] },
  };
};

const responses: Protocol = (reply) => {
  const item =
    "text" in reply
      ? { type: "message", id: id("msg"), role: "assistant", content: [{ type: "output_text", text: reply.text }] }
      : {
          type: "function_call",
          call_id: id("call"),
          name: reply.tool,
          namespace: reply.namespace,
          arguments: JSON.stringify(reply.input),
          ...(reply.tool === "tool_search" && {
            type: "tool_search_call",
            execution: "client",
            arguments: reply.input,
          }),
        };
  const { input, output } = replyTokens;
  const usage = { input_tokens: input, output_tokens: output, total_tokens: input + output };
  const response = { id: id("resp"), output: [item], usage };
  return {
    events: [
      { type: "response.created", response: { id: response.id } },
      { type: "response.output_item.done", item },
      { type: "response.completed", response },
    ],
    whole: response,
  };
};

const chat: Protocol = (reply, model) => {
  const call = "tool" in reply && { name: reply.tool, arguments: argumentsOf(reply) };
  const { signature, cutOff } = reply;
  // Gemini signs a tool call. OpenRouter sends Claude's thinking in pieces, and its signature last.
  const signed = signature &&
    model.startsWith("gemini") && { extra_content: { google: { thought_signature: signature } } };
  const pieces = signature && !signed ? [{ text: THOUGHT.slice(0, 3) }, { text: THOUGHT.slice(3) }, { signature }] : [];
  const detail = { type: "reasoning.text", format: "anthropic-claude-v1", index: 0 };
  const content = "text" in reply ? reply.text : null;
  const calls = call ? { tool_calls: [{ index: 0, id: id("call"), type: "function", function: call, ...signed }] } : {};
  const message = { role: "assistant", content, ...calls };
  const end = { index: 0, finish_reason: cutOff ? "length" : call ? "tool_calls" : "stop" };
  const { input, output } = replyTokens;
  const usage = { prompt_tokens: input, completion_tokens: output, total_tokens: input + output };
  const head = { id: id("chatcmpl"), created: 1, model };
  return {
    events: [
      ...pieces.map((piece) => ({
        ...head,
        choices: [{ index: 0, delta: { reasoning: piece.text, reasoning_details: [{ ...detail, ...piece }] } }],
      })),
      { ...head, choices: [{ index: 0, delta: message }] },
      { ...head, choices: [{ ...end, delta: {} }], usage },
    ],
    whole: { ...head, choices: [{ ...end, message }], usage },
  };
};

const gemini: Protocol = (reply) => {
  const part = "text" in reply ? reply : { functionCall: { name: reply.tool, args: reply.input } };
  const { input, output } = replyTokens;
  const whole = {
    candidates: [{ content: { role: "model", parts: [part] }, finishReason: "STOP" }],
    usageMetadata: { promptTokenCount: input, candidatesTokenCount: output, totalTokenCount: input + output },
  };
  return { events: [whole], whole };
};

export const protocols: Record<string, Protocol> = {
  "/v1/messages": anthropic,
  "/v1/responses": responses,
  "/v1/chat/completions": chat,
  "/v1beta/models/gemini-2.5-pro:streamGenerateContent": gemini,
  "/v1beta/models/gemini-2.5-pro:generateContent": gemini,
};
