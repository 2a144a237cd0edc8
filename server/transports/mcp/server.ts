import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { type CallToolRequest, ListToolsRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { z } from "zod";
import type { CallerKind } from "@/lib/core/actor";
import type { Problem } from "@/lib/messages/refusal";
import { rendered } from "@/lib/messages/render";
import type { OperationName } from "@/lib/operations";
import { version } from "@/server/base/package";
import { type Call, toolsFor, useTool } from "./tools";

/** The board, as one caller reaches it. */
export interface Board {
  caller(): Promise<CallerKind>;
  call(name: OperationName, input: object, signal: AbortSignal): Promise<unknown>;
  problemOf(error: unknown): Problem;
}

const instructions =
  "Loopboard is a board of cards for agents. Unless you were handed a card, `claim` one. Work in its folder, " +
  "and end with one `writeback`. The server runs the checks itself, so say `done` only when they pass.";

/** The SDK checks the params itself. Its own schema here would call bad ones an internal error, and drop some keys. */
const toolCall = z.object({ method: z.literal("tools/call"), params: z.custom<CallToolRequest["params"]>() });

export function mcpServer(board: Board): Server {
  const server = new Server({ name: "loopboard", version }, { capabilities: { tools: {} }, instructions });
  server.setRequestHandler(ListToolsRequestSchema, async () => ({ tools: toolsFor(await board.caller()) }));
  server.setRequestHandler(toolCall, async ({ params }, { signal }) => {
    try {
      const call = ((name, input) => board.call(name, input, signal)) as Call;
      return { content: await useTool(call, params.name, params.arguments ?? {}) };
    } catch (error) {
      return { isError: true, content: [{ type: "text", text: JSON.stringify(rendered(board.problemOf(error))) }] };
    }
  });
  return server;
}
