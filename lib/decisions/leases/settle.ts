import { z } from "zod";
import { limits } from "@/lib/core/limits";
import { clip } from "@/lib/core/text";
import { stuck } from "@/lib/decisions/cards/failure";
import { proceed, submit } from "@/lib/decisions/cards/submit";
import { endLease, resumeWith, returnToReady, setBack } from "@/lib/decisions/flow/move";
import { option, question } from "@/lib/decisions/flow/question";
import { rejectResult } from "@/lib/decisions/roles/cards";
import { bestAgent } from "@/lib/decisions/scheduling/peers";
import type { Decision } from "@/lib/events/log";
import type { Left } from "@/lib/events/turn";
import { type Phrase, say } from "@/lib/messages/message";
import type { Fault, Usage } from "@/lib/model/agent";
import type { Card, Turn } from "@/lib/model/card";
import type { Context, GoalState } from "@/lib/model/state";
import { writeBack } from "./writeback";

const IDLE_TURNS_BEFORE_GATE = 3;
const TURNS_BEFORE_GATE = 10;
const FIRST_BACK_OFF_MS = 2000;
const RATE_LIMIT_SECONDS = 60;
const LONGEST_RATE_LIMIT_SECONDS = 1800;
const OUTAGE_SECONDS = 15;
/** About two hours of them. Some errors of a server never pass, such as a model that does not fit its memory. */
const OUTAGES_BEFORE_DOWN = 10;
/** For so long a card waits for its own agent, which has its conversation. After that a peer may take it. */
const WAIT_FOR_OWN_AGENT_MS = 60_000;

/** How a dispatched turn's process ended. */
export type Ending =
  | { type: "exited"; lastMessage: string | null; unfinished?: Phrase }
  | { type: "fault"; fault: Fault }
  | { type: "bad_writeback"; detail: Phrase }
  | { type: "over_budget"; detail: Phrase }
  | { type: "interrupted" }
  /** `saved`: its work reached the server all the same. */
  | { type: "worker_lost"; worker: string; saved: boolean };

export interface TurnOutcome {
  fence: number;
  changed: boolean;
  /** It wrote files, if only to what they already held. */
  touched?: boolean;
  /** The commit of its work, where it changed files of a repository. */
  work: string | null;
  left?: Left;
  session?: string | null;
  usage?: Usage;
  ending?: Ending;
  /** Its folder could not be made or saved. */
  workspaceError?: Phrase;
  /** What went wrong with the machine while it ran, such as a full disk. How it ended then says nothing. */
  mishap?: Phrase;
}

/** Its reset time where it gave one. Limits in a row wait ever longer, since waiting is free and must not spin. */
function rateLimitSeconds({ attempts }: Card, { retryAfterSeconds, outage }: Fault): number {
  const unstated = outage ? OUTAGE_SECONDS : RATE_LIMIT_SECONDS;
  const doubled = (retryAfterSeconds === undefined ? unstated : 1) * 2 ** attempts.rateLimits;
  return Math.max(retryAfterSeconds ?? 0, Math.min(LONGEST_RATE_LIMIT_SECONDS, doubled));
}

function responseTo({ kind, outage }: Fault, { attempts: { faults, outages = 0 } }: Card): "wait" | "retry" | "down" {
  if (kind !== "rate_limit") return faults === 0 ? "retry" : "down";
  return outage && outages >= OUTAGES_BEFORE_DOWN ? "down" : "wait";
}

function* handleFault(state: GoalState, card: Card, agent: string, fault: Fault, context: Context): Decision {
  const response = responseTo(fault, card);
  const waitMs = response === "wait" ? rateLimitSeconds(card, fault) * 1000 : 0;
  const until = context.now + waitMs;
  yield { type: "turn.faulted", card: card.key, data: { agent, fault, response, until } };
  if (waitMs > 0 && waitMs <= WAIT_FOR_OWN_AGENT_MS) yield { type: "card.delayed", card: card.key, data: { until } };
  yield* returnToReady(card, "exited", fault.message);
  // The engine has marked the agent down by now, so this finds another.
  const next = response === "down" ? bestAgent(state, card, context.agents, context.now)?.name : agent;
  if (next) yield* resumeWith(card, next);
  else yield* agentDown.ask(state, card, agent, fault.message);
}

/** Ends a lease whose process is gone though it wrote nothing back. Returns whether the turn was idle. */
function* endSilentTurn(
  state: GoalState,
  card: Card,
  turn: Turn,
  outcome: TurnOutcome,
  context: Context,
): Decision<boolean> {
  const { ending = { type: "interrupted" }, changed, touched } = outcome;
  switch (ending.type) {
    case "exited": {
      if (ending.unfinished) {
        yield* setBack(card, ending.unfinished);
        yield* returnToReady(card, "exited", ending.unfinished);
        if (changed) yield* resumeWith(card, turn.holder);
        return !changed;
      }
      // A role's last words stand for its result.
      const result = card.statement.role ? (ending.lastMessage ?? undefined) : undefined;
      const plan = turn.planning && ending.lastMessage?.trim();
      if (!result && !plan && !changed && !touched) {
        yield* returnToReady(card, "exited", say("reason.idleTurn", { holder: turn.holder }));
        return true;
      }
      const summary = plan
        ? clip(plan, limits.text)
        : clip(ending.lastMessage?.trim() || "It changed files and exited.", 2000);
      const holder = { ...context, actor: { kind: "agent", name: turn.holder } } as const;
      yield* writeBack(state, card, { summary, result, continuation: { type: "done" } }, holder);
      return false;
    }
    case "bad_writeback": {
      const { detail } = ending;
      if (card.statement.role) {
        yield* endLease(card, "exited");
        yield* rejectResult(state, card, detail);
        return false;
      }
      yield* setBack(card, say("reason.writebackRefused", { detail }));
      yield* returnToReady(card, "exited", say("reason.holdersWritebackRefused", { holder: turn.holder, detail }));
      return !changed;
    }
    case "over_budget":
      yield* returnToReady(card, "stopped", say("reason.overBudget", { detail: ending.detail }));
      return false;
    default:
      yield* returnToReady(card, "stopped", say("reason.serverStopped"));
      yield* resumeWith(card, turn.holder);
      return false;
  }
}

