import { isoTime } from "@/lib/core/text";
import type { DataOf, EventName, Stamp } from "@/lib/events/log";
import type { Card, Note } from "@/lib/model/card";
import { findGate, type GoalState } from "@/lib/model/state";

export interface Moment extends Omit<Stamp, "card"> {
  /** Both as they were before the event. */
  card: Card;
  state: GoalState;
}

/** A parent hears the filing of its child as `card.split`. */
export type Heard = { [Name in EventName]: DataOf<Name> } & { "card.split": { child: string } };

/** The one piece of code that changes a part of a card. For each event that concerns the part, it gives the changes. */
export interface Owner<Part> {
  blank: Part;
  on: { [Name in keyof Heard]?: (part: Part, data: Heard[Name], moment: Moment) => Partial<Part> | false };
}

const KEPT_NOTES = 50;

export const withNote = (notes: Note[], note: Note): Note[] => [...notes, note].slice(-KEPT_NOTES);

export function noteOfAnswer(
  state: GoalState,
  { gate, said, attachments }: DataOf<"gate.answered">,
  { actor, at }: Pick<Stamp, "actor" | "at">,
): Note {
  const { question } = findGate(state, gate);
  return { by: actor.name, at: isoTime(at), question, text: said, ...(attachments && { attachments }) };
}

/** Where a commit of the old history is in the user's new one, while that is landing. */
export const replayedAs = ({ landing }: GoalState, commit: string): string | undefined =>
  landing?.replayed?.find((replayed) => replayed.commit === commit)?.to ?? undefined;
