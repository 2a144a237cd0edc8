import { finished, Readable } from "node:stream";
import type { HttpBindings } from "@hono/node-server";
import { RESPONSE_ALREADY_SENT } from "@hono/node-server/utils/response";
import { type Context, Hono } from "hono";
import type { StatusCode } from "hono/utils/http-status";
import type { Registry } from "prom-client";
import type { z } from "zod";
import type { Actor } from "@/lib/core/actor";
import { limits } from "@/lib/core/limits";
import { say } from "@/lib/messages/message";
import { READER_HEADER, renderFor } from "@/lib/messages/reader";
import type { Problem } from "@/lib/messages/refusal";
import { rendered } from "@/lib/messages/render";
import { parseJsonObject } from "@/lib/model/parse";
import { operationNamed, operationNames } from "@/lib/operations";
import { admit } from "@/lib/operations/admit";
import { API_ROOT, type Operation, routeOf, type Service } from "@/lib/operations/declare";
import { fileOperations } from "@/lib/operations/exchange";
import type { Sessions } from "@/server/auth/sessions";
import { readBody } from "@/server/base/body";
import { version } from "@/server/base/package";
import { problemOf, problemReply } from "@/server/base/problem";
import { attachFile, attachmentOf } from "@/server/handlers/attachments";
import type { Perform, Runtime } from "@/server/jobs/runtime";
import { watchActivity } from "@/server/transports/metrics/activity";
import { openApiDocument } from "./openapi";
import { signInRoutes } from "./sign-in";

function respond(context: Context<Env>, problem: Problem): Response {
  const { body, status, headers } = problemReply(problem, context.env.incoming.headers);
  // Through the context, which may hold a header that the route has set.
  return context.newResponse(body, status as StatusCode, headers);
}

function callerOf(sessions: Sessions, { env: { incoming } }: Context<Env>): Actor {
  return sessions.authenticate(incoming.headers.authorization);
}

type Env = { Bindings: HttpBindings };

/** A Response and its stream would cost more than the command does. */
function send({ env: { outgoing } }: Context<Env>, status: number, reply: unknown): Response {
  const body = JSON.stringify(reply);
  outgoing
    .writeHead(status, { "content-type": "application/json", "content-length": Buffer.byteLength(body) })
    .end(body);
  return RESPONSE_ALREADY_SENT;
}

/** A file's bytes are the body, and the other fields are in the query. */
async function inputOf(operation: Operation, { req, env }: Context<Env>): Promise<object> {
  if (req.method === "GET") return req.query();
  if (!operation.upload) return parseJsonObject(await readBody(env.incoming, limits.bodyBytes));
  const bytes = await readBody(env.incoming, limits.importBytes);
  const { contentOf } = await import("@/server/base/imported-file");
  return { ...req.query(), content: await contentOf(req.query("filename") ?? "", bytes) };
}

/** The paths that `createApi` answers. The rest are pages. */
export const apiPaths = /^\/(api|mcp|metrics|sign-in|sign-out|join|choices)([/?]|$)/;

const newApp = (): Hono<Env> =>
  new Hono<Env>({ strict: false }).onError((error, context) => respond(context, problemOf(error)));

/** `others` is asked last. With its `/goals/load` beside `/goals/:goal`, Hono would give up its quickest router. */
export function createApi(sessions: Sessions, perform: Perform, others: Hono<Env>): Hono<Env> {
  const app = newApp().notFound(({ req, env }) => others.fetch(req.raw, env));
  let document: object | undefined;
  app.get(`${API_ROOT}/health`, (context) => context.json({ status: "ok", version }));
  app.get(`${API_ROOT}/openapi.json`, (context) => {
    document ??= openApiDocument();
    return context.json(document);
  });

  app.route("/", signInRoutes(sessions, perform));

  app.post("/mcp", async ({ req, env }) => {
    const actor = sessions.authenticate(req.header("authorization"));
    const { answerMcp } = await import("@/server/transports/mcp/http");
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
      const idempotencyKey = context.env.incoming.headers["idempotency-key"] as string | undefined;
      // A signal is slow to make, and most commands are over at once.
      const options = {
        idempotencyKey,
        reader: context.env.incoming.headers[READER_HEADER],
        signal: operation.waits || operation.type === "service" ? req.raw.signal : undefined,
      };
      const reply = await perform(actor, name, { ...given, ...req.param() }, options);
      return send(context, operation.creates ? 201 : 200, reply);
    });
  }
  return app;
}

