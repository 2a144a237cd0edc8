import type { IncomingMessage } from "node:http";
import { system } from "@/lib/core/actor";
import { messageOf } from "@/lib/core/text";
import { isRefusal, refuse, refuseField } from "@/lib/messages/refusal";
import { goalKeyOf } from "@/lib/model/fields";
import { parse } from "@/lib/model/parse";
import type { Workspace } from "@/lib/model/settings";
import { HAND_IN_BYTES, type Made, madeSchema, refuseLargeHandIn, type Sender } from "@/lib/tasks/protocol";
import { namesFullDisk } from "@/server/base/problem";
import { keptRef } from "@/server/execution/git/names";
import { gapIn, notCommits, Parcel, saveBytes, withParcelFile } from "@/server/execution/git/packs";
import { keyedQueue } from "@/server/execution/git/queue";
import { type Refs, writeRefs } from "@/server/execution/git/refs";
import { submoduleRef } from "@/server/execution/git/submodules";
import type { Store } from "@/server/store/store";
import { type RemoteJob, refuseEndedJob } from "./remote-job";
import type { Workers } from "./workers";

const EVENTS_AT_ONCE = 500;
const oneAtATime = keyedQueue();

/** What a job may write. */
interface Right {
  card: string;
  /** The turn whose work it is. Null: its commits are only kept. */
  fence: number | null;
  /** Only what a person lets through may move a submodule. */
  submodules: boolean;
}

function rightOfOpen(job: RemoteJob, { worker, card }: Sender): Right {
  job.hearFrom(worker);
  const { type, input } = job.task;
  if ((type !== "turn" && type !== "held") || input.card !== card || !job.begun)
    refuse("forbidden", `This job makes no commits for ${card}.`);
  return { card, fence: type === "turn" ? input.fence : null, submodules: type === "held" };
}

/** The log says which turn a job was, so its worker can hand that in however long it was away. */
async function rightOfEnded(store: Store, id: string, { worker, card }: Sender): Promise<Right> {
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
function refsFor(workspace: Workspace, { card, fence, submodules }: Right, made: Made): Refs {
  if (!submodules && made.submodules.length > 0) refuseField("submodules", "A turn moves no submodule.");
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

/** The connection has to outlive a refusal, which is sent on it. */
async function* bounded(request: IncomingMessage): AsyncGenerator<Buffer> {
  let size = 0;
  if (Number(request.headers["content-length"]) > HAND_IN_BYTES) refuseLargeHandIn();
  for await (const piece of request.iterator({ destroyOnReturn: false })) {
    size += piece.length;
    if (size > HAND_IN_BYTES) refuseLargeHandIn();
    yield piece;
  }
}

async function takeIn(workspace: Workspace, right: Right, file: string): Promise<Made> {
  const repo = workspace.gitDir;
  const parcel = await Parcel.open(file);
  const made = parse(madeSchema, parcel.header.label ?? {});
  const refs = refsFor(workspace, right, made);
  const commits = [...refs.values()];
  const refuseCommits = (said: string): never => refuseField("body", `Git does not accept these commits: ${said}`);
  await parcel.unpack(repo, "worker").catch((error) => {
    // A fault of this machine's is worth another try.
    if (isRefusal(error) || "code" in error || namesFullDisk(messageOf(error))) throw error;
    refuseCommits(messageOf(error));
  });
  const named = made.left?.heldBack.flatMap(({ commit }) => commit ?? []) ?? [];
  const [odd] = await notCommits(repo, [...commits, ...named]);
  if (odd) refuseField("body", `It names ${odd}, and has no such commit.`);
  const gap = await gapIn(repo, commits);
  if (gap !== null) refuseCommits(gap);
  await writeRefs(repo, refs);
  return made;
}

/**
 * Takes in what a job made. Once it returns, a standby has that too. A job hands in once: a repeat changes nothing,
 * and is answered as the first was, since that answer may have been lost.
 */
export async function handIn(workers: Workers, id: string, sender: Sender, request: IncomingMessage): Promise<void> {
  const { archive, clones, runtime } = workers;
  const goal = goalKeyOf(sender.card);
  const job = workers.findOpen(id);
  const right = job ? rightOfOpen(job, sender) : await rightOfEnded(runtime.engine.store, id, sender);
  if (clones.isCatchingUp(goal)) refuse("unavailable", "The server is starting or stopping. Try again in a moment.");
  const workspace = await runtime.engine.read(system, (goals) => goals.get(goal)?.goal.workspace);
  if (!workspace) refuse("forbidden", `This job makes no commits for ${sender.card}.`);
  await withParcelFile(workspace.gitDir, async (file) => {
    await saveBytes(bounded(request), file).catch((error) => {
      if (error.code === "ECONNRESET") refuseField("body", "The parcel of commits is cut short.");
      throw error;
    });
    await oneAtATime(sender.card, async () => {
      if (await archive.handInOf(id)) return;
      const { left } = await takeIn(workspace, right, file);
      await archive.keep(workspace);
      await archive.noteHandIn(id, left);
    });
  });
}
