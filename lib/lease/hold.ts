import type { Card, Lease, LeaseEnd } from "@/lib/card/card";
import { endLease, moveTo } from "@/lib/card/flow";
import { refuse, refuseField } from "@/lib/core/refusal";
import type { GoalState } from "@/lib/goal/state";
import type { Context, Decision } from "@/lib/log/events";

/** The lease that this caller holds with this fence. A turn's token carries its own fence. */
export function heldLease(card: Card, given: number | undefined, { actor, now }: Context): Lease {
  const fence = given ?? actor.turn?.fence ?? refuseField("fence", "Give the fence that your claim returned.");
  const { lease } = card;
  const ownFence = actor.turn?.fence ?? fence;
  if (lease?.fence !== fence || ownFence !== fence || (lease.expiresAt ?? Infinity) <= now) {
    const since = lease && lease.fence !== ownFence ? `${lease.holder} holds it now` : "its work is kept";
    refuse("stale_fence", `Fence ${fence} is not ${card.key}'s live lease, and ${since}. Stop, and claim again.`);
  }
  if (lease.holder !== actor.name || lease.holderKind !== actor.kind) {
    refuse("forbidden", `${card.key} is held by ${lease.holder}. Only its holder can write to it.`);
  }
  return lease;
}

function* renew(card: Card, lease: Lease, now: number, pausedMs: number): Decision {
  if (lease.deadline === null) return;
  const deadline = lease.deadline + pausedMs;
  const expiresAt = lease.dispatched ? deadline : Math.min(deadline, now + lease.ttlSeconds * 1000);
  yield { type: "lease.renewed", card: card.key, data: { expiresAt, pausedMs } };
}

export function* heartbeat(card: Card, fence: number | undefined, context: Context): Decision {
  yield* renew(card, heldLease(card, fence, context), context.now, 0);
}

/** Time that the host spent asleep, or the server down, counts against no lease. */
export function* forgivePause(state: GoalState, pausedMs: number, now: number): Decision {
  // After a restart the pause is unknown, and all the time since the turn began is forgiven.
  for (const card of state.cards.group("inTurn")) yield* restartBound(card, now, pausedMs);
}

/** Gives a turn back the time that it has used, or at most `pausedMs` of it. */
export function* restartBound(card: Card, now: number, pausedMs = Infinity): Decision {
  const sinceStart = now - (card.turn?.startedAt ?? now) - (card.turn?.pausedMs ?? 0);
  if (card.lease) yield* renew(card, card.lease, now, Math.min(pausedMs, sinceStart));
}

export function* returnToReady(card: Card, end: LeaseEnd, reason: string): Decision {
  yield* endLease(card, end);
  yield* moveTo(card, "ready", reason);
}

export function* release(card: Card, fence: number | undefined, context: Context): Decision {
  const { holder } = heldLease(card, fence, context);
  yield* returnToReady(card, "released", `${holder} let it go. Its work is kept.`);
}

export function* expireLeases(state: GoalState, now: number): Decision {
  for (const card of [...state.cards.in("running")]) {
    const { lease } = card;
    if (!lease || card.awaits || (lease.expiresAt ?? Infinity) > now) continue;
    if (lease.expiresAt === lease.deadline) {
      yield* returnToReady(card, "timeout", `${lease.holder}'s turn reached its time bound. Its work is kept.`);
    } else {
      yield* returnToReady(card, "expired", `${lease.holder}'s lease expired. Its work is kept.`);
    }
  }
}
