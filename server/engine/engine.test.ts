import { expect, onTestFinished, test } from "vitest";

import { GOAL, World } from "@/e2e/simulation/world";
import { testStore } from "@/e2e/support/store";
import { temporaryFolder } from "@/e2e/support/temporary";
import { owner } from "@/lib/core/actor";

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
  expect(results.map((result) => result.reason.problem)).toMatchObject(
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
