import { z } from "zod";
import { claimCard, heartbeat, heldLease, release } from "@/lib/decisions/leases/claim";
import { writeBack } from "@/lib/decisions/leases/writeback";
import { decisionSchema, nextStep } from "@/lib/decisions/scheduling/next";
import { agentName } from "@/lib/model/agent";
import type { Card } from "@/lib/model/card";
import { flag, numeric, seconds, strings } from "@/lib/model/fields";
import { writebackSchema } from "@/lib/model/inputs";
import { type Context, findCard, type GoalState, goalOf } from "@/lib/model/state";
import { cardSchema, cardView, leaseView, leaseViewSchema } from "@/lib/views/card";
import { fitted, fullPacket, packetSchema } from "@/lib/views/packet";
import { fence, ofCard, onCard } from "./cards";
import { andViewers, command, holders, peers, query, service } from "./declare";
import { ofGoal } from "./goals";

const ttlSeconds = seconds.optional().describe("How long the lease lasts without a heartbeat. Default: 300.");

const worktreeSchema = z.object({
  path: z.string(),
  branch: z.string(),
  conflicts: strings.optional(),
  setupFailure: z.string().optional().describe("The end of set-up's output, where it failed in this folder."),
});

const claimSchema = z.object({
  card: cardSchema,
  lease: leaseViewSchema,
  packet: packetSchema,
  workspace: worktreeSchema.optional().describe("The lease's own folder. Work there."),
});
export type Claim = z.output<typeof claimSchema>;

function claimOf(state: GoalState, card: Card, context: Context): Claim {
  const lease = leaseView(card) as Claim["lease"];
  return { card: cardView(state, card, context), lease, packet: fitted(fullPacket(state, card, context)) };
}

export const leaseOperations = {
  next: query({
    summary: "Say what to do next on a goal: run, ask, wait or stop, and why. It changes nothing.",
    route: "GET /goals/:goal/next",
    waits: true,
    callers: andViewers(peers),
    input: ofGoal.extend({
      wait: numeric(z.number().min(0).max(300)).optional().describe("Wait this many seconds for a card to run."),
    }),
    output: decisionSchema.extend({ card: cardSchema.optional() }),
    read(goals, input, context) {
      const state = goalOf(goals, input);
      const { card, ...next } = nextStep(state, context);
      return { ...next, card: card && cardView(state, card, context) };
    },
  }),

  claimNext: command({
    summary: "Claim the card that `next` would choose, in one step.",
    route: "POST /goals/:goal/claim",
    callers: peers,
    input: ofGoal.extend({ ttlSeconds }),
    output: decisionSchema.extend(claimSchema.partial().shape),
    *decide(state, input, context) {
      const { card, ...next } = nextStep(state, context);
      if (card) yield* claimCard(state, card, input, context);
      return () => ({ ...next, ...(card && claimOf(state, card, context)) });
    },
  }),

  claim: command({
    summary: "Claim a card: get its lease, its packet and a folder. A person who names an agent dispatches its turn.",
    route: "POST /cards/:card/claim",
    callers: peers,
    input: ofCard.extend({ ttlSeconds, agent: agentName.optional() }),
    output: claimSchema,
    *decide(state, input, context) {
      const card = findCard(state, input.card);
      yield* claimCard(state, card, input, context);
      return () => claimOf(state, card, context);
    },
  }),

  heartbeat: command({
    summary: "Renew a lease. Send one well before it expires.",
    route: "POST /cards/:card/heartbeat",
    callers: holders,
    input: ofCard.extend({ fence }),
    output: cardSchema,
    decide: onCard((_, card, input, context) => heartbeat(card, input.fence, context)),
  }),

  release: command({
    summary: "Let go of a lease. The card is ready again, with its work kept.",
    route: "POST /cards/:card/release",
    callers: holders,
    input: ofCard.extend({ fence }),
    output: cardSchema,
    decide: onCard((_, card, input, context) => release(card, input.fence, context)),
  }),

  writeback: command({
    summary: "End your turn: say what you did, and what happens to the card next. The server checks every `done`.",
    route: "POST /cards/:card/writeback",
    callers: holders,
    input: ofCard.extend({ fence, ...writebackSchema.shape }),
    output: cardSchema,
    decide: onCard(function* (state, card, { fence: given, ...writeback }, context) {
      heldLease(card, given, context);
      yield* writeBack(state, card, writeback, context);
    }),
  }),

  worktree: service({
    summary: "Show the folder of the lease that you hold.",
    route: "GET /cards/:card/worktree",
    callers: holders,
    input: ofCard,
    output: worktreeSchema,
  }),

  packet: query({
    summary: "Show what an agent needs to carry on with a card. With `full`, nothing is cut.",
    route: "GET /cards/:card/packet",
    callers: andViewers(holders),
    input: ofCard.extend({ full: flag.optional() }),
    output: packetSchema,
    read(goals, input, context) {
      const state = goalOf(goals, input);
      const packet = fullPacket(state, findCard(state, input.card), context);
      return input.full ? packet : fitted(packet);
    },
  }),
};
