import { existsSync, readdirSync, readlinkSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import Sqlite from "libsql";
import { afterEach, beforeEach, describe, expect, test } from "vitest";
import { testCluster } from "@/e2e/support/postgres";
import { testDatabase, testStore } from "@/e2e/support/store";
import { temporaryFolder } from "@/e2e/support/temporary";
import { migrate, readMigrations } from "./migrate";
import { openStore } from "./open";
import { databaseFile, sqliteWriter } from "./sqlite";
import { prismaStore } from "./store";

const at = 1_798_000_000_123;
const event = (goal, seq, card = null) => ({
  goal,
  seq,
  type: "card_created",
  version: 1,
  at,
  actorKind: "person",
  actorName: "owner",
  card,
  data: JSON.stringify({ title: `'; DROP TABLE "Event"; -- 看板 😀 \0` }),
});
const token = (hash) => ({ hash, holderKind: "agent", holderName: "ada", createdAt: at });
const seqs = async (query) => (await store.events({ goal: "A", order: "asc", limit: 99, ...query })).map((e) => e.seq);

let folder;
let store;
beforeEach(async () => {
  folder = temporaryFolder("store");
  store = await testStore(folder);
});
afterEach(() => store.close());

test("everything in a commit reads back the same after reopening", async () => {
  const commit = {
    events: [event("A", 1), event("A", 2, "A-1")],
    idempotency: [{ caller: "ada", key: "2026-01-01T00:00:00Z", requestHash: "007", reply: "{}", at }],
    agents: [{ name: "ada", profile: "{}", createdAt: at }],
    tokens: [token("1e3")],
    snapshots: [{ goal: "A", part: "goal", seq: 2, version: 1, state: "{}" }],
  };
  await store.commit(commit);
  await store.close();
  store = await testStore(folder);
  expect({
    events: await store.events({ goal: "A", order: "asc", limit: 10 }),
    idempotency: [await store.idempotency("ada", "2026-01-01T00:00:00Z")],
    agents: await store.agents(),
    tokens: await store.tokens(),
    snapshots: [await store.snapshot("A", "goal")],
  }).toEqual(commit);
  expect(await store.snapshot("B", "goal")).toBeNull();
  expect(await store.idempotency("bob", "2026-01-01T00:00:00Z")).toBeNull();
});

test("agents and snapshots are replaced, and tokens revoked", async () => {
  const rows = (text) => ({
    agents: [{ name: "ada", profile: text, createdAt: at }],
    snapshots: [{ goal: "A", part: "goal", seq: 1, version: 1, state: text }],
  });
  await store.commit({ ...rows("1"), tokens: [token("old")] });
  await store.commit({ ...rows("2"), tokens: [token("new")], revokedTokenHashes: ["old", "unknown"] });
  expect({ agents: await store.agents(), snapshots: [await store.snapshot("A", "goal")] }).toEqual(rows("2"));
  expect(await store.tokens()).toEqual([token("new")]);
});

const keysIn = async (store) => (await store.goals("summary", 1)).map(({ goal }) => goal);

test("a goal's summary is given only while it is of this version and no event has followed it", async () => {
  const summary = (goal, version) => ({ goal, part: "summary", seq: 1, version, state: goal });
  const events = [event("A", 1), event("B", 1), event("B", 2), event("C", 1)];
  await store.commit({ events, snapshots: [summary("A", 2), summary("B", 2), summary("C", 1)] });
  expect((await store.goals("summary", 2)).map(({ state }) => state)).toEqual(["A", null, null]);
});

test("events page in both directions, by goal or by card", async () => {
  expect(await keysIn(store)).toEqual([]);
  const events = [1, 2, 3, 4, 5].map((seq) => event("A", seq, seq % 2 ? "A-1" : null));
  await store.commit({ events: [event("C", 1), event("B", 7, "A-1"), ...events] });
  expect(await keysIn(store)).toEqual(["A", "B", "C"]);
  expect(await seqs({ cursor: 0, limit: 2 })).toEqual([1, 2]);
  expect(await seqs({ cursor: 2 })).toEqual([3, 4, 5]);
  expect(await seqs({ order: "desc", cursor: 4, limit: 2 })).toEqual([3, 2]);
  expect(await seqs({ order: "desc", card: "A-1" })).toEqual([5, 3, 1]);
});

test("a repeated seq fails its whole commit, however large, and no other", async () => {
  const many = Array.from({ length: 5000 }, (_, index) => event("A", index + 2));
  const results = await Promise.allSettled([
    store.commit({ events: [event("A", 1)] }),
    store.commit({ events: [...many, event("A", 1)], tokens: [token("lost")] }),
    seqs({}),
    store.commit({ events: many }),
  ]);
  expect(results.map((result) => result.status)).toEqual(["fulfilled", "rejected", "fulfilled", "fulfilled"]);
  expect(results[2].value).toEqual([1]);
  expect(await store.tokens()).toEqual([]);
  expect(await seqs({ limit: 9000 })).toHaveLength(5001);
});

test("closing finishes what is queued and refuses the rest", async () => {
  await Promise.all([store.commit({ events: [event("A", 1)] }), store.close()]);
  await expect(keysIn(store)).rejects.toThrow("closed");
  store = await testStore(folder);
  expect(await seqs({})).toEqual([1]);
});

test("a document is replaced and deleted in the order of its commit", async () => {
  const note = (id, data) => ({ kind: "memory", id, data });
  await store.commit({ documents: [note("a", "1"), note("b", "1"), note("a", "2"), note("b", null), note("?", "$1")] });
  expect(await store.documents()).toEqual([note("?", "$1"), note("a", "2")]);
});

async function withMigration(sql, check) {
  await store.commit({ events: [event("A", 1)] });
  await store.close();
  const { writer } = await testDatabase(folder);
  const apply = async (text) =>
    migrate(writer, [...(await readMigrations(writer.provider)), { name: "9999_x", sql: text }]);
  await check(apply(sql), writer, apply).finally(() => writer.close());
}

test("a database from a newer build is refused", async () => {
  await withMigration("CREATE TABLE Future (a TEXT);", (applied) => applied);
  await expect(testStore(folder)).rejects.toThrow(/newer Loopboard \(migration 9999_x\)\. Update/);
});

test("a migration that fails leaves nothing behind, and can run again", () =>
  withMigration("CREATE TABLE A (a TEXT); oops;", async (applied, writer, apply) => {
    await expect(applied).rejects.toThrow("oops");
    await apply("CREATE TABLE A (a TEXT); -- mended");
    expect(await writer.rows("SELECT * FROM _prisma_migrations WHERE migration_name = '9999_x'")).toHaveLength(1);
  }));

test("the data is copied before a migration changes it", () =>
  withMigration('DELETE FROM "Event";', async (applied, writer) => {
    await applied;
    const kept = testCluster
      ? await writer.rows('SELECT "goal" FROM loopboard_before_9999_x."Event"')
      : await sqliteWriter(join(folder, "backups", "before_9999_x.db")).rows('SELECT "goal" FROM "Event"');
    expect([kept, await writer.rows('SELECT * FROM "Event"')]).toEqual([[{ goal: "A" }], []]);
  }));

describe.skipIf(testCluster)("SQLite", () => {
  test.runIf(existsSync("/proc/self/fd"))("commits open no more descriptors", async () => {
    const descriptors = () =>
      readdirSync("/proc/self/fd")
        .map((fd) => `/proc/self/fd/${fd}`)
        .filter((link) => existsSync(link) && readlinkSync(link).startsWith(folder));
    await store.commit({ events: [event("A", 1)] });
    const before = descriptors();
    for (let seq = 2; seq < 100; seq++) await store.commit({ events: [event("A", seq)] });
    expect(before).not.toEqual([]);
    expect(descriptors()).toEqual(before);
  });

  test("one durable connection outlives commits, and a commit that fills the disk", async () => {
    const database = await testDatabase(folder);
    const pragma = async (name) => Object.values((await database.writer.rows(`PRAGMA ${name}`))[0])[0];
    const small = prismaStore(database);
    await pragma("max_page_count = 50");
    const events = [{ ...event("A", 1), data: "x".repeat(1e6) }];
    await expect(small.commit({ events })).rejects.toThrow("full");
    await expect(small.commit({ events, tokens: [token("lost")] })).rejects.toThrow("full");
    await small.commit({ events: [event("A", 1)] });
    expect([await pragma("journal_mode"), await pragma("synchronous"), await pragma("max_page_count")]).toEqual([
      "wal",
      2,
      50,
    ]);
    expect([await pragma("fullfsync"), await pragma("checkpoint_fullfsync")]).toEqual([1, 1]);
    await small.close();
    expect(await seqs({})).toEqual([1]);
  });

  test("after another program has held the file, what is acknowledged is committed", async () => {
    const other = new Sqlite(databaseFile(folder));
    other.exec("BEGIN IMMEDIATE");
    await expect(store.commit({ tokens: [token("refused")] })).rejects.toThrow("locked");
    other.exec("ROLLBACK");
    await store.commit({ events: [event("A", 1)] });
    expect(other.prepare('SELECT "seq" FROM "Event"').all()).toEqual([{ seq: 1 }]);
    other.close();
  });

  test.each(["my data", "a#b", "a?mode=ro", "100%", "a%20b", "看板数据"])("the data folder can be %s", async (name) => {
    const other = await openStore(join(folder, name, "new"));
    await other.commit({ events: [event("A", 1)] });
    expect(await keysIn(other)).toEqual(["A"]);
    await other.close();
    expect(existsSync(join(folder, name, "new", "loopboard.db"))).toBe(true);
  });

  test("a file that is no database is named in the error", async () => {
    const damaged = temporaryFolder("damaged");
    await writeFile(join(damaged, "loopboard.db"), "not a database ".repeat(100));
    await expect(openStore(damaged)).rejects.toThrow(/damaged-.*loopboard\.db: .*not a database/);
  });
});
