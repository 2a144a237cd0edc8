import type { Actor } from "@/lib/core/actor";
import type { Tokens } from "@/server/auth/tokens";
import type { ActiveServer } from "@/server/cluster/active";
import type { Workers } from "@/server/cluster/dispatch/workers";
import type { Previews } from "@/server/previews/previews";
import type { CheckActivity } from "./check-activity";

/** The running server, as calls and jobs see it. */
export interface Runtime extends ActiveServer {
  tokens: Tokens;
  previews: Previews;
  checks: CheckActivity;
  /** Only on PostgreSQL. */
  workers?: Workers;
  /** Where a process on this machine reaches the server. */
  url: string;
  /** Where people reach it, if that is not `url`. Links use it. */
  publicUrl?: string;
}

/** Work that a goal's state calls for. It runs for as long as the state goes on calling for it. */
export interface Job {
  /** A job with the same id is the same job. */
  id: string;
  /** It only watches, so it does not keep its goal in memory. Any other job does. */
  passive?: true;
  /** It reports through commands. If it rejects, it is started again after a pause. */
  run(signal: AbortSignal): Promise<void>;
}

export interface CallOptions {
  idempotencyKey?: string;
  /** Whose language the reply is in. See `renderFor`. */
  reader?: unknown;
  signal?: AbortSignal;
}

/** The one way in, for every transport. It rejects with a refusal. */
export type Perform = (actor: Actor, name: string, input: unknown, options?: CallOptions) => Promise<unknown>;
