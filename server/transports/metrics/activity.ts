import { add } from "@/server/base/problem";
import type { Engine } from "@/server/engine/engine";

/** What the engine has committed since the start, in plain numbers. */
export interface Activity {
  commits: number;
  commitSeconds: number;
  events: Map<string, number>;
  verdicts: Map<string, number>;
  /** Set by the first scrape. */
  onCommit?: (seconds: number) => void;
}

export function watchActivity(engine: Engine): Activity {
  const activity: Activity = { commits: 0, commitSeconds: 0, events: new Map(), verdicts: new Map() };
  engine.on("committed", (batch) => {
    let logged = batch.changes.size === 0;
    for (const { events, fromSeq } of batch.changes.values()) {
      let seq = fromSeq;
      for (const event of events) {
        // A heartbeat takes no place in the log, and alone it makes no commit.
        if (event.seq === seq) continue;
        seq = event.seq;
        logged = true;
        add(activity.events, event.type);
        if (event.type === "verdict.recorded") add(activity.verdicts, event.data.verdict.outcome);
      }
    }
    if (!logged) return;
    const seconds = (performance.now() - batch.startedAt) / 1000;
    activity.commits++;
    activity.commitSeconds += seconds;
    activity.onCommit?.(seconds);
  });
  return activity;
}
