import { finished, Readable } from "node:stream";
import type { HttpBindings } from "@hono/node-server";
import { type Context, Hono } from "hono";
import type { Registry } from "prom-client";
import type { z } from "zod";
import type { Actor } from "@/lib/core/actor";
import { admit } from "@/lib/operations";
import { API_ROOT, routeOf, type Service } from "@/lib/operations/declare";
import { fileOperations } from "@/lib/operations/exchange";
import type { Sessions } from "@/server/auth/sessions";
import type { Runtime } from "@/server/jobs/runtime";
import { watchActivity } from "@/server/transports/metrics/activity";
import { callerOf } from "./api";

type Env = { Bindings: HttpBindings };

export interface FileOptions {
  loadMegabytes: number;
  sockets(): number;
}

/** The routes whose body or reply is not JSON. What each needs is loaded by its first request. */
export function fileRoutes(runtime: Runtime, sessions: Sessions, { loadMegabytes, sockets }: FileOptions): Hono<Env> {
  const app = new Hono<Env>({ strict: false });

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
    const { incoming } = context.env;
    // The connection has to outlive a refusal, which is sent on it.
    const content = incoming.iterator({ destroyOnReturn: false });
    const declared = Number(incoming.headers["content-length"] ?? 0);
    const loaded = await loadGoal(runtime, actor, input, { content, declared, limit: loadMegabytes * 1e6 || Infinity });
    return context.json(loaded, loaded.added ? 201 : 200);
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
