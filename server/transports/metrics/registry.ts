import { Counter, collectDefaultMetrics, Gauge, Histogram, Registry } from "prom-client";
import { system } from "@/lib/core/actor";
import { columns } from "@/lib/core/columns";
import { goalStatusSchema } from "@/lib/model/goal";
import type { GoalState } from "@/lib/model/state";
import type { GoalView } from "@/lib/views/goal";
import { listedGoalView } from "@/lib/views/summary";
import { refusalCounts } from "@/server/base/problem";
import type { Engine } from "@/server/engine/engine";
import { artifactTotals } from "@/server/jobs/cleanup";
import type { Activity } from "./activity";

type Reading = number | Iterable<[label: string, value: number]>;

export interface Sources {
  engine: Engine;
  activity: Activity;
  sockets(): number;
}

/** Each figure is read when it is scraped. No label holds a goal's or a person's text. */
export function createRegistry({ engine, activity, sockets }: Sources): Registry {
  const registry = new Registry();
  collectDefaultMetrics({ register: registry });

  function figure(name: string, help: string, read: () => Reading | Promise<Reading>, label = ""): void {
    const settings = {
      name: `loopboard_${name}`,
      help,
      labelNames: label ? [label] : [],
      registers: [registry],
      collect,
    };
    const metric: Pick<Counter, "reset" | "inc"> = name.endsWith("_total")
      ? new Counter(settings)
      : new Gauge(settings);
    async function collect(): Promise<void> {
      const reading = await read();
      metric.reset();
      if (typeof reading === "number") metric.inc(reading);
      else for (const [value, count] of reading) metric.inc({ [label]: value }, count);
    }
  }
  const sum = (count: (state: GoalState) => number): Promise<number> =>
    engine.read(system, (goals) => goals.awake().reduce((total, state) => total + count(state), 0));
  const sumBy = <Label extends string>(labels: readonly Label[], count: (goal: GoalView, label: Label) => number) =>
    engine.read(system, (goals, context) => {
      const views = goals.all().map((entry) => listedGoalView(entry, context));
      return labels.map((label): [Label, number] => [
        label,
        views.reduce((total, view) => total + count(view, label), 0),
      ]);
    });

  const statuses = goalStatusSchema.options;
  figure("goals", "Goals.", () => sumBy(statuses, (goal, status) => Number(goal.status === status)), "status");
  figure("goals_in_memory", "Goals that are awake.", () => sum(() => 1));
  figure("cards", "Cards.", () => sumBy(columns, ({ counts }, column) => counts[column]), "column");
  figure("open_gates", "Questions that wait for a person.", () => sum(({ openGates }) => openGates.size));
  figure("leases", "Live leases.", () =>
    sum(({ cards }) => cards.group("inTurn").filter(({ turns }) => turns.lease).length),
  );
  figure("landing_queue", "Changes that wait to be checked or to land.", () => sum(({ queue }) => queue.length));
  figure("sockets", "Open sockets.", sockets);
  figure("commits_total", "Commits to the store.", () => activity.commits);
  figure("commit_seconds_total", "Time spent on them, deciding and writing.", () => activity.commitSeconds);
  figure("events_total", "Events written to the log.", () => activity.events, "type");
  figure("turns_total", "Turns started.", () => activity.events.get("lease.granted") ?? 0);
  figure("verdicts_total", "Verdicts of the oracle.", () => activity.verdicts, "outcome");
  figure("refusals_total", "Calls that were refused or that failed.", () => refusalCounts, "code");
  figure("artifact_bytes", "Output on disk after the last sweep.", () => artifactTotals.bytes);
  figure("artifacts_removed_total", "Outputs that retention removed.", () => artifactTotals.removed);

  const durations = new Histogram({
    name: "loopboard_commit_duration_seconds",
    help: "How long a commit took, from the first scrape on.",
    buckets: [0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5],
    registers: [registry],
  });
  activity.onCommit = (seconds) => durations.observe(seconds);
  return registry;
}
