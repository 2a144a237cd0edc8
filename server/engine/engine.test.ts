import { expect, onTestFinished, test } from "vitest";
import { GOAL, World } from "@/e2e/simulation/world";
import { testDatabase, testStore } from "@/e2e/support/store";
import { temporaryFolder } from "@/e2e/support/temporary";
import { owner } from "@/lib/core/actor";
import { rendered } from "@/lib/messages/render";
import { snapshotOf } from "@/lib/state/snapshot";
import { prismaStore } from "@/server/store/store";

async function worldOn(commit) {
  const store = await testStore(temporaryFolder("engine"));
  onTestFinished(() => store.close());
  const commits = [];
  const recorded = async (rows) => {
    commit(commits.push(rows));
    return store.commit(rows);
  };
  const world = new World({ ...store, commit: recorded }, Infinity);
  await world.open({}, []);
  const titles = async () => (await world.call(owner, "listCards", {})).items.map((card) => card.title);
  return { world, commits, titles, file: (title) => world.call(owner, "createCard", { title }) };
}

test("commands that arrive together share one commit", async () => {
  const { commits, file } = await worldOn(() => {});
  await Promise.all(["a", "b", "c"].map(file));
  expect(commits).toHaveLength(2);
});

test("a failed commit fails all that shared it, and no reader ever sees its events", async () => {
  let midCommit;
  const { file, titles } = await worldOn((count) => {
    if (count !== 3) return;
    midCommit = titles();
    throw new Error("disk full");
  });
  await file("kept");
  const results = await Promise.allSettled(["lost", "lost too"].map(file));
  expect(results.map((result) => rendered(result.reason.problem))).toMatchObject(
    Array(2).fill({ code: "unavailable", detail: expect.stringContaining("disk full") }),
  );
  expect(await midCommit).toEqual(["kept"]);
  expect((await file("after")).key).toBe(`${GOAL}-2`);
});

test("fifty claims that race for one card give one lease", async () => {
  const { world, file } = await worldOn(() => {});
  const { key } = await file("wanted");
  const claims = Array.from({ length: 50 }, (_, index) =>
    world.call({ ...owner, name: `person${index}` }, "claim", { card: key }),
  );
  const won = (await Promise.all(claims)).filter(({ refused }) => refused !== "already_claimed");
  await world.restart();
  expect(won).toHaveLength(1);
  expect((await world.call(owner, "getCard", { card: key })).lease.fence).toBe(1);
});

test("snapshots are written in parts, and give the state of a replay, whichever of them are deleted", async () => {
  const folder = temporaryFolder("parts");
  let [world, written] = [null, []];
  const reopen = async (sql) => {
    await world?.engine.close();
    const database = await testDatabase(folder);
    written = await database.writer.rows(
      `SELECT "part" FROM "Snapshot" WHERE "seq" = (SELECT MAX("seq") FROM "Snapshot") ORDER BY 1`,
    );
    if (sql) await database.writer.script(sql);
    world = new World(prismaStore(database), Infinity);
    await world.restart();
  };
  const stateNow = () => world.look((state) => JSON.parse(JSON.stringify(snapshotOf(state))));
  await reopen();
  await world.open({}, []);
  await Promise.all(
    Array.from({ length: 450 }, (_, index) => world.call(owner, "createCard", { title: `Card ${index}` })),
  );
  const gate = await world.call(owner, "gate", { card: `${GOAL}-201`, question: "Why?" });
  await reopen();
  await world.call(owner, "answer", { gate: gate.key, text: "Because." });
  const live = await stateNow();

  await reopen();
  expect(written.map(({ part }) => part)).toEqual(["cards/200", "gates/0", "goal"]);
  expect(await stateNow()).toEqual(live);
  for (const part of ["cards/400", "goal"]) {
    await reopen(`DELETE FROM "Snapshot" WHERE "part" = '${part}'`);
    expect(await stateNow()).toEqual(live);
  }
  await world.engine.close();
});

test("a goal that is never closed cleanly still gets a snapshot, so a start after a crash replays little", async () => {
  const { world, commits, file } = await worldOn(() => {});
  const { key } = await file("restless");
  const snapshotted = () => commits.some(({ snapshots }) => snapshots?.length);
  for (let round = 0; round < 50 && !snapshotted(); round++) {
    const columns = Array.from({ length: 500 }, (_, index) => (index % 2 ? "ready" : "backlog"));
    await Promise.all(columns.map((column) => world.call(owner, "move", { card: key, column })));
  }
  expect(commits.filter(({ snapshots }) => snapshots?.length)).toHaveLength(1);
  const before = await world.call(owner, "getCard", { card: key });
  await world.restart();
  expect(await world.call(owner, "getCard", { card: key })).toEqual(before);
});
