import { useRead } from "@/components/data/hooks";
import { useGoal } from "@/components/shell/goal-frame";
import type { AgentView } from "@/lib/views/agent";

/** The agents worth offering for this goal's cards. The server has the last word on each. */
export function useAgents(): AgentView[] | undefined {
  const { sample } = useGoal();
  const { data } = useRead("listAgents", { limit: 1000 });
  return data?.items.filter((agent) => agent.runnerLabel && (sample || !agent.scripted));
}
