import { messageOf } from "@/lib/core/text";
import { labelled, type Phrase } from "./message";
import { english } from "./render";

export const refusalStatus = {
  invalid: 400,
  unauthenticated: 401,
  forbidden: 403,
  not_found: 404,
  removed: 410,
  too_large: 413,
  rate_limited: 429,
  already_claimed: 409,
  stale_fence: 409,
  gated: 409,
  dependency_open: 409,
  scope_overlap: 409,
  quota_exhausted: 409,
  at_capacity: 409,
  backing_off: 409,
  not_eligible: 409,
  illegal_move: 409,
  idempotency_mismatch: 409,
  workspace_unavailable: 409,
  internal: 500,
  unavailable: 503,
} as const;

export type RefusalCode = keyof typeof refusalStatus;

/** Why something was not done, and what to do next. */
export interface Problem {
  code: RefusalCode;
  detail: Phrase;
  field?: string;
}

/** An error whose message a person may read on the board, and so in their own language. */
export class Explained extends Error {
  constructor(
    readonly phrase: Phrase,
    options?: ErrorOptions,
  ) {
    super(english(phrase), options);
  }
}

export const phraseOf = (error: unknown): Phrase => (error as Partial<Explained> | null)?.phrase ?? messageOf(error);

export class Refusal extends Explained {
  readonly problem: Problem;

  constructor(problem: Problem) {
    super(problem.detail);
    this.name = "Refusal";
    this.problem = problem;
  }
}

/** Modules load more than once under Next, so `instanceof` cannot be trusted. */
export function isRefusal(error: unknown): error is Refusal {
  return error instanceof Error && error.name === "Refusal";
}

export function refuse(code: RefusalCode, detail: Phrase): never {
  throw new Refusal({ code, detail });
}

export function refuseField(field: string, detail: Phrase): never {
  throw new Refusal({ code: "invalid", detail: labelled(field, detail), field });
}
