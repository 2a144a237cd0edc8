import { type GoalState, type GoalSummary, type Goals, isAwake } from "@/lib/model/state";

/** Thrown at whatever reaches for a goal that is not in memory. The engine loads it, and runs that read or write again. */
export class Asleep extends Error {
  constructor(readonly keys: string[]) {
    super(`${keys.join(", ")} must be asked for before a write changes anything.`);
  }
}

/** Every goal, as its state or as its summary. */
export class GoalTable implements Goals {
  private readonly entries = new Map<string, GoalState | GoalSummary>();
  private readonly states = new Map<string, GoalState>();
  /** Told of each goal that is asked for, while the engine listens. */
  onUse: ((key: string) => void) | null = null;

  has(key: string): boolean {
    return this.entries.has(key);
  }

  get(key: string): GoalState | undefined {
    const state = this.states.get(key);
    if (!state && this.entries.has(key)) throw new Asleep([key]);
    if (state) this.onUse?.(key);
    return state;
  }

  getEach(keys: string[]): GoalState[] {
    const states = keys.flatMap((key) => (this.states.has(key) && this.get(key)) || []);
    const asleep = keys.filter((key) => this.summary(key));
    if (asleep.length > 0) throw new Asleep(asleep);
    return states;
  }

  awake(): GoalState[] {
    return [...this.states.values()];
  }

  all(): (GoalState | GoalSummary)[] {
    return [...this.entries.values()];
  }

  /** Undefined unless the goal is asleep. */
  summary(key: string): GoalSummary | undefined {
    const entry = this.entries.get(key);
    return entry && !isAwake(entry) ? entry : undefined;
  }

  /** A goal that is known already keeps its place in the order. */
  set(entry: GoalState | GoalSummary): void {
    const { key } = entry.goal;
    this.entries.set(key, entry);
    if (isAwake(entry)) this.states.set(key, entry);
    else this.states.delete(key);
  }

  delete(key: string): void {
    this.entries.delete(key);
    this.states.delete(key);
  }
}
