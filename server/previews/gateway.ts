import type { IncomingMessage, Server, ServerResponse } from "node:http";
import type { Socket } from "node:net";
import { PREVIEW_PING } from "@/lib/core/links";
import { type Phrase, say } from "@/lib/messages/message";
import { renderFor } from "@/lib/messages/reader";
import { isLoopback } from "@/server/auth/guard";
import { alsoInFrame, forward, responseOn } from "./forward";
import type { Preview } from "./preview";

/** The query parameter that brings a person's key, and the start of the name of the cookie that then holds it. */
export const KEY_NAME = "loopboard_preview";

/** One way in: a preview's own port, or a name on the server's. */
export interface Entrance {
  /** The previews that it can lead to. */
  previews: Preview[];
  cookie: string;
  /** The server can be reached from other machines, so only a key gets in. */
  needsKey: boolean;
}

function refuse(response: ServerResponse, status: number, why: Phrase): void {
  const text = renderFor(response.req.headers["accept-language"]?.slice(0, 2))(why);
  response.writeHead(status, { "content-type": "text/plain; charset=utf-8", "cache-control": "no-store" }).end(text);
}

/** As with the board, another site may link to a preview, but may not call it or point a name of its own at it. */
function isForeign({ headers }: IncomingMessage, { needsKey }: Entrance): boolean {
  const { host = "", origin, "sec-fetch-site": site, "sec-fetch-mode": mode } = headers;
  const name = host.replace(/:\d+$/, "");
  if (!needsKey && !isLoopback(name) && !name.endsWith(".localhost")) return true;
  if (site === "same-origin") return false;
  if (site?.endsWith("-site") && mode !== "navigate") return true;
  return origin !== undefined && origin.replace(/^https?:\/\//, "") !== host;
}

/** Takes the key out of the request's address, so that the app never sees it. */
function takeKey(asked: IncomingMessage): string | undefined {
  const [whole, before = "", key, after = ""] =
    new RegExp(`^(.*)[?&]${KEY_NAME}=([\\w-]+)(&.*)?$`).exec(asked.url ?? "") ?? [];
  if (whole) asked.url = before + (before.includes("?") ? after : after.replace("&", "?"));
  return key;
}

function admit(asked: IncomingMessage, response: ServerResponse, entrance: Entrance): unknown {
  const { previews, cookie, needsKey } = entrance;
  if (asked.url === PREVIEW_PING) return response.writeHead(204, { "access-control-allow-origin": "*" }).end();
  if (isForeign(asked, entrance)) return refuse(response, 403, say("preview.foreign"));
  if (previews.length === 0) return refuse(response, 404, say("preview.notRunning"));

  const given = takeKey(asked);
  const kept = asked.headers.cookie?.split(/;\s*/).flatMap((one) => one.split(`${cookie}=`)[1] ?? []) ?? [];
  const preview = previews.find((one) => !needsKey || (given ? [given] : kept).some((key) => one.admits(key)));
  if (!preview) return refuse(response, 403, say("preview.needsKey"));
  if (given && asked.headers.accept?.includes("text/html")) {
    const headers = {
      "set-cookie": alsoInFrame(`${cookie}=${given}; Path=/; HttpOnly; SameSite=Lax`, asked.headers),
      location: asked.url?.replace(/^[/\\]*/, "/"),
      "cache-control": "no-store",
    };
    return response.writeHead(302, headers).end();
  }
  preview.noteUse();
  // A program may send its token wherever the API leads it.
  if (preview.isBoardToken(asked.headers.authorization)) delete asked.headers.authorization;
  if (!preview.address) return refuse(response, 503, say("preview.stillStarting"));
  forward(asked, response, preview.address, () => refuse(response, 502, say("preview.noAnswer")));
}

/** Has a server's requests for previews answered, ahead of all its listeners so far, which get the others. */
export function servePreviews(http: Server, entranceFor: (host: string) => Entrance | null): void {
  for (const event of ["request", "upgrade"]) {
    const others = http.listeners(event);
    http.removeAllListeners(event).on(event, (asked: IncomingMessage, to: ServerResponse | Socket, head?: Buffer) => {
      const entrance = entranceFor(asked.headers.host ?? "");
      if (!entrance) for (const listener of others) listener.call(http, asked, to, head);
      else if (!head) admit(asked, to as ServerResponse, entrance);
      else {
        asked.socket.unshift(head);
        admit(asked, responseOn(asked, asked.socket), entrance);
      }
    });
  }
}
