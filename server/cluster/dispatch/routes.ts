import type { RequestListener } from "node:http";
import { Readable } from "node:stream";
import { getRequestListener, type HttpBindings } from "@hono/node-server";
import { Hono } from "hono";
import { refuse } from "@/lib/messages/refusal";
import { parse, parseJsonObject } from "@/lib/model/parse";
import { JOBS_PATH, jobCalls, senderSchema } from "@/lib/tasks/protocol";
import { readBody } from "@/server/base/body";
import { log } from "@/server/base/log";
import { version } from "@/server/base/package";
import { problemOf, problemReply } from "@/server/base/problem";
import { handIn } from "./hand-in";
import { jobIdOf, refuseEndedJob } from "./remote-job";
import type { Workers } from "./workers";

/** A diff of two million characters, as JSON, with room to spare. */
const BODY_BYTES = 32_000_000;

const refuseRoute = (): never =>
  refuse("not_found", `A job's calls are POST ${JOBS_PATH}/:id/start, /fetch, /beat, /hand-in and /report.`);

/** The calls that a job's token is good for. No other token works here, and this one works nowhere else. */
export function jobDoor(workers: Workers): RequestListener {
  const app = new Hono<{ Bindings: HttpBindings }>();
  app.onError((error) => {
    const { body, ...init } = problemReply(problemOf(error));
    return new Response(body, init);
  });
  app.get(`${JOBS_PATH}/version`, (context) => context.json({ version }));
  app.post(`${JOBS_PATH}/:id/:call`, async (context) => {
    const { id, call } = context.req.param();
    if (jobIdOf(context.req.header("authorization")?.replace(/^Bearer +/i, "") ?? "") !== id) refuseEndedJob();
    if (call === "hand-in") {
      await handIn(workers, id, parse(senderSchema, context.req.query()), context.env.incoming);
      return context.json({});
    }
    const job = workers.findOpen(id) ?? refuseEndedJob();
    const body = parseJsonObject(await readBody(context.env.incoming, BODY_BYTES));
    if (call === "start") return context.json(await job.start(parse(jobCalls.start.body, body)));
    if (call === "fetch") {
      const parcel = Readable.from(await job.fetch(parse(jobCalls.fetch.body, body)), { objectMode: false });
      parcel.on("error", (error) => log.warn(error, "a task's code was not sent whole"));
      return context.body(Readable.toWeb(parcel) as ReadableStream, 200, {
        "content-type": "application/octet-stream",
      });
    }
    if (call === "beat") return context.json(await job.beat(parse(jobCalls.beat.body, body)));
    if (call === "report") return context.json(job.report(parse(jobCalls.report.body, body)));
    return refuseRoute();
  });
  app.all("*", refuseRoute);
  return getRequestListener(app.fetch, { overrideGlobalObjects: false });
}
