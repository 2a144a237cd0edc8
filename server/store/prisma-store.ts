import pLimit from "p-limit";
import type { Database } from "./database";
import type { PrismaClient } from "./generated/sqlite/client";
import { statementsOf } from "./statements";
import type { EventQuery, EventRow, IdempotencyRow, Store } from "./store";

export function prismaStore({ prisma, writer }: Database): Store {
  const queue = pLimit(1);
  let closing: Promise<void> | undefined;

  function inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
    return closing ? Promise.reject(new Error("The store is closed.")) : queue(work);
  }

  return {
    commit: (commit) => inTurn(() => writer.write(statementsOf(commit))),
    goals: () => inTurn(() => readGoals(prisma)),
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
async function readGoals(prisma: PrismaClient): Promise<string[]> {
  const rows = await prisma.$queryRaw<{ goal: string }[]>`
    WITH RECURSIVE hop("goal") AS (
      SELECT MIN("goal") FROM "Event"
      UNION ALL
      SELECT (SELECT MIN("goal") FROM "Event" WHERE "goal" > hop."goal") FROM hop WHERE hop."goal" IS NOT NULL
    )
    SELECT "goal" FROM hop WHERE "goal" IS NOT NULL`;
  return rows.map((row) => row.goal);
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
