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
  detail: string;
  field?: string;
}

export class Refusal extends Error {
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

export function refuse(code: RefusalCode, detail: string): never {
  throw new Refusal({ code, detail });
}

export function refuseField(field: string, detail: string): never {
  throw new Refusal({ code: "invalid", detail: `${field}: ${detail}`, field });
}
