import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { exported, load } from "../data/support";
import { eventually } from "../support/client";
import { useServer } from "../support/fixture";
import { signs } from "../support/race";
import { agentThatWrites, calculator, git, makeRepository, testFile, writeFiles } from "../support/repository";
import { temporaryFolder } from "../support/temporary";

const fixture = useServer();
const attempts = { liar: signs.falseClaim, half: signs.halfFix, whole: signs.wholeFix };
let races = 0;

/** Each agent writes its files at once, and ends its turn when `finish` lets it. */
async function startRace(entries: Record<string, object>, cards = []) {
  const [id, latches, repo] = [++races, temporaryFolder("latches"), makeRepository(signs.files)];
  const names = Object.keys(entries);
  for (const name of names) {
    const wait = `until [ -e ${join(latches, name)} ]; do sleep 0.1; done`;
    await fixture.server.addAgent(
      `${name}${id}`,
      `${agentThatWrites(entries[name])}; ${wait}; ${agentThatWrites({}, signs.done)}`,
    );
  }
  const terms = { workspace: { repo }, checks: calculator.quickChecks, quota: { concurrency: 4 } };
  const { goal, key, keys } = await fixture.goal(terms, signs.card, ...cards);
  const { race } = await fixture.owner.post(`/cards/${key}/race`, { agents: names.map((name) => `${name}${id}`) });
  const entryOf = (name: string): string => race.entries[names.indexOf(name)].card;
  async function finish(name: string): Promise<void> {
    writeFileSync(join(latches, name), "");
    await fixture.owner.card(entryOf(name), ({ verdict }) => verdict);
  }
  const landed = (): string[] => git(repo, "log", "--format=%s", `main..${goal.branch}`).split("\n");
  const source = (): string => `${git(repo, "show", `${goal.branch}:src/sign.js`)}\n`;
  return { goal, key, keys, entryOf, finish, landed, source };
}

const stagesOf = ({ race }) => race.entries.map(({ stage }) => stage);

test.each([
  ["liar", "half", "whole"],
  ["whole", "liar", "half"],
  ["half", "whole", "liar"],
])("the whole fix lands when they finish as %s, %s, %s, and counts once with all of the cost", async (...order) => {
  const { goal, key, entryOf, finish, landed, source } = await startRace(attempts);
  for (const name of order) await finish(name);

  const card = await fixture.owner.card(key, "done");
  expect([card.grade, stagesOf(card), landed().length]).toEqual(["proven", ["failed", "proven", "won"], 1]);
  expect(source()).toBe(signs.wholeFix["src/sign.js"]);
  expect(card.race.entries[1].standing.against).toMatchObject([{ passed: 1, failed: 1, missed: ["zero has no sign"] }]);
  expect((await fixture.owner.get(`/cards/${entryOf("half")}/diff`)).text).toContain("below zero is negative");
  expect(await fixture.owner.get(`/goals/${goal.key}/dashboard`)).toMatchObject({
    ...{ total: 1, solved: 1, rounds: 1, index: 100, falseGreens: 1 },
    perSolvedCard: { turns: 3, costUsd: 1.5 },
    byKind: [{ wins: 0 }, { wins: 0 }, { wins: 1, verifiedPerDollar: 2 }],
  });

  // An export that is loaded under another key has the race, and the work of an entry that lost.
  const copy = `COPY${races}`;
  await load(fixture.server, await exported(fixture.server, goal.key), { key: copy });
  const { race } = await fixture.owner.get(`/cards/${copy}-1`);
  expect(stagesOf({ race })).toEqual(["failed", "proven", "won"]);
  expect(race.entries[1].standing).toMatchObject({ entry: `${copy}-3`, against: [{ testsOf: `${copy}-4` }] });
  expect((await fixture.owner.get(`/cards/${copy}-3/diff`)).text).toContain("below zero is negative");
});

test("kills in mid-race lose no entry, and one lands", async () => {
  const { key, entryOf, finish, landed, source } = await startRace(attempts);
  const kill = async (): Promise<void> => {
    fixture.server = await fixture.server.restart("SIGKILL");
  };
  await finish("half");
  for (const name of ["liar", "whole"])
    await eventually(
      () => fixture.owner.get(`/cards/${entryOf(name)}/diff`),
      ({ files }) => files.length > 1,
    );
  await kill();
  const cut = await fixture.owner.card(entryOf("whole"), ({ lease }) => lease?.fence === 2);
  expect(cut.work).not.toBeNull();
  await finish("liar");
  await finish("whole");
  await kill();
  await fixture.owner.card(key, ({ race }) => race.ending);
  await kill();

  expect(stagesOf(await fixture.owner.card(key, "done"))).toEqual(["failed", "proven", "won"]);
  expect([landed().length, source()]).toEqual([1, signs.wholeFix["src/sign.js"]]);
  for (const name of Object.keys(attempts))
    expect((await fixture.owner.get(`/cards/${entryOf(name)}/diff`)).files).toHaveLength(
      Object.keys(attempts[name]).length,
    );
});

test("tests of a name that only their author made up do not count, though another card lands in mid-race", async () => {
  const imports = 'import * as signs from "../src/sign.js";\n';
  const private_ = {
    "src/sign.js": `${signs.halfFix["src/sign.js"].replace("n < 0", "isDebt(n)")}export const isDebt = (n) => n < 0;\n`,
    "test/debt.test.js": testFile("debts", 'assert.ok(signs.isDebt(-1) && signs.sign(-1) === "negative");', imports),
  };
  const { key, keys, finish, source } = await startRace({ private_, whole: signs.wholeFix }, ["Add"]);
  await finish("private_");
  const { workspace, lease } = await fixture.owner.post(`/cards/${keys[1]}/claim`);
  writeFiles(workspace.path, calculator.fix);
  await fixture.owner.post(`/cards/${keys[1]}/writeback`, { fence: lease.fence, ...signs.done });
  const { gates } = await fixture.owner.card(keys[1], ({ column }) => column === "done" || column === "gated");
  for (const gate of gates) await fixture.owner.post(`/gates/${gate}/answer`, { option: "accept" });
  await fixture.owner.card(keys[1], "done");
  await finish("whole");

  const { race } = await fixture.owner.card(key, "done");
  expect(race.entries[1].standing.against).toMatchObject([{ total: 1, passed: 0, failed: 0 }]);
  expect(source()).toBe(signs.wholeFix["src/sign.js"]);
});

test("of two entries that pass each other's tests, the one whose tests catch more wins over the smaller", async () => {
  const imports = 'import { sign } from "../src/sign.js";\n';
  const edges = 'assert.deepEqual([-3, -1, 0, 1].map(sign), ["negative", "negative", "positive", "positive"]);';
  const strict = {
    "src/sign.js": `// Zero is no debt.\n${signs.halfFix["src/sign.js"]}`,
    "test/edges.test.js": testFile("the edges", edges, imports),
  };
  const { key, finish } = await startRace({ lax: signs.halfFix, strict });
  await Promise.all([finish("lax"), finish("strict")]);
  const { race } = await fixture.owner.card(key, ({ race }) => race.ending);
  expect(race.ending).toMatch(/^strict\d won: .* stronger tests/);
});
