import { once } from "node:events";
import { maxHeaderSize, type Server, type ServerResponse, STATUS_CODES } from "node:http";
import { type AddressInfo, isIPv6 } from "node:net";
import type { Duplex } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import { type Phrase, say } from "@/lib/messages/message";
import type { Problem } from "@/lib/messages/refusal";
import { problemReply } from "@/server/base/problem";

export async function listen(
  http: Server,
  { port, host }: { port: number; host: string },
): Promise<{ url: string; port: number }> {
  await once(http.listen({ port, host, backlog: 4096 }), "listening").catch((cause) => {
    const why = cause.code === "EADDRINUSE" ? "it is in use. Pass another --port" : cause.message;
    throw new Error(`Cannot listen on ${host}:${port}: ${why}.`, { cause });
  });
  const bound = (http.address() as AddressInfo).port;
  const name = host === "0.0.0.0" || host === "::" ? "127.0.0.1" : isIPv6(host) ? `[${host}]` : host;
  return { url: `http://${name}:${bound}`, port: bound };
}

/** Below the ten seconds that a container is usually given to stop. */
const DRAIN_MS = 5000;

/** The function that it returns waits until the requests begun so far have been answered, or time is up. */
export function trackRequests(http: Server): () => Promise<void> {
  const unanswered = new Set<ServerResponse>();
  function forget(this: ServerResponse): void {
    unanswered.delete(this);
  }
  http.on("request", (_, response) => unanswered.add(response.on("close", forget)));
  return async () => {
    const answered = Promise.allSettled([...unanswered].map((response) => once(response, "close")));
    await Promise.race([answered, sleep(DRAIN_MS, undefined, { ref: false })]);
  };
}

type ParserError = NodeJS.ErrnoException & { reason?: Phrase };

function parserProblem({ code, reason }: ParserError): Problem {
  if (code === "HPE_HEADER_OVERFLOW") {
    return { code: "too_large", detail: say("request.headersTooLarge", { maxHeaderSize }) };
  }
  return { code: "invalid", detail: say("request.notHttp", { reason: reason ?? "" }) };
}

/** For the server's `clientError`. Node's own answer to what it cannot parse has no body, and so names no cause. */
export function refuseUnparsed(error: ParserError, socket: Duplex): void {
  if (!error.code?.startsWith("HPE_") || !socket.writable) return void socket.destroy();
  const { status, headers, body } = problemReply(parserProblem(error));
  const fields = Object.entries({ ...headers, "content-length": Buffer.byteLength(body), connection: "close" });
  const head = [`HTTP/1.1 ${status} ${STATUS_CODES[status]}`, ...fields.map((field) => field.join(": "))];
  socket.end(`${head.join("\r\n")}\r\n\r\n${body}`, () => socket.destroy());
}
