import { needsPlan } from "@/lib/decisions/cards/plan";
import { moveTo, refuseForEntry, returnToReady } from "@/lib/decisions/flow/move";
import { closeRound, opensRound } from "@/lib/decisions/scheduling/next";
import {
  cardObstacle,
  passingObstacle,
  placeObstacle,
  standingObstacleFor,
} from "@/lib/decisions/scheduling/obstacles";
import { bestAgent, dispatchObstacle, peerObstacle } from "@/lib/decisions/scheduling/peers";
import { spentRounds, turnSeconds } from "@/lib/decisions/scheduling/quota";
import type { Decision } from "@/lib/events/log";
import { type Phrase, say, shortened } from "@/lib/messages/message";
import { type Problem, Refusal, refuse, refuseField } from "@/lib/messages/refusal";
import { isSamePhrase } from "@/lib/messages/render";
import { type Agent, activeAgents, findAgent } from "@/lib/model/agent";
import type { Card, Lease } from "@/lib/model/card";
import type { Context, GoalState } from "@/lib/model/state";

const DEFAULT_TTL_SECONDS = 300;

function refuseIf(problem: Problem | null | undefined): void {
  if (problem) throw new Refusal({ code: problem.code, detail: problem.detail });
}

export function checkCard(state: GoalState, card: Card, takesQuota: boolean, { now, actor }: Context): void {
  const byPerson = actor.kind === "person";
  refuseIf(
    placeObstacle(card, byPerson) ??
      standingObstacleFor(state, card, takesQuota) ??
      cardObstacle(state, card, now, byPerson),
  );
}

/** With no agent, the person takes the card. */
function* grant(state: GoalState, card: Card, agent: Agent | null, ttlSeconds: number, context: Context): Decision {
  const { now, actor, agents } = context;
  const dispatched = agent !== null && actor.kind !== "agent";
  if (agent) refuseIf((dispatched && dispatchObstacle(agent, now)) || peerObstacle(state, card, agent, agents));
  const spent = agent && spentRounds(state, opensRound(state, card));
  if (spent) refuse("quota_exhausted", say("quota.canBeRaised", { spent }));
  refuseIf(passingObstacle(state, now, agent !== null));

  while (opensRound(state, card)) yield* closeRound(state);
  const deadline = agent && now + turnSeconds(state) * 1000;
  const expiresAt = deadline && (dispatched ? deadline : Math.min(deadline, now + ttlSeconds * 1000));
  const holder = { holder: agent?.name ?? actor.name, holderKind: agent ? "agent" : "person" } as const;
  const lease = { ...holder, fence: card.turns.lastFence + 1, dispatched, ttlSeconds, expiresAt, deadline };
  const planning = (agent && needsPlan(state, card)) || undefined;
  yield { type: "lease.granted", card: card.key, data: { ...lease, planning } };
  yield* moveTo(card, "running", say("reason.claimed", { holder: lease.holder }));
}

export interface ClaimOptions {
  agent?: string;
  ttlSeconds?: number;
}

/** An agent claims for itself. A person takes the card, or names the agent whose turn is dispatched. */
export function* claimCard(state: GoalState, card: Card, options: ClaimOptions, context: Context): Decision {
  const { actor, agents } = context;
  const name = options.agent ?? (actor.kind === "agent" ? actor.name : null);
  const agent = name === null ? null : findAgent(agents, name);
  if (actor.kind === "agent" && agent?.name !== actor.name) {
    refuse("forbidden", say("lease.peopleDispatch"));
  }
  if (!agent) refuseForEntry(card);
  checkCard(state, card, agent !== null, context);
  yield* grant(state, card, agent, options.ttlSeconds ?? DEFAULT_TTL_SECONDS, context);
}

export function whyNoAgent(state: GoalState, card: Card, { agents, now }: Context): Problem {
  const runnable = activeAgents(agents).filter((agent) => agent.runner && (state.goal.sample || !agent.scripted));
  const problems = runnable.map((agent) => peerObstacle(state, card, agent, agents) ?? dispatchObstacle(agent, now));
  return problems.find((problem) => problem !== null) ?? { code: "not_eligible", detail: say("lease.noRunners") };
}

export function* dispatchBest(state: GoalState, card: Card, context: Context): Decision {
  checkCard(state, card, true, context);
  const agent = bestAgent(state, card, context.agents, context.now);
  if (!agent) throw new Refusal(whyNoAgent(state, card, context));
  yield* grant(state, card, agent, DEFAULT_TTL_SECONDS, context);
}

/** The lease that this caller holds with this fence. A turn's token carries its own fence. */
export function heldLease(card: Card, given: number | undefined, { actor, now }: Context): Lease {
  const fence = given ?? actor.turn?.fence ?? refuseField("fence", say("lease.needsFence"));
  const { lease } = card.turns;
  const ownFence = actor.turn?.fence ?? fence;
  if (lease?.fence !== fence || ownFence !== fence || (lease.expiresAt ?? Infinity) <= now) {
    const holder = lease?.fence !== ownFence && lease?.holder;
    const since = holder ? say("lease.heldByAnother", { holder }) : say("lease.workIsKept");
    refuse("stale_fence", say("lease.staleFence", { fence, card: card.key, since }));
  }
  if (lease.holder !== actor.name || lease.holderKind !== actor.kind) {
    refuse("forbidden", say("lease.notTheHolder", { card: card.key, holder: lease.holder }));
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
  const sinceStart = now - (card.turns.current?.startedAt ?? now) - (card.turns.current?.pausedMs ?? 0);
  if (card.turns.lease) yield* renew(card, card.turns.lease, now, Math.min(pausedMs, sinceStart));
}

export function* release(card: Card, fence: number | undefined, context: Context): Decision {
  const { holder } = heldLease(card, fence, context);
  yield* returnToReady(card, "released", say("reason.released", { holder }));
}

export function* expireLeases(state: GoalState, now: number): Decision {
  for (const card of [...state.cards.in("running")]) {
    const { lease } = card.turns;
    if (!lease || card.turns.awaits || (lease.expiresAt ?? Infinity) > now) continue;
    const end = lease.expiresAt === lease.deadline ? "timeout" : "expired";
    const why = say(end === "timeout" ? "reason.timedOut" : "reason.leaseExpired", { holder: lease.holder });
    yield* returnToReady(card, end, why);
  }
}

/** For a person or an agent that may no longer work. A person's lease would never expire. */
export function* releaseCardsOf(state: GoalState, name: string): Decision {
  for (const card of [...state.cards.in("running")]) {
    if (card.turns.lease?.holder !== name) continue;
    yield* returnToReady(card, "stopped", say("reason.holderRemoved", { name }));
  }
}

/** Says on the card what its task waits for; null once it waits no more. Waiting takes nothing from a turn's bound. */
export function* awaitWorker(card: Card, why: Phrase | null, fence: number | undefined, now: number): Decision {
  const reason = why && shortened(why, 500);
  if (!isSamePhrase(reason, card.turns.awaits))
    yield { type: "card.awaiting_worker", card: card.key, data: { reason } };
  if (fence !== undefined && card.turns.lease?.fence === fence) yield* restartBound(card, now);
}

/** Returns whether the card was on that machine already. */
export function* place(card: Card, worker: string | null, job?: string): Decision<boolean> {
  const stays = worker === (card.turns.worker ?? null);
  if (!stays || job) yield { type: "card.placed", card: card.key, data: { worker, job } };
  return stays;
}
