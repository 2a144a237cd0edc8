import type { Actor } from "@/lib/core/actor";
import type { Card } from "@/lib/model/card";
import { findCard, type GoalState } from "@/lib/model/state";

export interface Stamp {
  seq: number;
  at: number;
  actor: Actor;
  card?: string;
}

/** One kind of event: what it does to the state, and how it reads in a history. */
export interface EventType<Data> {
  apply(state: GoalState, data: Data, stamp: Stamp): void;
  describe(data: Data): string;
  /** What an agent may see of it. Default: all. */
  forAgents?(data: Data): Data;
  /** It changes memory only, and is never logged. */
  transient?: true;
}

interface CardEventType<Data> extends Omit<EventType<Data>, "apply"> {
  /** Returns the card's changes. */
  change(card: Card, data: Data, stamp: Stamp, state: GoalState): Partial<Card>;
}

export function goalEvent<Data>(type: EventType<Data>): EventType<Data> {
  return type;
}

export function cardEvent<Data>({ change, ...type }: CardEventType<Data>): EventType<Data> {
  return {
    ...type,
    apply(state, data, stamp) {
      const card = findCard(state, stamp.card ?? "");
      state.cards.update(card, change(card, data, stamp, state));
    },
  };
}
