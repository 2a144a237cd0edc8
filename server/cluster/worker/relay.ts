import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { limits } from "@/lib/core/limits";
import { type Redact, redactDeep } from "@/lib/core/redact";
import { messageOf } from "@/lib/core/text";
import { isRefusal, refuse } from "@/lib/messages/refusal";
import { checkShape, parseJsonObject } from "@/lib/model/parse";
import { bearerOf, mintToken } from "@/server/auth/tokens";
import { readBody } from "@/server/base/body";
import { refuseRequest } from "@/server/base/problem";
import type { JobLink } from "./link";

const PASSED_HEADERS = ["accept", "content-type", "idempotency-key", "mcp-protocol-version"];
/** From a proxy or a standby while no server is active, or from a new server that has lent a new token. */
const PASSING_STATUSES = [401, 502, 503, 504];

export interface Relay {
  url: string;
  token: string;
  close(): void;
}

/**
 * Where a turn's agent reaches the API, on loopback. Only this machine knows the runner's secrets, so they are
 * redacted here. A call that comes while one server hands over to another waits, and does not fail.
 */
export async function openRelay(server: string, link: JobLink, redact: Redact): Promise<Relay> {
  const token = mintToken("lbt");

  async function cleanBody(request: IncomingMessage): Promise<string | undefined> {
    const bytes = await readBody(request, limits.bodyBytes);
    if (bytes.length === 0 || request.method === "GET") return undefined;
    const body = parseJsonObject(bytes);
    checkShape(body);
    return JSON.stringify(redactDeep(body, redact));
  }

  async function forward(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const { method, url = "", headers } = request;
    if (bearerOf(headers.authorization) !== token)
      refuse("unauthenticated", "Send `Authorization: Bearer $LOOPBOARD_TOKEN`.");
    if (!/^\/(api\/|mcp)/.test(url)) refuse("not_found", "Only /api/ and /mcp are passed on to the server.");
    const body = await cleanBody(request);
    const passed = Object.fromEntries(PASSED_HEADERS.flatMap((name) => (headers[name] ? [[name, headers[name]]] : [])));
    // With a key, a write whose answer was lost is not made twice.
    const keyed = { "idempotency-key": randomBytes(16).toString("hex"), ...passed };
    const answer = await link.persist(async () => {
      const init = { method, body, headers: { ...keyed, authorization: `Bearer ${link.turnToken}` } };
      const reply = await fetch(server + url, { ...init, redirect: "manual" }).catch(() => null);
      const bytes = await reply?.arrayBuffer().catch(() => undefined);
      if (reply && bytes && !PASSING_STATUSES.includes(reply.status)) return { reply, bytes };
      await link.beat();
      return null;
    });
    if (!answer) refuse("unauthenticated", "This turn is over. Stop.");
    const type = answer.reply.headers.get("content-type");
    response.writeHead(answer.reply.status, type ? { "content-type": type } : {}).end(Buffer.from(answer.bytes));
  }

  const http = createServer((request, response) => {
    forward(request, response).catch((error) =>
      refuseRequest(response, isRefusal(error) ? error.problem : { code: "internal", detail: messageOf(error) }),
    );
  });
  await once(http.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(http.address() as AddressInfo).port}`,
    token,
    close: () => http.close().closeAllConnections(),
  };
}
