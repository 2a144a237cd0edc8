import { setMaxListeners } from "node:events";
import { mkdir, realpath } from "node:fs/promises";
import { createServer } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { getRequestListener } from "@hono/node-server";
import { owner } from "@/lib/core/actor";
import { say } from "@/lib/messages/message";
import { english } from "@/lib/messages/render";
import { publicUrlOf, refuseForeign } from "@/server/auth/guard";
import { Sessions } from "@/server/auth/sessions";
import { Tokens } from "@/server/auth/tokens";
import { log } from "@/server/base/log";
import { refuseRequest } from "@/server/base/problem";
import { readSettings } from "@/server/base/settings";
import { becomeActive } from "@/server/cluster/active";
import { openServerHost } from "@/server/cluster/host";
import { Engine } from "@/server/engine/engine";
import { logCommits } from "@/server/engine/log-commits";
import { problemWithSandbox } from "@/server/execution/sandbox/availability";
import { performer } from "@/server/handlers/perform";
import { CheckActivity } from "@/server/jobs/check-activity";
import { applyRetention } from "@/server/jobs/cleanup";
import type { Runtime } from "@/server/jobs/runtime";
import { Scheduler } from "@/server/jobs/scheduler";
import { takeOverRestored } from "@/server/portability/backup/take-over";
import { previewUrlOf } from "@/server/previews/addresses";
import { Previews } from "@/server/previews/previews";
import { upgradeWorkspaces } from "@/server/upgrade/workspaces";
import { apiPaths, createApi, fileRoutes } from "./http/api";
import { listen, refuseUnparsed, trackRequests } from "./http/listen";
import { createPages } from "./http/pages";
import { attachSockets } from "./sockets";

const JOBS_END_MS = 15_000;

export interface ServeOptions {
  port: number;
  host: string;
  dataDir: string;
  publicUrl?: string;
  /** Called once, if the server has to wait for PostgreSQL or for another server on it. */
  onStandby(url: string, why: string): void;
}

export interface Serving {
  url: string;
  /** Where people reach it, if that is not `url`. */
  publicUrl: string | undefined;
  dataDir: string;
  /** A fresh token of the owner's; null where LOOPBOARD_OWNER_TOKEN is the one. */
  ownerToken: string | null;
  /** Stops turns, saves their work and closes the log. */
  stop(): Promise<void>;
}

export async function serve(options: ServeOptions): Promise<Serving> {
  // One failed promise must not take every running turn down with it.
  process.on("unhandledRejection", (error) => log.error(error, "a promise failed unhandled"));
  const settings = readSettings();
  const publicUrl = publicUrlOf(options.host, options.publicUrl ?? settings.LOOPBOARD_PUBLIC_URL);
  const previewUrl = previewUrlOf(settings.LOOPBOARD_PREVIEW_URL, publicUrl);
  // Proved now, so that the first command need not wait for it.
  void problemWithSandbox().then((problem) => problem && log.warn(english(problem)));
  await mkdir(options.dataDir, { recursive: true, mode: 0o700 });
  const dataDir = await realpath(options.dataDir);
  const http = createServer({ keepAliveTimeout: 65_000 }).on("clientError", refuseUnparsed);
  let listening: ReturnType<typeof listen> | undefined;
  let absence = say("request.starting");
  http.on("request", (_, response) => refuseRequest(response, { code: "unavailable", detail: absence }));
  const { store, lock, install } = await becomeActive(dataDir, settings.LOOPBOARD_DATABASE_URL, async (why) => {
    absence = say("request.standingBy");
    if (listening) return;
    listening = listen(http, options);
    options.onStandby((await listening).url, why);
  });
  const engine = await Engine.open(store);
  logCommits(engine);
  const tokens = await Tokens.open(engine, settings.LOOPBOARD_OWNER_TOKEN);
  const host = await openServerHost(dataDir, engine);
  await takeOverRestored(host, engine);
  await upgradeWorkspaces(host, engine);
  const ownerToken = settings.LOOPBOARD_OWNER_TOKEN ? null : await engine.write((batch) => tokens.issue(batch, owner));

  const { url, port } = await (listening ?? listen(http, options));
  const stopping = new AbortController();
  setMaxListeners(0, stopping.signal);
  const { LOOPBOARD_DATABASE_URL: databaseUrl, LOOPBOARD_WORKERS_ONLY: workersOnly = false } = settings;
  const server = { engine, tokens, host, stopping: stopping.signal };
  const reach = { boundTo: options.host, url, publicUrl, previewUrl };
  const previews = new Previews(server, {
    ...reach,
    workersOnly,
    idleSeconds: settings.LOOPBOARD_PREVIEW_IDLE_SECONDS,
  });
  const runtime: Runtime = { ...server, previews, checks: new CheckActivity(), url, publicUrl };
  if (databaseUrl) {
    const { Workers } = await import("@/server/cluster/dispatch/workers");
    runtime.workers = await Workers.open(runtime, databaseUrl, !workersOnly);
  }
  const perform = performer(runtime);
  const sessions = new Sessions(tokens, install, settings.LOOPBOARD_RATE_LIMIT);
  const scheduler = new Scheduler(runtime, perform);
  const started = scheduler.start(settings.LOOPBOARD_IDLE_SECONDS * 1000);
  void applyRetention(runtime, { days: settings.LOOPBOARD_KEEP_DAYS, megabytes: settings.LOOPBOARD_KEEP_MB });
  const sockets = (): number => io.engine.clientsCount;
  const files = fileRoutes(runtime, sessions, settings.LOOPBOARD_LOAD_MB, sockets);
  if (runtime.workers) files.route("/", runtime.workers.routes);
  const app = createApi(sessions, perform, files);
  // Next needs the platform's own Request and Response, so Hono may not replace them.
  const api = getRequestListener(app.fetch, { overrideGlobalObjects: false });
  const pages = createPages(sessions, perform, port);
  http.removeAllListeners("request").on("request", (request, response) => {
    const problem = refuseForeign(request.headers, options.host, publicUrl);
    if (problem) return refuseRequest(response, problem);
    void (apiPaths.test(request.url ?? "") ? api : pages)(request, response);
  });
  const answered = trackRequests(http);
  const io = attachSockets(http, runtime, sessions, options.host);
  previews.attach(http);
  await Promise.all([started, lock.announce(url)]);
  log.info({ event: "server.started", url, dataDir, pid: process.pid }, "the server started");

  const stop = async (): Promise<void> => {
    log.info({ event: "server.stopping" }, "the server is stopping");
    stopping.abort();
    // Git can wait minutes on a remote. What has not ended by then is left to the next start, as after a crash.
    await Promise.race([Promise.all([previews.close(), scheduler.stopped()]), sleep(JOBS_END_MS)]);
    const closed = io.close();
    await answered();
    await engine.write(() => {});
    http.closeAllConnections();
    await closed;
    await scheduler.sleepIdle(0);
    await runtime.workers?.close();
    await engine.close();
    await lock.release();
    log.info({ event: "server.stopped" }, "the server stopped");
  };
  return { url, publicUrl, dataDir, ownerToken, stop };
}
