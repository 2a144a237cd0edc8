import { redactDeep } from "@/lib/core/redact";
import { recordRefresh, refreshJob } from "@/lib/decisions/landing/freshness";
import { judge } from "@/lib/decisions/landing/judge";
import { finishLanding, type HeadJob, headJob, recordChange } from "@/lib/decisions/landing/queue";
import type { ChangeJob, ChangeResult, VerifyJob } from "@/lib/model/checking";
import { findCard, type GoalState } from "@/lib/model/state";
import { alignBranch } from "@/server/engine/branch";
import { prepareChange, uncheckedChange } from "@/server/execution/checks/change";
import { unrefreshed, verifyWork } from "@/server/execution/checks/verify";
import { phraseUnlessStorageFault, withStorage } from "@/server/execution/git/storage";
import { dispatchOr, dispatchTask } from "./dispatch";
import type { Job, Runtime } from "./runtime";

/** Makes the commit for a person's own change, and has it checked. */
async function takeChange(runtime: Runtime, job: ChangeJob, signal: AbortSignal): Promise<ChangeResult> {
  const { change: _, unmerged: __, ...checking } = job;
  const prepared = await withStorage(runtime.host, job.workspace, () => prepareChange(job));
  if ("conflict" in prepared) return prepared;
  await runtime.workers?.commits.keep(job.workspace);
  const { candidate } = prepared;
  if (candidate === job.tip) return { ...prepared, rows: [] };
  const input = { ...checking, candidate };
  return { ...prepared, rows: await dispatchOr(runtime, { type: "change", input }, signal, uncheckedChange) };
}

async function checkHead(runtime: Runtime, goal: string, job: HeadJob, signal: AbortSignal): Promise<void> {
  const { engine } = runtime;
  const isCurrent = (state: GoalState): boolean => !signal.aborted && headJob(state)?.id === job.id;
  if ("verify" in job) {
    const judgeIt = async (input: VerifyJob) => {
      await runtime.workers?.commits.keep(input.workspace);
      return dispatchTask(runtime, { type: "verify", input }, { signal });
    };
    const result = await verifyWork(runtime.host, job.verify, job.work, { signal, judgeIt });
    return engine.decide(goal, function* (state, context) {
      if (isCurrent(state)) yield* judge(state, findCard(state, job.verify.card.key), result, context);
    });
  }
  const result = await takeChange(runtime, job.change, signal).catch((error) => ({
    error: redactDeep(phraseUnlessStorageFault(error), runtime.host.redact),
  }));
  return engine.decide(goal, function* (state, context) {
    const [head] = state.queue;
    if (isCurrent(state) && head && head.type !== "card") yield* recordChange(state, head, result, context);
  });
}

export function landingJobs(runtime: Runtime, state: GoalState): Job[] {
  const { engine } = runtime;
  const goal = state.goal.key;
  if (state.landing) {
    const { commit } = state.landing;
    const run = async (): Promise<void> => {
      await alignBranch(engine, goal);
      await engine.decide(goal, (current, context) => finishLanding(current, commit, context));
    };
    return [{ id: `land/${state.queue[0]?.id}`, run }];
  }
  const head = headJob(state);
  if (head) return [{ id: `check/${head.id}`, run: (signal) => checkHead(runtime, goal, head, signal) }];
  const due = refreshJob(state);
  if (!due) return [];
  const input = due.refresh;
  const run = async (signal: AbortSignal): Promise<void> => {
    const proofs = await dispatchOr(runtime, { type: "refresh", input }, signal, (why) =>
      unrefreshed(input.cards, why),
    );
    await engine.decide(goal, function* (current, context) {
      if (!signal.aborted && refreshJob(current)?.id === due.id) yield* recordRefresh(current, proofs, context);
    });
  };
  return [{ id: `refresh/${due.id}`, run }];
}
