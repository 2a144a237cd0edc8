import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import { messageOf } from "@/lib/core/text";
import { isRefusal } from "@/lib/messages/refusal";
import { line } from "@/lib/model/fields";
import { parse } from "@/lib/model/parse";
import type { InvitationView } from "@/lib/model/people";
import type { Sessions } from "@/server/auth/sessions";
import { log } from "@/server/base/log";
import { packageRoot, pagesAreBuilt } from "@/server/base/package";
import { problemOf, problemReply } from "@/server/base/problem";
import { installBridge } from "@/server/bridge";
import type { Perform } from "@/server/jobs/runtime";
import { forNext } from "./next-request";

type Handler = (request: IncomingMessage, response: ServerResponse) => Promise<void>;

async function startNext(port: number): Promise<Handler> {
  if (!pagesAreBuilt()) throw new Error("They are not built. Run `npm run build`.");
  Object.assign(process.env, { NODE_ENV: "production", NEXT_TELEMETRY_DISABLED: "1" });
  const { default: next } = await import("next");
  // Next would otherwise listen for upgrades on the real server, where they are socket.io's.
  const app = next({ dev: false, dir: packageRoot, port, httpServer: createServer(), quiet: true });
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
    async perform(authorization, name, input) {
      try {
        // An action's arguments come from the network, whatever their declared types.
        sessions.needPerson(authorization);
        const actor = sessions.authenticate(authorization);
        return { ok: true, value: await perform(actor, parse(line, name), input) };
      } catch (error) {
        return { ok: false, problem: problemOf(error) };
      }
    },
  });
  let started: Promise<Handler> | undefined;
  return async (request, response) => {
    try {
      const checked = await forNext(sessions, request);
      started ??= startNext(port);
      await (await started)(checked, response);
    } catch (error) {
      if (isRefusal(error)) {
        const { status, headers, body } = problemReply(problemOf(error), request.headers["accept-language"]);
        request.resume();
        return void response.writeHead(status, headers).end(body);
      }
      log.error(error, "a page failed");
      if (!response.headersSent) response.writeHead(503, { "content-type": "text/plain; charset=utf-8" });
      response.end(`Loopboard's pages could not be served. ${messageOf(error)}\n`);
    }
  };
}
