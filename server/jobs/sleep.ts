import { wakeTime } from "@/lib/decisions/scheduling/wake";
import { type Context, type GoalState, isAwake } from "@/lib/model/state";
import { log } from "@/server/base/log";
import type { Engine, Idle, Sleeper } from "@/server/engine/engine";

/** Past this many idle goals, the ones that were used longest ago do not wait out the idle time. */
const MOST_IDLE = 50;
/** Time enough for a goal that was woken to look at its repository. */
const CROWDED_IDLE_MS = 10_000;
/** So that a goal is in memory when its time comes, and does not leave just before. */
const WAKE_AHEAD_MS = 2000;

type HasWork = (state: GoalState, context: Context) => boolean;

/** Takes out of memory the goals that have nothing to do, and have not been used for `idleMs`. */
export function sleepIdleGoals(engine: Engine, idleMs: number, hasWork: HasWork): Promise<number> {
  const shortest = Math.min(idleMs, CROWDED_IDLE_MS);
  return engine.sleep((awake: Idle[], context): Sleeper[] =>
    awake
      .filter(({ unusedMs }) => unusedMs >= shortest)
      .map((idle) => ({ ...idle, wakeAt: wakeTime(idle.state) }))
      .filter(({ state, wakeAt }) => (wakeAt ?? Infinity) > context.now + WAKE_AHEAD_MS && !hasWork(state, context))
      .sort((a, b) => a.unusedMs - b.unusedMs)
      .filter(({ unusedMs }, newer) => unusedMs >= idleMs || newer >= MOST_IDLE),
  );
}

/** Brings back the goals whose time has come. */
export async function wakeDueGoals(engine: Engine): Promise<void> {
  const soon = engine.now() + WAKE_AHEAD_MS;
  const due = await engine.collect(
    (entry) => (!isAwake(entry) && (entry.wakeAt ?? Infinity) <= soon && entry.goal.key) || [],
  );
  for (const goal of due)
    await engine.wake(goal).catch((error) => log.warn({ err: error, goal }, "a goal could not be woken"));
}
