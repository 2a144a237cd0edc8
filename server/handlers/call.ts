import { hash } from "node:crypto";
import type { Actor } from "@/lib/core/actor";
import { limits } from "@/lib/core/limits";
import { say } from "@/lib/messages/message";
import { refuse, refuseField } from "@/lib/messages/refusal";
import type { Render } from "@/lib/messages/render";
import type { OperationName, ParsedInputOf, ReplyOf } from "@/lib/operations";
import type { Batch } from "@/server/engine/batch";
import type { Runtime } from "@/server/jobs/runtime";
import type { Store } from "@/server/store/store";

/** One admitted call of an operation. */
export interface Call<Name extends OperationName = OperationName> {
  runtime: Runtime;
  actor: Actor;
  input: ParsedInputOf<Name>;
  render: Render;
  /** Aborted when the caller goes away or the server stops. */
  signal: AbortSignal;
  /** Commits the work together with the call's idempotency record. A repeated call gets the first reply instead. */
  write(work: (batch: Batch) => ReplyOf<Name>): Promise<ReplyOf<Name>>;
  /** The first reply, where this call is a repeat. */
  replayed: ReplyOf<Name> | undefined;
  /** Runs a command or query as it is declared. */
  asDeclared(): Promise<ReplyOf<Name>>;
}

export type Handlers<Names extends OperationName> = { [Name in Names]: (call: Call<Name>) => Promise<ReplyOf<Name>> };

export interface Attempt {
  /** The first reply, where the key has been used before. */
  replayed: unknown;
  /** `goal` is the one that the call named, if any. Deleting it removes the record. */
  remember(batch: Batch, reply: unknown, goal: string): void;
}

export const unkeyed: Attempt = { replayed: undefined, remember() {} };

export class Idempotency {
  private readonly inFlight = new Map<string, Promise<unknown>>();
  /** A token is never stored, so a reply that holds one can be repeated only until the server restarts. */
  private readonly issuedTokens = new Map<string, string>();

  constructor(private readonly store: Store) {}

  /** Calls with one key run one after another, so only the first can change anything. */
  async run<Value>(
    actor: Actor,
    key: string,
    request: unknown,
    call: (attempt: Attempt) => Promise<Value>,
  ): Promise<Value> {
    if (key.length > limits.line) refuseField("Idempotency-Key", say("request.keyTooLong", { line: limits.line }));
    const caller = [actor.kind, actor.name, ...Object.values(actor.turn ?? {})].join("/");
    const id = `${caller}\n${key}`;
    const start = async (): Promise<Value> => call(await this.attempt(id, caller, key, request));
    const result = (this.inFlight.get(id) ?? Promise.resolve()).then(start, start);
    this.inFlight.set(id, result);
    try {
      return await result;
    } finally {
      if (this.inFlight.get(id) === result) this.inFlight.delete(id);
    }
  }

  private async attempt(id: string, caller: string, key: string, request: unknown): Promise<Attempt> {
    const requestHash = hash("sha256", JSON.stringify(request));
    const first = await this.store.idempotency(caller, key);
    if (first && first.requestHash !== requestHash) {
      refuse("idempotency_mismatch", say("request.keyReused"));
    }
    const replayed = first ? JSON.parse(first.reply) : undefined;
    delete replayed?.storedFor;
    if (replayed && "token" in replayed) replayed.token = this.issuedTokens.get(id) ?? null;
    return {
      replayed,
      remember: (batch, reply, goal) => {
        const { token } = reply as { token?: string };
        if (token) this.issuedTokens.set(id, token);
        const stored = JSON.stringify({ ...(reply as object), ...(token && { token: null }), storedFor: { goal } });
        batch.idempotency.push({ caller, key, requestHash, reply: stored, at: batch.now });
      },
    };
  }
}
