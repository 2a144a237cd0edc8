import { hash } from "node:crypto";
import type { HttpBindings } from "@hono/node-server";
import { type Context, Hono } from "hono";
import { deleteCookie, getCookie, setCookie } from "hono/cookie";
import { LRUCache } from "lru-cache";
import { limits } from "@/lib/core/limits";
import { pastedLink } from "@/lib/core/sign-in-link";
import { say } from "@/lib/messages/message";
import { isRefusal, refuse } from "@/lib/messages/refusal";
import type { OutputOf } from "@/lib/operations";
import type { Sessions } from "@/server/auth/sessions";
import { readBody } from "@/server/base/body";
import type { Perform } from "@/server/jobs/runtime";

const SITE = "http://loopboard.invalid";
const YEAR_SECONDS = 365 * 86_400;
const REPEAT_MS = 5 * 60_000;

/** A place on this site. Anything that a browser would take to another site becomes the front page. */
function placeOf(next = "/"): URL {
  const url = next.startsWith("/") && URL.canParse(next, SITE) ? new URL(next, SITE) : null;
  return url?.origin === SITE && !url.pathname.startsWith("//") ? url : new URL(SITE);
}

const pathOf = ({ href }: URL): string => href.slice(SITE.length);
const literal = (text: string): string => JSON.stringify(text).replaceAll("<", "\\u003c");

/** A page that only stores the token and goes on. A redirect could set nothing but a cookie. */
function handOver(context: Context, key: string, token: string, place: URL): Response {
  const script = `localStorage.setItem(${literal(key)},${literal(token)});location.replace(${literal(pathOf(place))})`;
  dropOldCookie(context, key);
  return context.html(`<!doctype html><meta name="color-scheme" content="light dark"><script>${script}</script>`, 200, {
    "content-security-policy": `default-src 'none'; script-src 'sha256-${hash("sha256", script, "base64")}'; frame-ancestors 'none'`,
    "cross-origin-opener-policy": "same-origin",
    "referrer-policy": "no-referrer",
    "x-content-type-options": "nosniff",
  });
}

/** Release 0.1.0 kept the token in a cookie, under the same key. */
function dropOldCookie(context: Context, key: string): string | undefined {
  return getCookie(context, key) === undefined ? undefined : deleteCookie(context, key);
}

/** The routes that give a browser its token and end it, and keep its theme and language. */
export function signInRoutes(sessions: Sessions, perform: Perform): Hono<{ Bindings: HttpBindings }> {
  const app = new Hono<{ Bindings: HttpBindings }>();
  const { tokens, tokenKey } = sessions;
  for (const path of ["/sign-in", "/join"]) {
    app.use(path, (context, next) => {
      context.header("cache-control", "no-store");
      return next();
    });
  }

  app.get("/sign-in", (context) => {
    const given = context.req.query("token")?.trim() ?? "";
    const link = pastedLink(given);
    if (link?.isInvitation) return context.redirect(`/invitation?token=${encodeURIComponent(link.token)}`, 302);
    const token = link?.token ?? given;
    const place = placeOf(context.req.query("next"));
    if (!tokens.holderOf(token)?.role) {
      place.searchParams.set("signIn", "failed");
      return context.redirect(pathOf(place), 302);
    }
    if (place.searchParams.has("signIn")) place.searchParams.delete("signIn");
    return handOver(context, tokenKey, token, place);
  });

  // Trades the old cookie for its token. Other servers may have seen it, so one that nothing else uses is replaced.
  app.post("/sign-in", async (context) => {
    const token = dropOldCookie(context, tokenKey) ?? "";
    const actor = tokens.holderOf(token);
    const traded = actor?.role && ((await tokens.replaceIfInvited(actor)) ?? token);
    return context.json({ token: traded ?? refuse("unauthenticated", say("access.signIn")) });
  });

  const join = async (invitation: string): Promise<string> =>
    ((await perform(sessions.authenticate(`Bearer ${invitation}`), "join", {})) as OutputOf<"join">).token;

  /**
   * A browser drops the reply to a form that is sent again, as by a double click. So the same page, known by the
   * secret `visit` in its form, gets the same token again. The link alone works once.
   */
  const joins = new LRUCache<string, Promise<string>>({ max: 1000, ttl: REPEAT_MS });
  function joinOnce(invitation: string, visit: string | null): Promise<string> {
    if (!visit) return join(invitation);
    const key = hash("sha256", `${invitation} ${visit}`);
    const joined = joins.get(key) ?? join(invitation);
    if (tokens.holderOf(invitation)) joins.set(key, joined);
    joined.catch(() => joins.delete(key));
    return joined;
  }

  // A POST, since a chat's link preview or a mail scanner will GET the invitation before its reader does.
  app.post("/join", async (context) => {
    try {
      const form = new URLSearchParams(String(await readBody(context.env.incoming, limits.line)));
      const token = await joinOnce(context.req.query("token") ?? "", form.get("visit"));
      return handOver(context, tokenKey, token, placeOf("/"));
    } catch (error) {
      if (!isRefusal(error) || error.problem.code !== "unauthenticated") throw error;
      return context.redirect("/invitation", 303);
    }
  });

  app.post("/sign-out", async (context) => {
    const actor = sessions.identify(context.req.header("authorization"));
    const listed = actor && ((await perform(actor, "listTokens", { limit: 1000 })) as OutputOf<"listTokens">).items;
    // An invitation's token lives only in this browser. Any other was pasted from somewhere that still needs it.
    const own = listed?.find(({ current, origin }) => current && origin === "invitation");
    if (actor && own) await perform(actor, "revokeToken", { id: own.id });
    return context.body(null, 204);
  });

  // The server sets these so that no script can read them, since a preview on another port of this host would.
  app.post("/choices/:name{loopboard-(?:theme|language)}/:value{[A-Za-z-]+}", (context) => {
    const { name, value } = context.req.param();
    setCookie(context, name, value.slice(0, 20), { path: "/", maxAge: YEAR_SECONDS, httpOnly: true, sameSite: "Lax" });
    return context.body(null, 204);
  });
  return app;
}
