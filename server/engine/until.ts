import type { GoalState } from "@/lib/model/state";
import type { Batch } from "./batch";
import type { Engine } from "./engine";

/** Resolves once the goal's committed state passes the test, or with false when the signal, the time or its deletion ends the wait. */
export async function until(
  engine: Engine,
  goal: string,
  holds: (state: GoalState) => boolean,
  { signal, ms }: { signal?: AbortSignal; ms?: number },
): Promise<boolean> {
  if (signal?.aborted) return false;
  // The wait begins inside the read, so that no commit can fall between the two.
  return await engine.inspect(
    goal,
    (state) =>
      holds(state) ||
      new Promise<boolean>((resolve) => {
        const finish = (held: boolean): void => {
          engine.off("committed", onCommit);
          signal?.removeEventListener("abort", giveUp);
          clearTimeout(timer);
          resolve(held);
        };
        const giveUp = (): void => finish(false);
        const onCommit = (batch: Batch): void => {
          const change = batch.changes.get(goal);
          if (change && holds(change.state)) finish(true);
          else if (batch.deletedGoals.includes(goal)) finish(false);
        };
        const timer = ms === undefined ? undefined : setTimeout(giveUp, ms);
        engine.on("committed", onCommit);
        signal?.addEventListener("abort", giveUp);
        if (signal?.aborted) giveUp();
      }),
  );
}
