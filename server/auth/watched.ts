import type { Actor } from "@/lib/core/actor";
import { personNamed } from "@/lib/model/people";
import { checkCaller } from "@/lib/operations/admit";
import type { Declaration } from "@/lib/operations/declare";
import type { Batch } from "@/server/engine/batch";
import type { Tokens } from "./tokens";

/** Refuses a caller whose token was revoked, or whose role was lowered, since the call came in, or earlier in its batch. */
export function confirmCaller(tokens: Tokens, operation: Declaration, actor: Actor, batch?: Batch): void {
  tokens.confirm(actor, batch);
  const person = batch && actor.role && personNamed(batch.contextFor(actor).documents, actor.name);
  checkCaller(operation, person ? { ...actor, role: person.role } : actor);
}

/** Runs a call that waits. It is aborted, and refused, as soon as its caller may no longer make it. */
export async function whileAllowed<Reply>(
  confirm: () => void,
  tokens: Tokens,
  signal: AbortSignal,
  call: (signal: AbortSignal) => Promise<Reply>,
): Promise<Reply> {
  const ended = new AbortController();
  const end = (): void => ended.abort();
  const check = (): void => {
    try {
      confirm();
    } catch {
      end();
    }
  };
  if (signal.aborted) end();
  signal.addEventListener("abort", end);
  tokens.on("changed", check);
  try {
    return await call(ended.signal).finally(confirm);
  } finally {
    signal.removeEventListener("abort", end);
    tokens.off("changed", check);
  }
}
