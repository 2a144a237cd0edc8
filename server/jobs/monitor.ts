import { recordSighting } from "@/lib/decisions/cards/monitor";
import { english } from "@/lib/messages/render";
import { sandboxPolicy } from "@/lib/model/sandbox";
import { findCard, type GoalState } from "@/lib/model/state";
import { folderJob } from "@/lib/tasks/jobs";
import type { Task } from "@/lib/tasks/tasks";
import { dispatchOr } from "./dispatch";
import type { Job, Runtime } from "./runtime";

export function monitorJobs(runtime: Runtime, state: GoalState, now: number): Job[] {
  const { engine } = runtime;
  // Neither a question about the card nor the end of its goal may kill its long command.
  const cards = [...state.cards.in("monitoring"), ...state.cards.group("runningWhileGated")];
  return cards.flatMap((card) => {
    const { key, goal } = card;
    const { monitor } = card.place;
    const probeDue = state.goal.status === "active" && (monitor?.nextProbeAt ?? Infinity) <= now;
    if (!monitor || card.turns.current || !(monitor.watch.run || probeDue)) return [];
    const { id, watch } = monitor;
    // The card's latest folder, so that a command finds what its agent left there.
    const folder = folderJob(state, card, card.turns.lastFence);
    const where = { goal, card: key, folder, policy: sandboxPolicy(state.goal) };
    const task: Task<"probe" | "long"> = watch.run
      ? { type: "long", input: { ...where, id, command: watch.run, outputs: watch.outputs } }
      : { type: "probe", input: { ...where, command: watch.command ?? "" } };

    const run = async (signal: AbortSignal): Promise<void> => {
      const seen = await dispatchOr(runtime, task, signal, (why) => {
        const output = `It could not be started. ${english(why)}`;
        return { digest: "unavailable", exitCode: null, output, artifact: null };
      });
      signal.throwIfAborted();
      await engine.decide(goal, function* (current, context) {
        const watching = findCard(current, key);
        if (watching.place.monitor?.id === id) yield* recordSighting(current, watching, seen, context);
      });
    };
    return [{ id: `monitor/${id}/${monitor.nextProbeAt}`, run }];
  });
}
