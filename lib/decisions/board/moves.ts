import { z } from "zod";
import { type Column, columns, isQueue } from "@/lib/core/columns";
import { dropCard, markStale, reopenCard } from "@/lib/decisions/cards/close";
import { approve, proceed, requestVerification } from "@/lib/decisions/cards/submit";
import {
  endLease,
  moveTo,
  refuseForEntry,
  refuseForRole,
  refuseWhileGated,
  refuseWhileLanding,
} from "@/lib/decisions/flow/move";
import { gatesOf, leaveGates } from "@/lib/decisions/flow/question";
import { askAgainIfUnapproved } from "@/lib/decisions/forge/issues";
import { checkRevert, queueRevert } from "@/lib/decisions/landing/revert";
import { claimCard, dispatchBest } from "@/lib/decisions/leases/claim";
import { gateCard, monitorCard, writeBack } from "@/lib/decisions/leases/writeback";
import type { Decision } from "@/lib/events/log";
import { type Phrase, say, word } from "@/lib/messages/message";
import { isRefusal, refuse, refuseField } from "@/lib/messages/refusal";
import { agentName } from "@/lib/model/agent";
import { type Card, columnName, columnSchema, dropKindSchema, isClosed } from "@/lib/model/card";
import { cardRef, phrase, text } from "@/lib/model/fields";
import { questionSchema, watchSchema } from "@/lib/model/inputs";
import { isRacing } from "@/lib/model/race";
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
  revert: z.boolean().optional().describe("When reopening a done card: take all that it landed off the goal's branch."),
});
export type MoveDetails = z.output<typeof moveDetailsSchema>;

const needSchema = z.enum(["question", "monitor", "writeback", "reopen", "override", "drop", "answer"]);
type Need = z.output<typeof needSchema>;

export const moveOptionSchema = z.object({
  column: columnSchema,
  allowed: z.boolean(),
  reason: phrase.optional().describe("Why not."),
  action: phrase.optional().describe("What the drop does."),
  needs: needSchema.optional().describe("What to ask for first. `answer`: open the card's question instead."),
});
export type MoveOption = z.output<typeof moveOptionSchema>;

interface Move {
  action: Phrase;
  needs?: Need;
  make(details: MoveDetails): Decision<unknown>;
}
type Planner = (state: GoalState, card: Card, context: Context) => Move;

function required<Value>(value: Value | undefined, field: string, advice: Phrase): Value {
  return value ?? refuseField(field, advice);
}

const shelve =
  (to: "backlog" | "ready"): Planner =>
  (state, card) => {
    if (isClosed(card)) refuseForRole(card, say("role.isNotReopened"));
    if (card.place.column === "dropped") {
      return {
        action: say("move.action.reopen"),
        *make({ reason }) {
          yield* reopenCard(state, card, reason ?? say("reason.broughtBack"), to);
          yield* askAgainIfUnapproved(state, card);
        },
      };
    }
    if (card.place.column === "done") {
      if (to === "backlog") refuse("illegal_move", say("move.doneOnlyToReady", { card: card.key }));
      return {
        action: say("move.action.reopen"),
        needs: "reopen",
        *make({ reason, revert }) {
          if (revert) checkRevert(card);
          yield* reopenCard(state, card, required(reason, "reason", say("move.sayWhyReopened")));
          if (revert) yield* queueRevert(state, card);
        },
      };
    }
    return {
      action: say(card.turns.lease ? "move.action.stop" : to === "ready" ? "move.action.queue" : "move.action.park"),
      *make() {
        const reason = card.turns.lease ? say("reason.turnStopped") : say("reason.movedByHand");
        yield* endLease(card, "stopped");
        yield* moveTo(card, to, reason);
      },
    };
  };

const verify: Planner = (state, card, context) => {
  const { key } = card;
  const { lease } = card.turns;
  refuseForRole(card, say("role.isNotVerified"));
  if (lease && (lease.holderKind === "agent" || lease.holder !== context.actor.name)) {
    refuse("already_claimed", say("move.isHeld", { holder: lease.holder, key }));
  }
  if (lease) {
    const make = ({ summary = "Done by hand.", rootCause }: MoveDetails): Decision =>
      writeBack(state, card, { summary, rootCause, continuation: { type: "done" } }, context);
    return { action: say("move.action.writeBackDone"), needs: "writeback", make };
  }
  if (card.place.column === "done" && card.proof.grade === "proven") {
    return { action: say("move.action.refresh"), make: () => markStale(state, card, say("proof.freshCheckAsked")) };
  }
  if (isClosed(card)) refuse("illegal_move", say("move.isClosed", { card: key, column: word(card.place.column) }));
  if (card.place.column === "verifying") refuse("illegal_move", say("move.isVerifying", { key }));
  const worked =
    card.work.commit ?? card.proof.judgedWork ?? card.proof.since ?? (state.goal.workspace ? null : card.work.summary);
  if (!worked && !card.turns.current) {
    refuse("illegal_move", say("move.hasNoWork", { key }));
  }
  return {
    action: card.proof.verdict ? say("move.action.verifyAgain") : say("move.action.verify"),
    *make() {
      yield* requestVerification(card, { rerun: true, work: card.work.commit ?? card.proof.judgedWork });
      yield* proceed(state, card, say("reason.verificationAsked"));
    },
  };
};