/** The routes whose body or reply is not JSON. What each needs is loaded by its first request. */
export function fileRoutes(
  runtime: Runtime,
  sessions: Sessions,
  loadMegabytes: number,
  sockets: () => number,
): Hono<Env> {
  const app = newApp().notFound((context) => {
    const { method, path } = context.req;
    return respond(context, { code: "not_found", detail: say("request.noRoute", { method, path, root: API_ROOT }) });
  });

  function route<Input extends z.ZodObject>(
    root: string,
    operation: Service<Input>,
    answer: (context: Context<Env>, input: z.output<Input>, actor: Actor) => Promise<Response>,
  ): void {
    const { method, path } = routeOf(operation);
    app.on(method, root + path, (context) => {
      const actor = callerOf(sessions, context);
      const input = admit(operation, { ...context.req.query(), ...context.req.param() }, actor);
      context.header("cache-control", "no-store");
      return answer(context, input as z.output<Input>, actor);
    });
  }

  route(API_ROOT, fileOperations.exportGoal, async (context, { goal }) => {
    const { exportGoal } = await import("@/server/portability/transfer/export");
    const { filename, content } = await exportGoal(runtime, goal);
    // The caller may have gone by now, or asked for the head alone.
    finished(context.env.outgoing, () => content.destroy());
    return context.body(Readable.toWeb(content) as ReadableStream, 200, {
      "content-type": "application/gzip",
      "content-disposition": `attachment; filename="${filename}"`,
    });
  });

  route(API_ROOT, fileOperations.loadGoal, async (context, input, actor) => {
    const { loadGoal } = await import("@/server/portability/transfer/load");
    const loaded = await loadGoal(runtime, actor, input, context.env.incoming, loadMegabytes * 1e6 || Infinity);
    return context.json(rendered(loaded, renderFor(context.req.header(READER_HEADER))), loaded.added ? 201 : 200);
  });

  route(API_ROOT, fileOperations.getPicture, async (context, { id }) => {
    const headers = { "content-type": "image/png", "x-content-type-options": "nosniff" };
    return context.body(new Uint8Array(await runtime.host.artifacts.picture(id)), 200, headers);
  });

  route(API_ROOT, fileOperations.attach, async (context, input, actor) =>
    context.json(await attachFile(runtime, actor, input, context.env.incoming), 201),
  );

  route(API_ROOT, fileOperations.downloadAttachment, async (context, input) => {
    const { attachment, content } = await attachmentOf(runtime, input);
    const name = encodeURIComponent(attachment.name).replace(
      /['()*]/g,
      (mark) => `%${mark.charCodeAt(0).toString(16)}`,
    );
    // An SVG or an HTML file goes as plain text. Even a browser that rendered it would give it no origin and no script.
    return context.body(content as Uint8Array<ArrayBuffer>, 200, {
      "content-type": attachment.type === "text/plain" ? "text/plain; charset=utf-8" : attachment.type,
      "content-disposition": `attachment; filename*=UTF-8''${name}`,
      "content-security-policy": "sandbox; default-src 'none'",
      "x-content-type-options": "nosniff",
    });
  });

  const sources = { engine: runtime.engine, activity: watchActivity(runtime.engine), sockets };
  let loading: Promise<Registry> | undefined;
  route("", fileOperations.metrics, async (context) => {
    loading ??= import("@/server/transports/metrics/registry").then(({ createRegistry }) => createRegistry(sources));
    const registry = await loading;
    return context.body(await registry.metrics(), 200, { "content-type": registry.contentType });
  });
  return app;
}
