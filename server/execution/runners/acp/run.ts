import {
  type ClientContext,
  client,
  type McpServer,
  PROTOCOL_VERSION,
  RequestError,
  type RequestPermissionRequest,
  type RequestPermissionResponse,
} from "@agentclientprotocol/sdk";
import type { ConfigOf } from "@/lib/agent/runner";
import type { Fault } from "@/lib/agent/turn";
import { briefing, NO_MCP } from "../briefing";
import { missingProgram, speakerOf } from "../client";
import { faultOf } from "../faults";
import { type WatchedTurn, watched } from "../watch";
import { AcpReader } from "./reader";
import { startAgent } from "./transport";

type Config = ConfigOf<"acp">;

/** Time for a cancelled agent to say what the turn cost. */
const CANCEL_MS = 1500;
const AUTH_REQUIRED = -32000;

/** An ACP session is tied to its folder, and every lease has a new one. So each turn starts from the packet. */
export const run = watched<Config>(async (config, turn) => {
  const missing = await missingProgram(config);
  if (missing || turn.signal.aborted) return { fault: missing, session: null, lastMessage: null };
  const stop = new AbortController();
  turn.signal.addEventListener("abort", () => setTimeout(() => stop.abort(), CANCEL_MS).unref());
  const { stream, ended } = startAgent(config, turn, stop.signal);
  const reader = new AcpReader(turn.emit, config.prices);

  const fault = await client({ name: "loopboard" })
    .onNotification("session/update", ({ params }) => reader.read(params.update))
    .onRequest("session/request_permission", ({ params }) => permit(params, reader, turn))
    .connectWith(stream, (agent) => converse(config, turn, agent, reader))
    .catch((error: unknown) => (error instanceof RequestError ? refusal(config, error) : undefined));
  stop.abort();
  const unexplained = await ended;
  return { fault: fault === undefined ? unexplained : fault, session: null, lastMessage: reader.lastMessage };
});

async function converse(
  config: Config,
  turn: WatchedTurn,
  agent: ClientContext,
  reader: AcpReader,
): Promise<Fault | null> {
  const hello = await agent.request("initialize", { protocolVersion: PROTOCOL_VERSION, clientCapabilities: {} });
  if (hello.protocolVersion !== PROTOCOL_VERSION) {
    return faultOf(speakerOf(config), { text: `It speaks ACP ${hello.protocolVersion}, not ${PROTOCOL_VERSION}.` });
  }
  const mcpServers: McpServer[] = [];
  // Gemini CLI connects to no MCP server in a folder that it does not trust.
  const refusesMcp = config.preset === "gemini" && !config.projectSettings;
  if (turn.mcp && !refusesMcp && hello.agentCapabilities?.mcpCapabilities?.http) {
    const headers = [{ name: "Authorization", value: `Bearer ${turn.mcp.token}` }];
    mcpServers.push({ type: "http", name: "loopboard", url: turn.mcp.url, headers });
  } else if (turn.mcp) turn.emit(NO_MCP);

  const { sessionId } = await agent.request("session/new", { cwd: turn.cwd, mcpServers });
  if (turn.signal.aborted) return null;
  turn.signal.addEventListener("abort", () => agent.notify("session/cancel", { sessionId }).catch(() => {}));
  const text = briefing(turn, { resumed: false, projectSettings: config.projectSettings });
  const response = await agent.request("session/prompt", { sessionId, prompt: [{ type: "text", text }] });
  reader.readResponse(response);
  if (response.stopReason !== "end_turn" && !turn.signal.aborted) {
    turn.emit({ type: "notice", text: `The agent stopped early: ${response.stopReason}.` });
  }
  return null;
}

/** Nobody is there to ask. "Always" would be saved in the user's own settings, so each use is allowed once. */
function permit(
  { toolCall, options }: RequestPermissionRequest,
  reader: AcpReader,
  turn: WatchedTurn,
): RequestPermissionResponse {
  const once = options.find(({ kind }) => kind === "allow_once");
  if (!once || turn.signal.aborted) return { outcome: { outcome: "cancelled" } };
  reader.readCall({ ...toolCall, status: "in_progress" });
  return { outcome: { outcome: "selected", optionId: once.optionId } };
}

function refusal(config: Config, { code, message, data }: RequestError): Fault {
  const { details } = Object(data);
  const status = code === AUTH_REQUIRED ? 401 : code === 401 || code === 429 ? code : null;
  return faultOf(speakerOf(config), { text: typeof details === "string" ? `${message}: ${details}` : message, status });
}
