import { Links } from "@/lib/core/links";
import { normalised } from "@/lib/core/text";
import type { Gate, Purpose } from "./gate";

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
