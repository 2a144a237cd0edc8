import { type Actor, callerKind } from "@/lib/core/actor";
import { type Redact, redactDeep } from "@/lib/core/redact";
import { refuse } from "@/lib/messages/refusal";
import { checkShape, parse } from "@/lib/model/parse";
import type { Declaration } from "./declare";

export const VIEWERS_READ = "A viewer can only read. Ask an owner to make you a member.";

const ownCardOnly = (card?: string): string => `A turn's token is good for its own card only, which is ${card}.`;

function whyNot({ callers }: Pick<Declaration, "callers">, actor: Actor): string {
  const caller = callerKind(actor);
  if (caller === "invitee") return "An invitation's token is good only for joining. Open its link.";
  if (callers.includes("invitee")) return "Only an invitation's token can do this. You need no invitation.";
  if (callers.includes("agent") && caller === "turn") return ownCardOnly(actor.turn?.card);
  if (actor.kind !== "person") return "Only a person can do this. Ask one, with a gate on your card.";
  return callers.includes("member") ? VIEWERS_READ : "Only an owner can do this. Ask one.";
}

export function checkCaller(operation: Pick<Declaration, "callers">, actor: Actor): void {
  if (!operation.callers.includes(callerKind(actor))) refuse("forbidden", whyNot(operation, actor));
}

/** Checks that the caller may make this call, and parses its input. */
export function admit(
  operation: Pick<Declaration, "callers" | "input" | "upload">,
  raw: unknown,
  actor: Actor,
): Record<string, unknown> {
  checkCaller(operation, actor);
  // A file's rows are checked one by one, so that a bad one is left out alone.
  checkShape(operation.upload ? { ...(raw as object), content: null } : raw);
  const { turn } = actor;
  const namesCard = turn && "card" in operation.input.shape;
  const input = parse(operation.input, namesCard ? { card: turn.card, ...(raw as object) } : raw);
  if (namesCard && input.card !== turn.card) refuse("forbidden", ownCardOnly(turn.card));
  if (input.sandbox && actor.role !== "owner") refuse("forbidden", "Only an owner can set a goal's sandbox. Ask one.");
  return input;
}

/** A person's commands and addresses have to work as they were written. */
const verbatim = new Set(["check", "checks", "command", "run", "repro", "workspace", "runner", "url", "secret"]);

export function redactInput<Input>(input: Input, actor: Actor, redact: Redact): Input {
  return redactDeep(input, redact, actor.kind === "person" ? verbatim : undefined);
}
