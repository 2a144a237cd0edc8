import type { IncomingMessage, RequestOptions } from "node:http";
import { text } from "node:stream/consumers";
import { messageOf } from "@/lib/core/text";
import { isRefusal, type Problem, Refusal } from "@/lib/messages/refusal";
import type { OperationName, OutputOf } from "@/lib/operations";
import { requestOf } from "@/lib/operations/declare";
import { verbs } from "@/server/cli/verbs/table";
import type { Verb } from "@/server/cli/verbs/verb";
import { type ClientOptions, type Connection, connect } from "./connection";

export const verbFor = (name: OperationName): Verb => verbs.find(({ operation }) => operation === name) as Verb;

/** Not `fetch`, and not an import, which loads it on newer Nodes: either would double a command's time. */
function exchange(url: string, options: RequestOptions, body?: string | Buffer): Promise<IncomingMessage> {
  const { request } = process.getBuiltinModule(url.startsWith("https:") ? "node:https" : "node:http");
  return new Promise((resolve, reject) => request(url, options, resolve).on("error", reject).end(body));
}

/** A restart or a standby's takeover is over within this time. */
const PATIENCE_MS = 15_000;
const RETRY_MS = 500;

/** The server may be back in a moment. */
class Away extends Refusal {
  constructor(
    detail: string,
    readonly nobodyListens = false,
  ) {
    super({ code: "unavailable", detail });
  }
}

export function unreachable(origin: string, error: NodeJS.ErrnoException): Refusal {
  const cause = error.code ?? messageOf(error);
  const advice = "Start it with `loopboard serve`, or check LOOPBOARD_URL.";
  return new Away(
    `Loopboard cannot be reached at ${origin} (${cause}). ${advice}`,
    !["ECONNRESET", "EPIPE"].includes(cause),
  );
}

/** What a reply stands for that is not the one that was asked for. */
export function refusalIn(origin: string, status: number, type: string, reply: string): Refusal {
  if (type.startsWith("application/problem+json")) {
    const { code, detail, field } = JSON.parse(reply);
    return status === 503 ? new Away(detail) : new Refusal({ code, detail, field });
  }
  const detail = `${origin} answered ${status}, and not as Loopboard does. Check the address.`;
  // A proxy answers for a server that is away.
  return status >= 502 ? new Away(detail) : new Refusal({ code: "unavailable", detail });
}

/** The reply's JSON. It rejects with a refusal. */
export async function send(url: string, options: RequestOptions, body?: string | Buffer): Promise<unknown> {
  const { origin } = new URL(url);
  try {
    const response = await exchange(url, { ...options, agent: false }, body);
    const [status, type, reply] = [
      response.statusCode ?? 0,
      response.headers["content-type"] ?? "",
      await text(response),
    ];
    if (status < 300 && type.startsWith("application/json")) return JSON.parse(reply);
    throw refusalIn(origin, status, type, reply);
  } catch (error) {
    throw isRefusal(error) ? error : unreachable(origin, error as Error);
  }
}

/** It waits out a server that goes away. A write always has a key, so that repeating it is safe. */
export async function call<Name extends OperationName>(
  { url, token }: Connection,
  name: Name,
  input: object,
  { idempotencyKey, signal }: { idempotencyKey?: string; signal?: AbortSignal } = {},
): Promise<OutputOf<Name>> {
  const request = requestOf<Buffer>(verbFor(name), input);
  const key = idempotencyKey ?? (request.method === "GET" ? undefined : crypto.randomUUID());
  const headers = {
    authorization: `Bearer ${token}`,
    ...(request.body && { "content-type": "application/json", "content-length": Buffer.byteLength(request.body) }),
    ...(key && { "idempotency-key": encodeURI(key) }),
  };
  for (let awaySince: number | undefined; ; await new Promise((resolve) => setTimeout(resolve, RETRY_MS))) {
    try {
      return (await send(url + request.url, { method: request.method, headers, signal }, request.body)) as never;
    } catch (error) {
      if (!(error instanceof Away) || signal?.aborted || (error.nobodyListens && !awaySince)) throw error;
      awaySince ??= Date.now();
      if (Date.now() - awaySince > PATIENCE_MS) throw error;
    }
  }
}

export const problemOf = (error: unknown): Problem =>
  isRefusal(error) ? error.problem : { code: "internal", detail: messageOf(error) };

export type Board = <Name extends OperationName>(name: Name, input: object) => Promise<OutputOf<Name>>;

/** It finds the server anew for each call, since one that restarts may take another port. */
export function boardOf(options: ClientOptions): Board {
  return async (name, input) => call(connect(options), name, input);
}
