import { setMaxListeners } from "node:events";
import { createServer, IncomingMessage, type Server, type ServerResponse } from "node:http";
import type { Socket } from "node:net";
import { addAbortSignal } from "node:stream";
import { limits } from "@/lib/core/limits";
import { messageOf } from "@/lib/core/text";
import { say } from "@/lib/messages/message";
import { renderFor } from "@/lib/messages/reader";
import { isRefusal, refuseField } from "@/lib/messages/refusal";
import { rendered } from "@/lib/messages/render";
import { line } from "@/lib/model/fields";
import { checkShape, parse, parseJson } from "@/lib/model/parse";
import type { InvitationView } from "@/lib/model/people";
import type { Sessions } from "@/server/auth/sessions";
import { readBody } from "@/server/base/body";
import { log } from "@/server/base/log";
import { packageRoot, pagesAreBuilt } from "@/server/base/package";
import { problemOf, refuseRequest } from "@/server/base/problem";
import { installBridge, PATH_HEADER } from "@/server/bridge";
import type { Perform } from "@/server/jobs/runtime";

type Handler = (request: IncomingMessage, response: ServerResponse) => Promise<void>;

/** Set by `npm run dev`: the pages are compiled as they are asked for, and follow their source. */
const dev = process.env.LOOPBOARD_DEV === "1";

/** An open tab's socket for hot reload would keep the server from closing, and so from being restarted. */
function endHotReloadOnStop({ socket }: IncomingMessage): void {
  const stopping = new AbortController();
  setMaxListeners(0, stopping.signal);
  process.once("SIGTERM", () => stopping.abort());
  (socket as Socket & { server: Server }).server.on("upgrade", ({ url }, upgraded) => {
    if (url?.startsWith("/_next/"))
      addAbortSignal(
        stopping.signal,
        upgraded.on("error", () => {}),
      );
  });
}

async function startNext(port: number): Promise<Handler> {
  if (!dev && !pagesAreBuilt()) throw new Error("They are not built. Run `npm run build`.");
  Object.assign(process.env, { NODE_ENV: dev ? "development" : "production", NEXT_TELEMETRY_DISABLED: "1" });
  const { default: next } = await import("next");
  // Given no server, Next listens for upgrades on the real one, beside socket.io. Only hot reload needs that.
  const app = next({ dev, dir: packageRoot, port, httpServer: dev ? undefined : createServer(), quiet: !dev });
  await app.prepare();
  return app.getRequestHandler();
}

/** Next starts with the first request for a page, so a server that only agents use never pays for it. */
export function createPages(sessions: Sessions, perform: Perform, port: number): Handler {
  installBridge({
    tokenKey: sessions.tokenKey,
    async invitation(token) {
      const invitee = sessions.identify(`Bearer ${token}`);
      const found = invitee && perform(invitee, "getInvitation", {}).catch(() => null);
      return ((await found) ?? null) as InvitationView | null;
    },
    async perform(authorization, name, input, reader, key) {
      try {
        // An action's arguments come from the network, whatever their declared types.
        sessions.needPerson(authorization);
        const actor = sessions.authenticate(authorization);
        return {
          ok: true,
          value: await perform(actor, parse(line, name), input, {
            reader,
            idempotencyKey: parse(line.optional(), key),
          }),
        };
      } catch (error) {
        return { ok: false, problem: rendered(problemOf(error), renderFor(reader)) };
      }
    },
  });
  let started: Promise<Handler> | undefined;
  return async (request, response) => {
    try {
      const checked = await forNext(sessions, request);
      if (dev && !started) endHotReloadOnStop(request);
      started ??= startNext(port);
      await (await started)(checked, response);
    } catch (error) {
      if (isRefusal(error)) {
        request.resume();
        return refuseRequest(response, problemOf(error));
      }
      log.error(error, "a page failed");
      if (!response.headersSent) response.writeHead(503, { "content-type": "text/plain; charset=utf-8" });
      response.end(`Loopboard's pages could not be served. ${messageOf(error)}\n`);
    }
  };
}

function checkEscapes(path: string): void {
  try {
    decodeURIComponent(path);
  } catch {
    refuseField("path", say("request.badEscape"));
  }
}

/** The same request, with the body that has been read from it. */
function withBody({ socket, method, url, headers }: IncomingMessage, body: Buffer): IncomingMessage {
  const request = Object.assign(new IncomingMessage(socket), { method, url, headers, complete: true });
  request.push(body);
  request.push(null);
  return request;
}

/** The request to hand to Next, which would decode a stranger's body, and answers most bad input with a bare 500. */
async function forNext(sessions: Sessions, request: IncomingMessage): Promise<IncomingMessage> {
  const { method, headers, url = "" } = request;
  const [path = ""] = url.split("?", 1);
  checkEscapes(path);
  headers[PATH_HEADER] = path;
  // Next refuses an action whose Origin is not the forwarded host. The guard has judged the Origin, proxy or none.
  headers["x-forwarded-host"] = headers.origin?.replace(/^https?:\/\//, "") ?? headers.host;
  headers["x-forwarded-proto"] = "http";
  if (method === "GET" || method === "HEAD" || (dev && path.startsWith("/__nextjs"))) return request;

  const body = await readBody(request, limits.bodyBytes);
  const args = parseJson(body);
  if (!Array.isArray(args)) refuseField("body", say("request.badAction"));
  sessions.needPerson(args[0]);
  for (const argument of args) checkShape(argument);
  return withBody(request, body);
}
