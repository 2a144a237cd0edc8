import {
  type AnyMessage,
  type ClientContext,
  type ContentBlock,
  client,
  type InitializeResponse,
  type McpServer,
  PROTOCOL_VERSION,
  RequestError,
  type RequestPermissionRequest,
  type RequestPermissionResponse,
  type Stream,
} from "@agentclientprotocol/sdk";
import { z } from "zod";
import { tryJson } from "@/lib/core/json";
import { say } from "@/lib/messages/message";
import type { Fault } from "@/lib/model/agent";
import type { ConfigOf } from "@/lib/model/runners";
import {
  briefing,
  type ClientTurn,
  FRESH_SESSION,
  NO_MCP,
  startClient,
} from "@/server/execution/runners/common/client";
import { faultOf } from "@/server/execution/runners/common/faults";
import { picturesToSend, withCaptions } from "@/server/execution/runners/common/pictures";
import type { TurnResult } from "@/server/execution/runners/common/runner";
import { AcpReader } from "./reader";

type Config = ConfigOf<"acp">;

/** Time for a cancelled agent to say what the turn cost. */
const CANCEL_MS = 1500;
const AUTH_REQUIRED = -32000;

/** An agent reports the cost of its whole session, so the next turn's count starts from `cost`. */
const sessionSchema = z.object({ id: z.string().max(200), cost: z.number().min(0) });
type Session = z.infer<typeof sessionSchema>;

export async function runAgent(config: Config, turn: ClientTurn): Promise<TurnResult> {
  const stop = new AbortController();
  turn.signal.addEventListener("abort", () => setTimeout(() => stop.abort(), CANCEL_MS).unref());
  const { stream, ended } = startAgent(config, turn, stop.signal);
  const reader = new AcpReader(turn.emit, config.prices);

  const ending = await client({ name: "loopboard" })
    .onNotification("session/update", ({ params }) => reader.read(params.update))
    .onRequest("session/request_permission", ({ params }) => permit(params, reader, turn))
    .connectWith(stream, (agent) => converse(config, turn, agent, reader))
    .catch((error: unknown) => (error instanceof RequestError ? { fault: refusal(turn, error) } : undefined));
  stop.abort();
  const unexplained = await ended;
  const session = reader.session && JSON.stringify(reader.session satisfies Session);
  return { ...(ending ?? { fault: unexplained }), session, lastMessage: reader.lastMessage };
}

function resumeMethod({ agentCapabilities: can }: InitializeResponse): "session/resume" | "session/load" | null {
  return can?.sessionCapabilities?.resume ? "session/resume" : can?.loadSession ? "session/load" : null;
}

/** Null where the agent no longer has the session, or the card has left the folder that the session is tied to. */
async function resumeSession(
  agent: ClientContext,
  method: string,
  turn: ClientTurn,
  mcpServers: McpServer[],
): Promise<Session | null> {
  const earlier = sessionSchema.safeParse(tryJson(turn.session ?? "")).data;
  if (!earlier || turn.moved) return null;
  return agent.request(method, { cwd: turn.cwd, mcpServers, sessionId: earlier.id }).then(
    () => earlier,
    () => null,
  );
}

async function converse(
  config: Config,
  turn: ClientTurn,
  agent: ClientContext,
  reader: AcpReader,
): Promise<Pick<TurnResult, "fault" | "unfinished">> {
  const hello = await agent.request("initialize", { protocolVersion: PROTOCOL_VERSION, clientCapabilities: {} });
  if (hello.protocolVersion !== PROTOCOL_VERSION) {
    return {
      fault: faultOf(turn.speaker, { text: `It speaks ACP ${hello.protocolVersion}, not ${PROTOCOL_VERSION}.` }),
    };
  }
  const mcpServers: McpServer[] = [];
  // Gemini CLI connects to no MCP server in a folder that it does not trust.
  const refusesMcp = config.preset === "gemini" && !config.projectSettings;
  if (turn.mcp && !refusesMcp && hello.agentCapabilities?.mcpCapabilities?.http) {
    const headers = [{ name: "Authorization", value: `Bearer ${turn.mcp.token}` }];
    mcpServers.push({ type: "http", name: "loopboard", url: turn.mcp.url, headers });
  } else if (turn.mcp) turn.emit(NO_MCP);

  const resume = resumeMethod(hello);
  const earlier = resume && (await resumeSession(agent, resume, turn, mcpServers));
  if (turn.session && !earlier) turn.emit(FRESH_SESSION);
  const { sessionId } = earlier
    ? { sessionId: earlier.id }
    : await agent.request("session/new", { cwd: turn.cwd, mcpServers });
  reader.begin(earlier ?? { id: sessionId, cost: 0 }, { resumable: resume !== null });
  if (turn.signal.aborted) return { fault: null };
  turn.signal.addEventListener("abort", () => agent.notify("session/cancel", { sessionId }).catch(() => {}));
  const text = briefing(turn, { resumed: earlier !== null, projectSettings: config.projectSettings });
  const pictures = hello.agentCapabilities?.promptCapabilities?.image ? picturesToSend(turn, earlier !== null) : [];
  const prompt: ContentBlock[] = [
    { type: "text", text: withCaptions(text, pictures) },
    ...pictures.map(({ type, content }) => ({
      type: "image" as const,
      mimeType: type,
      data: content.toString("base64"),
    })),
  ];
  const response = await agent.request("session/prompt", { sessionId, prompt });
  reader.readResponse(response);
  if (response.stopReason === "end_turn" || turn.signal.aborted) return { fault: null };
  return { fault: null, unfinished: say("runner.agentStoppedEarly", { stopReason: response.stopReason }) };
}

/** Nobody is there to ask. "Always" would be saved in the user's own settings, so each use is allowed once. */
function permit(
  { toolCall, options }: RequestPermissionRequest,
  reader: AcpReader,
  turn: ClientTurn,
): RequestPermissionResponse {
  const once = options.find(({ kind }) => kind === "allow_once");
  if (!once || turn.signal.aborted) return { outcome: { outcome: "cancelled" } };
  reader.readCall({ ...toolCall, status: "in_progress" });
  return { outcome: { outcome: "selected", optionId: once.optionId } };
}

function refusal(turn: ClientTurn, { code, message, data }: RequestError): Fault {
  const { details } = Object(data);
  const status = code === AUTH_REQUIRED ? 401 : code >= 400 && code < 600 ? code : null;
  return faultOf(turn.speaker, { text: typeof details === "string" ? `${message}: ${details}` : message, status });
}

const rpcMessage = z.looseObject({ jsonrpc: z.literal("2.0") });

/** ACP has no word for a repository's own settings, so each client is told in its own way. */
function trustVariables({ preset, projectSettings = false }: Config): Record<string, string> {
  if (preset === "gemini") return { GEMINI_CLI_TRUST_WORKSPACE: String(projectSettings) };
  return preset === "opencode" && !projectSettings ? { OPENCODE_DISABLE_PROJECT_CONFIG: "1" } : {};
}

/** Starts the agent, as a stream of messages. The SDK's own reader would log stray output on the server's console. */
function startAgent(config: Config, turn: ClientTurn, signal: AbortSignal): { stream: Stream; ended: Promise<Fault> } {
  let incoming: ReadableStreamDefaultController<AnyMessage> | null = null;
  const readable = new ReadableStream<AnyMessage>({
    start(controller) {
      incoming = controller;
    },
    cancel() {
      incoming = null;
    },
  });
  const { stdin, ended } = startClient(turn, {
    args: turn.program.args,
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
