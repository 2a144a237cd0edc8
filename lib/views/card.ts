import { z } from "zod";
import { cardKinds, hasEnded } from "@/lib/core/columns";
import { isoTime } from "@/lib/core/text";
import { ownAttachments } from "@/lib/decisions/cards/attachments";
import { needsPlan, plansFirst } from "@/lib/decisions/cards/plan";
import { waitingOn } from "@/lib/decisions/scheduling/peers";
import { type Phrase, say, word } from "@/lib/messages/message";
import {
  attemptSchema,
  type Card,
  cardPlanSchema,
  columnSchema,
  critiqueSchema,
  dropKindSchema,
  type Evidence,
  evidenceSchema,
  gradeSchema,
  leaseSchema,
  noteSchema,
} from "@/lib/model/card";
import { maybeString, phrase, strings } from "@/lib/model/fields";
import { heldBackOf, heldBackSchema, whyHeld } from "@/lib/model/held-back";
import { continuationSchema, describeWatch, watchSchema } from "@/lib/model/inputs";
import { isEntry, isFinalist } from "@/lib/model/race";
import { assignmentSchema, isSealed } from "@/lib/model/roles";
import type { Context, GoalState } from "@/lib/model/state";
import { rootCauseSchema, verdictSchema, visibleVerdict } from "@/lib/model/verdict";
import { askedAbout, askedSchema } from "./asked";
import { attachmentView, attachmentViewSchema } from "./attachment";
import { pullOfCard, pullSummarySchema } from "./forge";
import { queueView } from "./queue";
import { raceSchema, raceView } from "./race";

export const leaseViewSchema = leaseSchema.omit({ ttlSeconds: true, deadline: true }).extend({
  expiresAt: maybeString.describe("Null for a person's lease."),
});

/** A card where another resource names it. */
export const mentionSchema = z.object({ key: z.string(), title: phrase, column: columnSchema });

export function mentionOf({ key, statement, place }: Card): z.output<typeof mentionSchema> {
  return { key, title: statement.title, column: place.column };
}

export const cardSchema = z.object({
  key: z.string(),
  goal: z.string(),
  kind: z.enum([...cardKinds, "role"]),
  role: assignmentSchema.nullable(),
  result: z.unknown().describe("A role card's result, once it has passed its schema."),
  critique: critiqueSchema.nullable().describe("Its votes stay empty for agents until it is over."),
  title: phrase,
  body: z.string(),
  priority: z.number(),
  dependsOn: strings,
  needs: strings,
  writeScope: strings,
  check: maybeString,
  criterion: maybeString,
  link: maybeString,
  labels: strings,
  attachments: z.array(attachmentViewSchema),
  planFirst: z.boolean().describe("Its own setting, or else the goal's."),
  plan: cardPlanSchema.nullable().describe("The latest that its agent proposed."),
  asked: z.array(askedSchema).describe("The latest questions about it once it was closed, oldest first."),
  parent: maybeString,
  children: strings,
  entrant: maybeString.describe("The agent whose entry it is, in its parent's race."),
  race: raceSchema.nullable().describe("Its latest."),
  createdBy: z.string(),
  createdAt: z.string(),
  version: z.number().describe("Rises with each edit."),
  column: columnSchema,
  reason: phrase.describe("Why it is in this column."),
  grade: gradeSchema.nullable(),
  stale: phrase.nullable().describe("Why its proof is stale."),
  failures: z.number(),
  attempts: z.array(attemptSchema).describe("The latest failed attempts."),
  gates: strings.describe("The open ones."),
  evidence: z.array(evidenceSchema).describe("The latest 20."),
  notes: z.array(noteSchema).describe("People's latest decisions and comments."),
  summary: maybeString,
  continuation: continuationSchema.nullable(),
  rootCause: rootCauseSchema.nullable(),
  verdict: verdictSchema.nullable(),
  lastAgent: maybeString,
  work: maybeString.describe("The last commit of its work."),
  heldBack: z
    .array(heldBackSchema.extend({ reason: phrase }))
    .describe("What its turns made that is kept, and does not land."),
  landedCommit: maybeString,
  pullRequest: pullSummarySchema.nullable().describe("The latest one that holds it."),
  dropKind: dropKindSchema.nullable(),
  giveUpReport: phrase.nullable(),

  id: z.string(),
  lease: leaseViewSchema.nullable(),
  roleCards: z.array(mentionSchema).describe("The latest role cards that serve it."),
  waitingOn: phrase.nullable().describe("What keeps it from being claimed."),
  next: phrase.describe("What happens next, in a few words."),
  transcript: maybeString.describe("The artifact of its latest dispatched turn. People only."),
  monitor: watchSchema.nullable(),
});
export type CardView = z.output<typeof cardSchema>;

