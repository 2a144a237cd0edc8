import { type IncomingHttpHeaders, type IncomingMessage, request, ServerResponse } from "node:http";
import type { Socket } from "node:net";
import { pipeline } from "node:stream";
import type { AppAddress } from "@/server/execution/app/app";

/** The board's cookies and a preview's key. An app neither sees nor sets them. */
const isOurs = (cookie: string): boolean => /^\s*loopboard[-_]/.test(cookie);

/** A browser takes a `Secure` cookie only from such an origin. A proxy's own word for it can do no harm here. */
const isSecure = ({ host = "", ...headers }: IncomingHttpHeaders): boolean =>
  /^((.+\.)?localhost|127\.0\.0\.1)(:\d+)?$/.test(host) || headers["x-forwarded-proto"] === "https";

/** In the board's frame a preview is a third party, and keeps only partitioned cookies. In its own tab it keeps plain ones. */
export function alsoInFrame(cookie: string, asked: IncomingHttpHeaders): string[] {
  if (!isSecure(asked)) return [cookie];
  const bare = cookie.replace(/;\s*(samesite=[^;]*|secure|partitioned)\s*(?=;|$)/gi, "");
  return [cookie, `${bare}; SameSite=None; Secure; Partitioned`];
}

/** Dev servers answer only to a local name, so the app is told that it was reached at one. */
function headersForApp({ headers }: IncomingMessage, { port }: AppAddress): IncomingHttpHeaders {
  const local = `http://localhost:${port}`;
  const { cookie, origin, referer, ...rest } = headers;
  const cookies = [...new Set(cookie?.split(/;\s*/))].filter((one) => !isOurs(one)).join("; ");
  return {
    ...Object.fromEntries(Object.entries(rest).filter(([name]) => !/^(x-)?forwarded/.test(name))),
    host: `localhost:${port}`,
    ...(cookies && { cookie: cookies }),
    ...(origin && { origin: local }),
    ...(referer && { referer: referer.replace(/^https?:\/\/[^/]*/, local) }),
  };
}

function headersForBrowser(reply: IncomingMessage, asked: IncomingMessage, { port }: AppAddress): IncomingHttpHeaders {
  const { "x-frame-options": _, "set-cookie": cookies = [], location, ...headers } = reply.headers;
  const policies = reply.headersDistinct["content-security-policy"];
  const local = new RegExp(`^https?://(localhost|127\\.0\\.0\\.1|0\\.0\\.0\\.0|\\[::1?\\]):${port}(/+|$)`);
  // These would reach past the preview, to the board's host.
  for (const name of ["clear-site-data", "strict-transport-security", "alt-svc"]) delete headers[name];
  return {
    ...headers,
    ...(location && { location: location.replace(local, "/") }),
    ...(policies && { "content-security-policy": policies.join().replace(/frame-ancestors[^;,]*;?/gi, "") }),
    "set-cookie": cookies
      .filter((cookie) => !isOurs(cookie))
      .flatMap((cookie) => alsoInFrame(cookie.replace(/;\s*domain=[^;]*/gi, ""), asked.headers)),
  };
}

/** A reply to a request to upgrade, for which Node makes none. */
export function responseOn(asked: IncomingMessage, socket: Socket): ServerResponse {
  const response = new ServerResponse(asked);
  response.shouldKeepAlive = false;
  response.assignSocket(socket.on("error", () => {}));
  return response.on("finish", () => socket.end());
}

/** Passes a request on to the app, and its reply back. A WebSocket stays open until either side closes it. */
export function forward(
  asked: IncomingMessage,
  response: ServerResponse,
  app: AppAddress,
  onSilence: () => void,
): void {
  const { method, url: path } = asked;
  const sent = request({ ...app, method, path, headers: headersForApp(asked, app), agent: false });
  const fail = (): void => void (response.headersSent ? response.destroy() : onSilence());
  sent.on("error", fail).on("response", (reply) => {
    try {
      response.writeHead(reply.statusCode ?? 502, headersForBrowser(reply, asked, app)).flushHeaders();
      pipeline(reply, response, () => {});
    } catch {
      // Node reads statuses and headers that it will not write.
      response.destroy();
    }
  });
  response.on("close", () => sent.destroy());
  if (!asked.headers.upgrade) return void asked.pipe(sent);

  sent.end().on("upgrade", (reply, upstream, head) => {
    const fields = Object.entries(headersForBrowser(reply, asked, app)).flatMap(([name, values]) =>
      [values].flat().map((value) => `${name}: ${value}\r\n`),
    );
    asked.socket.write(`HTTP/1.1 101 Switching Protocols\r\n${fields.join("")}\r\n`, "latin1");
    upstream.unshift(head);
    pipeline(asked.socket, upstream, asked.socket, () => {});
  });
}
