// The board's first load imports this, so it needs no schema and no catalog.

export const columns = ["backlog", "ready", "running", "verifying", "gated", "monitoring", "done", "dropped"] as const;
export type Column = (typeof columns)[number];

/** The columns that are sorted by priority, and that a person can reorder. */
export function isQueue(column: Column): boolean {
  return column === "backlog" || column === "ready";
}

/** A shell command may be anything, and what is behind an outside agent is not known. */
export const hasModel = ({ runner }: { runner: { kind: string } | null }): boolean =>
  runner !== null && runner.kind !== "shell";

export function agentOf(card: { lease: { holder: string } | null; lastAgent: string | null }): string | null {
  return card.lease?.holder ?? card.lastAgent;
}

/** The card is open again after a verdict that found no fault. A failed one still says what there is to mend. */
export function isSuperseded({ verdict, column }: { verdict: { outcome: string } | null; column: Column }): boolean {
  return verdict !== null && verdict.outcome !== "failed" && (isQueue(column) || column === "running");
}

export const cardKinds = ["task", "fix", "chore", "experiment", "monitor"] as const;
export type CardKind = (typeof cardKinds)[number];

/** Card and gate keys start with their goal's. */
export function goalKeyOf(key: string): string {
  return key.split("-", 1)[0] ?? key;
}

export const mayLetThrough = ({ why }: { why: string }): boolean =>
  !["copied", "misnamed", "aside", "more"].includes(why);

/** What is held back for such a reason may hold a secret. */
export const isPrivateHold = (why: string): boolean => ["secret", "env", "filtered"].includes(why);

export const placeOfHeld = ({ path, line }: { path: string; line?: number }): string =>
  line ? `${path}:${line}` : path;

export const hasEnded = ({ status }: { status: string }): boolean => status === "stopped" || status === "finished";
