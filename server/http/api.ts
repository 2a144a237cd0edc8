import type { HttpBindings } from "@hono/node-server";
import { type Context, Hono } from "hono";
import type { Actor } from "@/lib/core/actor";
import { limits } from "@/lib/core/fields";
import { decodeFile, parseJsonObject } from "@/lib/core/parse";
import type { Problem } from "@/lib/core/refusal";
import { operationNamed, operationNames } from "@/lib/operations";
import type { Operation } from "@/lib/operations/declare";
import { API_ROOT, routeOf } from "@/lib/operations/request";
import type { Sessions } from "@/server/auth/sessions";
import { type Perform, problemOf } from "@/server/calls/perform";
import { version } from "@/server/version";
import { readBody } from "./body";
import { openApiDocument } from "./openapi";
import { problemReply } from "./problem";
import { needOrigin, signInRoutes } from "./sign-in";

function respond(problem: Problem): Response {
  const { body, ...init } = problemReply(problem);
  return new Response(body, init);
}

export function callerOf(sessions: Sessions, { req }: Context): Actor {
  const authorization = req.header("authorization");
  const actor = sessions.authenticate({ authorization, cookie: req.header("cookie") });
  if (!authorization && req.method !== "GET") needOrigin(req.header("origin"));
  return actor;
}

type Env = { Bindings: HttpBindings };

/** A file's bytes are the body, and the other fields are in the query. */
async function inputOf(operation: Operation, { req, env }: Context<Env>): Promise<object> {
  if (req.method === "GET") return req.query();
  if (!operation.upload) return parseJsonObject(await readBody(env.incoming, limits.bodyBytes));
  return { ...req.query(), content: decodeFile(await readBody(env.incoming, limits.importBytes)) };
}

/** The paths that `createApi` answers. The rest are pages. */
export const apiPaths = /^\/(api|mcp|metrics|sign-in|sign-out|join)([/?]|$)/;

export function createApi(sessions: Sessions, perform: Perform): Hono<Env> {
  const app = new Hono<Env>({ strict: false });
  let document: object | undefined;
  app.onError((error) => respond(problemOf(error)));
  app.notFound(({ req }) =>
    respond({
      code: "not_found",
      detail: `There is no route ${req.method} ${req.path}. See ${API_ROOT}/openapi.json.`,
    }),
  );
  app.get(`${API_ROOT}/health`, (context) => context.json({ status: "ok", version }));
  app.get(`${API_ROOT}/openapi.json`, (context) => {
    document ??= openApiDocument();
    return context.json(document);
  });

  app.route("/", signInRoutes(sessions, perform));

  app.post("/mcp", async ({ req, env }) => {
    const actor = sessions.authenticate({ authorization: req.header("authorization") });
    const { answerMcp } = await import("@/server/mcp/http");
    return answerMcp(req.raw, parseJsonObject(await readBody(env.incoming, limits.bodyBytes)), actor, perform);
  });
  // This tells a client that there is no stream to open, and no session to end.
  app.all("/mcp", (context) => context.body(null, 405, { allow: "POST" }));

  for (const name of operationNames) {
    const operation = operationNamed(name);
    const { method, path } = routeOf(operation);

    app.on(method, API_ROOT + path, async (context) => {
      const { req } = context;
      const actor = callerOf(sessions, context);
      const given = await inputOf(operation, context);
      const options = { idempotencyKey: req.header("idempotency-key"), signal: req.raw.signal };
      const reply = await perform(actor, name, { ...given, ...req.param() }, options);
      return context.json(reply as object, operation.creates ? 201 : 200);
    });
  }
  return app;
}
