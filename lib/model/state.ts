import { z } from "zod";
import type { Actor } from "@/lib/core/actor";
import { goalKeyOf } from "@/lib/core/columns";
import { say } from "@/lib/messages/message";
import { refuse } from "@/lib/messages/refusal";
import type { Agents } from "./agent";
import { type Card, gradeSchema, type Note } from "./card";
import { CardIndex } from "./card-index";
import type { Documents } from "./documents";
import { maybeString, strings } from "./fields";
import { emptyTally, noUnknowns, openReport, type Report, unknownsSchema } from "./figures";
import type { ForgeFacts } from "./forge";
import { type Gate, OpenGates } from "./gate";
import type { Delivery, Goal } from "./goal";
import { type Finding, type Loop, newLoop, type TipResult, type Trial } from "./loop";
import type { Pins } from "./sandbox";
import type { Schedule } from "./schedule";
import type { Verdict } from "./verdict";

export const changeSchema = z.discriminatedUnion("type", [
  z.object({ type: z.literal("card"), card: z.string() }),
  z.object({ type: z.literal("sync"), commit: z.string() }),
  z.object({ type: z.literal("revert"), commit: z.string(), card: z.string() }),
  /** What a person let through after its card had landed. */
  z.object({ type: z.literal("add"), commit: z.string(), card: z.string(), path: z.string() }),
]);
export type Change = z.output<typeof changeSchema>;

/** A commit that Loopboard put on the goal's branch. Any other there is the user's, and theirs to take away. */
const ownCommitSchema = z.object({
  commit: z.string(),
  type: z.enum(["card", "revert", "add", "sync"]),
  card: maybeString,
});
export type OwnCommit = z.output<typeof ownCommitSchema>;

/** What became of one of those when the user had rewritten their history. */
const replayedSchema = ownCommitSchema.extend({
  /** Null where the new history has its change already, or conflicts with it. */
  to: maybeString,
  /** `work` is its change, for an agent to carry over. */
  conflict: z.object({ files: strings, work: z.string() }).optional(),
});
export type Replayed = z.output<typeof replayedSchema>;

const landingPartSchema = z.object({
  /** Its entry in the queue. Without it, the head. */
  id: z.number().optional(),
  commit: z.string(),
  files: strings,
  grade: gradeSchema.nullable(),
});
export type LandingPart = z.output<typeof landingPartSchema>;

/** A change has passed, and the branch is being moved to it. What lands is at the head of the queue meanwhile. */
export const landingSchema = landingPartSchema.extend({
  /** The cards that are stacked under it, lowest first. The branch never points at their commits. */
  below: z.array(landingPartSchema).optional(),
  /** Given where the user has rewritten their history, and the branch moves to the new one. */
  replayed: z.array(replayedSchema).optional(),
});
export type Landing = z.output<typeof landingSchema>;

/** What is still to land, in the order of the queue. */
export const partsOf = (landing: Landing | null): LandingPart[] => (landing ? [...(landing.below ?? []), landing] : []);

/** How far a queued change has got. It is in memory only: after a restart, the checks' cache gets it there again. */
export interface Progress {
  /** A card's own rows have passed, under these terms. */
  cleared?: { terms: string; verdict: Verdict };
  /** It is its turn to be checked on the tip. */
  hasTurn?: boolean;
  /** It was in the last stack that failed. */
  suspect?: boolean;
  /** A stack cannot vouch for it, so it gets a verdict of its own. */
  alone?: boolean;
}

/** `id` is the event that queued it. */
export type QueuedChange = Change & { id: number; progress?: Progress };

export const spendSchema = z.object({
  turns: z.number(),
  tokens: z.number(),
  costUsd: z.number().nullable().describe("Null until some turn reports a cost."),
  turnsWithCost: z.number(),
  ...unknownsSchema.shape,
  seconds: z.number(),
});
export type Spend = z.output<typeof spendSchema>;

/** An agent's record on one kind of card. */
export const kindRecordSchema = spendSchema.pick({ turns: true, costUsd: true, turnsOfUnknownCost: true }).extend({
  races: z.number().describe("The decided races in which it had a turn."),
  wins: z.number(),
});
export type KindRecord = z.output<typeof kindRecordSchema>;

export interface AgentRecord extends Spend {
  passed: number;
  failed: number;
  byKind?: Record<string, KindRecord>;
}

export const revisionSchema = z.object({
  revision: z.number(),
  at: z.string(),
  by: z.string(),
  objective: z.string(),
  changed: strings,
});

