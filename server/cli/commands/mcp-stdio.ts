import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import type { CallerKind } from "@/lib/core/actor";
import { parse } from "@/lib/model/parse";
import { type OutputOf, operationNamed } from "@/lib/operations";
import { type ClientOptions, checkedToken, serverUrl, setting } from "@/server/cli/client/connection";
import { call, problemOf } from "@/server/cli/client/request";
import { type Board, mcpServer } from "@/server/transports/mcp/server";

const WHOAMI_MS = 3000;
const ADVICE = "Add an agent on the Agents page, and set LOOPBOARD_TOKEN to its token in this MCP server's settings.";

/** It finds the server anew for each call, so the two may start in any order. It never uses the owner's token. */
export async function bridge(options: ClientOptions): Promise<void> {
  const overHttp: Board["call"] = async (name, input, signal) => {
    const token = checkedToken(setting("LOOPBOARD_TOKEN"), ADVICE);
    return call({ token, url: serverUrl(options) }, name, input, { signal });
  };
  const whoami = async (signal: AbortSignal): Promise<OutputOf<"whoami">> =>
    (await overHttp("whoami", {}, signal)) as OutputOf<"whoami">;

  const server = mcpServer({
    // A client asks for the list once. With an agent's tools on it, each call can say what is wrong.
    caller: () =>
      whoami(AbortSignal.timeout(WHOAMI_MS)).then(
        ({ role, card }): CallerKind => (card ? "turn" : (role ?? "agent")),
        () => "agent",
      ),
    async call(name, given, signal) {
      const operation = operationNamed(name);
      // A route holds the card, which a turn may leave out.
      const card = "card" in operation.input.shape && !("card" in given) ? (await whoami(signal)).card : undefined;
      const input = { ...(card && { card }), ...given };
      parse(operation.input, input);
      return overHttp(name, input, signal);
    },
    problemOf,
  });
  await server.connect(new StdioServerTransport());
}
