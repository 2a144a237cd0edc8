import type { HttpBindings } from "@hono/node-server";
import { type Context, Hono } from "hono";
import { isRefusal, refuse } from "@/lib/core/refusal";
import type { OutputOf } from "@/lib/operations";
import type { Sessions } from "@/server/auth/sessions";
import type { Perform } from "@/server/calls/perform";

const SITE = "http://loopboard.invalid";

/** A place on this site. Anything that a browser would take to another site becomes the front page. */
function placeOf(next = "/"): URL {
  const url = next.startsWith("/") && URL.canParse(next, SITE) ? new URL(next, SITE) : null;
  return url?.origin === SITE && !url.pathname.startsWith("//") ? url : new URL(SITE);
}

function sendTo(context: Context, { href }: URL, cookie: string | null, status: 302 | 303): Response {
  if (cookie) context.header("set-cookie", cookie);
  context.header("cache-control", "no-store");
  return context.redirect(href.slice(SITE.length), status);
}

/** A browser always names the origin of a write, and the guard has checked it. */
export function needOrigin(origin: string | undefined): void {
  if (!origin) refuse("forbidden", "A write with the cookie needs an Origin header. Programs send a bearer token.");
}

/** The routes that set and clear the browser's cookie. */
export function signInRoutes(sessions: Sessions, perform: Perform): Hono<{ Bindings: HttpBindings }> {
  const app = new Hono<{ Bindings: HttpBindings }>();

  app.get("/sign-in", (context) => {
    const cookie = sessions.cookieFor(context.req.query("token")?.trim() ?? "");
    const place = placeOf(context.req.query("next"));
    if (!cookie) place.searchParams.set("signIn", "failed");
    else if (place.searchParams.has("signIn")) place.searchParams.delete("signIn");
    return sendTo(context, place, cookie, 302);
  });

  // A POST, since a chat's link preview or a mail scanner will GET the invitation before its reader does.
  app.post("/join", async (context) => {
    needOrigin(context.req.header("origin"));
    try {
      const invitee = sessions.authenticate({ authorization: `Bearer ${context.req.query("token")}` });
      const { token } = (await perform(invitee, "join", {})) as OutputOf<"join">;
      return sendTo(context, placeOf("/"), sessions.cookieFor(token), 303);
    } catch (error) {
      if (!isRefusal(error) || error.problem.code !== "unauthenticated") throw error;
      return sendTo(context, placeOf("/invitation"), null, 303);
    }
  });

  app.post("/sign-out", async (context) => {
    needOrigin(context.req.header("origin"));
    const actor = sessions.identify({ cookie: context.req.header("cookie") });
    const tokens = actor && ((await perform(actor, "listTokens", { limit: 1000 })) as OutputOf<"listTokens">).items;
    // An invitation's token lives only in this cookie. Any other was pasted from somewhere that still needs it.
    const own = tokens?.find(({ current, origin }) => current && origin === "invitation");
    if (actor && own) await perform(actor, "revokeToken", { id: own.id });
    return sendTo(context, placeOf("/"), sessions.signedOutCookie(), 303);
  });
  return app;
}
