import { system } from "@/lib/core/actor";
import { goalKeyOf } from "@/lib/core/columns";
import { awaitWorker, place } from "@/lib/decisions/leases/claim";
import { askForSandbox } from "@/lib/decisions/leases/sandbox";
import { type Phrase, say } from "@/lib/messages/message";
import { isSamePhrase } from "@/lib/messages/render";
import { isClosed, type Statement, type Turns } from "@/lib/model/card";
import { findCard } from "@/lib/model/state";
import { type Demand, HIDDEN_CHECKS, laneOf } from "@/lib/tasks/route";
import type { Task } from "@/lib/tasks/tasks";
import { log } from "@/server/base/log";
import type { Engine } from "@/server/engine/engine";
import { clientProgramOf } from "@/server/execution/runners/registry";
import { sandboxAvailability } from "@/server/execution/sandbox/availability";

/** How long a probe waits for its worker to come back. */
const RESTART_MS = 600_000;

export function goalOfTask({ input }: Task): string | null {
  return "goal" in input ? input.goal : null;
}

export function cardOfTask({ input }: Task): string | null {
  if (!("card" in input)) return null;
  return typeof input.card === "string" ? input.card : input.card.key;
}

/** Those of the cards that need their folders no more. */
export async function closedAmong(engine: Engine, keys: string[]): Promise<string[]> {
  const closed: string[] = [];
  for (const key of keys) {
    // Its goal may have been deleted.
    const card = await engine.peek(goalKeyOf(key), ({ cards }) => cards.get(key)).catch(() => undefined);
    if (card && isClosed(card) && !card.turns.current) closed.push(key);
  }
  return closed;
}

/** The card that a task is for: what it asks of a worker, and where the task's wait and place are noted. */
export class TaskCard {
  private said: Phrase | null = null;
  private readonly madeAt = Date.now();

  constructor(
    private readonly engine: Engine,
    private readonly task: Task,
  ) {}

  async read(): Promise<(Turns & Pick<Statement, "needs">) | null> {
    const key = cardOfTask(this.task);
    return key === null
      ? null
      : this.engine.inspect(goalKeyOf(key), (state) => {
          const { turns, statement } = findCard(state, key);
          return { ...turns, needs: statement.needs };
        });
  }

  async demand(lastChecker: string | null): Promise<Omit<Demand, "obstacle" | "refusals">> {
    const { type, input } = this.task;
    const { needs = ("needs" in input && input.needs) || [], worker = null } = (await this.read()) ?? {};
    const lane = laneOf(type);
    if (type === "held") return { lane, needs: [], client: null, near: input.item.worker ?? null, bound: true };
    const hides = "checks" in input && input.checks.hidden && type !== "trial";
    return {
      lane,
      needs: hides ? [...needs, HIDDEN_CHECKS] : needs,
      client: "runner" in input ? clientProgramOf(input.runner) : null,
      near: lane === "check" ? lastChecker : worker,
      // A long command may be running there already, and a probe would take its files' absence for a change.
      bound: worker !== null && (type === "long" || (type === "probe" && Date.now() < this.madeAt + RESTART_MS)),
      // The server may lack what the work was done with, and would then fail it.
      workersOnly:
        needs.length > 0 && (type === "refresh" || type === "stack" || (type === "verify" && worker !== null)),
    };
  }

  /** Null: it waits no more. */
  waits(reason: Phrase | null): void {
    const { type, input } = this.task;
    const key = cardOfTask(this.task);
    const fence = type === "turn" ? input.fence : undefined;
    // A turn's bound is put off for as long as it waits, so that is said again and again.
    if (!key || type === "held" || (isSamePhrase(reason, this.said) && (fence === undefined || reason === null)))
      return;
    this.said = reason;
    this.engine
      .decide(goalKeyOf(key), (state, { now }) => awaitWorker(findCard(state, key), reason, fence, now))
      .catch((error) => log.warn(error, "a card's wait could not be noted"));
  }

  /** Notes which machine has the card's folder from now on, and returns the task as that machine is to run it. */
  async placeOn(worker: string | null, job?: string): Promise<Task> {
    const { task } = this;
    const key = cardOfTask(task);
    if (!key || task.type === "verify" || task.type === "held") return task;
    const stays = await this.engine.decide(goalKeyOf(key), (state) =>
      place(findCard(state, key), worker, task.type === "turn" ? job : undefined),
    );
    if (task.type !== "turn" || stays) return task;
    task.input.session = null;
    return task;
  }
}

/** False where the task has to wait for a sandbox. Its card then says so, and the owner has been asked for one. */
export async function canRunHere(engine: Engine, task: Task, card: TaskCard): Promise<boolean> {
  const availability = await sandboxAvailability();
  const goal = goalOfTask(task);
  // A person is waiting for an agent's test, and is told at once.
  if (availability.state !== "missing" || task.input.policy.sample || !goal) return true;
  card.waits(say("wait.sandbox"));
  await engine.write((batch) => {
    const state = batch.goals.get(goal);
    if (state) batch.decide(state, system, () => askForSandbox(state, batch.goals.awake(), availability));
  });
  return false;
}
