import { z } from "zod";
import { dropCard, markStale, reopenCard } from "@/lib/decisions/cards/close";
import { approve, proceed, requestVerification } from "@/lib/decisions/cards/submit";
import { gatesOf, leaveGates } from "@/lib/decisions/flow/gates";
import { endLease, moveTo, refuseForRole, refuseWhileGated, refuseWhileLanding } from "@/lib/decisions/flow/move";
import { FRESH_CHECK_ASKED } from "@/lib/decisions/landing/pins";
import { claimCard, dispatchBest } from "@/lib/decisions/leases/claim";
import { gateCard, monitorCard, writeBack } from "@/lib/decisions/leases/writeback";
import type { Decision } from "@/lib/events/log";
import { isRefusal, refuse, refuseField } from "@/lib/messages/refusal";
import { agentName } from "@/lib/model/agent";
import { type Card, type Column, columnLabels, columnSchema, columns, dropKindSchema } from "@/lib/model/card";
import { cardRef, text } from "@/lib/model/fields";
import { questionSchema, watchSchema } from "@/lib/model/inputs";
import { type Context, findCard, type GoalState } from "@/lib/model/state";
import { rootCauseSchema } from "@/lib/model/verdict";

export const moveDetailsSchema = z.strictObject({
  agent: agentName.optional().describe("Running: the agent to dispatch. Default: the best one."),
  self: z.boolean().optional().describe("Running: take the card yourself."),
  question: questionSchema.optional().describe("Needs you: what to ask."),
  monitor: watchSchema.optional().describe("Monitoring: what to watch."),
  summary: text.optional().describe("Verifying or Done, for a card that you hold: what you did."),
  rootCause: rootCauseSchema.optional(),
  reason: text.optional().describe("Needed to drop a card, to reopen a done one, and to override a failure."),
  dropKind: dropKindSchema.exclude(["no_gain"]).optional().describe("Default: given_up."),
  duplicateOf: cardRef.optional(),
  revert: z.boolean().optional().describe("When reopening a done card: take what landed off the goal's branch."),
});
export type MoveDetails = z.output<typeof moveDetailsSchema>;

const needSchema = z.enum(["question", "monitor", "writeback", "reopen", "override", "drop", "answer"]);
type Need = z.output<typeof needSchema>;

export const moveOptionSchema = z.object({
  column: columnSchema,
  allowed: z.boolean(),
  reason: z.string().optional().describe("Why not."),
  action: z.string().optional().describe("What the drop does."),
  needs: needSchema.optional().describe("What to ask for first. `answer`: open the card's question instead."),
});
export type MoveOption = z.output<typeof moveOptionSchema>;

interface Move {
  action: string;
  needs?: Need;
  make(details: MoveDetails): Decision<unknown>;
}
type Planner = (state: GoalState, card: Card, context: Context) => Move;

function required<Value>(value: Value | undefined, field: string, advice: string): Value {
  return value ?? refuseField(field, advice);
}

const shelve =
  (to: "backlog" | "ready"): Planner =>
  (state, card) => {
    if (card.column === "dropped" || card.column === "done") refuseForRole(card, "is not reopened");
    if (card.column === "dropped") {
      return {
        action: "Reopen",
        make: ({ reason }) => reopenCard(state, card, reason ?? "A person brought it back.", to),
      };
    }
    if (card.column === "done") {
      if (to === "backlog") refuse("illegal_move", `${card.key} is done. To reopen it, move it to Ready.`);
      return {
        action: "Reopen",
        needs: "reopen",
        *make({ reason, revert }) {
          yield* reopenCard(state, card, required(reason, "reason", "Say why the card is reopened."));
          const commit = revert && card.landedFiles.length > 0 && card.landedCommit;
          if (commit) yield { type: "change.queued", card: card.key, data: { type: "revert", commit, card: card.key } };
        },
      };
    }
    return {
      action: card.lease ? "Stop, and keep its work" : to === "ready" ? "Queue" : "Park",
      *make() {
        const reason = card.lease ? "A person stopped the turn. Its work is kept." : "A person moved it here.";
        yield* endLease(card, "stopped");
        yield* moveTo(card, to, reason);
      },
    };
  };

const verify: Planner = (state, card, context) => {
  const { key, lease } = card;
  refuseForRole(card, "is not verified");
  if (lease && (lease.holderKind === "agent" || lease.holder !== context.actor.name)) {
    refuse("already_claimed", `${lease.holder} is still working on ${key}. Wait, or stop it by moving it to Ready.`);
  }
  if (lease) {
    const make = ({ summary = "Done by hand.", rootCause }: MoveDetails): Decision =>
      writeBack(state, card, { summary, rootCause, continuation: { type: "done" } }, context);
    return { action: "Write back done", needs: "writeback", make };
  }
  if (card.column === "done" && card.grade === "proven") {
    return { action: "Refresh its proof", make: () => markStale(state, card, FRESH_CHECK_ASKED) };
  }
  if (card.column === "done" || card.column === "dropped") {
    refuse("illegal_move", `${key} is ${card.column}. Reopen it first, by moving it to Ready.`);
  }
  if (card.column === "verifying") refuse("illegal_move", `${key} is being verified. Only its checks can move it on.`);
  const worked = card.work ?? card.judgedWork ?? card.since ?? (state.goal.workspace ? null : card.summary);
  if (!worked && !card.turn) {
    refuse("illegal_move", `${key} has no work to verify yet. Move it to Running first.`);
  }
  return {
    action: card.verdict ? "Verify again" : "Verify",
    *make() {
      yield* requestVerification(card, { rerun: true, work: card.work ?? card.judgedWork });
      yield* proceed(state, card, "A person asked for verification.");
    },
  };
};

