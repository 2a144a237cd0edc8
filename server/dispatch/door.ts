import type { RequestListener } from "node:http";
import { getRequestListener, type HttpBindings } from "@hono/node-server";
import { Hono } from "hono";
import { parse, parseJsonObject } from "@/lib/core/parse";
import { refuse } from "@/lib/core/refusal";
import { JOBS_PATH, jobCalls } from "@/lib/workers/protocol";
import { problemOf } from "@/server/calls/perform";
import { readBody } from "@/server/http/body";
import { problemReply } from "@/server/http/problem";
import { version } from "@/server/version";
import { jobIdOf, type RemoteJob, refuseEndedJob } from "./job";

/** A diff of two million characters, as JSON, with room to spare. */
const BODY_BYTES = 32_000_000;

const refuseRoute = (): never =>
  refuse("not_found", `A job's calls are POST ${JOBS_PATH}/:id/start, /beat and /report.`);

/** The three calls that a job's token is good for. No other token works here, and this one works nowhere else. */
export function jobDoor(find: (id: string) => RemoteJob): RequestListener {
  const app = new Hono<{ Bindings: HttpBindings }>();
  app.onError((error) => {
    const { body, ...init } = problemReply(problemOf(error));
    return new Response(body, init);
  });
  app.get(`${JOBS_PATH}/version`, (context) => context.json({ version }));
  app.post(`${JOBS_PATH}/:id/:call`, async (context) => {
    const { id, call } = context.req.param();
    if (jobIdOf(context.req.header("authorization")?.replace(/^Bearer +/i, "") ?? "") !== id) refuseEndedJob();
    const job = find(id);
    const body = parseJsonObject(await readBody(context.env.incoming, BODY_BYTES));
    if (call === "start") return context.json(await job.start(parse(jobCalls.start.body, body)));
    if (call === "beat") return context.json(await job.beat(parse(jobCalls.beat.body, body)));
    if (call === "report") return context.json(job.report(parse(jobCalls.report.body, body)));
    return refuseRoute();
  });
  app.all("*", refuseRoute);
  return getRequestListener(app.fetch, { overrideGlobalObjects: false });
}
