import type { IncomingMessage } from "node:http";
import { Readable } from "node:stream";
import type { HttpBindings } from "@hono/node-server";
import { Hono } from "hono";
import { system } from "@/lib/core/actor";
import { goalKeyOf } from "@/lib/core/columns";
import { messageOf } from "@/lib/core/text";
import { say } from "@/lib/messages/message";
import { isRefusal, refuse, refuseField } from "@/lib/messages/refusal";
import { parse, parseJsonObject } from "@/lib/model/parse";
import type { Workspace } from "@/lib/model/settings";
import {
  HAND_IN_BYTES,
  type HandIn,
  handInSchema,
  JOBS_PATH,
  jobCalls,
  refuseLargeHandIn,
  type Sender,
  senderSchema,
} from "@/lib/tasks/protocol";
import { bearerOf } from "@/server/auth/tokens";
import { readBody, streamBody } from "@/server/base/body";
import { log } from "@/server/base/log";
import { version } from "@/server/base/package";
import { namesFullDisk } from "@/server/base/problem";
import { keyedQueue } from "@/server/execution/async";
import { gapIn, notCommits, Parcel, saveBytes, withParcelFile } from "@/server/execution/git/packs";
import { keptRef, type Refs, writeRefs } from "@/server/execution/git/refs";
import { submoduleRef } from "@/server/execution/git/submodules";
import type { Store } from "@/server/store/store";
import { jobIdOf, type RemoteJob, refuseEndedJob, refuseWhileChanging } from "./remote-job";
import type { Workers } from "./workers";

/** A diff of two million characters, as JSON, with room to spare. */
const BODY_BYTES = 32_000_000;

const refuseRoute = (): never =>
  refuse(
    "not_found",
    `A job's calls are POST ${JOBS_PATH}/:id/start, /fetch, /attachment, /beat, /hand-in and /report.`,
  );

/** The calls that a job's token is good for. No other token works here, and this one works nowhere else. */
export function jobRoutes(workers: Workers): Hono<{ Bindings: HttpBindings }> {
  const app = new Hono<{ Bindings: HttpBindings }>();
  app.get(`${JOBS_PATH}/version`, (context) => context.json({ version }));
  app.post(`${JOBS_PATH}/:id/:call`, async (context) => {
    const { id, call } = context.req.param();
    if (jobIdOf(bearerOf(context.req.header("authorization")) ?? "") !== id) refuseEndedJob();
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
    if (call === "attachment") return context.body(await job.attachment(parse(jobCalls.attachment.body, body)));
    if (call === "beat") return context.json(await job.beat(parse(jobCalls.beat.body, body)));
    if (call === "report") return context.json(job.report(parse(jobCalls.report.body, body)));
    return refuseRoute();
  });
  return app.all(`${JOBS_PATH}/*`, refuseRoute);
}

const EVENTS_AT_ONCE = 500;
const oneAtATime = keyedQueue();

/** What a job may write. */
interface Permission {
  card: string;
  /** The turn whose work it is. Null: its commits are only kept. */
  fence: number | null;
  /** Only what a person lets through may move a submodule. */
  submodules: boolean;
}

function permissionOfOpen(job: RemoteJob, { worker, card }: Sender): Permission {
  job.hearFrom(worker);
  const { type, input } = job.task;
  if ((type !== "turn" && type !== "held") || input.card !== card || !job.begun)
    refuse("forbidden", say("worker.noCommitsExpected", { card }));
  return { card, fence: type === "turn" ? input.fence : null, submodules: type === "held" };
}

