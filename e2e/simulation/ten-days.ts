import { owner } from "@/lib/core/actor";
import type { Outcome } from "@/lib/model/verdict";
import { checkReplay, checkState, Ledger } from "./invariants";
import { memoryStore } from "./memory-store";
import { agentActor, GOAL, World } from "./world";

const MINUTE = 60_000;
const HOUR = 60 * MINUTE;
const DAY = 24 * HOUR;
const STEP = 3 * MINUTE;
const CARDS = 500;

const shell = { kind: "shell", command: ":" };
const peers = [
  { name: "ada", runner: shell, capabilities: ["db"] },
  { name: "bo", runner: shell },
  { name: "cy", runner: shell, capabilities: ["db"] },
  { name: "di", capabilities: ["db"] },
  { name: "ed" },
];

/** Mulberry32. */
function randomFrom(seed: number): () => number {
  let state = seed;
  return () => {
    state = (state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(state ^ (state >>> 15), 1 | state);
    mixed = (mixed + Math.imul(mixed ^ (mixed >>> 7), 61 | mixed)) ^ mixed;
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
  };
}

export interface Summary {
  columns: Record<string, number>;
  turns: number;
  /** How often each kind of event, and each way that a lease ends, came up. */
  seen: Record<string, number>;
  crashes: number;
}

class TenDays {
  private readonly world = new World(memoryStore(), 2 * STEP);
  private readonly ledger = new Ledger();
  private readonly random: () => number;
  /** Leases whose outside holder has vanished. */
  private readonly abandoned = new Set<string>();
  private readonly seen: Record<string, number> = {};
  private crashes = 0;
  private filed = 0;
  private checkedSeq = 0;

  constructor(seed: number) {
    this.random = randomFrom(seed);
  }

  private chance = (probability: number): boolean => this.random() < probability;
  private below = (count: number): number => Math.floor(this.random() * count);

  private weighted<Item>(choices: [number, Item][]): Item {
    let roll = this.random() * choices.reduce((sum, [weight]) => sum + weight, 0);
    for (const [weight, item] of choices) {
      roll -= weight;
      if (roll < 0) return item;
    }
    throw new Error("There is nothing to choose from.");
  }

  private watch(): void {
    this.ledger.watch(this.world);
    this.world.engine.on("committed", (batch) => {
      for (const { type, data } of batch.changes.get(GOAL)?.events ?? []) {
        const name = [type, "end" in data && data.end, "response" in data && data.response].filter(Boolean).join(":");
        this.seen[name] = (this.seen[name] ?? 0) + 1;
      }
    });
  }

  /** The ledger sees every event. The whole board is checked after each step of the clock that changed it. */
  private async check(): Promise<void> {
    if (this.ledger.broken) throw this.ledger.broken;
    await this.world.look((state, context) => {
      if (state.seq > this.checkedSeq) checkState(state, context);
      this.checkedSeq = state.seq;
    });
  }

  private async fileCards(count: number): Promise<void> {
    for (let made = 0; made < count; made++, this.filed++) {
      const fields = {
        title: `Card ${this.filed}`,
        priority: this.below(5),
        criterion: this.chance(0.5) ? "C1" : "C2",
        needs: this.chance(0.15) ? ["db"] : [],
        writeScope: this.chance(0.3) ? [`area${this.below(4)}/**`] : [],
      };
      const dependsOn = this.filed > 0 && this.chance(0.25) ? [`${GOAL}-${1 + this.below(this.filed)}`] : [];
      const reply = await this.world.call(owner, "createCard", { ...fields, dependsOn });
      if (reply.refused) await this.world.call(owner, "createCard", fields);
    }
  }

  private continuation(): object {
    const later = new Date(this.world.now + this.below(8) * HOUR).toISOString();
    return this.weighted<object>([
      [70, { type: "done" }],
      [12, { type: "continue" }],
      [5, { type: "handoff", note: "Over to you.", to: peers[this.below(5)]?.name }],
      [5, { type: "ask", question: `Question ${this.below(1000)}?`, options: ["yes", "no"] }],
      [2, { type: "monitor", until: later }],
      [2, { type: "split", cards: [{ title: `Part ${this.random()}` }, { title: `Part ${this.random()}` }] }],
      [2, { type: "blocked", on: `${GOAL}-${1 + this.below(this.filed)}` }],
      [1, { type: "replan", reason: "It cannot work." }],
    ]);
  }

  private async work(): Promise<void> {
    const { world } = this;
    const running = await world.look((state) =>
      state.cards.in("running").map(({ key, turns }) => ({ card: key, lease: turns.lease })),
    );
    for (const { card, lease } of running) {
      if (!lease || this.abandoned.has(`${card}/${lease.fence}`)) continue;
      const [actor, held] = [agentActor(lease.holder), { card, fence: lease.fence }];
      if (this.chance(0.01)) this.abandoned.add(`${card}/${lease.fence}`);
      else if (lease.dispatched && this.chance(0.02)) {
        const kind = this.chance(0.4) ? "rate_limit" : "crash";
        await world.settle(card, {
          ending: { type: "fault", fault: { kind, message: kind, retryAfterSeconds: 7200 } },
        });
      } else if (this.chance(0.4)) {
        const usage = { inputTokens: this.below(50_000), costUsd: this.random() };
        await world.call(actor, "writeback", { ...held, summary: "Worked.", usage, continuation: this.continuation() });
      } else await world.call(actor, "heartbeat", held);
    }
    const over = await world.look((state) => state.cards.group("inTurn").filter((card) => !card.turns.lease));
    for (const { key } of over) await world.settle(key, { changed: this.chance(0.8) });
    for (const name of ["di", "ed"]) {
      if (this.chance(0.4)) await world.call(agentActor(name), "claimNext", { ttlSeconds: 400 });
    }
  }

  private async serve(): Promise<void> {
    const outcomes: [number, Outcome | "conflict"][] = [
      [60, "passed"],
      [28, "failed"],
      [4, "needs_person"],
      [4, "inconclusive"],
      [4, "conflict"],
    ];
    for (let busy = true; busy; ) {
      busy = await this.world.oracle(this.weighted(outcomes), [`file${this.below(300)}`], this.chance(0.03));
    }
    for (let slot = 0; slot < 2; slot++) await this.world.tick();
    await this.world.engine.write((batch) => {
      for (const agent of batch.contextFor(owner).agents.values()) {
        const probedUp = agent.health.state === "down" && batch.now - agent.health.since > HOUR;
        if (probedUp) batch.putAgent({ ...agent, health: { state: "up" } });
      }
    });
  }

  private async answerQuestions(): Promise<void> {
    await this.world.call(owner, "configureGoal", { status: "active" });
    for (const { key, options } of (await this.world.call(owner, "listGates", { status: "open", limit: 1000 })).items) {
      const option = options[this.chance(0.85) ? 0 : this.below(options.length)]?.id;
      await this.world.call(owner, "answer", { gate: key, option, text: `Decided at ${key}` });
    }
  }

  private async crash(): Promise<void> {
    this.crashes++;
    await this.world.restart();
    this.watch();
    const cut = await this.world.look((state) =>
      state.cards.group("inTurn").filter((card) => card.turns.current?.dispatched),
    );
    for (const { key } of cut)
      await this.world.settle(key, { changed: this.chance(0.5), ending: { type: "interrupted" } });
  }

  private async sleep(hours: number): Promise<void> {
    const holders = () =>
      this.world.look((state) => state.cards.in("running").map((card) => `${card.key}/${card.turns.lastFence}`));
    const before = await holders();
    this.world.now += hours * HOUR;
    await this.world.tick();
    const after = await holders();
    if (!before.every((lease) => after.includes(lease))) throw new Error("A lease was lost while the host slept.");
  }

  async run(): Promise<Summary> {
    const { world } = this;
    const start = world.now;
    const criteria = [{ text: "It is right" }, { text: "It is quick" }];
    const quota = { turns: 900, concurrency: 4, window: { hours: 5, turns: 90 } };
    await world.open({ autopilot: true, criteria, quota }, peers);
    this.watch();
    const agenda: [number, () => Promise<unknown>][] = [
      ...[0, 1, 2, 3, 4].map((day): [number, () => Promise<unknown>] => [day * DAY, () => this.fileCards(CARDS / 5)]),
      [2 * DAY + HOUR, () => this.sleep(7)],
      [
        3 * DAY + 10 * HOUR,
        () => world.call(owner, "amendGoal", { criteria: [criteria[0], { id: "C2", text: "It is quicker" }] }),
      ],
    ];
    agenda.sort(([a], [b]) => a - b);
    for (; world.now < start + 10 * DAY; world.now += STEP) {
      while ((agenda[0]?.[0] ?? Number.POSITIVE_INFINITY) <= world.now - start) await agenda.shift()?.[1]();
      if (this.chance(0.002)) await this.crash();
      await this.work();
      await this.serve();
      // Questions wait overnight, and those of the last day stay open.
      const hour = new Date(world.now).getUTCHours();
      if (hour >= 9 && hour < 18 && world.now < start + 9 * DAY && this.chance(0.05)) await this.answerQuestions();
      await this.check();
    }
    await checkReplay(world);
    const goal = await world.call(owner, "getGoal", {});
    return { columns: goal.counts, turns: goal.spend.turns, seen: this.seen, crashes: this.crashes };
  }
}

/** Throws at the first broken invariant. */
export const tenDays = (seed: number): Promise<Summary> => new TenDays(seed).run();

export const unfinished = ({ columns: { done, dropped, gated, ...open } }: Summary): number =>
  Object.values(open).reduce((sum, count) => sum + count, 0);
