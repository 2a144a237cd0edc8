"use server";

import type { InputOf, OperationName, OutputOf, Result } from "@/lib/operations";
import { bridge } from "@/server/bridge";

/**
 * Every write from the browser. The operation's declaration validates it, as it does for every other door.
 * An action can set no header, so the bearer token is an argument.
 */
export async function perform<Name extends OperationName>(
  authorization: string,
  name: Name,
  input: InputOf<Name>,
): Promise<Result<OutputOf<Name>>> {
  return (await bridge().perform(authorization, name, input)) as Result<OutputOf<Name>>;
}
