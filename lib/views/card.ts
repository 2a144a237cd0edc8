import { isoTime } from "@/lib/core/text";
import { waitingOn } from "@/lib/decisions/scheduling/peers";
import { type Phrase, say } from "@/lib/messages/message";
import type { Card, Evidence } from "@/lib/model/card";
import { heldBackOf } from "@/lib/model/held-back";
import { describeWatch } from "@/lib/model/inputs";
import type { Context, GoalState } from "@/lib/model/state";
import { visibleVerdict } from "@/lib/model/verdict";
import type { CardView } from "./card-schema";

function nextInChecks(state: GoalState, card: Card): Phrase {
  const place = state.queue.findIndex((change) => change.type === "card" && change.card === card.key);
  if (place < 0) return card.turns.current ? say("next.saving") : say("next.critics");
  if (place > 0) return say("next.queued", { place: place + 1 });
  return state.landing ? say("next.landing") : say("next.checking");
}

function nextFor(state: GoalState, card: Card, { actor }: Context): Phrase {
  switch (card.place.column) {
    case "backlog":
      return say("next.parked");
    case "ready":
      if (card.turns.resume) return say("next.resumes", { resume: card.turns.resume });
      return card.attempts.failures > 0
        ? say("next.readyAgain", { failures: card.attempts.failures + 1 })
        : say("next.ready");
    case "running":
      return card.turns.lease?.holderKind === "person" && card.turns.lease.holder === actor.name
        ? say("next.yours")
        : say("next.working", { holder: card.turns.lease?.holder ?? "" });
    case "verifying":
      return nextInChecks(state, card);
    case "gated":
      return say("next.answer");
    case "monitoring":
      return card.place.monitor ? describeWatch(card.place.monitor.watch) : "";
    case "done":
      return card.proof.stale ? say("next.stale") : card.place.reason;
    case "dropped":
      return card.place.giveUpReport ? say("next.givenUp") : card.place.reason;
  }
}

export function evidenceFor(card: Card, { actor, now }: Context): Evidence[] {
  const visible = actor.kind === "agent" ? card.work.evidence.filter((item) => !item.private) : card.work.evidence;
  return visible.map((item) => (item.expiresAt && Date.parse(item.expiresAt) <= now ? { ...item, stale: true } : item));
}

export function leaseView({ turns }: Card): CardView["lease"] {
  if (!turns.lease) return null;
  const { holder, holderKind, fence, dispatched, expiresAt } = turns.lease;
  return { holder, holderKind, fence, dispatched, expiresAt: expiresAt === null ? null : isoTime(expiresAt) };
}

/** Field by field, so that nothing reaches a caller by accident. */
export function cardView(state: GoalState, card: Card, context: Context): CardView {
  const forAgent = context.actor.kind === "agent";
  const sealed = forAgent && card.statement.role?.name === "critic";
  const waiting = waitingOn(state, card, context);
  return {
    id: card.key,
    key: card.key,
    goal: card.goal,
    kind: card.statement.kind,
    role: card.statement.role,
    roleCards: state.cards
      .thatServe(card.key)
      .slice(-6)
      .map(({ key, statement, place }) => ({ key, title: statement.title, column: place.column })),
    result: sealed ? null : card.work.result,
    critique:
      forAgent && card.proof.critique?.outcome === null ? { ...card.proof.critique, votes: [] } : card.proof.critique,
    title: card.statement.title,
    body: card.statement.body,
    priority: card.statement.priority,
    dependsOn: card.statement.dependsOn,
    needs: card.statement.needs,
    writeScope: card.statement.writeScope,
    check: card.statement.check,
    criterion: card.statement.criterion,
    link: card.statement.link,
    parent: card.statement.parent,
    children: card.statement.children,
    createdBy: card.createdBy,
    createdAt: card.createdAt,
    version: card.statement.version,
    column: card.place.column,
    reason: card.place.reason,
    waitingOn: waiting,
    next: (card.place.column !== "gated" && waiting) || nextFor(state, card, context),
    grade: card.proof.grade,
    stale: card.proof.stale,
    failures: card.attempts.failures,
    attempts: card.attempts.failed,
    gates: card.place.gates,
    lease: leaseView(card),
    lastAgent: card.turns.lastAgent,
    evidence: evidenceFor(card, context),
    notes: card.statement.notes,
    summary: sealed ? null : card.work.summary,
    continuation: card.work.continuation,
    rootCause: card.work.rootCause,
    verdict: forAgent && card.proof.verdict ? visibleVerdict(card.proof.verdict) : card.proof.verdict,
    work: card.work.commit,
    heldBack: heldBackOf(card),
    landedCommit: card.proof.landedCommit,
    dropKind: card.place.dropKind,
    giveUpReport: card.place.giveUpReport,
    transcript: forAgent ? null : card.turns.transcript,
    monitor: card.place.monitor?.watch ?? null,
  };
}