function canOverride({ verdict, critique, work, judgedWork, column, turn }: Card): boolean {
  const unproven =
    verdict?.outcome === "failed" || verdict?.outcome === "inconclusive" || critique?.outcome === "rejected";
  return unproven && !turn && (work ?? judgedWork) === judgedWork && ["ready", "backlog", "gated"].includes(column);
}

const finish: Planner = (state, card, context) => {
  if (!canOverride(card)) return verify(state, card, context);
  return {
    action: "Override the failure",
    needs: "override",
    *make({ reason }) {
      const text = `Overrode the verdict: ${required(reason, "reason", "Its checks did not pass. Say why it is done all the same.")}`;
      yield { type: "card.commented", card: card.key, data: { text } };
      yield* leaveGates(card, gatesOf(state, card), "A person overrode the verdict.");
      yield* approve(card, "overridden");
      yield* proceed(state, card, text);
    },
  };
};

const drop: Planner = (state, card) => {
  if (card.column === "done") refuse("illegal_move", `${card.key} is done. Reopen it first, by moving it to Ready.`);
  return {
    action: "Give up or cancel",
    needs: "drop",
    *make({ reason, duplicateOf, dropKind = duplicateOf ? "duplicate" : "given_up" }) {
      const original = duplicateOf ? findCard(state, duplicateOf) : null;
      if (original === card) refuseField("duplicateOf", "Name the other card.");
      yield* dropCard(state, card, dropKind, required(reason, "reason", "Say why the card is dropped."));
      if (!original || card.failures === 0) return;
      const failures = original.failures + card.failures;
      yield { type: "failures.inherited", card: original.key, data: { from: card.key, failures } };
    },
  };
};

const planners: Record<Column, Planner> = {
  backlog: shelve("backlog"),
  ready: shelve("ready"),
  running: (state, card, context) => ({
    action: "Dispatch an agent",
    make: ({ agent, self }) =>
      agent || self ? claimCard(state, card, { agent }, context) : dispatchBest(state, card, context),
  }),
  verifying: verify,
  gated: (state, card, context) => ({
    action: "Ask a question",
    needs: "question",
    make: ({ question }) => gateCard(state, card, required(question, "question", "Ask a concrete question."), context),
  }),
  monitoring: (state, card, context) => ({
    action: "Watch with a probe",
    needs: "monitor",
    make: ({ monitor }) => monitorCard(state, card, required(monitor, "monitor", "Say what to watch."), context),
  }),
  done: finish,
  dropped: drop,
};

function needsAnswer(card: Card, to: Column): boolean {
  return card.column === "gated" && to !== "gated" && to !== "dropped" && !(to === "done" && canOverride(card));
}

function planMove(state: GoalState, card: Card, to: Column, context: Context): Move {
  if (to === "backlog") refuseForRole(card, "is not parked");
  if (to === card.column) refuse("illegal_move", `${card.key} is already in ${columnLabels[to]}.`);
  refuseWhileLanding(state, card);
  if (needsAnswer(card, to)) refuseWhileGated(card);
  return planners[to](state, card, context);
}

export function* moveCard(state: GoalState, card: Card, to: Column, details: MoveDetails, context: Context): Decision {
  yield* planMove(state, card, to, context).make(details);
}

const trialDetails: MoveDetails = {
  reason: "?",
  question: { question: "?" },
  monitor: { command: ":", everySeconds: 1 },
};

function agentMove(state: GoalState, card: Card, to: Column, context: Context): Move {
  if (to === "running") return { action: "Claim", make: () => claimCard(state, card, {}, context) };
  const holds = card.lease?.holder === context.actor.name;
  if (!holds || to === "backlog" || to === "done" || to === "dropped") {
    refuse("forbidden", holds ? "Only a person can do that." : "An agent has to claim the card first.");
  }
  return { action: "Write back", make: () => endLease(card, "writeback") };
}

/** A decision refuses before its first event, so running it that far says whether it is allowed, and changes nothing. */
export function moveOptions(state: GoalState, card: Card, context: Context): MoveOption[] {
  const byPerson = context.actor.kind === "person";
  return columns.map((column) => {
    try {
      const { make, ...move } = (byPerson ? planMove : agentMove)(state, card, column, context);
      make(trialDetails).next();
      return { column, allowed: true, ...move };
    } catch (error) {
      if (!isRefusal(error)) throw error;
      const needs = byPerson && needsAnswer(card, column) ? "answer" : undefined;
      return { column, allowed: false, reason: error.problem.detail, needs };
    }
  });
}
