import type { Actor } from "@/lib/core/actor";
import type { OperationName, OutputOf, ParsedInputOf } from "@/lib/operations";
import type { Batch } from "@/server/engine/batch";
import type { Runtime } from "@/server/jobs/runtime";

/** One admitted call of an operation. */
export interface Call<Name extends OperationName = OperationName> {
  runtime: Runtime;
  actor: Actor;
  input: ParsedInputOf<Name>;
  /** Aborted when the caller goes away or the server stops. */
  signal: AbortSignal;
  /** Commits the work together with the call's idempotency record. A repeated call gets the first reply instead. */
  write(work: (batch: Batch) => OutputOf<Name>): Promise<OutputOf<Name>>;
  /** The first reply, where this call is a repeat. */
  replayed: OutputOf<Name> | undefined;
  /** Runs a command or query as it is declared. */
  asDeclared(): Promise<OutputOf<Name>>;
}

export type Handlers<Names extends OperationName> = { [Name in Names]: (call: Call<Name>) => Promise<OutputOf<Name>> };
