import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { type IncomingHttpHeaders, type IncomingMessage, request } from "node:http";
import { createServer } from "node:https";
import { type AddressInfo, connect } from "node:net";
import { type Duplex, pipeline } from "node:stream";

export interface TlsProxy {
  /** Chromium takes any name under .localhost to loopback, and to the server it is just a public name. */
  url: string;
  /** The server's port. */
  upstream: number;
  /** As nginx does by default: the Host is the upstream's, and no header says what it was. */
  rewritesHost: boolean;
  /** `away` answers 503. */
  state: "up" | "away";
  handshakes: number;
  cutSockets(): void;
  close(): void;
}

function selfSigned(): string {
  const args = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=board.localhost -keyout -";
  return execFileSync("openssl", args.split(" "), { encoding: "utf8", stdio: "pipe" });
}

export async function startTlsProxy(): Promise<TlsProxy> {
  const pem = selfSigned();
  const sockets = new Set<Duplex>();
  const target = () => ({ host: "127.0.0.1", port: proxy.upstream });
  const headersOf = ({ headers }: IncomingMessage): IncomingHttpHeaders =>
    proxy.rewritesHost
      ? { ...headers, host: `127.0.0.1:${proxy.upstream}` }
      : { ...headers, "x-forwarded-host": headers.host, "x-forwarded-proto": "https" };

  const https = createServer({ key: pem, cert: pem }, (incoming, outgoing) => {
    if (proxy.state === "away") return void outgoing.writeHead(503).end();
    const options = { ...target(), method: incoming.method, path: incoming.url, headers: headersOf(incoming) };
    const forwarded = request(options, (reply) =>
      reply.pipe(outgoing.writeHead(reply.statusCode ?? 502, reply.headers)),
    );
    incoming.pipe(forwarded.on("error", () => outgoing.destroy()));
  });
  https.on("upgrade", (incoming, socket) => {
    proxy.handshakes++;
    socket.on("error", () => {});
    if (proxy.state === "away") return void socket.end("HTTP/1.1 503 Service Unavailable\r\n\r\n");
    const fields = Object.entries(headersOf(incoming));
    const upstream = connect(target());
    upstream.write(`GET ${incoming.url} HTTP/1.1\r\n${fields.map((field) => `${field.join(": ")}\r\n`).join("")}\r\n`);
    sockets.add(socket);
    pipeline(socket, upstream, socket, () => sockets.delete(socket));
  });
  await once(https.listen(0, "127.0.0.1"), "listening");

  const proxy: TlsProxy = {
    url: `https://board.localhost:${(https.address() as AddressInfo).port}`,
    upstream: 0,
    rewritesHost: false,
    state: "up",
    handshakes: 0,
    cutSockets() {
      for (const socket of sockets) socket.destroy();
    },
    close() {
      proxy.cutSockets();
      https.close().closeAllConnections();
    },
  };
  return proxy;
}
