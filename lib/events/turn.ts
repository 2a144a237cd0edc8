import { z } from "zod";
import { shortCommit } from "@/lib/core/text";
import { moment, say, shortened, word } from "@/lib/messages/message";
import { faultSchema, usageSchema } from "@/lib/model/agent";
import { leaseEndSchema, leaseSchema } from "@/lib/model/card";
import { maybeString, phrase } from "@/lib/model/fields";
import { heldBackSchema } from "@/lib/model/held-back";
import { writebackSchema } from "@/lib/model/inputs";
import { brief, event } from "./define";

const writtenBackSchema = writebackSchema
  .pick({ summary: true, continuation: true, rootCause: true, commit: true, result: true })
  .extend({
    fence: z.number(),
    progressed: z.boolean(),
    /** A critic's, which other agents may not read. */
    sealed: z.literal(true).optional(),
  });

/** All that a turn's folder holds beside its work. */
const leftSchema = z.object({ folder: z.string(), heldBack: z.array(heldBackSchema) });
export type Left = z.output<typeof leftSchema>;

const settledSchema = z.object({
  work: maybeString,
  changed: z.boolean(),
  session: maybeString,
  seconds: z.number(),
  counted: z.boolean(),
  /** A rate limit let it do nothing, so it costs no turn. */
  refunded: z.boolean(),
  idle: z.boolean(),
  left: leftSchema.optional(),
});

const ofAgent = z.object({ agent: z.string() });

export const turnEvents = {
  "lease.granted": event(leaseSchema, ({ holder, fence, dispatched }) =>
    say(dispatched ? "event.dispatched" : "event.claimed", { holder, fence }),
  ),
  "lease.renewed": event(z.object({ expiresAt: z.number(), pausedMs: z.number() }), () => say("event.renewedLease"), {
    transient: true,
  }),
  "lease.ended": event(z.object({ fence: z.number(), end: leaseEndSchema }), ({ end }) =>
    say(`event.leaseEnded.${end}`),
  ),
  "card.written_back": event(
    writtenBackSchema,
    ({ summary, continuation }) => say("event.wroteBack", { type: word(continuation.type), summary: brief(summary) }),
    {
      forAgents: (data) => (data.sealed ? { ...data, summary: "Sealed.", result: null } : data),
    },
  ),
  "usage.reported": event(usageSchema, () => say("event.reportedUsage")),
  "usage.recorded": event(usageSchema.extend(ofAgent.shape), ({ inputTokens = 0, outputTokens = 0, costUsd }) =>
    say("event.usedTokens", {
      tokens: inputTokens + outputTokens,
      cost: costUsd === undefined ? say("event.costUnknown") : `$${costUsd.toFixed(4)}`,
    }),
  ),
  "turn.settled": event(settledSchema, ({ work, idle }) =>
    work ? say("event.turnSaved", { work: shortCommit(work) }) : say(idle ? "event.turnIdle" : "event.turnEnded"),
  ),
  "turn.faulted": event(
    ofAgent.extend({ fault: faultSchema, response: z.enum(["retry", "wait", "down"]), until: z.number() }),
    ({ agent, fault }) => say("event.turnFaulted", { agent, message: shortened(fault.message, 500) }),
  ),
  "card.delayed": event(z.object({ until: z.number() }), ({ until }) => say("event.delayed", { time: moment(until) })),
  "card.set_back": event(z.object({ detail: phrase, forTest: z.boolean().optional() }), ({ detail }) => brief(detail)),
  "card.resuming": event(ofAgent, (data) => say("event.resuming", data)),
  /** A null worker is the server. `job` is given for a turn, which the next server can then take over. */
  "card.placed": event(z.object({ worker: maybeString, job: z.string().optional() }), ({ worker }) =>
    worker ? say("event.onWorker", { worker }) : say("event.onServer"),
  ),
  "card.awaiting_worker": event(
    z.object({ reason: phrase.nullable() }),
    ({ reason }) => reason ?? say("event.workerBegun"),
    { transient: true },
  ),
};
