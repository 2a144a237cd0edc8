import { z } from "zod";
import { Links } from "@/lib/core/links";
import { normalised } from "@/lib/core/text";
import type { Phrase } from "@/lib/messages/message";
import { english } from "@/lib/messages/render";
import { maybeString, phrase, strings } from "./fields";
import { gateKinds } from "./inputs";

const choiceSchema = z.object({
  id: z.string(),
  label: phrase,
  consequence: phrase.optional(),
  needsText: z.boolean().optional(),
});
export type Choice = z.output<typeof choiceSchema>;

export const askedSchema = z.object({
  key: z.string(),
  kind: z.enum(gateKinds),
  question: phrase,
  options: z.array(choiceSchema),
  recommendation: phrase.nullable(),
  context: phrase.nullable(),
  blocksGoal: z.boolean(),
  askedBy: z.string(),
  /** Its kind of question, with the facts that this kind's definition names. */
  purpose: z.looseObject({ type: z.string() }),
});

export const storedGateSchema = askedSchema.extend({
  goal: z.string(),
  card: maybeString.describe("The card that it was first raised on."),
  cards: strings.describe("The cards that it blocks."),
  askedAt: z.string(),
  status: z
    .enum(["open", "suspended", "answered", "withdrawn"])
    .describe("suspended: its goal has ended. It is open again once that is resumed."),
  answer: z.object({ option: maybeString, text: maybeString, by: z.string(), at: z.string() }).nullable(),
  /** The webhooks that have been told of it, or given up on. */
  notified: strings,
  /** When it came back, or came to this install, where that was after it was asked. */
  openSince: z.string().optional(),
});
export type Gate = z.output<typeof storedGateSchema>;

export const isUnanswered = ({ status }: Gate): boolean => status === "open" || status === "suspended";

/**
 * A goal's open gates, oldest first. Thousands may be open, so no command scans them. A suspended one is neither counted
 * nor listed, but the look-ups find it, so that it is not asked twice.
 */
export class OpenGates {
  private readonly all = new Set<Gate>();
  private readonly suspended = new Set<Gate>();
  private readonly blocking = new Set<Gate>();
  private readonly byPurpose = new Links<Gate>();
  private readonly byQuestion = new Links<Gate>();

  constructor(gates: Gate[] = []) {
    for (const gate of gates) this.set(gate, true);
  }

  get size(): number {
    return this.all.size;
  }

  [Symbol.iterator](): Iterator<Gate> {
    return this.all.values();
  }

  withSuspended(): Gate[] {
    return [...this.suspended, ...this.all];
  }

  blockingGoal(): ReadonlySet<Gate> {
    return this.blocking;
  }

  about(type: string): Gate[] {
    return [...this.byPurpose.of(type)];
  }

  asking(question: Phrase): Gate[] {
    return [...this.byQuestion.of(normalised(english(question)))];
  }

  set(gate: Gate, open: boolean): void {
    for (const gates of [this.all, this.suspended, this.blocking]) gates.delete(gate);
    if (open) (gate.status === "suspended" ? this.suspended : this.all).add(gate);
    if (open && gate.blocksGoal) this.blocking.add(gate);
    this.byPurpose.set([gate.purpose.type], gate, open);
    this.byQuestion.set([normalised(english(gate.question))], gate, open);
  }
}

/** Agents get neither a loaded goal's commands, the hidden check among them, nor words that wait for approval. */
export function gateForAgents<Asked extends Pick<Gate, "purpose" | "context">>(gate: Asked): Asked {
  const { type } = gate.purpose;
  if (type.startsWith("outside_")) return { ...gate, context: null, purpose: { type } };
  return type === "arrival" ? { ...gate, context: null } : gate;
}
