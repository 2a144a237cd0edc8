import { CardIndex } from "@/lib/board/card-index";
import type { Card, Grade, Note } from "@/lib/card/card";
import { refuse } from "@/lib/core/refusal";
import type { Delivery } from "@/lib/deliver/plan";
import { emptyTally, openReport, type Report } from "@/lib/efficiency/figures";
import type { Finding } from "@/lib/findings/finding";
import type { Gate } from "@/lib/gate/gate";
import { OpenGates } from "@/lib/gate/open-gates";
import type { OwnCommit, Replayed } from "@/lib/landing/history";
import { type Loop, newLoop } from "@/lib/loops/loop";
import type { Pins } from "@/lib/sandbox/pins";
import type { Trial } from "@/lib/trials/trial";
import type { Goal } from "./goal";

export type Change =
  | { type: "card"; card: string }
  | { type: "sync"; commit: string }
  | { type: "revert"; commit: string; card: string }
  /** What a person let through after its card had landed. */
  | { type: "add"; commit: string; card: string; path: string };

/** `id` is the event that queued it. */
export type QueuedChange = Change & { id: number };

/** The head of the queue has passed, and the branch is being moved to it. */
export interface Landing {
  commit: string;
  files: string[];
  grade: Grade | null;
  /** Given where the user has rewritten their history, and the branch moves to the new one. */
  replayed?: Replayed[];
}

export interface Spend {
  turns: number;
  tokens: number;
  /** Null until some turn reports a cost. */
  costUsd: number | null;
  turnsWithCost: number;
  seconds: number;
}

export interface AgentRecord extends Spend {
  passed: number;
  failed: number;
}

export interface Revision {
  revision: number;
  at: string;
  by: string;
  objective: string;
  changed: string[];
}

/** All that a snapshot holds beside cards and gates. */
export interface GoalFacts {
  seq: number;
  goal: Goal;
  revisions: Revision[];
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
  held?: boolean;
  /** By check, the hashes of the files outside the repository that it names. */
  pins?: Pins;
  loop: Loop | null;
  findings: Finding[];
  trials: Trial[];
  /** The latest merge, pull request, release or deploy. */
  delivery: Delivery | null;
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

export const noSpend = (): Spend => ({ turns: 0, tokens: 0, costUsd: null, turnsWithCost: 0, seconds: 0 });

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
    findings: [],
    trials: [],
    delivery: null,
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
  return state.cards.get(key) ?? refuse("not_found", `There is no card ${key}. List the goal's cards.`);
}

export function findGate(state: GoalState, key: string): Gate {
  return state.gates.get(key) ?? refuse("not_found", `There is no gate ${key}. List the open gates.`);
}

export function recordOf(state: GoalState, agent: string): AgentRecord {
  const record = state.records.get(agent) ?? { ...noSpend(), passed: 0, failed: 0 };
  state.records.set(agent, record);
  return record;
}