function nextInChecks(state: GoalState, card: Card): Phrase {
  if (isEntry(card) && !card.turns.current) return say(isFinalist(card) ? "race.provenWaits" : "next.checking");
  if (card.proof.examining) return say("next.examiner");
  const queue = queueView(state);
  const entry = queue.find((queued) => queued.type === "card" && queued.card === card.key);
  if (!entry) return card.turns.current ? say("next.saving") : say("next.critics");
  if (entry.stage === "landing") return say("next.landing");
  if (entry.stage === "own") return say("next.ownRows");
  if (entry.splitting) return say("next.splitting");
  if (entry.stage === "waiting") return say("next.queued", { place: entry.place });
  const others = queue.filter(({ stage }) => stage === "stack").length - 1;
  return others > 0 ? say("next.stacked", { others }) : say("next.checking");
}

function nextFor(state: GoalState, card: Card, { actor }: Context): Phrase {
  switch (card.place.column) {
    case "backlog":
      return say("next.parked");
    case "ready":
      if (card.turns.resume) return say("next.resumes", { resume: card.turns.resume });
      if (needsPlan(state, card)) return say("next.readyToPlan");
      return card.attempts.failures > 0
        ? say("next.readyAgain", { failures: card.attempts.failures + 1 })
        : say("next.ready");
    case "running":
      return card.turns.lease?.holderKind === "person" && card.turns.lease.holder === actor.name
        ? say("next.yours")
        : say(card.turns.lease?.planning ? "next.planning" : "next.working", {
            holder: card.turns.lease?.holder ?? "",
          });
    case "verifying":
      return nextInChecks(state, card);
    case "gated":
      return hasEnded(state.goal) ? say("wait.resume", { status: word(state.goal.status) }) : say("next.answer");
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
  const { holder, holderKind, fence, dispatched, planning, expiresAt } = turns.lease;
  return {
    holder,
    holderKind,
    fence,
    dispatched,
    ...(planning && { planning }),
    expiresAt: expiresAt === null ? null : isoTime(expiresAt),
  };
}

/** The statement is public. All else goes field by field, so that nothing reaches a caller by accident. */
export function cardView(state: GoalState, card: Card, context: Context): CardView {
  const { key, goal, createdBy, createdAt, statement, place, turns, work, attempts, proof } = card;
  const forAgent = context.actor.kind === "agent";
  const sealed = forAgent && isSealed(statement.role);
  const waiting = waitingOn(state, card, context);
  return {
    id: key,
    key,
    goal,
    createdBy,
    createdAt,
    kind: statement.kind,
    role: statement.role,
    title: statement.title,
    body: statement.body,
    priority: statement.priority,
    dependsOn: statement.dependsOn,
    needs: statement.needs,
    writeScope: statement.writeScope,
    check: statement.check,
    criterion: statement.criterion,
    link: statement.link,
    labels: statement.labels ?? [],
    attachments: ownAttachments(card).map((attachment) => attachmentView(key, attachment)),
    planFirst: plansFirst(state, card),
    plan: statement.plan ?? null,
    asked: askedAbout(state, card, context),
    parent: statement.parent,
    children: statement.children,
    entrant: statement.entrant ?? null,
    race: raceView(state, card),
    notes: statement.notes,
    version: statement.version,
    roleCards: state.cards.thatServe(key).map(mentionOf),
    column: place.column,
    reason: place.reason,
    waitingOn: waiting,
    next: (place.column !== "gated" && waiting) || nextFor(state, card, context),
    gates: place.gates,
    monitor: place.monitor?.watch ?? null,
    dropKind: place.dropKind,
    giveUpReport: place.giveUpReport,
    lease: leaseView(card),
    lastAgent: turns.lastAgent,
    transcript: forAgent ? null : turns.transcript,
    work: work.commit,
    summary: sealed ? null : work.summary,
    result: sealed ? null : work.result,
    continuation: work.continuation,
    rootCause: work.rootCause,
    evidence: evidenceFor(card, context),
    heldBack: heldBackOf(card).map((item) => ({ ...item, reason: whyHeld(item.why) })),
    failures: attempts.failures,
    attempts: attempts.failed,
    verdict: forAgent && proof.verdict ? visibleVerdict(proof.verdict) : proof.verdict,
    critique: forAgent && proof.critique?.outcome === null ? { ...proof.critique, votes: [] } : proof.critique,
    grade: proof.grade,
    stale: proof.stale,
    landedCommit: proof.landedCommit,
    pullRequest: pullOfCard(state, card),
  };
}
