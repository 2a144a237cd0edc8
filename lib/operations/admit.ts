import { z } from "zod";
import { type Actor, callerKind } from "@/lib/core/actor";
import { type Redact, redactDeep } from "@/lib/core/redact";
import { type Phrase, say } from "@/lib/messages/message";
import { refuse } from "@/lib/messages/refusal";
import { checkShape, parse } from "@/lib/model/parse";
import type { Declaration } from "./declare";

const ownCardOnly = (card = ""): Phrase => say("access.ownCardOnly", { card });

function whyNot({ callers }: Pick<Declaration, "callers">, actor: Actor): Phrase {
  const caller = callerKind(actor);
  if (caller === "invitee") return say("access.invitationOnlyJoins");
  if (callers.includes("invitee")) return say("access.inviteesOnly");
  if (callers.includes("agent") && caller === "turn") return ownCardOnly(actor.turn?.card);
  if (actor.kind !== "person") return say("access.peopleOnly");
  return say(callers.includes("member") ? "access.viewersRead" : "access.ownersOnly");
}

export function checkCaller(operation: Pick<Declaration, "callers">, actor: Actor): void {
  if (!operation.callers.includes(callerKind(actor))) refuse("forbidden", whyNot(operation, actor));
}

/** Each is compiled at its first use, which keeps the start short. */
const compiled = new Map<z.ZodObject, z.ZodObject>();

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
  const schema = compiled.get(operation.input) ?? z.compile(operation.input);
  compiled.set(operation.input, schema);
  const input = parse(schema, namesCard ? { card: turn.card, ...(raw as object) } : raw);
  if (namesCard && input.card !== turn.card) refuse("forbidden", ownCardOnly(turn.card));
  if (input.sandbox && actor.role !== "owner") refuse("forbidden", say("access.ownersSetSandbox"));
  return input;
}

/** A person's commands and addresses have to work as they were written. */
const verbatim = new Set(["check", "checks", "command", "run", "repro", "workspace", "runner", "url", "secret"]);

export function redactInput<Input>(input: Input, actor: Actor, redact: Redact): Input {
  return redactDeep(input, redact, actor.kind === "person" ? verbatim : undefined);
}
