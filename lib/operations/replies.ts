import type * as moves from "@/lib/decisions/board/moves";
import type { Rendered } from "@/lib/messages/message";
import type * as refusal from "@/lib/messages/refusal";
import type * as board from "@/lib/views/board";
import type { OutputOf } from "./index";

// The resources as callers get them, with every sentence in words.
export type Problem = Rendered<refusal.Problem>;
export type MoveOption = Rendered<moves.MoveOption>;
export type BoardChange = Rendered<board.BoardChange>;
export type Board = OutputOf<"getBoard">;
export type GoalView = OutputOf<"getGoal">;
export type GateView = OutputOf<"getGate">;
export type AgentView = OutputOf<"getAgent">;
export type Finding = OutputOf<"getFinding">;
export type Overview = OutputOf<"getOverview">;
export type News = NonNullable<Overview["news"]>;
export type Loop = NonNullable<OutputOf<"getLoop">["loop"]>;
export type EventView = OutputOf<"listEvents">["items"][number];
export type Step = OutputOf<"listTurns">["items"][number];
export type WorkerView = OutputOf<"listWorkers">["items"][number];
export type WebhookView = OutputOf<"listWebhooks">["items"][number];

export type CardView = OutputOf<"getCard">;
export type Attempt = CardView["attempts"][number];
export type Evidence = CardView["evidence"][number];
export type Critique = NonNullable<CardView["critique"]>;
export type Verdict = NonNullable<CardView["verdict"]>;
export type Row = Verdict["rows"][number];
export type CheckRun = Row["runs"][number];

export interface ServerMessages {
  /** For the goal that the socket watches. */
  board(change: BoardChange): void;
  /** For people: what has changed on any goal. */
  changed(what: { goal: string | null; gates: boolean; agents: boolean }): void;
  /** For people: a transcript or a check's output has grown. */
  artifact(what: { id: string }): void;
}

export interface ClientMessages {
  /** Replaces the goal that the socket watches. The reply is its `seq`, or null where there is no such goal. */
  watch(goal: string, reply?: (seq: number | null) => void): void;
}
