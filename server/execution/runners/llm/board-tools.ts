import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { jsonSchema, type ToolSet, tool } from "ai";
import { contentText } from "../content";
import { wholeWords } from "../faults";
import type { TurnRequest } from "../runner";
import { LONGEST_RESULT } from "./files";

export interface BoardTools {
  tools: ToolSet;
  close(): Promise<void>;
}

/** Loopboard's MCP tools, as any other client sees them. */
export async function connectBoard({ mcp, signal }: TurnRequest): Promise<BoardTools> {
  const client = new Client({ name: "loopboard-llm", version: "1" });
  const close = (): Promise<void> => client.close();
  if (!mcp) return { tools: {}, close };
  const requestInit = { headers: { authorization: `Bearer ${mcp.token}` } };
  // The SDK never takes its listener off a signal, so each request gets one of its own.
  const options = (): { signal: AbortSignal } => ({ signal: AbortSignal.any([signal]) });
  try {
    await client.connect(new StreamableHTTPClientTransport(new URL(mcp.url), { requestInit }), options());
    const { tools } = await client.listTools({}, options());
    const entries = tools.map(({ name, description, inputSchema }) => [
      name,
      tool({
        description,
        inputSchema: jsonSchema<Record<string, unknown>>(inputSchema as never),
        async execute(input) {
          const { content, isError } = await client.callTool({ name, arguments: input }, undefined, options());
          const text = wholeWords(contentText.parse(content), LONGEST_RESULT);
          if (isError) throw new Error(text);
          return text;
        },
      }),
    ]);
    return { tools: Object.fromEntries(entries), close };
  } catch (error) {
    await close();
    throw new Error(`Loopboard's MCP server at ${mcp.url} did not answer: ${error}`);
  }
}