/** A "done" whose work is still on the lost worker would be judged without it, so that turn is taken again too. */
function* carryOnElsewhere(card: Card, turn: Turn, { worker, saved }: { worker: string; saved: boolean }): Decision {
  if (!card.turns.lease && (saved || card.statement.role)) return;
  const reason = saved ? say("reason.workerStopped", { worker }) : say("reason.workerSilent", { worker });
  if (!saved) yield* setBack(card, reason);
  if (!card.turns.lease && card.place.column !== "verifying") return;
  yield* returnToReady(card, "stopped", reason);
  yield* resumeWith(card, turn.holder);
}

function* takeAgain(card: Card, turn: Turn, mishap: Phrase): Decision {
  if (card.place.column !== "running" && card.place.column !== "verifying") return;
  yield* setBack(card, mishap);
  yield* returnToReady(card, "stopped", say("reason.mishap", { mishap }));
  if (turn.dispatched) yield* resumeWith(card, turn.holder);
}

function faultOf(card: Card, turn: Turn, { ending, changed }: TurnOutcome): Fault | null {
  if (card.turns.lease && ending?.type === "fault") return ending.fault;
  if (!turn.dispatched || turn.end !== "timeout" || changed || card.place.column !== "ready") return null;
  return { kind: "hang", message: say("reason.hung", { holder: turn.holder }) };
}

function* brake(state: GoalState, card: Card, idle: boolean, now: number): Decision {
  if (card.place.column !== "ready") return;
  if (card.attempts.idleTurns >= IDLE_TURNS_BEFORE_GATE) {
    yield* stuck.ask(state, card, card, "idle");
  } else if (idle) {
    const until = now + FIRST_BACK_OFF_MS * 2 ** (card.attempts.idleTurns - 1);
    yield { type: "card.delayed", card: card.key, data: { until } };
  }
}

/** For whenever a card is ready again, be it from its turn or from a monitor. */
export function* askAboutManyTurns(state: GoalState, card: Card): Decision {
  if (card.place.column !== "ready" || card.attempts.turnsSinceVerdict < TURNS_BEFORE_GATE) return;
  yield* stuck.ask(state, card, card, "turns");
}

/** Whatever a planning turn did to its files. */
const nothingMade = { work: null, changed: false, touched: false, left: undefined };

/** Closes a turn whose processes are gone and whose work is saved. */
export function* settleTurn(state: GoalState, card: Card, reported: TurnOutcome, context: Context): Decision {
  const { current: turn } = card.turns;
  if (turn?.fence !== reported.fence) return;
  const outcome = turn.planning ? { ...reported, ...nothingMade } : reported;
  const { work, changed, session = null, workspaceError, mishap } = outcome;
  // A runner that knows no prices measures only tokens.
  const usage = outcome.usage
    ? { ...outcome.usage, costUsd: outcome.usage.costUsd ?? turn.reportedUsage?.costUsd }
    : turn.reportedUsage;
  if (usage) yield { type: "usage.recorded", card: card.key, data: { ...usage, agent: turn.holder } };

  const lost = outcome.ending?.type === "worker_lost" ? outcome.ending : null;
  const fault = workspaceError || lost || mishap ? null : faultOf(card, turn, outcome);
  const byAgent = turn.holderKind === "agent";
  let idle = byAgent && turn.end === "writeback" && card.place.column === "ready" && !turn.progressed && !changed;
  idle &&= !lost && !mishap;
  if (fault) yield* handleFault(state, card, turn.holder, fault, context);
  else if (lost && !workspaceError) yield* carryOnElsewhere(card, turn, lost);
  else if (mishap && !workspaceError) yield* takeAgain(card, turn, mishap);
  else if (card.turns.lease && !workspaceError) idle = yield* endSilentTurn(state, card, turn, outcome, context);

  const seconds = Math.max(0, context.now - turn.startedAt - turn.pausedMs) / 1000;
  const counted = byAgent && !fault;
  const refunded = fault?.kind === "rate_limit" && !changed;
  const data = { work, changed, session, seconds, counted, refunded, idle, left: outcome.left };
  yield { type: "turn.settled", card: card.key, data };
  if (workspaceError) yield* setBack(card, workspaceError);
  if (workspaceError && ["running", "ready", "verifying"].includes(card.place.column)) {
    yield* stuck.ask(state, card, card, "repository");
  }
  yield* brake(state, card, idle, context.now);
  yield* submit(state, card);
}

export const agentDown = question({
  type: "runner",
  about: z.object({ agent: z.string() }),
  isShared: () => true,
  leavesWaiting: () => true,
  word: (agent: string, reason: Phrase) => ({
    about: { agent },
    question: say("question.runner", { agent }),
    context: reason,
    options: [
      option("retry", "option.tryAgain", say("question.runner.retried", { agent })),
      option("ready", "option.backToReady", "outcome.waitsInReady"),
    ],
  }),
  *onCard(state, card, { option }, { agent }) {
    yield* proceed(state, card, say("reason.personAnswered"));
    if (option === "retry") yield* resumeWith(card, agent);
  },
});
