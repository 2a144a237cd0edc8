import type { AnyMessage, Stream } from "@agentclientprotocol/sdk";
import { z } from "zod";
import type { Fault } from "@/lib/model/agent";
import type { AcpPreset, ConfigOf } from "@/lib/model/runners";
import { startClient } from "../client";
import type { WatchedTurn } from "../watch";

const presetArguments: Record<AcpPreset, string[]> = { cursor: ["acp"], gemini: ["--acp"], opencode: ["acp"] };
const rpcMessage = z.looseObject({ jsonrpc: z.literal("2.0") });

/** ACP has no word for a repository's own settings, so each client is told in its own way. */
function trustVariables({ preset, projectSettings = false }: ConfigOf<"acp">): Record<string, string> {
  if (preset === "gemini") return { GEMINI_CLI_TRUST_WORKSPACE: String(projectSettings) };
  return preset === "opencode" && !projectSettings ? { OPENCODE_DISABLE_PROJECT_CONFIG: "1" } : {};
}

/** Starts the agent, as a stream of messages. The SDK's own reader would log stray output on the server's console. */
export function startAgent(
  config: ConfigOf<"acp">,
  turn: WatchedTurn,
  signal: AbortSignal,
): { stream: Stream; ended: Promise<Fault> } {
  let incoming: ReadableStreamDefaultController<AnyMessage> | null = null;
  const readable = new ReadableStream<AnyMessage>({
    start(controller) {
      incoming = controller;
    },
    cancel() {
      incoming = null;
    },
  });
  const { stdin, ended } = startClient(config, turn, {
    args: config.args ?? (config.preset ? presetArguments[config.preset] : []),
    env: trustVariables(config),
    signal,
    schema: rpcMessage,
    onMessage: (message) => incoming?.enqueue(message as AnyMessage),
  });
  const writable = new WritableStream<AnyMessage>({
    write: (message) => void stdin.write(`${JSON.stringify(message)}\n`),
  });
  return { stream: { readable, writable }, ended: ended.finally(() => incoming?.close()) };
}
