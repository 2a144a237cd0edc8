import { system } from "@/lib/core/actor";
import { newGoal, proposeGoal } from "@/lib/decisions/goals/goal";
import { newGoalKey } from "@/lib/model/fields";
import type { GoalInput } from "@/lib/model/goal";
import { amongGoals, sandboxPolicy } from "@/lib/model/sandbox";
import type { GoalState } from "@/lib/model/state";
import { type GoalView, goalView } from "@/lib/views/goal";
import type { Batch } from "@/server/engine/batch";
import { until } from "@/server/engine/until";
import { suggestSetup } from "@/server/execution/checks/suggest";
import { tryChecks } from "@/server/execution/checks/trial";
import { openPlace, takingGoalKey } from "@/server/jobs/opening";
import type { Call, Handlers } from "./call";
import { fillSample, prepareSample } from "./sample/sample";

const OPENING_MS = 20_000;

function createGoal(
  { runtime, actor, write }: Pick<Call<"createGoal">, "runtime" | "actor" | "write">,
  input: GoalInput,
  {
    sample = false,
    unopened,
    fill,
  }: { sample?: boolean; unopened?: true; fill?(batch: Batch, state: GoalState): void } = {},
): Promise<GoalView> {
  return takingGoalKey(async () => {
    const key = await runtime.engine.read(system, (goals) => newGoalKey(input.objective, (taken) => goals.has(taken)));
    const opened = unopened ? null : await openPlace(runtime, key, input);
    return write((batch) => {
      const goal = { ...newGoal(key, input, opened?.workspace ?? null, batch.now), sample };
      const state = batch.createGoal(goal, opened?.tip ?? null, actor);
      fill?.(batch, state);
      return goalView(state, batch.contextFor(actor));
    });
  });
}

export const goalHandlers: Handlers<
  "createGoal" | "createSample" | "proposeGoal" | "answer" | "suggestSetup" | "tryChecks"
> = {
  createGoal: async (call) => call.replayed ?? createGoal(call, call.input),

  async createSample(call) {
    if (call.replayed) return call.replayed;
    const { goal, folder } = await prepareSample(call.runtime.host);
    return createGoal(call, goal, {
      sample: true,
      fill: (batch, state) => fillSample(batch, state, folder, call.actor),
    });
  },

  async proposeGoal(call) {
    const {
      actor,
      input: { folder, ...goal },
    } = call;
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
    const policy = await engine.read(system, (goals) => amongGoals(sandboxPolicy(input), goals.values()));
    const items = await tryChecks(host, { input: input.workspace, checks: input.checks, policy }, signal);
    return { items, nextCursor: null };
  },
};
