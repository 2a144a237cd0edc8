import { isoTime } from "@/lib/core/text";
import { lines, listed, say } from "@/lib/messages/message";
import type { Attempts } from "@/lib/model/card";
import { findCard } from "@/lib/model/state";
import type { Owner } from "./owner";

const KEPT_ATTEMPTS = 8;

/** A person has looked at the card, so the brakes that asked for one start again. */
const released = { idleTurns: 0, turnsSinceVerdict: 0, faults: 0, conflicts: 0, invalidResults: 0, notBefore: 0 };

export const attempts: Owner<Attempts> = {
  blank: {
    failures: 0,
    failed: [],
    failedInRound: 0,
    setback: null,
    refusedResult: null,
    freshSince: null,
    rateLimits: 0,
    ...released,
  },
  on: {
    "card.created": (_, { failures = 0 }) => ({ failures }),
    "failures.inherited": (_, { failures }) => ({ failures }),
    "attempt.failed": ({ failures, failed, freshSince }, { attempt, step }, { state, at }) => ({
      failures: failures + 1,
      failed: [...failed, attempt].slice(-KEPT_ATTEMPTS),
      failedInRound: state.round.round,
      setback: lines(attempt.failure, attempt.output.trimEnd()),
      freshSince: step === "change_agent" ? isoTime(at) : freshSince,
    }),
    "card.restated": (_, __, { at }) => ({ freshSince: isoTime(at) }),
    "card.set_back": (_, { detail, forTest }) => ({ setback: detail, ...(forTest && { askedForTest: true }) }),
    "card.completed": () => ({ setback: null }),
    "race.entry_taken": (_, { entry }, { state }) => ({
      setback: null,
      askedForTest: findCard(state, entry).attempts.askedForTest ?? false,
    }),
    "card.conflicted": ({ conflicts }, { files }) => ({
      conflicts: conflicts + 1,
      setback: say("landing.resolveConflicts", { files: listed(files, 20) }),
    }),
    "result.accepted": () => ({ setback: null, refusedResult: null }),
    "result.rejected": ({ invalidResults }, { detail, given = null }) => ({
      refusedResult: given,
      invalidResults: invalidResults + 1,
      setback: say("role.repairResult", { detail }),
    }),

    "lease.granted": ({ faults }, { holder }, { card }) => ({
      faults: holder === card.turns.lastAgent ? faults : 0,
      notBefore: 0,
    }),
    "turn.settled": ({ idleTurns, turnsSinceVerdict }, { changed, counted, idle }, { card }) => ({
      idleTurns: idle ? idleTurns + 1 : changed || card.turns.current?.progressed ? 0 : idleTurns,
      ...(counted && { turnsSinceVerdict: turnsSinceVerdict + 1, faults: 0, rateLimits: 0, outages: 0 }),
    }),
    "turn.faulted": ({ faults, rateLimits, outages = 0 }, { fault, response }) => ({
      faults: response === "retry" ? faults + 1 : 0,
      rateLimits: rateLimits + Number(response === "wait"),
      outages: response === "wait" && fault.outage ? outages + 1 : 0,
    }),
    "card.delayed": (_, { until }) => ({ notBefore: until }),
    "verdict.recorded": () => ({ turnsSinceVerdict: 0, idleTurns: 0 }),

    "card.commented": () => released,
    "gate.answered": () => released,
    "card.reopened": (_, { reason }, { card }) => ({
      ...released,
      ...(card.place.column === "done" && { setback: reason }),
    }),
  },
};
