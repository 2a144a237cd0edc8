import { WebStandardStreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/webStandardStreamableHttp.js";
import { type Actor, callerKind } from "@/lib/core/actor";
import { problemOf } from "@/server/base/problem";
import type { Perform } from "@/server/jobs/runtime";
import { mcpServer } from "./server";

/** Stateless: each request gets a server of its own, so a restart loses no session. */
export async function answerMcp(
  request: Request,
  parsedBody: object,
  actor: Actor,
  perform: Perform,
): Promise<Response> {
  const server = mcpServer({
    caller: async () => callerKind(actor),
    call: (name, input) => perform(actor, name, input, { signal: request.signal }),
    problemOf,
  });
  const transport = new WebStandardStreamableHTTPServerTransport({ enableJsonResponse: true });
  await server.connect(transport);
  try {
    return await transport.handleRequest(request, { parsedBody });
  } finally {
    await server.close();
  }
}