/** The log says which turn a job was, so its worker can hand that in however long it was away. */
async function permissionOfEnded(store: Store, id: string, { worker, card }: Sender): Promise<Permission> {
  let [found, placedAgain] = [false, false];
  for (let cursor: number | undefined; ; ) {
    const events = await store.events({ goal: goalKeyOf(card), card, cursor, order: "desc", limit: EVENTS_AT_ONCE });
    if (events.length === 0) return refuseEndedJob();
    for (const { type, data, seq } of events) {
      cursor = seq;
      if (found && type === "lease.granted")
        return { card, fence: placedAgain ? null : JSON.parse(data).fence, submodules: false };
      if (found) continue;
      // Between a job and its turn's end, a card is placed only where another machine takes that same turn.
      if (type === "turn.settled" || type === "lease.granted") placedAgain = false;
      if (type !== "card.placed") continue;
      const placed = JSON.parse(data);
      found = placed.job === id && placed.worker === worker;
      placedAgain ||= !found;
    }
  }
}

/** The worker names commits, and never a ref. */
function refsFor(workspace: Workspace, { card, fence, submodules }: Permission, made: HandIn): Refs {
  if (!submodules && made.submodules.length > 0) refuseField("submodules", say("worker.noSubmodulesExpected"));
  const kept = (kind: string, commit: string | null, name?: number | null): [string, string][] =>
    commit ? [[keptRef(workspace, kind, card, name ?? commit), commit]] : [];
  const own = [...kept("starts", made.start, fence), ...kept("turns", made.work, fence)];
  return new Map([
    ...(fence === null ? kept("late", made.work) : own),
    ...made.late.flatMap((commit) => kept("late", commit)),
    ...made.asides.flatMap((commit) => kept("aside", commit)),
    ...made.submodules.map((commit): [string, string] => [submoduleRef(commit), commit]),
  ]);
}

async function takeIn(workspace: Workspace, permission: Permission, file: string): Promise<HandIn> {
  const repo = workspace.gitDir;
  const parcel = await Parcel.open(file);
  const made = parse(handInSchema, parcel.header.label ?? {});
  const refs = refsFor(workspace, permission, made);
  const commits = [...refs.values()];
  const refuseCommits = (said: string): never => refuseField("body", say("worker.commitsRefused", { said }));
  await parcel.unpack(repo, "worker").catch((error) => {
    // A fault of this machine's is worth another try.
    if (isRefusal(error) || "code" in error || namesFullDisk(messageOf(error))) throw error;
    refuseCommits(messageOf(error));
  });
  const named = made.left?.heldBack.flatMap(({ commit }) => commit ?? []) ?? [];
  const [odd] = await notCommits(repo, [...commits, ...named]);
  if (odd) refuseField("body", say("worker.commitMissing", { odd }));
  const gap = await gapIn(repo, commits);
  if (gap !== null) refuseCommits(gap);
  await writeRefs(repo, refs);
  return made;
}

/**
 * Takes in what a job made. Once it returns, a standby has that too. A job hands in once: a repeat changes nothing,
 * and is answered as the first was, since that answer may have been lost.
 */
async function handIn(workers: Workers, id: string, sender: Sender, request: IncomingMessage): Promise<void> {
  const { commits, clones, server } = workers;
  const goal = goalKeyOf(sender.card);
  const job = workers.findOpen(id);
  const permission = job ? permissionOfOpen(job, sender) : await permissionOfEnded(server.engine.store, id, sender);
  if (clones.isCatchingUp(goal)) refuseWhileChanging();
  const workspace = await server.engine.read(system, (goals) => goals.get(goal)?.goal.workspace);
  if (!workspace) refuse("forbidden", say("worker.noCommitsExpected", { card: sender.card }));
  await withParcelFile(workspace.gitDir, async (file) => {
    await saveBytes(streamBody(request, HAND_IN_BYTES, refuseLargeHandIn), file).catch((error) => {
      if (error.code === "ECONNRESET") refuseField("body", say("git.packCutShort"));
      throw error;
    });
    await oneAtATime(sender.card, async () => {
      if (await commits.handInOf(id)) return;
      const { left } = await takeIn(workspace, permission, file);
      await commits.keep(workspace);
      await commits.noteHandIn(id, left);
    });
  });
}
