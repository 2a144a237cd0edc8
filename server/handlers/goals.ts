import { system } from "@/lib/core/actor";
import { isKeyTaken } from "@/lib/decisions/goals/deletion";
import { newGoal } from "@/lib/decisions/goals/goal";
import { checkingJob } from "@/lib/decisions/landing/queue";
import { proposeGoal } from "@/lib/decisions/loops/advance";
import { examinesByDefault } from "@/lib/decisions/roles/examination";
import { fileFinding, findFinding, locateFinding, nextToLocate } from "@/lib/decisions/roles/findings";
import type { GoalInput } from "@/lib/model/goal";
import { amongGoals, sandboxPolicy } from "@/lib/model/sandbox";
import { type GoalState, goalOf } from "@/lib/model/state";
import { type GoalView, goalView } from "@/lib/views/goal";
import type { Host } from "@/server/base/host";
import type { Batch } from "@/server/engine/batch";
import { until } from "@/server/engine/until";
import { suggestSetup, tryChecks } from "@/server/execution/checks/preview";
import { previewAt } from "@/server/execution/checks/project-setup";
import { withStorage } from "@/server/execution/git/storage";
import { openPlace, takingGoalKey } from "@/server/jobs/opening";
import { readPlace } from "@/server/jobs/trials";
import type { Call, Handlers } from "./call";
import { fillSample, prepareSample } from "./sample/sample";

const OPENING_MS = 20_000;

interface Making {
  sample?: boolean;
  /** Its folder is not read yet. */
  unopened?: true;
  fill?(batch: Batch, state: GoalState): void;
}

export function createGoal(
  { runtime, actor, write }: Pick<Call<"createGoal">, "runtime" | "actor" | "write">,
  { key: wanted, ...input }: GoalInput & { key?: string },
  { sample = false, unopened, fill }: Making = {},
): Promise<GoalView> {
  return takingGoalKey(async () => {
    // Its tables of every script would slow the start.
    const { newGoalKey } = await import("@/lib/model/goal-key");
    const key = await runtime.engine.read(system, (goals, { documents }) =>
      newGoalKey({ wanted, objective: input.objective }, (taken) => isKeyTaken(goals, documents, taken)),
    );
    const opened = unopened ? null : await openPlace(runtime, key, input);
    const preview =
      opened && input.preview === undefined ? await previewAt(opened.workspace, opened.tip) : input.preview;
    return write((batch) => {
      const examiner = input.examiner ?? examinesByDefault(input, batch.contextFor(actor).agents);
      const goal = { ...newGoal(key, { ...input, examiner, preview }, opened?.workspace ?? null, batch.now), sample };
      const state = batch.createGoal(goal, opened?.tip ?? null, actor);
      fill?.(batch, state);
      return goalView(state, batch.contextFor(actor));
    });
  });
}

/** A goal that is given no checks takes those of its project's loopboard.json. */
async function withProjectsChecks(host: Host, input: GoalInput): Promise<GoalInput> {
  if (input.checks || !input.workspace) return input;
  const { hasProjectFile, checks, scope } = await suggestSetup(host, input.workspace);
  return hasProjectFile ? { ...input, checks, scope: { ...scope, ...input.scope } } : input;
}

export const goalHandlers: Handlers<
  "createGoal" | "createSample" | "proposeGoal" | "answer" | "suggestSetup" | "tryChecks" | "fileFinding"
> = {
  createGoal: async (call) =>
    call.replayed ?? createGoal(call, await withProjectsChecks(call.runtime.host, call.input)),

  async createSample(call) {
    if (call.replayed) return call.replayed;
    const { goal, folder } = await prepareSample(call.runtime.host);
    return createGoal(call, goal, {
      sample: true,
      fill: (batch, state) => fillSample(batch, state, folder, call.actor),
    });
  },

  async proposeGoal(call) {
    const { actor } = call;
    const { folder, ...goal } = call.input;
    if (call.replayed) return call.replayed;
    if (actor.kind === "person") return createGoal(call, { ...goal, workspace: folder ? { repo: folder } : undefined });
    const fill = (batch: Batch, state: GoalState): void =>
      batch.decide(state, actor, () => proposeGoal(state, folder ?? null, actor.name));
    return createGoal(call, goal, { unopened: true, fill });
  },

  /** Whoever approves a proposal is answered once its goal can start. */
  async answer({ runtime, asDeclared }) {
    const gate = await asDeclared();
    await until(runtime.engine, gate.goal, ({ proposal, goal }) => !proposal?.approved || goal.status !== "active", {
      ms: OPENING_MS,
    });
    return gate;
  },

  suggestSetup: ({ runtime, input }) => suggestSetup(runtime.host, input.workspace),

  async tryChecks({ runtime: { engine, host }, input, signal }) {
    const policy = await engine.read(system, (goals) => amongGoals(sandboxPolicy(input), goals.all()));
    const items = await tryChecks(host, { input: input.workspace, checks: input.checks, policy }, signal);
    return { items, nextCursor: null };
  },

  /** Looking for a place is quick, so the reply says what came of it. A reproduction can take minutes. */
  async fileFinding({ runtime, actor, input: { goal, ...finding }, write }) {
    const job = await runtime.engine.inspect(goal, checkingJob);
    const content = job && (await withStorage(runtime.host, job.workspace, () => readPlace(job, finding)));
    return write((batch) => {
      const state = goalOf(batch.goals, { goal });
      const id = batch.decide(state, actor, (context) => fileFinding(state, finding, null, context));
      const next = nextToLocate(state);
      if (next?.id === id) batch.decide(state, system, (context) => locateFinding(state, next, content, context));
      return findFinding(state, id);
    });
  },
};
