import type { Actor } from "@/lib/core/actor";
import { type Phrase, say } from "@/lib/messages/message";
import { refuse } from "@/lib/messages/refusal";
import { personNamed } from "@/lib/model/people";
import { checkCaller } from "@/lib/operations/admit";
import type { Declaration } from "@/lib/operations/declare";
import { digest } from "@/server/base/digest";
import type { Batch } from "@/server/engine/batch";
import { bearerOf, type Tokens } from "./tokens";

function adviceFor(authorization: string | undefined): Phrase {
  if (!authorization) return say("access.noToken");
  if (authorization.includes(" lbi_")) return say("access.invitationSpent");
  return say("access.unknownToken");
}

/**
 * Turns a bearer token into the caller, and holds each caller to the rate limit. Browsers send one too: a cookie
 * would go to every port of this host, and so to any server that an agent starts.
 */
export class Sessions {
  /** What a browser keeps its token under, so that installs which take turns on one port do not sign each other out. */
  readonly tokenKey: string;
  private second = 0;
  private readonly requests = new Map<Actor, number>();

  /** `installId` is the same on all servers that share a database, so a browser stays signed in across them. */
  constructor(
    readonly tokens: Tokens,
    installId: string,
    private readonly requestsPerSecond: number,
  ) {
    this.tokenKey = `loopboard_${digest(installId).slice(0, 8)}`;
  }

  identify(authorization: string | undefined): Actor | undefined {
    return this.tokens.holderOf(bearerOf(authorization));
  }

  authenticate(authorization: string | undefined): Actor {
    const actor = this.identify(authorization) ?? refuse("unauthenticated", adviceFor(authorization));
    const now = Date.now();
    if (this.requestsPerSecond > 0) this.count(actor, Math.floor(now / 1000));
    this.tokens.noteUse(actor, now);
    return actor;
  }

  /** Only a person who has joined uses the pages. */
  needPerson(authorization: unknown): asserts authorization is string {
    if (typeof authorization !== "string" || !this.identify(authorization)?.role) {
      refuse("unauthenticated", say("access.signIn"));
    }
  }

  private count(actor: Actor, second: number): void {
    if (second !== this.second) this.requests.clear();
    this.second = second;
    const made = (this.requests.get(actor) ?? 0) + 1;
    this.requests.set(actor, made);
    if (made > this.requestsPerSecond) {
      refuse("rate_limited", say("access.rateLimited", { requestsPerSecond: this.requestsPerSecond }));
    }
  }
}

/** Refuses a caller whose token was revoked, or whose role was lowered, since the call came in, or earlier in its batch. */
export function confirmCaller(tokens: Tokens, operation: Declaration, actor: Actor, batch?: Batch): void {
  tokens.confirm(actor, batch);
  const person = batch && actor.role && personNamed(batch.documents, actor.name);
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