function canOverride({ proof: { verdict, critique, judgedWork }, work, place, turns }: Card): boolean {
  const unproven =
    verdict?.outcome === "failed" || verdict?.outcome === "inconclusive" || critique?.outcome === "rejected";
  const isAtRest = !turns.current && (isQueue(place.column) || place.column === "gated");
  return unproven && isAtRest && (work.commit ?? judgedWork) === judgedWork;
}

const finish: Planner = (state, card, context) => {
  if (!canOverride(card)) return verify(state, card, context);
  return {
    action: say("move.action.override"),
    needs: "override",
    *make({ reason }) {
      const text = say("reason.overriddenBecause", {
        reason: required(reason, "reason", say("move.sayWhyOverridden")),
      });
      yield { type: "card.commented", card: card.key, data: { text } };
      yield* leaveGates(card, gatesOf(state, card), say("reason.overridden"));
      yield* approve(card, "overridden");
      yield* proceed(state, card, text);
    },
  };
};

const drop: Planner = (state, card) => {
  if (card.place.column === "done") refuse("illegal_move", say("move.isDone", { card: card.key }));
  return {
    action: say("move.action.drop"),
    needs: "drop",
    *make({ reason, duplicateOf, dropKind = duplicateOf ? "duplicate" : "given_up" }) {
      const original = duplicateOf ? findCard(state, duplicateOf) : null;
      if (original === card) refuseField("duplicateOf", say("move.nameTheOriginal"));
      yield* dropCard(state, card, dropKind, required(reason, "reason", say("move.sayWhyDropped")));
      if (!original || card.attempts.failures === 0) return;
      const failures = original.attempts.failures + card.attempts.failures;
      yield { type: "failures.inherited", card: original.key, data: { from: card.key, failures } };
    },
  };
};

const planners: Record<Column, Planner> = {
  backlog: shelve("backlog"),
  ready: shelve("ready"),
  running: (state, card, context) => ({
    action: say("move.action.dispatch"),
    make: ({ agent, self }) =>
      agent || self ? claimCard(state, card, { agent }, context) : dispatchBest(state, card, context),
  }),
  verifying: verify,
  gated: (state, card, context) => ({
    action: say("move.action.ask"),
    needs: "question",
    make: ({ question }) => gateCard(state, card, required(question, "question", say("move.sayWhatToAsk")), context),
  }),
  monitoring: (state, card, context) => ({
    action: say("move.action.watch"),
    needs: "monitor",
    make: ({ monitor }) => monitorCard(state, card, required(monitor, "monitor", say("move.sayWhatToWatch")), context),
  }),
  done: finish,
  dropped: drop,
};

function needsAnswer(card: Card, to: Column): boolean {
  return card.place.column === "gated" && to !== "gated" && to !== "dropped" && !(to === "done" && canOverride(card));
}

function planMove(state: GoalState, card: Card, to: Column, context: Context): Move {
  if (to === "backlog") refuseForRole(card, say("role.isNotParked"));
  if (to === card.place.column)
    refuse("illegal_move", say("move.alreadyThere", { card: card.key, to: columnName(to) }));
  refuseWhileLanding(state, card);
  if (to !== "dropped" && !needsAnswer(card, to)) refuseForEntry(card);
  if (isRacing(card) && ["verifying", "monitoring", "done"].includes(to))
    refuse("illegal_move", say("race.isRunning", { card: card.key }));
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
  if (to === "running") return { action: say("move.action.claim"), make: () => claimCard(state, card, {}, context) };
  const holds = card.turns.lease?.holder === context.actor.name;
  if (!holds || to === "backlog" || to === "done" || to === "dropped") {
    refuse("forbidden", holds ? say("move.peopleOnly") : say("move.claimFirst"));
  }
  return { action: say("move.action.writeBack"), make: () => endLease(card, "writeback") };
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
