import { once } from "node:events";
import { redactDeep } from "@/lib/core/redact";
import { recordRefresh, refreshJob } from "@/lib/decisions/landing/freshness";
import { judge } from "@/lib/decisions/landing/judge";
import {
  type CardJob,
  checkingJob,
  finishLanding,
  ownJobs,
  recordChange,
  type TipInput,
  tipJob,
} from "@/lib/decisions/landing/queue";
import { recordOwnRows, recordStack } from "@/lib/decisions/landing/stack";
import type { Decision } from "@/lib/events/log";
import {
  type ChangeJob,
  type ChangeResult,
  failedStack,
  type StackJob,
  type VerifyJob,
  type VerifyResult,
} from "@/lib/model/checking";
import { notRun } from "@/lib/model/loop";
import { type Context, findCard, type GoalState } from "@/lib/model/state";
import { visibleChecks } from "@/lib/model/verdict";
import { alignBranch } from "@/server/engine/branch";
import { until } from "@/server/engine/until";
import { prepareChange, uncheckedChange } from "@/server/execution/checks/change";
import { verifyStack } from "@/server/execution/checks/stack";
import { unrefreshed, verifyWork } from "@/server/execution/checks/verify";
import { phraseUnlessStorageFault, withStorage } from "@/server/execution/git/storage";
import { sandboxAvailability } from "@/server/execution/sandbox/availability";
import { dispatchOr, dispatchTask } from "./dispatch";
import type { Job, Runtime } from "./runtime";

const LULL_MS = 2000;
const LONGEST_BUSY_MS = 600_000;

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

export async function verifyCard(
  runtime: Runtime,
  { verify, work }: CardJob,
  signal: AbortSignal,
): Promise<VerifyResult> {
  const judgeIt = async (input: VerifyJob) => {
    await runtime.workers?.commits.keep(input.workspace);
    return dispatchTask(runtime, { type: "verify", input }, { signal });
  };
  return verifyWork(runtime.host, verify, work, { signal, judgeIt });
}

function ownRowsJobs(runtime: Runtime, state: GoalState): Job[] {
  const goal = state.goal.key;
  return ownJobs(state).map(({ id, entry, input }) => ({
    id: `own/${id}`,
    async run(signal) {
      const result = await verifyCard(runtime, input(), signal);
      await runtime.engine.decide(goal, function* (current, context) {
        const isCurrent = !signal.aborted && ownJobs(current).some((job) => job.id === id);
        if (isCurrent) yield* recordOwnRows(current, entry, result, context);
      });
    },
  }));
}

/** Runs the check, and gives the decision that records it. */
async function checkOnTip(
  runtime: Runtime,
  job: TipInput,
  signal: AbortSignal,
): Promise<(state: GoalState, context: Context) => Decision> {
  if ("verify" in job) {
    const result = await verifyCard(runtime, job, signal);
    return (state, context) => judge(state, findCard(state, job.verify.card.key), result, context);
  }
  if ("stack" in job) {
    const checkIt = async (input: StackJob) => {
      await runtime.workers?.commits.keep(input.workspace);
      return dispatchOr(runtime, { type: "stack", input }, signal, () => failedStack);
    };
    const result = await verifyStack(runtime.host, job, { signal, checkIt });
    return (state) => recordStack(state, result);
  }
  const result = await takeChange(runtime, job.change, signal).catch((error) => ({
    error: redactDeep(phraseUnlessStorageFault(error), runtime.host.redact),
  }));
  return (state, context) => recordChange(state, job.entry, result, context);
}

function tipJobs(runtime: Runtime, state: GoalState): Job[] {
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
  const due = tipJob(state);
  if (!due) return [];
  const run = async (signal: AbortSignal): Promise<void> => {
    const record = await checkOnTip(runtime, due.input(), signal);
    await engine.decide(goal, function* (current, context) {
      if (!signal.aborted && tipJob(current)?.id === due.id) yield* record(current, context);
    });
  };
  return [{ id: `check/${due.id}`, run }];
}

const isWorkedOn = ({ cards }: GoalState): boolean => cards.group("inTurn").some(({ statement }) => !statement.role);

/** Set-up and the suite run on the tip while an agent works, so that its card finds them in the cache. */
function warmingJobs(runtime: Runtime, state: GoalState): Job[] {
  const { test, setup } = state.goal.checks;
  const command = test ?? (setup && "true");
  // A run that is under way when the turn ends is the very one that its card needs.
  const job = command && (isWorkedOn(state) || state.queue.length > 0) && checkingJob(state);
  if (!job) return [];
  const input = { ...job, checks: visibleChecks(job.checks), commit: job.tip, command };
  const isWanted = isWorkedOn(state);
  const run = async (signal: AbortSignal): Promise<void> => {
    // It is no reason to ask a person for a sandbox.
    if (isWanted && (await sandboxAvailability()).state !== "missing")
      await dispatchOr(runtime, { type: "trial", input }, signal, notRun);
    if (!signal.aborted) await once(signal, "abort");
  };
  return [{ id: `warm/${job.tip}/${state.goal.revision}`, run }];
}

/** A check that only its own run can vouch for waits for a lull, or each landing would run that of every card before it. */
async function awaitLull({ engine }: Runtime, goal: string, signal: AbortSignal): Promise<void> {
  const deadline = Date.now() + LONGEST_BUSY_MS;
  do {
    await until(engine, goal, (state) => !isWorkedOn(state), { signal, ms: deadline - Date.now() });
  } while (Date.now() < deadline && (await until(engine, goal, isWorkedOn, { signal, ms: LULL_MS })));
  signal.throwIfAborted();
}

function refreshJobs(runtime: Runtime, state: GoalState): Job[] {
  const goal = state.goal.key;
  const due = refreshJob(state);
  if (!due) return [];
  const input = due.refresh;
  const run = async (signal: AbortSignal): Promise<void> => {
    if (due.canWait) await awaitLull(runtime, goal, signal);
    const proofs = await dispatchOr(runtime, { type: "refresh", input }, signal, (why) =>
      unrefreshed(input.cards, why),
    );
    await runtime.engine.decide(goal, function* (current, context) {
      if (!signal.aborted && refreshJob(current)?.id === due.id) yield* recordRefresh(current, proofs, context);
    });
  };
  return [{ id: `refresh/${due.id}`, run }];
}

/** The tip's check comes first, so that it is the first to get a place to run. */
export const landingJobs = (runtime: Runtime, state: GoalState): Job[] =>
  [tipJobs, warmingJobs, ownRowsJobs, refreshJobs].flatMap((jobsOf) => jobsOf(runtime, state));
