import { z } from "zod";
import type { Actor } from "@/lib/core/actor";
import { answerGate } from "@/lib/decisions/board/answer";
import { refuseOnceEnded } from "@/lib/decisions/flow/ended";
import { ownQuestion } from "@/lib/decisions/flow/question";
import { gateCard } from "@/lib/decisions/leases/writeback";
import { attachmentNames } from "@/lib/model/attachment";
import { gateRef, goalRef, line, optionalText, pageFields, pageOf, pageSchema, path } from "@/lib/model/fields";
import { type Gate, gateForAgents } from "@/lib/model/gate";
import { questionFields } from "@/lib/model/inputs";
import { findCard, findGate, type GoalState, type Goals, goalOf } from "@/lib/model/state";
import { diffSchema } from "@/lib/views/delivery";
import { type GateView, gateSchema, gateView } from "@/lib/views/gate";
import { goalsWithNewestGates } from "@/lib/views/summary";
import { fence, ofCard } from "./cards";
import { andViewers, command, holders, peers, people, query, service } from "./declare";
import { ofGoal } from "./goals";

const ofGate = z.strictObject({ gate: gateRef });

const byAge = (a: GoalState, b: GoalState): number => a.goal.createdAt.localeCompare(b.goal.createdAt);

const viewFor = (goals: Goals, { kind }: Actor, gate: Gate): GateView =>
  gateView(goalOf(goals, { goal: gate.goal }), kind === "agent" ? gateForAgents(gate) : gate);

export const gateOperations = {
  gate: command({
    summary: "Ask a person one concrete question. The card waits for the answer, and its lease ends.",
    route: "POST /cards/:card/gate",
    creates: true,
    callers: holders,
    input: ofCard.extend({ ...questionFields, fence }),
    output: gateSchema,
    *decide(state, { card, ...question }, context) {
      refuseOnceEnded(state);
      const gate = yield* gateCard(state, findCard(state, card), question, context);
      return () => gateView(state, gate);
    },
  }),

  gateGoal: command({
    summary: "Hold a whole goal at a question. Its answer enters every later packet.",
    route: "POST /goals/:goal/gate",
    creates: true,
    callers: people,
    input: ofGoal.extend(questionFields),
    output: gateSchema,
    *decide(state, { goal: _, ...question }, { actor }) {
      refuseOnceEnded(state);
      const gate = yield* ownQuestion.ask(state, null, question, actor.name);
      return () => gateView(state, gate);
    },
  }),

  listGates: query({
    summary: "List the questions of all goals. Open ones come oldest first, the others newest first.",
    route: "GET /gates",
    callers: andViewers(peers),
    input: z.strictObject({ ...pageFields, status: gateSchema.shape.status.optional(), goal: goalRef.optional() }),
    output: pageSchema(gateSchema),
    read(goals, { status, goal, ...page }, { actor }) {
      const ofAll = (): GoalState[] =>
        status === "open"
          ? goals.awake().sort(byAge)
          : goalsWithNewestGates(goals, Number(page.cursor || 0) + page.limit + 1, status);
      const states = goal ? [goalOf(goals, { goal })] : ofAll();
      const gates = states
        .flatMap((state) => [...(status === "open" ? state.openGates : state.gates.values())])
        .filter((gate) => !status || gate.status === status)
        .sort((a, b) => Date.parse(a.askedAt) - Date.parse(b.askedAt));
      return pageOf(status === "open" ? gates : gates.reverse(), page, (gate) => viewFor(goals, actor, gate));
    },
  }),

  getGate: query({
    summary: "Show one question, with its answer if it has one.",
    route: "GET /gates/:gate",
    callers: andViewers(peers),
    input: ofGate,
    output: gateSchema,
    read: (goals, input, { actor }) => viewFor(goals, actor, findGate(goalOf(goals, input), input.gate)),
  }),

  getDiff: service({
    summary: "Show the change that an open merge or pull request would deliver.",
    route: "GET /gates/:gate/diff",
    callers: andViewers(peers),
    input: ofGate.extend({ path: path.optional().describe("Only this file, from the repository's root.") }),
    output: diffSchema,
  }),

  answer: command({
    summary: "Answer a question with an option, text or both. Text alone approves nothing.",
    route: "POST /gates/:gate/answer",
    callers: people,
    input: ofGate.extend({ option: line.optional(), text: optionalText.optional(), attachments: attachmentNames }),
    output: gateSchema,
    *decide(state, { gate: key, ...answer }, context) {
      const gate = findGate(state, key);
      yield* answerGate(state, gate, answer, context);
      return () => gateView(state, gate);
    },
  }),
};
