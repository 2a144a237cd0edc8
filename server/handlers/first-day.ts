import { system } from "@/lib/core/actor";
import { firstDayBudget } from "@/lib/core/first-day-budget";
import { tryJson } from "@/lib/core/json";
import { createCard } from "@/lib/decisions/cards/create";
import { changeStatus } from "@/lib/decisions/goals/status";
import { claimCard } from "@/lib/decisions/leases/claim";
import { describeLack } from "@/lib/decisions/leases/sandbox";
import { dispatchObstacle } from "@/lib/decisions/scheduling/peers";
import { say } from "@/lib/messages/message";
import { Refusal, refuse } from "@/lib/messages/refusal";
import { type Fault, findAgent, type TurnEvent } from "@/lib/model/agent";
import type { Card } from "@/lib/model/card";
import { findCard, type GoalState } from "@/lib/model/state";
import { type Finding, type FirstDay, firstDayView } from "@/lib/views/first-day";
import type { Batch } from "@/server/engine/batch";
import { eventOf } from "@/server/engine/rows";
import { until } from "@/server/engine/until";
import { payerOf, runnerOf } from "@/server/execution/runners/registry";
import { sandboxAvailability } from "@/server/execution/sandbox/availability";
import type { Runtime } from "@/server/jobs/runtime";
import type { Call } from "./call";
import { createGoal } from "./goals";
import { type Bug, bugs } from "./sample/project";
import { fixCard, prepareSample } from "./sample/sample";

/** Beyond the turn's own bound: for the checks, and for a worker to come. */
const PATIENCE_MS = (firstDayBudget.turnSeconds + 300) * 1000;
const TRANSCRIPT_BYTES = 20_000_000;
const EVENTS = 1000;

async function sandboxFinding({ workers }: Runtime): Promise<Finding> {
  const availability = await sandboxAvailability();
  if (availability.state === "on")
    return { status: "ok", detail: say("try.sandbox.ok", { program: availability.program }) };
  if (availability.state === "off") return { status: "warning", detail: say("try.sandbox.off") };
  // A worker may have the sandbox that the server lacks.
  return { status: workers ? "warning" : "failed", detail: describeLack(availability) };
}

async function transcriptOf({ host }: Runtime, { turns }: Card): Promise<TurnEvent[]> {
  const read = await host.artifacts.read(turns.transcript ?? "", 0, TRANSCRIPT_BYTES).catch(() => null);
  return (read?.text ?? "").split("\n").flatMap((line) => (tryJson(line) as TurnEvent | undefined) ?? []);
}

async function faultIn({ engine }: Runtime, goal: string): Promise<Fault | null> {
  const events = (await engine.store.events({ goal, order: "asc", limit: EVENTS })).map(eventOf);
  return events.find((event) => event.type === "turn.faulted")?.data.fault ?? null;
}

/** Gives the agent one real turn on one of the sample's bugs, in a goal of its own, and says how each step went. */
export async function tryAgent({ runtime, actor, input, signal }: Call<"tryAgent">): Promise<FirstDay> {
  const { engine, host } = runtime;
  const agent = await engine.read(system, (_, { agents, now }) => {
    const found = findAgent(agents, input.agent);
    const obstacle = found.health.state === "limited" && dispatchObstacle(found, now);
    if (obstacle) throw new Refusal(obstacle);
    return found;
  });
  const { name, runner } = agent;
  if (!runner) refuse("not_eligible", say("request.noRunnerToTest", { name }));
  const sandbox = await sandboxFinding(runtime);
  if (sandbox.status === "failed") return firstDayView(sandbox, null);

  const { goal: sample } = await prepareSample(host);
  const quota = { ...firstDayBudget, costUsd: input.costUsd ?? firstDayBudget.costUsd, turns: 1 };
  let card = "";
  const fill = (batch: Batch, state: GoalState): void => {
    // Whoever tries an agent that is down has mended something. Being cast keeps the card from every other agent.
    batch.putAgent({ ...findAgent(batch.agents, name), health: { state: "up" } });
    card = batch.decide(state, actor, (context) => createCard(state, fixCard(bugs[0] as Bug), context)).key;
    batch.decide(state, actor, (context) => claimCard(state, findCard(state, card), { agent: name }, context));
  };
  const { key: goal } = await createGoal(
    { runtime, actor, write: (work) => engine.write(work) },
    {
      ...sample,
      objective: `First-day check of ${name}`,
      quota,
      examiner: false,
      roles: { executor: { agent: name } },
    },
    { sample: true, fill },
  );

  const isOver = (state: GoalState): boolean => {
    const { turns, place } = findCard(state, card);
    return !turns.current && place.column !== "running" && place.column !== "verifying";
  };
  await until(engine, goal, isOver, { signal, ms: PATIENCE_MS });
  await engine.decide(goal, (state) => changeStatus(state, { status: "stopped" }));
  const [transcript, fault, payer] = await Promise.all([
    engine.inspectCard(card, (held) => transcriptOf(runtime, held)),
    faultIn(runtime, goal),
    payerOf(runner),
  ]);
  const isPlainCommand = Boolean(runnerOf(runner).isPlainCommand);
  return engine.inspectCard(card, (held, { spend }) =>
    firstDayView(sandbox, { card: held, spend, transcript, fault, payer, isPlainCommand }),
  );
}
