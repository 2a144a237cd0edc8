export interface EventRow {
  goal: string;
  seq: number;
  type: string;
  version: number;
  /** Milliseconds since the epoch, as are all times here. */
  at: number;
  actorKind: string;
  actorName: string;
  card: string | null;
  /** JSON. */
  data: string;
}

export interface IdempotencyRow {
  caller: string;
  key: string;
  requestHash: string;
  /** JSON. Never holds a token. */
  reply: string;
  at: number;
}

export interface AgentRow {
  name: string;
  /** JSON: capabilities, runner and health. */
  profile: string;
  createdAt: number;
}

export interface TokenRow {
  hash: string;
  holderKind: string;
  holderName: string;
  createdAt: number;
}

export interface DocumentRow {
  kind: string;
  id: string;
  /** JSON. In a commit, null deletes the document. */
  data: string | null;
}

export interface SnapshotRow {
  goal: string;
  part: string;
  seq: number;
  /** Snapshots of another version are ignored. */
  version: number;
  state: string;
}

/** All of it is stored, durably, or none of it. */
export interface Commit {
  events?: EventRow[];
  idempotency?: IdempotencyRow[];
  /** Inserted, or replaced by name. */
  agents?: AgentRow[];
  documents?: DocumentRow[];
  tokens?: TokenRow[];
  revokedTokenHashes?: string[];
  /** Each replaces the part of that name. */
  snapshots?: SnapshotRow[];
}

export interface EventQuery {
  goal: string;
  card?: string;
  /** Exclusive: where to carry on from, in the direction of `order`. */
  cursor?: number;
  order: "asc" | "desc";
  limit: number;
}

/** Calls run one at a time, so a read never sees half a commit. */
export interface Store {
  commit(commit: Commit): Promise<void>;
  /** The key of every goal that has events. */
  goals(): Promise<string[]>;
  events(query: EventQuery): Promise<EventRow[]>;
  snapshot(goal: string, part: string): Promise<SnapshotRow | null>;
  idempotency(caller: string, key: string): Promise<IdempotencyRow | null>;
  agents(): Promise<AgentRow[]>;
  documents(): Promise<DocumentRow[]>;
  tokens(): Promise<TokenRow[]>;
  forgetIdempotency(before: number): Promise<void>;
  close(): Promise<void>;
}
