import { setTimeout as sleep } from "node:timers/promises";
import { system } from "@/lib/core/actor";
import { redactDeep } from "@/lib/core/redact";
import { isProbeDue } from "@/lib/decisions/scheduling/peers";
import { say } from "@/lib/messages/message";
import { phraseOf, refuse } from "@/lib/messages/refusal";
import { isSamePhrase } from "@/lib/messages/render";
import { type Agent, type Agents, activeAgents, findAgent, type Health } from "@/lib/model/agent";
import { sandboxPolicy } from "@/lib/model/sandbox";
import type { TaskResult } from "@/lib/tasks/tasks";
import { problemWithSandbox } from "@/server/execution/sandbox/availability";
import { dispatchTask } from "./dispatch";
import type { Job, Runtime } from "./runtime";

const UNTESTED_PAUSE_MS = 5000;

export async function testAgent(
  runtime: Runtime,
  name: string,
  signal: AbortSignal,
  onPass: Partial<Agent> = {},
): Promise<TaskResult<"test">> {
  const { engine, host } = runtime;
  const { runner, scripted } = await engine.read(system, (_, { agents }) => findAgent(agents, name));
  if (!runner) refuse("not_eligible", say("request.noRunnerToTest", { name }));
  const input = { runner, policy: sandboxPolicy({ sample: scripted }) };
  const tested = dispatchTask(runtime, { type: "test", input }, { signal });
  const found = await tested.catch((error): TaskResult<"test"> => ({ ok: false, detail: phraseOf(error) }));
  const result = redactDeep(found, host.redact);
  // With no sandbox the agent is not at fault, so it is not marked down.
  if (isSamePhrase(found.detail, await problemWithSandbox())) return result;
  await engine.write((batch) => {
    const agent = findAgent(batch.agents, name);
    const { ok, inconclusive, limited, detail } = result;
    if (limited && agent.health.state !== "down") return;
    // Only a real card can test such a command, so one that has sat out its wait is given one.
    if (inconclusive && !isProbeDue(agent, batch.now)) return;
    const health: Health = ok || inconclusive ? { state: "up" } : { state: "down", reason: detail, since: batch.now };
    if (!signal.aborted && agent.runner === runner) batch.putAgent({ ...agent, health, ...(ok && onPass) });
  });
  return result;
}

/** An agent that is down is tried again later. */
export function healthJobs(runtime: Runtime, agents: Agents, now: number): Job[] {
  return activeAgents(agents).flatMap((agent) => {
    const { name, runner, health } = agent;
    if (!runner || health.state !== "down" || !isProbeDue(agent, now)) return [];
    const run = async (signal: AbortSignal): Promise<void> => {
      await testAgent(runtime, name, signal);
      // A test that could not be made leaves the agent due. Any other ends this job.
      await sleep(UNTESTED_PAUSE_MS, undefined, { signal });
    };
    return [{ id: `${name}/${health.since}`, run }];
  });
}
