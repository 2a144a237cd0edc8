import type { Gate } from "@/lib/gate/gate";

/** A loaded goal's gate lists every command, the hidden check among them, so agents get it without the list. */
export function gateForAgents<Asked extends Pick<Gate, "purpose" | "context">>(gate: Asked): Asked {
  return gate.purpose.type === "arrival" ? { ...gate, context: null } : gate;
}
