import { z } from "zod";
import { isoTime } from "@/lib/core/text";
import { dropCard, markStale, reopenCard } from "@/lib/decisions/cards/close";
import { refuseWhileLanding, returnToReady } from "@/lib/decisions/flow/move";
import type { Decision } from "@/lib/events/log";
import { listed, type Phrase, say } from "@/lib/messages/message";
import { refuse, refuseField } from "@/lib/messages/refusal";
import { type Card, isClosed } from "@/lib/model/card";
import { cardRef } from "@/lib/model/fields";
import { type Controls, type Goal, type GoalInput, type GoalStatus, type Terms, termsSchema } from "@/lib/model/goal";
import { DEFAULT_ROUNDS } from "@/lib/model/loop";
import { defaultQuota, type Workspace } from "@/lib/model/settings";
import { findCard, type GoalState } from "@/lib/model/state";
import { arrival } from "./arrival";

export function newGoal(key: string, input: GoalInput, workspace: Workspace | null, now: number): Goal {
  return {
    key,
    objective: input.objective,
    constraints: input.constraints ?? [],
    criteria: (input.criteria ?? []).map((criterion, index) => ({ ...criterion, id: `C${index + 1}` })),
    checks: input.checks ?? {},
    scope: input.scope ?? {},
    workspace,
    quota: { ...defaultQuota, ...(input.loop && { rounds: DEFAULT_ROUNDS }), ...input.quota },
    loop: input.loop ?? null,
    critics: input.critics ?? input.loop === "build",
    unproven: input.unproven ?? "person",
    roles: input.roles ?? {},
    release: input.release ?? {},
    deploy: input.deploy ?? {},
    ...(input.sandbox && { sandbox: input.sandbox }),
    autopilot: input.autopilot ?? Boolean(input.loop),
    review: input.review ?? "auto",
    agentCommands: input.agentCommands ?? "ask",
    sample: false,
    status: "active",
    revision: 1,
    createdAt: isoTime(now),
  };
}

export function* configureGoal({ quota, ...controls }: Controls): Decision {
  const data = { ...controls, ...(quota && { quota: { ...defaultQuota, ...quota } }) };
  if (Object.keys(data).length > 0) yield { type: "goal.configured", data };
}

/** Pausing lets running turns end. Stopping ends them, and keeps their work. */
export function* setStatus(state: GoalState, status: GoalStatus): Decision {
  if (status === state.goal.status) return;
  if (status === "active" && state.held) {
    const gate = arrival.open(state)[0]?.key;
    if (!gate) return void (yield* arrival.ask(state, null, state, status));
    refuse("gated", say("load.held", { gate }));
  }
  const open = state.cards.all.filter((card) => !isClosed(card) && card.place.column !== "backlog");
  if (status === "finished" && open.length > 0) {
    refuse("illegal_move", say("goal.cardsOpen", { open: listed(open.map((card) => card.key)) }));
  }
  const reviewed = state.cards.group("reviewed").map((card) => card.key);
  if (status === "finished" && reviewed.length > 0)
    refuse("illegal_move", say("goal.cardsOnlyReviewed", { reviewed: listed(reviewed) }));
  yield { type: "goal.status_changed", data: { status } };
  if (status !== "stopped") return;
  for (const card of [...state.cards.in("running")]) yield* returnToReady(card, "stopped", say("reason.goalStopped"));
}

export const amendmentSchema = termsSchema.partial().extend({
  cards: z
    .record(cardRef, z.enum(["keep", "redo", "cancel"]))
    .optional()
    .describe("What to do with each affected card. Default: keep."),
});
type Amendment = z.output<typeof amendmentSchema>;

export interface AmendmentPlan {
  terms: Terms;
  criteriaMade: number;
  changed: string[];
  affected: { card: Card; why: Phrase }[];
}

const same = (a: unknown, b: unknown): boolean => JSON.stringify(a) === JSON.stringify(b);

export function planAmendment(state: GoalState, amendment: Amendment): AmendmentPlan {
  const { goal } = state;
  let { criteriaMade } = state;
  const criteria = amendment.criteria?.map(({ id, ...criterion }) => {
    const old = goal.criteria.find((known) => (id ? known.id === id : known.text === criterion.text));
    if (id && !old) refuseField("criteria", say("goal.unknownCriterion", { id }));
    return { ...criterion, id: old?.id ?? `C${++criteriaMade}` };
  });
  const terms: Terms = {
    objective: amendment.objective ?? goal.objective,
    constraints: amendment.constraints ?? goal.constraints,
    criteria: criteria ?? goal.criteria,
    checks: amendment.checks ?? goal.checks,
    scope: amendment.scope ?? goal.scope,
  };
  const changed = (Object.keys(terms) as (keyof Terms)[]).filter((name) => !same(terms[name], goal[name]));
  const amended = goal.criteria.filter((old) => !terms.criteria.some((kept) => same(kept, old))).map(({ id }) => id);

  const whyAffected = (card: Card): Phrase | null => {
    if (card.place.column === "dropped" || card.statement.role) return null;
    if (card.statement.criterion && amended.includes(card.statement.criterion))
      return say("goal.criterionAmended", { criterion: card.statement.criterion });
    if (changed.includes("objective")) return say("goal.objectiveAmended");
    if (changed.includes("constraints")) return say("goal.constraintsAmended");
    return changed.includes("checks") && card.proof.grade === "proven" ? say("goal.checksAmended") : null;
  };
  const affected = state.cards.all.flatMap((card) => {
    const why = whyAffected(card);
    return why ? [{ card, why }] : [];
  });
  return { terms, criteriaMade, changed, affected };
}

export function* amendGoal(state: GoalState, amendment: Amendment): Decision {
  const { affected, ...data } = planAmendment(state, amendment);
  const choices = amendment.cards ?? {};
  for (const [key, choice] of Object.entries(choices)) {
    if (!affected.some(({ card }) => card.key === key)) refuseField("cards", say("goal.cardNotAffected", { key }));
    if (choice !== "keep") refuseWhileLanding(state, findCard(state, key));
  }
  if (data.changed.length === 0) return;
  yield { type: "goal.amended", data };
  for (const { card, why } of affected) {
    const choice = choices[card.key] ?? "keep";
    if (card.statement.criterion && !state.goal.criteria.some(({ id }) => id === card.statement.criterion)) {
      yield { type: "card.edited", card: card.key, data: { criterion: null } };
    }
    if (choice === "cancel") yield* dropCard(state, card, "obsolete", why);
    else if (card.place.column === "done")
      yield* choice === "redo" ? reopenCard(state, card, why) : markStale(state, card, why);
    else if (choice === "redo" && card.place.column !== "gated" && card.place.column !== "backlog") {
      yield* returnToReady(card, "stopped", why);
    }
  }
}
