import { z } from "zod";
import { Links } from "@/lib/core/links";
import { normalised } from "@/lib/core/text";
import type { ResultOf } from "@/lib/decisions/roles";
import type { GoalStatus, Plan } from "./goal";
import { type CardInput, gateKinds, optionSchema, type Watch } from "./inputs";
import type { Change } from "./state";

export const gateSchema = z.object({
  id: z.string(),
  key: z.string(),
  goal: z.string(),
  kind: z.enum(gateKinds),
  question: z.string(),
  options: z.array(optionSchema.extend({ needsText: z.boolean().optional() })),
  recommendation: z.string().nullable(),
  context: z.string().nullable(),
  card: z.string().nullable().describe("The card that it was first raised on."),
  cards: z.array(z.string()).describe("The cards that it blocks."),
  blocksGoal: z.boolean(),
  askedBy: z.string(),
  byServer: z.boolean().describe("The server worded it. Otherwise it is in its asker's own words."),
  needsOption: z.boolean().describe("Text alone is refused as an answer."),
  askedAt: z.string(),
  status: z.enum(["open", "answered", "withdrawn"]),
  answer: z
    .object({ option: z.string().nullable(), text: z.string().nullable(), by: z.string(), at: z.string() })
    .nullable(),
});
export type GateView = z.output<typeof gateSchema>;

/** Why a gate was raised, which says what its answer does. */
export type Purpose =
  | { type: "question" }
  | { type: "acceptance" }
  | { type: "reconfirm" }
  | { type: "inconclusive" }
  | { type: "quarantine"; tests: string[] }
  | { type: "restate"; required: boolean }
  | { type: "stuck" }
  | { type: "runner"; agent: string }
  | { type: "peer" }
  | { type: "dependency"; dropped: string }
  | { type: "quota" }
  | { type: "sandbox" }
  | { type: "start" }
  | { type: "arrival"; status: GoalStatus }
  | { type: "repository"; missing: string }
  | { type: "branch" }
  | { type: "change"; change: Change }
  | ({ type: "delivery" } & Plan)
  | { type: "terms"; terms: ResultOf<"goal"> }
  | { type: "trial"; id: number }
  | { type: "finding"; id: string }
  | { type: "criterion"; id: string }
  | { type: "batch"; cards: string[] }
  | { type: "check"; command: string }
  | { type: "monitor"; watch: Watch }
  | { type: "split"; cards: CardInput[] };

export interface Gate extends Omit<GateView, "id" | "byServer" | "needsOption"> {
  purpose: Purpose;
  /** The webhooks that have been told of it, or given up on. */
  notified: string[];
}

/** With these, text alone would decide nothing. */
export const needsOption = ({ type }: Purpose): boolean =>
  ["dependency", "quota", "start", "arrival", "finding", "criterion"].includes(type);

export function gateView({ purpose, notified: _, ...gate }: Gate): GateView {
  return { id: gate.key, ...gate, byServer: purpose.type !== "question", needsOption: needsOption(purpose) };
}

type GateAbout<Type> = Gate & { purpose: Extract<Purpose, { type: Type }> };

/** A goal's open gates, oldest first. Thousands may be open, so no command scans them. */
export class OpenGates {
  private readonly all = new Set<Gate>();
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

  blockingGoal(): ReadonlySet<Gate> {
    return this.blocking;
  }

  about<Type extends Purpose["type"]>(type: Type): GateAbout<Type>[] {
    return [...this.byPurpose.of(type)] as GateAbout<Type>[];
  }

  asking(question: string): Gate[] {
    return [...this.byQuestion.of(normalised(question))];
  }

  set(gate: Gate, open: boolean): void {
    for (const gates of gate.blocksGoal ? [this.all, this.blocking] : [this.all]) gates[open ? "add" : "delete"](gate);
    this.byPurpose.set([gate.purpose.type], gate, open);
    this.byQuestion.set([normalised(gate.question)], gate, open);
  }
}

/** A loaded goal's gate lists every command, the hidden check among them, so agents get it without the list. */
export function gateForAgents<Asked extends Pick<Gate, "purpose" | "context">>(gate: Asked): Asked {
  return gate.purpose.type === "arrival" ? { ...gate, context: null } : gate;
}
