import { once } from "node:events";
import { createServer, request } from "node:http";
import { type AddressInfo, connect } from "node:net";

/** One address for several servers, as a proxy that checks /health gives. */
export async function startBalancer(servers: () => string[]): Promise<{ url: string; close(): void }> {
  const healthy = (url: string): Promise<URL> =>
    fetch(`${url}/api/v1/health`).then(({ ok }) => (ok ? new URL(url) : Promise.reject()));
  const active = (): Promise<URL | null> => Promise.any(servers().map(healthy)).catch(() => null);

  const proxy = createServer(async (incoming, outgoing) => {
    const server = await active();
    const fail = (): unknown => (outgoing.headersSent ? outgoing.destroy() : outgoing.writeHead(502).end());
    if (!server) return fail();
    const { method, headers, url: path } = incoming;
    const passed = request({ host: server.hostname, port: server.port, method, headers, path, agent: false }, (reply) =>
      reply.on("error", fail).pipe(outgoing.writeHead(reply.statusCode ?? 502, reply.headers)),
    );
    incoming.pipe(passed.on("error", fail));
  });
  proxy.on("upgrade", async ({ method, url, rawHeaders }, browser) => {
    browser.on("error", () => {});
    const server = await active();
    if (!server) return browser.destroy();
    const passed = connect(Number(server.port), server.hostname).on("error", () => {});
    const headers = rawHeaders.map((text, index) => (index % 2 ? `${text}\r\n` : `${text}: `)).join("");
    passed.write(`${method} ${url} HTTP/1.1\r\n${headers}\r\n`);
    browser.pipe(passed.on("close", () => browser.destroy())).pipe(browser);
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(proxy.address() as AddressInfo).port}`,
    close: () => proxy.close().closeAllConnections(),
  };
}
