import type { Gate } from "@/lib/model/gate";
import { type Context, type GoalState, type GoalSummary, type Goals, isAwake } from "@/lib/model/state";
import { type GoalView, goalShownTo, wholeGoalView } from "./goal";

function lastAskedOf({ gates }: GoalState): GoalSummary["lastAsked"] {
  const last: GoalSummary["lastAsked"] = {};
  for (const { status, askedAt } of gates.values()) last[status] = Math.max(last[status] ?? 0, Date.parse(askedAt));
  return last;
}

export function summaryOf(state: GoalState, wakeAt: number | null): GoalSummary {
  const { goal, tip, userHead, records } = state;
  const derived = Object.entries(wholeGoalView(state)).filter(([name, value]) => Reflect.get(goal, name) !== value);
  return {
    goal,
    tip,
    userHead,
    view: Object.fromEntries(derived),
    records: [...records],
    lastAsked: lastAskedOf(state),
    wakeAt,
  };
}

/** The same view, whether or not the goal is in memory. */
export function listedGoalView(entry: GoalState | GoalSummary, { actor }: Pick<Context, "actor">): GoalView {
  return goalShownTo(actor, isAwake(entry) ? wholeGoalView(entry) : ({ ...entry.goal, ...entry.view } as GoalView));
}

/** The goals among whose questions are the newest `count`, oldest goal first. The others stay asleep. */
export function goalsWithNewestGates(goals: Goals, count: number, status?: Gate["status"]): GoalState[] {
  const asking = goals.all().flatMap((entry) => {
    const last = isAwake(entry) ? lastAskedOf(entry) : entry.lastAsked;
    const at = status ? last[status] : Math.max(0, ...Object.values(last));
    return at ? { key: entry.goal.key, at } : [];
  });
  const newest = new Set(asking.toSorted((a, b) => a.at - b.at).slice(-count));
  return goals.getEach(asking.filter((goal) => newest.has(goal)).map(({ key }) => key));
}
