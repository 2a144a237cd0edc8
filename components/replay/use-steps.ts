import { type UseQueryResult, useQuery } from "@tanstack/react-query";
import { useConnection } from "@/components/data/connection";
import { limits } from "@/lib/model/fields";
import type { Step } from "@/lib/views/history";

/** Every step of the goal. It does not follow the goal, so the slider stays still under the person's hand. */
export function useSteps(goal: string): UseQueryResult<Step[]> {
  const { api } = useConnection();
  return useQuery({
    queryKey: ["steps", goal],
    staleTime: Infinity,
    gcTime: 0,
    async queryFn() {
      const steps: Step[] = [];
      let cursor: string | undefined;
      do {
        const page = await api("listTurns", { goal, limit: limits.page, cursor });
        steps.push(...page.items);
        cursor = page.nextCursor ?? undefined;
      } while (cursor);
      return steps;
    },
  });
}
