import { setTimeout as sleep } from "node:timers/promises";
import { goalKeyOf } from "@/lib/core/columns";
import { returnToReady } from "@/lib/decisions/flow/move";
import { heldLease, restartBound } from "@/lib/decisions/leases/claim";
import { say } from "@/lib/messages/message";
import { phraseOf, refuse } from "@/lib/messages/refusal";
import { sandboxPolicy } from "@/lib/model/sandbox";
import { findCard, type GoalState, goalOf } from "@/lib/model/state";
import type { Claim } from "@/lib/operations/leases";
import { folderJob } from "@/lib/tasks/jobs";
import type { FolderJob } from "@/lib/tasks/tasks";
import { until } from "@/server/engine/until";
import { placeOfLease } from "@/server/execution/folders/prepare";
import { namedCommit } from "@/server/execution/folders/save";
import { readyFolder } from "@/server/execution/tasks/folder";
import type { Runtime } from "@/server/jobs/runtime";
import type { Call, Handlers } from "./call";

const SETTLE_MS = 20_000;
const GIVE_BACK_MS = 500;
/** A drag is answered by then, while set-up goes on. Whatever names the folder waits for it. */
const DRAG_MS = 3000;

type Place = NonNullable<Claim["workspace"]>;

/** Between a lease's end and the saving of its work, a card cannot move. That is short, so calls wait it out. */
async function settled(runtime: Runtime, key: string): Promise<void> {
  const atRest = (state: GoalState): boolean => {
    const card = state.cards.get(key);
    return !card?.turns.current || card.turns.lease !== null;
  };
  await until(runtime.engine, goalKeyOf(key), atRest, { ms: SETTLE_MS, signal: runtime.stopping }).catch(() => {});
}

/** Makes the folder of a lease whose holder works there by itself. The time that set-up takes is not the lease's. */
async function prepareForHolder({ engine, host, stopping }: Runtime, goal: string, job: FolderJob): Promise<Place> {
  const policy = await engine.inspect(goal, (state) => sandboxPolicy(state.goal));
  const giveBack = (): Promise<void> =>
    engine.decide(goal, function* (state, { now }) {
      const card = findCard(state, job.card);
      if (card.turns.lease?.fence === job.fence) yield* restartBound(card, now, GIVE_BACK_MS);
    });
  const timer = setInterval(() => giveBack().catch(() => {}), GIVE_BACK_MS);
  const { path, branch, conflicts, setupFailure } = await readyFolder(host, job, policy, stopping).finally(() =>
    clearInterval(timer),
  );
  return { path, branch, ...(conflicts.length > 0 && { conflicts }), ...(setupFailure !== null && { setupFailure }) };
}

async function withFolder<Reply extends Partial<Claim>>(runtime: Runtime, reply: Reply): Promise<Reply> {
  const { card, lease } = reply;
  if (!card || !lease) return reply;
  const { engine, host } = runtime;
  const { job, live } = await engine.inspectCard(card.key, (current, state) => ({
    job: folderJob(state, current, lease.fence),
    live: current.turns.lease?.fence === lease.fence,
  }));
  if (!job) return reply;
  if (lease.dispatched || !live) {
    const { path, branch } = await placeOfLease(host, job);
    return { ...reply, workspace: { path, branch } };
  }
  try {
    return { ...reply, workspace: await prepareForHolder(runtime, card.goal, job) };
  } catch (error) {
    const detail = say("request.folderNotMade", { repo: job.workspace.repo, cause: phraseOf(error) });
    await engine.decide(card.goal, function* (state) {
      const current = findCard(state, card.key);
      if (current.turns.lease?.fence === lease.fence) yield* returnToReady(current, "released", detail);
    });
    return refuse("workspace_unavailable", detail);
  }
}

/** A holder from outside gets its reply once its work is saved, so it may then touch the folder or claim again. */
async function endingLease<Reply>(
  call: Pick<Call, "runtime" | "actor"> & { input: { card: string }; asDeclared(): Promise<Reply> },
): Promise<Reply> {
  const reply = await call.asDeclared();
  if (call.actor.turn) return reply;
  const dispatched = await call.runtime.engine.inspectCard(call.input.card, ({ turns }) => turns.current?.dispatched);
  if (dispatched === false) await settled(call.runtime, call.input.card);
  return reply;
}

export const leaseHandlers: Handlers<
  "next" | "claimNext" | "claim" | "worktree" | "release" | "writeback" | "gate" | "monitor" | "move"
> = {
  async next({ runtime, input, signal, asDeclared }) {
    const deadline = Date.now() + (input.wait ?? 0) * 1000;
    for (;;) {
      const { seq, status } = await runtime.engine.inspect(input.goal, (state) => ({
        seq: state.seq,
        status: state.goal.status,
      }));
      const next = await asDeclared();
      const left = deadline - Date.now();
      const over = status === "finished" || status === "stopped" || signal.aborted || runtime.stopping.aborted;
      if (next.decision === "run" || left <= 0 || over) return next;
      // A back-off or a window ends with no event, so look again every second.
      await until(runtime.engine, input.goal, (state) => state.seq > seq, { signal, ms: Math.min(left, 1000) });
    }
  },

  claimNext: async (call) => withFolder(call.runtime, await call.asDeclared()),

  async claim(call) {
    await settled(call.runtime, call.input.card);
    return withFolder(call.runtime, await call.asDeclared());
  },

  async worktree({ runtime, actor, input }) {
    const job = await runtime.engine.read(actor, (goals, context) => {
      const state = goalOf(goals, input);
      const card = findCard(state, input.card);
      if (card.turns.current?.job)
        refuse("not_found", say("request.folderOnWorker", { worker: card.turns.worker ?? "" }));
      return folderJob(state, card, heldLease(card, actor.turn?.fence ?? card.turns.lastFence, context).fence);
    });
    if (!job) refuse("not_found", say("request.noFolders"));
    return { conflicts: [], ...(await prepareForHolder(runtime, goalKeyOf(job.card), job)) };
  },

  async writeback(call) {
    const { runtime, actor, input, replayed } = call;
    if (input.commit && !replayed) {
      const workspace = await runtime.engine.read(actor, (goals, context) => {
        const state = goalOf(goals, input);
        const card = findCard(state, input.card);
        heldLease(card, input.fence, context);
        // A worker's commits reach this repository only when its turn is over.
        return card.turns.current?.job ? null : state.goal.workspace;
      });
      if (workspace) {
        await namedCommit(runtime.host, { workspace, card: input.card }, input.commit);
        await runtime.workers?.commits.keep(workspace);
      }
    }
    return endingLease(call);
  },

  release: endingLease,
  gate: endingLease,
  monitor: endingLease,

  async move(call) {
    await settled(call.runtime, call.input.card);
    const card = await call.asDeclared();
    const made = withFolder(call.runtime, { card, lease: card.lease ?? undefined });
    await Promise.race([made, sleep(DRAG_MS, undefined, { ref: false })]);
    return card;
  },
};
