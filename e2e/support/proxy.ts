import { once } from "node:events";
import { createServer, request } from "node:http";
import { type AddressInfo, connect } from "node:net";

export interface TestProxy {
  url: string;
  /** Every byte that was sent to it, within tunnels too. */
  seen(): string;
  close(): void;
}

/** A forward proxy that passes requests on to loopback, and refuses any other address. */
export async function startProxy(): Promise<TestProxy> {
  let seen = "";
  const note = (bytes) => {
    seen += bytes;
  };
  const isLoopback = ({ hostname }: URL) => /^127\.0\.0\.\d+$/.test(hostname);
  const server = createServer((incoming, response) => {
    const { url = "", method, headers } = incoming;
    note(`${method} ${url}\n${JSON.stringify(headers)}\n`);
    if (!URL.canParse(url) || !isLoopback(new URL(url))) return response.writeHead(403).end();
    const onward = request(url, { method, headers }, (reply) => {
      reply.pipe(response.writeHead(reply.statusCode ?? 502, reply.headers));
    });
    incoming.on("data", note).pipe(onward.on("error", () => response.destroy()));
  });
  server.on("connect", ({ url }, socket) => {
    note(`CONNECT ${url}\n`);
    const target = new URL(`http://${url}`);
    socket.on("error", () => {});
    if (!isLoopback(target)) return socket.end("HTTP/1.1 403 Forbidden\r\n\r\n");
    const onward = connect(Number(target.port), target.hostname, () => {
      socket.write("HTTP/1.1 200 OK\r\n\r\n");
      socket.on("data", note).pipe(onward).pipe(socket);
    }).on("error", () => socket.destroy());
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    seen: () => seen,
    close: () => server.close().closeAllConnections(),
  };
}
