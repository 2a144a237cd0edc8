import { Agent, request } from "node:http";
import { text } from "node:stream/consumers";
import { operationNamed } from "@/lib/operations";
import { requestOf } from "@/lib/operations/declare";
import type { Json } from "../support/client";

const agent = new Agent({ keepAlive: true });

export interface Wire {
  method: string;
  url: string;
  body?: string | Buffer;
  headers?: Record<string, string>;
}

/** Not `fetch`, which tidies a malformed path, and takes several times as long. */
export function exchange(origin: string, token: string, { method, url, body = "", headers }: Wire): Promise<Json> {
  const all = {
    ...(token && { authorization: `Bearer ${token}` }),
    "content-length": Buffer.byteLength(body),
    ...headers,
  };
  return new Promise((resolve, reject) => {
    request(origin, { agent, method, path: url, headers: all }, (response) =>
      text(response)
        .then((reply) => resolve({ ...JSON.parse(reply), status: response.statusCode }))
        .catch(reject),
    )
      .on("error", reject)
      .end(body);
  });
}

export const overHttp = (origin: string, token: string, name: string, input: object): Promise<Json> =>
  exchange(origin, token, requestOf(operationNamed(name), input));

export function rpc(origin: string, token: string, method: string, params: unknown): Promise<Json> {
  const headers = { "content-type": "application/json", accept: "application/json, text/event-stream" };
  const body = JSON.stringify({ jsonrpc: "2.0", id: 1, method, params });
  return exchange(origin, token, { method: "POST", url: "/mcp", body, headers });
}

/** The problem that a tool's call is refused with, whether by HTTP or as the tool's error. Otherwise the whole reply. */
export async function overMcp(origin: string, token: string, name: string, input: object): Promise<Json> {
  const reply = await rpc(origin, token, "tools/call", { name, arguments: input });
  return reply.result?.isError ? JSON.parse(reply.result.content[0].text) : reply;
}

export const toolOperations: Record<string, string> = {
  goals: "listGoals",
  cards: "listCards",
  next: "next",
  claim: "claim",
  packet: "packet",
  heartbeat: "heartbeat",
  attachment: "readAttachment",
  writeback: "writeback",
  gate: "gate",
  release: "release",
  card: "getCard",
  file_card: "createCard",
  propose_goal: "proposeGoal",
  loop: "getLoop",
  finding: "fileFinding",
};
