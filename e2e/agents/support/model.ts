import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text as readText } from "node:stream/consumers";
import { protocols, type Reply } from "./protocols";
import { refusalOf, signatureFor, withinContext } from "./rules";

export const DUMMY_KEY = "dummy-key-for-the-scripted-model";

type Answer =
  | { say: string }
  /** A shell command, through whichever tool the client has for that. */
  | { run: string }
  /** A tool by its last name: "writeback" also finds `mcp__loopboard__writeback`. */
  | { call: string; input: unknown };

export type Step =
  | (Answer & Pick<Reply, "cutOff" | "cacheWrite">)
  | { status: number; retryAfterSeconds?: number; headers?: Record<string, string>; body?: unknown }
  | { broken: "hang" | "garbage" };

export interface ModelRequest {
  /** The whole request as JSON text: the prompt, the history and the tools' results. */
  body: string;
  tools: { name: string; namespace?: string }[];
  key: string | undefined;
}

type Planned = Step | ((request: ModelRequest) => Step);

export interface ScriptedModel {
  /** The origin, without `/v1`. */
  url: string;
  /** The requests that the script answered. */
  requests: ModelRequest[];
  /** Why it refused a request, as the provider would have. */
  refusals: string[];
  /** One step for each request from now on, then `otherwise` for ever. */
  play(steps: Planned[], otherwise?: Planned): void;
  close(): Promise<void>;
}

interface ToolSpec {
  type?: string;
  name?: string;
  function?: { name: string };
  tools?: ToolSpec[];
  functionDeclarations?: ToolSpec[];
}

const shellTools: Record<string, (command: string) => object> = {
  Bash: (command) => ({ command }),
  bash: (command) => ({ command, description: "Run a command" }),
  exec_command: (cmd) => ({ cmd, login: false }),
  run_shell_command: (command) => ({ command }),
  run: (command) => ({ command }),
};

const errors: Record<number, { type: string; message: string }> = {
  401: { type: "authentication_error", message: "Invalid API key" },
  429: { type: "rate_limit_error", message: "Rate limit reached. Please try again in 2s." },
};

interface ModelOptions {
  /** An address of loopback. */
  host?: string;
  /** It is Ollama, with a context of this many tokens. */
  ollamaContext?: number;
}

/** A model that follows a script, on loopback. It speaks Anthropic's, Google's and both of OpenAI's protocols. */
export async function startModel({ host = "127.0.0.1", ollamaContext }: ModelOptions = {}): Promise<ScriptedModel> {
  const requests: ModelRequest[] = [];
  const refusals: string[] = [];
  const loaded = new Set<string>();
  let script: Planned[] = [];
  let afterwards: Planned = { say: "Done." };

  async function answer(incoming: IncomingMessage, response: ServerResponse): Promise<unknown> {
    const protocol = protocols[incoming.url?.split("?")[0] ?? ""];
    const sent = await readText(incoming);
    const json = (status: number, value: unknown, headers = {}): unknown =>
      response.writeHead(status, { "content-type": "application/json", ...headers }).end(JSON.stringify(value));
    if (ollamaContext && incoming.url === "/api/ps") {
      return json(200, { models: [...loaded].map((name) => ({ name, model: name, context_length: ollamaContext })) });
    }
    if (ollamaContext && incoming.url === "/api/generate") {
      loaded.add(`${JSON.parse(sent).model}:latest`);
      return json(200, { done: true, done_reason: "load" });
    }
    if (!protocol || incoming.method !== "POST") return response.writeHead(404).end();
    const asked = JSON.parse(sent);
    const refusal = refusalOf(incoming.url ?? "", asked);
    if (refusal) {
      refusals.push(refusal);
      return json(400, { type: "error", error: { type: "invalid_request_error", message: refusal } });
    }
    const body = ollamaContext ? JSON.stringify(withinContext(asked, ollamaContext)) : sent;
    const { tools = [], input = [], model, stream = incoming.url?.endsWith("alt=sse") } = asked;
    const { headers } = incoming;
    const key = (headers["x-api-key"] ?? headers["x-goog-api-key"] ?? headers.authorization)
      ?.toString()
      .replace("Bearer ", "");
    const request = { body, tools: toolsIn([...tools, ...input.flatMap((item: ToolSpec) => item.tools ?? [])]), key };
    // A request with no tools is a client's own errand, such as naming its session.
    const isErrand = request.tools.length === 0;
    if (!isErrand) requests.push(request);
    const planned = isErrand ? { say: "A title" } : (script.shift() ?? afterwards);
    const step = typeof planned === "function" ? planned(request) : planned;

    if ("status" in step) {
      if (step.retryAfterSeconds) response.setHeader("retry-after", step.retryAfterSeconds);
      const error = errors[step.status] ?? { type: "api_error", message: "Something broke" };
      return json(step.status, step.body ?? { type: "error", error: { ...error, code: step.status } }, step.headers);
    }
    if ("broken" in step && step.broken === "hang") return;
    response.writeHead(200, { "content-type": stream ? "text/event-stream" : "application/json" });
    if ("broken" in step) return response.end("data: <html>\u0000\ufffd not a model's answer\n\n");
    const reply = replyTo(step, request);
    if ("tool" in reply && reply.tool === "tool_search") script.unshift(step);
    const { cutOff, cacheWrite } = step;
    const { events, whole } = protocol({ ...reply, cutOff, cacheWrite, signature: signatureFor(asked) }, model);
    if (!stream) return response.end(JSON.stringify(whole));
    for (const event of events) {
      response.write(`${"type" in event ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`);
    }
    return response.end(incoming.url?.includes("/chat/") ? "data: [DONE]\n\n" : "");
  }

  const server = createServer((incoming, response) => {
    answer(incoming, response).catch((error) => {
      if (!response.headersSent) response.writeHead(400);
      response.end(String(error));
    });
  });
  await once(server.listen(0, host), "listening");
  return {
    url: `http://${host}:${(server.address() as AddressInfo).port}`,
    requests,
    refusals,
    play(steps, otherwise = { say: "Done." }) {
      script = [...steps];
      afterwards = otherwise;
    },
    async close() {
      server.close().closeAllConnections();
      await once(server, "close");
    },
  };
}

function toolsIn(specs: ToolSpec[], namespace?: string): ModelRequest["tools"] {
  return specs.flatMap((spec) => {
    const name = spec.function?.name ?? spec.name ?? spec.type;
    const group = spec.tools ?? spec.functionDeclarations;
    return group ? toolsIn(group, name) : name ? [{ name, namespace }] : [];
  });
}

function replyTo(step: Answer, { tools, body }: ModelRequest): Reply {
  if ("say" in step) return { text: step.say };
  const tool = tools.find(({ name }) =>
    "run" in step ? name in shellTools : name === step.call || name.endsWith(`_${step.call}`),
  );
  // Codex shows its model an MCP tool only after the model has searched for it.
  if (!tool && "call" in step && tools.some(({ name }) => name === "tool_search")) {
    const query = `the tool ${step.call}`;
    if (!body.includes(query)) return { tool: "tool_search", input: { query } };
  }
  if (!tool) return { text: `No tool fits ${JSON.stringify(step)} among ${tools.map(({ name }) => name)}.` };
  const input = "run" in step ? shellTools[tool.name]?.(step.run) : step.input;
  return { tool: tool.name, namespace: tool.namespace, input };
}