/** All that a snapshot holds beside cards and gates. */
export interface GoalFacts {
  seq: number;
  goal: Goal;
  revisions: z.output<typeof revisionSchema>[];
  /** Criteria are numbered for good, so that a card never comes to serve another. */
  criteriaMade: number;
  /** Answers that concern the whole goal. */
  decisions: Note[];
  /** The log, not the ref, says where the goal's branch is. */
  tip: string | null;
  /** The last commit seen on the user's branch. */
  userHead: string | null;
  /** Loopboard's commits on the goal's branch that the user's lacks, oldest first. */
  unmerged: OwnCommit[];
  /** Where the branch was before each rewrite of the user's. Work that began there has to be carried over. */
  formerTips: string[];
  /** By branch of origin: the commit that a pull request last pushed there. */
  pushed: Record<string, string>;
  queue: QueuedChange[];
  landing: Landing | null;
  quarantined: string[];
  /** An agent's proposal, until its workspace is open. */
  proposal: { folder: string | null; approved: boolean } | null;
  /** It came from a file, and no job runs until a person has approved its commands. */
  held: boolean;
  /** By check, the hashes of the files outside the repository that it names. */
  pins: Pins;
  loop: Loop | null;
  schedules: Schedule[];
  schedulesMade: number;
  findings: Finding[];
  trials: Trial[];
  /** The latest for each criterion and project check, on whichever commit that was. */
  tipResults: TipResult[];
  /** The latest merge, pull request, release or deploy. */
  delivery: Delivery | null;
  forge: ForgeFacts;
  spend: Spend;
  /** What was spent inside the quota's rolling window. */
  recent: { at: number; turns: number; tokens: number; costUsd: number }[];
  round: Report;
  sealedRounds: Report[];
}

export interface GoalState extends GoalFacts {
  cards: CardIndex;
  gates: Map<string, Gate>;
  openGates: OpenGates;
  records: Map<string, AgentRecord>;
}

export const noSpend = (): Spend => ({
  turns: 0,
  tokens: 0,
  costUsd: null,
  turnsWithCost: 0,
  ...noUnknowns,
  seconds: 0,
});

export function initialState(goal: Goal, tip: string | null, by: string): GoalState {
  return {
    seq: 0,
    goal,
    revisions: [{ revision: 1, at: goal.createdAt, by, objective: goal.objective, changed: [] }],
    criteriaMade: goal.criteria.length,
    decisions: [],
    tip,
    userHead: tip,
    unmerged: [],
    formerTips: [],
    pushed: {},
    queue: [],
    landing: null,
    quarantined: [],
    loop: goal.loop && newLoop(goal.loop),
    proposal: null,
    held: false,
    pins: {},
    schedules: [],
    schedulesMade: 0,
    findings: [],
    trials: [],
    tipResults: [],
    delivery: null,
    forge: { pulls: [], issues: {}, trouble: null },
    spend: noSpend(),
    recent: [],
    round: openReport(1, emptyTally(), goal.createdAt),
    sealedRounds: [],
    cards: new CardIndex(),
    gates: new Map(),
    openGates: new OpenGates(),
    records: new Map(),
  };
}

export function findCard(state: GoalState, key: string): Card {
  return state.cards.get(key) ?? refuse("not_found", say("input.noCard", { key }));
}

export function findGate(state: GoalState, key: string): Gate {
  return state.gates.get(key) ?? refuse("not_found", say("input.noGate", { key }));
}

export function recordOf(state: GoalState, agent: string): AgentRecord {
  const record = state.records.get(agent) ?? { ...noSpend(), passed: 0, failed: 0 };
  state.records.set(agent, record);
  return record;
}

/** All that stays in memory of a goal that is asleep: what lists of all goals need. */
export interface GoalSummary extends Pick<GoalFacts, "goal" | "tip" | "userHead"> {
  /** The fields of its view that are not simply the goal's. */
  view: object;
  records: [string, AgentRecord][];
  /** By status, when its latest question was asked. */
  lastAsked: Partial<Record<Gate["status"], number>>;
  wakeAt: number | null;
}

export const isAwake = (entry: GoalState | GoalSummary): entry is GoalState => "cards" in entry;

/** Asking for a goal that is asleep wakes it, and starts the read or write again. So a write asks before it changes anything. */
export interface Goals {
  has(key: string): boolean;
  get(key: string): GoalState | undefined;
  /** Those of them that exist. */
  getEach(keys: string[]): GoalState[];
  /** Among them is every goal with a lease, an open question or a job. */
  awake(): GoalState[];
  /** Oldest first. It wakes none. */
  all(): (GoalState | GoalSummary)[];
}

export interface Target {
  goal?: string;
  card?: string;
  gate?: string;
  finding?: string;
}

export const goalKeyIn = ({ goal, card, gate, finding }: Target): string =>
  goal ?? goalKeyOf(card ?? gate ?? finding ?? "");

/** The goal that a call is about, whether it names the goal, a card or a gate. */
export function goalOf(goals: Goals, { goal, card, gate, finding }: Target): GoalState {
  const state = goals.get(goalKeyIn({ goal, card, gate, finding }));
  if (state) return state;
  if (goal) refuse("not_found", say("input.noGoal", { goal }));
  const kind = card ? "card" : gate ? "gate" : "finding";
  return refuse("not_found", say(`input.noSuch.${kind}`, { key: card ?? gate ?? finding ?? "" }));
}

export interface Context {
  now: number;
  actor: Actor;
  agents: Agents;
  documents: Documents;
}

export const nextCardKey = ({ goal, cards }: GoalState): string => `${goal.key}-${cards.all.length + 1}`;
