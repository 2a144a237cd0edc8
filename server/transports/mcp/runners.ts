import type { AgentView } from "@/lib/operations/replies";

/** Why the server could start no turn of a loop, and what to do about it. Null when it could. */
export function missingRunner(agents: AgentView[]): string | null {
  const runners = agents.filter(({ runnerLabel, scripted }) => runnerLabel && !scripted);
  if (runners.some(({ state }) => state !== "down")) return null;
  const [down] = runners;
  if (down) return `Every runner is down. ${down.detail} Put that right, then run: loopboard test-agent ${down.name}`;
  return (
    "No agent has a runner, so the server has nobody to give the work to. Add one on the Agents page, or with: " +
    `loopboard create-agent --name claude --runner '{"kind":"claude-code"}'`
  );
}
