import { once } from "node:events";
import type { Server, ServerResponse } from "node:http";
import { type AddressInfo, isIPv6 } from "node:net";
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

export function refuseRequest(response: ServerResponse, problem: Problem): void {
  const { status, headers, body } = problemReply(problem);
  response.writeHead(status, headers).end(body);
}
