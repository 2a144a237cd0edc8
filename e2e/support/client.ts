import { setTimeout as sleep } from "node:timers/promises";

// biome-ignore lint/suspicious/noExplicitAny: tests read replies as an outside program would.
export type Json = any;

export interface Client {
  token: string;
  /** Any status. */
  request(
    method: string,
    path: string,
    body?: unknown,
    headers?: Record<string, string>,
  ): Promise<{ status: number; body: Json }>;
  /** These three throw unless the call succeeds. */
  get(path: string): Promise<Json>;
  post(path: string, body?: unknown): Promise<Json>;
  patch(path: string, body: unknown): Promise<Json>;
  /** The problem that a POST is refused with. It throws if the call succeeds. */
  refused(path: string, body?: unknown): Promise<Json>;
  /** Waits until the card is in the column, or passes the test. */
  card(key: string, wanted: string | ((card: Json) => unknown)): Promise<Json>;
}

/** Polls until the value passes, and fails with the last one seen. */
export async function eventually<Value>(
  read: () => Value | Promise<Value>,
  passes: (value: Value) => unknown = Boolean,
  ms = Number(process.env.WAIT_MS ?? 90_000),
) {
  // The longer it has taken, the less often it asks: the polls share the cores with the work that they wait for.
  for (let pause = 10, deadline = Date.now() + ms; ; pause = Math.min(pause * 1.3, 200)) {
    const value = await read();
    if (passes(value)) return value;
    if (Date.now() > deadline)
      throw new Error(`Still waiting for ${passes}. Last seen: ${JSON.stringify(value, null, 1)}`);
    await sleep(pause);
  }
}

export function clientOf(url: string, token: string): Client {
  const request: Client["request"] = async (method, path, body, headers) => {
    const response = await fetch(`${url}/api/v1${path}`, {
      method,
      headers: { authorization: `Bearer ${token}`, "content-type": "application/json", ...headers },
      body: body === undefined || typeof body === "string" ? body : JSON.stringify(body),
    });
    return { status: response.status, body: await response.json() };
  };
  const expecting = (success: boolean, method: string) => async (path: string, body?: unknown) => {
    const reply = await request(method, path, body);
    if (reply.status < 300 !== success)
      throw new Error(`${method} ${path}: ${reply.status} ${JSON.stringify(reply.body)}`);
    return reply.body;
  };
  const get = expecting(true, "GET");
  return {
    token,
    request,
    get,
    post: expecting(true, "POST"),
    patch: expecting(true, "PATCH"),
    refused: expecting(false, "POST"),
    card: (key, wanted) =>
      eventually(() => get(`/cards/${key}`), typeof wanted === "string" ? (card) => card.column === wanted : wanted),
  };
}
