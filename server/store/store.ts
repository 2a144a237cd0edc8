import pLimit from "p-limit";
import type { PrismaClient } from "@/server/store/generated/sqlite/client";
import type { Row } from "./database";
import { type Database, insert, remove, replace, type Statement } from "./database";

export type EventRow = Row<"Event">;
/** Its reply never holds a token. */
export type IdempotencyRow = Row<"Idempotency">;
export type AgentRow = Row<"Agent">;
export type TokenRow = Row<"Token">;
export type SnapshotRow = Row<"Snapshot">;
/** In a commit, null data deletes the document. */
export type DocumentRow = Omit<Row<"Document">, "data"> & { data: string | null };

/** All of it is stored, durably, or none of it. */
export interface Commit {
  /** Their events, snapshots and replies are removed, before anything is added. */
  deletedGoals?: string[];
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

export interface StoredGoal {
  goal: string;
  state: string | null;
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
  /** Every goal that has events, with this part of its snapshot if no event has come since. */
  goals(part: string, version: number): Promise<StoredGoal[]>;
  events(query: EventQuery): Promise<EventRow[]>;
  snapshot(goal: string, part: string): Promise<SnapshotRow | null>;
  idempotency(caller: string, key: string): Promise<IdempotencyRow | null>;
  agents(): Promise<AgentRow[]>;
  documents(): Promise<DocumentRow[]>;
  tokens(): Promise<TokenRow[]>;
  forgetIdempotency(before: number): Promise<void>;
  close(): Promise<void>;
}

export function prismaStore({ prisma, writer }: Database): Store {
  const queue = pLimit(1);
  let closing: Promise<void> | undefined;

  function inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
    return closing ? Promise.reject(new Error("The store is closed.")) : queue(work);
  }

  return {
    commit: (commit) => inTurn(() => writer.write(statementsOf(commit))),
    goals: (part, version) => inTurn(() => readGoals(prisma, part, version)),
    events: (query) => inTurn(() => readEvents(prisma, query)),
    snapshot: (goal, part) => inTurn(() => prisma.snapshot.findUnique({ where: { goal_part: { goal, part } } })),
    idempotency: (caller, key) => inTurn(() => readIdempotency(prisma, caller, key)),
    agents: () => inTurn(async () => (await prisma.agent.findMany({ orderBy: { name: "asc" } })).map(withCreatedAt)),
    documents: () => inTurn(() => prisma.document.findMany({ orderBy: [{ kind: "asc" }, { id: "asc" }] })),
    tokens: () => inTurn(async () => (await prisma.token.findMany({ orderBy: { hash: "asc" } })).map(withCreatedAt)),
    forgetIdempotency: (before) =>
      inTurn(() => writer.write([{ sql: `DELETE FROM "Idempotency" WHERE "at" < ?`, values: [before] }])),
    close: () => (closing ??= queue(() => prisma.$disconnect().then(() => writer.close()))),
  };
}

/** Hops from one goal to the next along the primary key. DISTINCT would read an entry for every event. */
async function readGoals(prisma: PrismaClient, part: string, version: number): Promise<StoredGoal[]> {
  return await prisma.$queryRaw<StoredGoal[]>`
    WITH RECURSIVE hop("goal") AS (
      SELECT MIN("goal") FROM "Event"
      UNION ALL
      SELECT (SELECT MIN("goal") FROM "Event" WHERE "goal" > hop."goal") FROM hop WHERE hop."goal" IS NOT NULL
    )
    SELECT "goal", (
      SELECT "state" FROM "Snapshot" WHERE "goal" = hop."goal" AND "part" = ${part} AND "version" = ${version}
        AND "seq" = (SELECT MAX("seq") FROM "Event" WHERE "goal" = hop."goal")
    ) AS "state"
    FROM hop WHERE "goal" IS NOT NULL`;
}

async function readEvents(prisma: PrismaClient, { goal, card, cursor, order, limit }: EventQuery): Promise<EventRow[]> {
  const seq = order === "asc" ? { gt: cursor } : { lt: cursor };
  const rows = await prisma.event.findMany({ where: { goal, card, seq }, orderBy: { seq: order }, take: limit });
  return rows.map((row) => ({ ...row, at: Number(row.at) }));
}

async function readIdempotency(prisma: PrismaClient, caller: string, key: string): Promise<IdempotencyRow | null> {
  const row = await prisma.idempotency.findUnique({ where: { caller_key: { caller, key } } });
  return row && { ...row, at: Number(row.at) };
}

function withCreatedAt<Row extends { createdAt: bigint }>(row: Row): Omit<Row, "createdAt"> & { createdAt: number } {
  return { ...row, createdAt: Number(row.createdAt) };
}

/** A stored reply that is about the goal holds one of these. Inside a text, their quotes would be escaped. */
export const marksOf = (goal: string): string[] => [`"goal":"${goal}"`, `"key":"${goal}"`, `"card":"${goal}-`];

function removalOf(goal: string): Statement[] {
  // Not LIKE, which in SQLite ignores case.
  const marked = marksOf(goal).map(() => `replace("reply", ?, '') <> "reply"`);
  return [
    ...["Event", "Snapshot"].map((table) => ({ sql: `DELETE FROM "${table}" WHERE "goal" = ?`, values: [goal] })),
    { sql: `DELETE FROM "Idempotency" WHERE ${marked.join(" OR ")}`, values: marksOf(goal) },
  ];
}

/** Writes do not go through Prisma, whose transaction takes ten times as long as the flush to disk. */
function statementsOf(commit: Commit): Statement[] {
  const { documents = [], revokedTokenHashes = [], deletedGoals = [] } = commit;
  return [
    ...deletedGoals.flatMap(removalOf),
    ...insert("Event", commit.events),
    ...insert("Idempotency", commit.idempotency),
    ...insert("Token", commit.tokens),
    ...revokedTokenHashes.map((hash) => remove("Token", { hash })),
    ...replace("Agent", commit.agents),
    ...documents.flatMap((row) => (row.data === null ? remove("Document", row) : replace("Document", [row]))),
    ...replace("Snapshot", commit.snapshots),
  ];
}
