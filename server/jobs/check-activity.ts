import { LRUCache } from "lru-cache";
import type { Task } from "@/lib/tasks/tasks";
import type { Checking, Purpose, Usual } from "@/lib/views/queue-status";
import { Progress } from "@/server/base/progress";

const TIMES_KEPT = 5;

type Subject = Pick<Checking, "purpose" | "cards"> & { goal: string };

function subjectOf({ type, input }: Task): Subject | null {
  switch (type) {
    case "verify":
      return { goal: input.goal, purpose: input.willStack ? "own" : "card", cards: [input.card.key] };
    case "stack":
    case "refresh":
      return { goal: input.goal, purpose: type, cards: input.cards.map(({ key }) => key) };
    case "change":
      return { goal: input.goal, purpose: type, cards: [] };
    case "trial":
      return { goal: input.goal, purpose: input.command === input.checks.test ? "base" : "command", cards: [] };
    default:
      return null;
  }
}

const medianOf = (times: number[]): number | undefined => times.toSorted((a, b) => a - b)[times.length >> 1];

/** The checking tasks that are under way, on any machine, and how long each goal's last ones took. */
export class CheckActivity {
  private readonly underway = new Map<Progress, Subject>();
  private readonly times = new LRUCache<string, Map<Purpose, number[]>>({ max: 1000 });

  async during<Value>(task: Task, run: (progress?: Progress) => Promise<Value>): Promise<Value> {
    const subject = subjectOf(task);
    if (!subject) return run();
    const progress = new Progress();
    this.underway.set(progress, subject);
    const value = await run(progress).finally(() => this.underway.delete(progress));
    const { goal, purpose } = subject;
    const { spentMs } = progress.now();
    // One that the cache answered says nothing of the next.
    if (spentMs > 0) {
      const times = this.times.get(goal) ?? new Map<Purpose, number[]>();
      this.times.set(goal, times.set(purpose, [...(times.get(purpose) ?? []), spentMs].slice(-TIMES_KEPT)));
    }
    return value;
  }

  tasksOf(goal: string): Checking[] {
    return [...this.underway].flatMap(([progress, subject]) =>
      subject.goal === goal ? { ...subject, ...progress.now(), worker: progress.worker } : [],
    );
  }

  usualOf(goal: string): Usual {
    return Object.fromEntries([...(this.times.get(goal) ?? [])].map(([purpose, times]) => [purpose, medianOf(times)]));
  }
}
