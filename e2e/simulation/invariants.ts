import { deepStrictEqual } from "node:assert/strict";
import { columns } from "@/lib/core/columns";
import { claimCard } from "@/lib/decisions/leases/claim";
import { scopesOverlap } from "@/lib/decisions/scheduling/obstacles";
import { waitingOn } from "@/lib/decisions/scheduling/peers";
import type { Recorded } from "@/lib/events/log";
import { activeAgents } from "@/lib/model/agent";
import type { Card } from "@/lib/model/card";
import { areRivals, isEntry, isRacing } from "@/lib/model/race";
import type { Context, GoalState } from "@/lib/model/state";
import { evolve } from "@/lib/state/evolve";
import { restore, snapshotOf } from "@/lib/state/snapshot";
import { eventsAfter } from "@/server/engine/load";
import { checkWaits, Evidence, ensure } from "./evidence";
import { GOAL, type World } from "./world";

function someoneCouldClaim(state: GoalState, card: Card, context: Context): boolean {
  const fit = activeAgents(context.agents).filter((agent) =>
    card.statement.needs.every((need) => agent.capabilities.includes(need)),
  );
  return fit.some(({ name }) => {
    try {
      return !claimCard(state, card, {}, { ...context, actor: { kind: "agent", name } }).next().done;
    } catch {
      return false;
    }
  });
}

function checkCard(state: GoalState, card: Card, context: Context): void {
  const { column, gates } = card.place;
  const { lease } = card.turns;
  ensure((lease !== null) === (column === "running"), "a card is in Running exactly when it is held", card);
  ensure(
    column === "done" || gates.length > 0 === (column === "gated"),
    "a card with an open gate is in Needs you",
    card,
  );
  ensure(
    (card.proof.grade !== null) === (column === "done" && !card.statement.role),
    "only a done card has a grade",
    card,
  );
  ensure(card.proof.grade !== "proven" || card.proof.verdict?.outcome === "passed", "proof comes from a check", card);
  ensure(
    card.proof.grade !== "reviewed" || card.proof.critique?.outcome === "passed",
    "critics passed a reviewed card",
    card,
  );
  ensure(column !== "monitoring" || card.place.monitor, "a monitoring card watches something", card);
  ensure(
    card.proof.grade !== "proven" || card.proof.verdict?.metric?.improved !== false,
    "a proven experiment beat its base",
    card,
  );
  if (isEntry(card)) {
    const raced = state.cards.get(card.statement.parent) as Card;
    const isIn = isRacing(raced) && raced.place.race.entries.includes(card.key);
    ensure(
      column === "dropped" || (isIn && column !== "done"),
      "an entry is open only in its race, and never lands",
      card,
    );
    ensure(!state.queue.some((change) => change.card === card.key), "no entry is queued", card);
    ensure(!lease || lease.holder === card.statement.entrant, "only its own agent holds an entry", card);
  }
  ensure(!isRacing(card) || column === "ready" || column === "gated", "a raced card waits", card);
  if (column === "verifying") {
    ensure(
      card.turns.current ||
        isEntry(card) ||
        card.proof.critique?.outcome === null ||
        state.queue.some((change) => change.type === "card" && change.card === card.key),
      "it is queued",
      card,
    );
  }
  if (column === "ready") {
    ensure(
      waitingOn(state, card, context) || someoneCouldClaim(state, card, context),
      "it is runnable or says why not",
      card,
    );
    ensure(
      !card.statement.dependsOn.some((key) => state.cards.get(key)?.place.column === "dropped"),
      "it waits for no dropped card",
      card,
    );
  }
}

export function checkState(state: GoalState, context: Context): void {
  for (const card of state.cards.all) checkCard(state, card, context);
  checkWaits(state, context);
  ensure(
    columns.reduce((sum, name) => sum + state.cards.in(name).length, 0) === state.cards.all.length,
    "each card has one column",
  );
}

/** Watches the events as they are committed, with a ledger of its own. */
export class Ledger {
  private readonly fences = new Map<string, { fence: number; live: boolean }>();
  private readonly starts: number[] = [];
  private refunds = 0;
  private readonly gated = new Set<string>();

  private readonly evidence = new Evidence();

  record(state: GoalState, event: Recorded): void {
    this.evidence.record(state, event);
    const key = event.card ?? "";
    if (event.type === "lease.ended") this.fences.set(key, { fence: event.data.fence, live: false });
    if (event.type === "turn.settled" && event.data.refunded) this.refunds++;
    if (event.type === "card.moved") this.gated[event.data.to === "gated" ? "add" : "delete"](key);
    if (event.type === "gate.answered") ensure(event.actor.kind === "person", "only a person answers a gate");
    if (event.type === "card.written_back") {
      deepStrictEqual(this.fences.get(key), { fence: event.data.fence, live: true }, "a writeback has the live fence");
    }
    if (event.type !== "lease.granted") return;
    ensure(!this.gated.has(key), "no gated card runs");
    const last = this.fences.get(key);
    ensure(!last?.live && event.data.fence > (last?.fence ?? 0), `${key} has one holder, and a rising fence`);
    this.fences.set(key, { fence: event.data.fence, live: true });
    const { turns, concurrency, window } = state.goal.quota;
    const running = state.cards.in("running");
    const scope = state.cards.get(key)?.statement.writeScope ?? [];
    ensure(running.length <= concurrency, "concurrency is not overdrawn");
    ensure(
      !running.some(
        (other) =>
          other.key !== key &&
          !areRivals(other, state.cards.get(key)) &&
          scopesOverlap(scope, other.statement.writeScope),
      ),
      "no write scopes clash",
    );
    if (event.data.holderKind !== "agent") return;
    this.starts.push(event.at);
    ensure(this.starts.length - this.refunds <= turns, "turns are not overdrawn");
    const windowStart = this.starts.at(-1 - (window?.turns ?? Number.POSITIVE_INFINITY)) ?? Number.NEGATIVE_INFINITY;
    ensure(windowStart + (window?.hours ?? 0) * 3_600_000 <= event.at, "the window is not overdrawn");
  }

  watch(world: World): void {
    world.engine.prependListener("committed", (batch) => {
      const change = batch.changes.get(GOAL);
      try {
        for (const event of change?.events ?? []) if (change) this.record(change.state, event);
        if (change) this.evidence.checkTicks(change.state);
      } catch (error) {
        this.broken ??= error;
      }
    });
  }

  broken: unknown;
}

/** Heartbeats, probe schedules and the progress of queued changes are in memory only, by design. */
function lasting(state: GoalState): unknown {
  const transient = ["expiresAt", "deadline", "pausedMs", "nextProbeAt", "progress"];
  const order = columns.map((name) => state.cards.in(name).map((card) => card.key));
  const all = {
    ...snapshotOf(state),
    order,
    tally: state.cards.tally,
    open: [...state.openGates].map((gate) => gate.key),
  };
  return JSON.parse(JSON.stringify(all, (name, value) => (transient.includes(name) ? undefined : value)));
}

export async function checkReplay(world: World): Promise<void> {
  let replayed: GoalState | undefined;
  for await (const events of eventsAfter(world.engine.store, GOAL, 0)) {
    for (const event of events) replayed = evolve(replayed, event);
  }
  await world.look((live) => {
    deepStrictEqual(lasting(replayed as GoalState), lasting(live));
    deepStrictEqual(lasting(restore(JSON.parse(JSON.stringify(snapshotOf(live))))), lasting(live));
  });
}
