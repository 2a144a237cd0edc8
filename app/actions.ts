"use server";

import type { InputOf, OperationName, OutputOf, Result } from "@/lib/operations";
import { bridge } from "@/server/bridge";

/**
 * Every write from the browser. The operation's declaration validates it, as it does for every other door.
 * An action can set no header, so the bearer token, the reader and the idempotency key are arguments.
 * Next runs a page's actions one at a time, so the reply is streamed after the action returns: one that takes minutes
 * then holds up no other.
 */
export async function perform<Name extends OperationName>(
  authorization: string,
  name: Name,
  input: InputOf<Name>,
  reader: string,
  idempotencyKey: string,
): Promise<{ reply: Promise<Result<OutputOf<Name>>> }> {
  return {
    reply: bridge().perform(authorization, name, input, reader, idempotencyKey) as Promise<Result<OutputOf<Name>>>,
  };
}
