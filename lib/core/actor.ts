export const roles = ["owner", "member", "viewer"] as const;
export type Role = (typeof roles)[number];

export interface Actor {
  kind: "person" | "agent" | "system";
  name: string;
  /** What a person may do at this moment. The log keeps only the kind and the name. */
  role?: Role;
  /** The id of the person's token, or of the invitation of someone who has no role yet. */
  tokenId?: string;
  /** Set for a dispatched turn, whose token is good for this card only. */
  turn?: { card: string; fence: number };
}

/** Whoever starts the server. */
export const owner: Actor = { kind: "person", name: "owner", role: "owner" };
export const system: Actor = { kind: "system", name: "loopboard" };

export type CallerKind = Role | "invitee" | "agent" | "turn" | "system";

export function callerKind({ kind, role, turn }: Actor): CallerKind {
  if (turn) return "turn";
  return kind === "person" ? (role ?? "invitee") : kind;
}
