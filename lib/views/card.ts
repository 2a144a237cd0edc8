import { isoTime } from "@/lib/core/text";
import { describeWatch } from "@/lib/decisions/cards/monitor";
import { waitingOn } from "@/lib/decisions/scheduling/peers";
import type { Card, CardView, Evidence } from "@/lib/model/card";
import { heldBackOf } from "@/lib/model/held-back";
import type { Context, GoalState } from "@/lib/model/state";
import { visibleVerdict } from "@/lib/model/verdict";

function nextInChecks(state: GoalState, card: Card): string {
  const place = state.queue.findIndex((change) => change.type === "card" && change.card === card.key);
  if (place < 0) return card.turn ? "Saving its work" : "With the critics";
  if (place > 0) return `Number ${place + 1} in the landing queue`;
  return state.landing ? "Landing" : "Running the checks";
}

function nextFor(state: GoalState, card: Card, { actor }: Context): string {
  switch (card.column) {
    case "backlog":
      return "Parked";
    case "ready":
      if (card.resume) return `${card.resume} carries on`;
      return card.failures > 0 ? `Ready for attempt ${card.failures + 1}` : "Ready for an agent";
    case "running":
      return card.lease?.holderKind === "person" && card.lease.holder === actor.name
        ? "You are working on it"
        : `${card.lease?.holder} is working`;
    case "verifying":
      return nextInChecks(state, card);
    case "gated":
      return "Answer its question";
    case "monitoring":
      return card.monitor ? describeWatch(card.monitor.watch) : "";
    case "done":
      return card.stale ? "Its proof is stale" : card.reason;
    case "dropped":
      return card.giveUpReport ? "Given up, with a report" : card.reason;
  }
}

export function evidenceFor(card: Card, { actor, now }: Context): Evidence[] {
  const visible = actor.kind === "agent" ? card.evidence.filter((item) => !item.private) : card.evidence;
  return visible.map((item) => (item.expiresAt && Date.parse(item.expiresAt) <= now ? { ...item, stale: true } : item));
}

export function leaseView({ lease }: Card): CardView["lease"] {
  if (!lease) return null;
  const { holder, holderKind, fence, dispatched, expiresAt } = lease;
  return { holder, holderKind, fence, dispatched, expiresAt: expiresAt === null ? null : isoTime(expiresAt) };
}

/** Field by field, so that nothing reaches a caller by accident. */
export function cardView(state: GoalState, card: Card, context: Context): CardView {
  const forAgent = context.actor.kind === "agent";
  const sealed = forAgent && card.role?.name === "critic";
  const waiting = waitingOn(state, card, context);
  return {
    id: card.key,
    key: card.key,
    goal: card.goal,
    kind: card.kind,
    role: card.role,
    roleCards: state.cards
      .thatServe(card.key)
      .slice(-6)
      .map(({ key, title, column }) => ({ key, title, column })),
    result: sealed ? null : card.result,
    critique: forAgent && card.critique?.outcome === null ? { ...card.critique, votes: [] } : card.critique,
    title: card.title,
    body: card.body,
    priority: card.priority,
    dependsOn: card.dependsOn,
    needs: card.needs,
    writeScope: card.writeScope,
    check: card.check,
    criterion: card.criterion,
    link: card.link,
    parent: card.parent,
    children: card.children,
    createdBy: card.createdBy,
    createdAt: card.createdAt,
    version: card.version,
    column: card.column,
    reason: card.reason,
    waitingOn: waiting,
    next: (card.column !== "gated" && waiting) || nextFor(state, card, context),
    grade: card.grade,
    stale: card.stale,
    failures: card.failures,
    attempts: card.attempts,
    gates: card.gates,
    lease: leaseView(card),
    lastAgent: card.lastAgent,
    evidence: evidenceFor(card, context),
    notes: card.notes,
    summary: sealed ? null : card.summary,
    continuation: card.continuation,
    rootCause: card.rootCause,
    verdict: forAgent && card.verdict ? visibleVerdict(card.verdict) : card.verdict,
    work: card.work,
    heldBack: heldBackOf(card),
    landedCommit: card.landedCommit,
    dropKind: card.dropKind,
    giveUpReport: card.giveUpReport,
    transcript: forAgent ? null : card.transcript,
    monitor: card.monitor?.watch ?? null,
  };
}
