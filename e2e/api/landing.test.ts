import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { eventually } from "../support/client";
import { useServer } from "../support/fixture";
import {
  agentThatWrites,
  calculator,
  commitFiles,
  git,
  makeRepository,
  testFile,
  writeFiles,
} from "../support/repository";
import { mayWrite, writableFolder } from "../support/temporary";

const app = useServer();
let workers = 0;

/** Claims each card and writes its files. The result writes them all back at once. */
async function prepare(keys, changes) {
  const agent = await app.server.addAgent(`worker${++workers}`);
  const fences = [];
  for (const [index, key] of keys.entries()) {
    const { lease, workspace } = await agent.post(`/cards/${key}/claim`);
    writeFiles(workspace.path, changes[index]);
    fences.push(lease.fence);
  }
  return () =>
    Promise.all(
      keys.map((key, index) => agent.post(`/cards/${key}/writeback`, { fence: fences[index], ...calculator.done })),
    );
}
const finish = async (key, files) => (await prepare([key], [files]))();
const judged = (key) => app.owner.card(key, ({ column }) => column !== "verifying");

async function project(fields, ...cards) {
  const repo = makeRepository(calculator.files);
  return { repo, ...(await app.goal({ workspace: { repo }, checks: calculator.quickChecks, ...fields }, ...cards)) };
}

const feature = (name, value, assertion = "") => ({
  [`src/${name}.js`]: `export const value = ${value};\n`,
  [`test/${name}.test.js`]: testFile(
    `${name} works`,
    `assert.equal((await import("../src/${name}.js")).value, ${value}); ${assertion}`,
  ).replace("() =>", "async () =>"),
});

test("two cards that pass alone and break together never both land", async () => {
  const { repo, goal, keys } = await project({}, "Mend add", "Rely on add as it is");
  const reliant = feature("difference", 1, 'assert.equal((await import("../src/add.js")).add(3, 2), 1);');
  await (await prepare(keys, [calculator.fix, reliant]))();
  const cards = await Promise.all(keys.map(judged));
  expect(cards.map(({ column }) => column).sort()).toEqual(["done", "ready"]);
  expect(git(repo, "rev-list", "--count", `main..${goal.branch}`)).toBe("1");
});

test("ten cards finishing at once all land, a commit each, and the branch moves only to trees on which the suite ran", async () => {
  const checked = join(writableFolder("checked"), "trees");
  const contents = "cat src/* test/* | cksum";
  const checks = { ...calculator.quickChecks, entry: `${contents} >> ${checked}` };
  const names = Array.from({ length: 10 }, (_, index) => `f${index}`);
  const { repo, goal, keys } = await project({ checks, quota: { concurrency: 10 }, sandbox: mayWrite() }, ...names);
  await (
    await prepare(
      keys,
      names.map((name, index) => feature(name, index)),
    )
  )();
  const cards = await Promise.all(keys.map(judged));
  expect(cards.map(({ grade }) => grade)).toEqual(Array(10).fill("proven"));

  const commits = git(repo, "rev-list", `main..${goal.branch}`).split("\n");
  expect(commits.toSorted()).toEqual(cards.map(({ verdict }) => verdict.candidate).sort());
  const { items } = await app.owner.get(`/goals/${goal.key}/events?limit=1000`);
  const tops = items.flatMap(({ type, data }) => (type === "landing.started" ? data.commit : []));
  expect(tops.at(-1)).toBe(commits[0]);
  for (const commit of tops) {
    git(repo, "checkout", "-q", "--detach", commit);
    expect(readFileSync(checked, "utf8")).toContain(git(repo, "-c", `alias.sum=!${contents}`, "sum"));
  }
});

test("a conflict goes back to the agent and is no failure", async () => {
  const { keys } = await project({}, "Mend add", "Mend add again");
  const rival = { ...feature("other", 2), "src/add.js": "export const add = (a, b) => b + a;\n" };
  const second = await prepare([keys[1]], [rival]);
  await finish(keys[0], calculator.fix);
  await app.owner.card(keys[0], "done");
  await second();
  expect(await judged(keys[1])).toMatchObject({ column: "ready", failures: 0 });

  const agent = await app.server.addAgent("resolver");
  const { packet, workspace, lease } = await agent.post(`/cards/${keys[1]}/claim`);
  expect([packet.lastFailure, workspace.conflicts]).toEqual([expect.stringContaining("src/add.js"), ["src/add.js"]]);
  writeFiles(workspace.path, rival);
  await agent.post(`/cards/${keys[1]}/writeback`, { fence: lease.fence, ...calculator.done });
  expect((await judged(keys[1])).grade).toBe("proven");
  // The first card's file changed again, so its proof is run again, with no turn.
  await eventually(
    () => app.owner.get(`/cards/${keys[0]}/events`),
    ({ items }) => items.some(({ type }) => type === "proof.checked"),
  );
  expect((await app.owner.get(`/cards/${keys[0]}`)).stale).toBeNull();
});

test("the user's new commit lands through the queue, and the regression that it brings reopens the card", async () => {
  const { repo, goal, key } = await project({}, { title: "Mend add", kind: "fix" });
  await finish(key, calculator.fix);
  await app.owner.card(key, "done");
  git(repo, "merge", "-q", "--ff-only", goal.branch);
  const breaking = commitFiles(repo, { "src/add.js": "export const add = (a, b) => a * (b || 1);\n" });
  expect(await app.owner.card(key, "ready")).toMatchObject({
    grade: null,
    failures: 1,
    reason: expect.stringContaining("regression"),
  });
  expect(git(repo, "rev-parse", goal.branch)).toBe(breaking);
  expect((await app.owner.get(`/goals/${goal.key}/efficiency`)).level).toBe(0);
});

test("a user's commit that conflicts becomes a card, and lands once it is resolved", async () => {
  const { repo, goal, key } = await project({}, "Mend add");
  await finish(key, calculator.fix);
  await app.owner.card(key, "done");
  const theirs = commitFiles(repo, { "src/add.js": "export const add = (x, y) => x - y;\n" });
  await eventually(
    () => app.owner.get(`/goals/${goal.key}/cards`),
    ({ items }) => items.length === 2,
  );
  expect((await app.owner.refused(`/goals/${goal.key}/merge`)).detail).toContain(`Finish ${goal.key}-2`);
  await finish(`${goal.key}-2`, { "src/add.js": "export const add = (x, y) => x + y;\n" });
  const { gates } = await app.owner.card(`${goal.key}-2`, "gated");
  await app.owner.post(`/gates/${gates[0]}/answer`, { option: "accept" });
  await app.owner.card(`${goal.key}-2`, "done");
  expect(git(repo, "merge-base", theirs, goal.branch)).toBe(theirs);
});

test("reopening a done card can revert what it landed", async () => {
  const { repo, goal, key } = await project({}, "Mend add");
  await finish(key, calculator.fix);
  await app.owner.card(key, "done");
  expect((await app.owner.refused(`/cards/${key}/move`, { column: "ready" })).field).toBe("reason");
  await app.owner.post(`/cards/${key}/move`, { column: "ready", reason: "Wrong approach.", revert: true });
  await app.owner.card(key, ({ landedCommit }) => landedCommit === null);
  expect([git(repo, "diff", "main", goal.branch), git(repo, "rev-list", "--count", `main..${goal.branch}`)]).toEqual([
    "",
    "2",
  ]);
});

test("an agent that always fails stops after four attempts, with a report", async () => {
  const { goal, key } = await project({}, { title: "Mend add", kind: "fix", needs: ["ladder"] });
  for (const name of ["first", "second"])
    await app.server.addAgent(name, agentThatWrites(calculator.falseFix, calculator.done), ["ladder"]);
  await app.owner.patch(`/goals/${goal.key}`, { autopilot: true });
  const third = await app.owner.card(key, "gated");
  expect(third.attempts.map(({ agent }) => agent)).toEqual(["first", "first", "second"]);
  expect((await app.owner.refused(`/gates/${third.gates[0]}/answer`, { text: "Mend add." })).field).toBe("text");
  await app.owner.post(`/gates/${third.gates[0]}/answer`, { text: "Only make add(2, 3) give 5." });

  const card = await app.owner.card(key, "dropped");
  expect(card).toMatchObject({ failures: 4, body: "Only make add(2, 3) give 5." });
  expect(card.giveUpReport).toMatch(
    /Attempt 4.*adds two numbers.*Ruled out.*Best state reached.*What would unblock it/s,
  );
  expect(await app.owner.get(`/goals/${goal.key}/efficiency`)).toMatchObject({ level: 0, claimedLevel: 100, total: 1 });
  expect((await app.owner.get(`/goals/${goal.key}`)).spend.turns).toBe(4);
});

test("a person overrides a failure only with a reason, and it does not count as solved", async () => {
  const { goal, key } = await project({}, "Mend add");
  await finish(key, calculator.falseFix);
  await judged(key);
  expect((await app.owner.refused(`/cards/${key}/move`, { column: "done" })).field).toBe("reason");
  await app.owner.post(`/cards/${key}/move`, { column: "done", reason: "The test is wrong." });
  expect((await app.owner.card(key, "done")).grade).toBe("overridden");
  expect((await app.owner.get(`/goals/${goal.key}/efficiency`)).level).toBe(0);
});

test("a flaky test raises one gate, and once quarantined no longer blocks", async () => {
  const coin = join(writableFolder("coin"), "tosses");
  const toss = `if ((await import("../src/add.js")).add(2, 3) !== 5) return;
    const fs = await import("node:fs"); fs.appendFileSync("${coin}", "x"); assert.notEqual(fs.statSync("${coin}").size, 1);`;
  const repo = makeRepository({
    ...calculator.files,
    "test/coin.test.js": testFile("lands heads", toss).replace("() =>", "async () =>"),
  });
  const { goal, key } = await app.goal(
    { workspace: { repo }, checks: calculator.quickChecks, sandbox: mayWrite() },
    "Mend add",
  );
  await finish(key, calculator.fix);
  const { gates } = await app.owner.card(key, "gated");
  await app.owner.post(`/gates/${gates[0]}/answer`, { option: "quarantine" });
  expect(await app.owner.card(key, "done")).toMatchObject({ grade: "proven", failures: 0 });
  expect((await app.owner.get(`/goals/${goal.key}`)).quarantined).toEqual([expect.stringContaining("lands heads")]);
});

test("a missing tool counts as no failure: it is retried, then asked about", async () => {
  const { goal, key } = await project({ checks: { ...calculator.quickChecks, lint: "no-such-linter ." } }, "Mend add");
  await finish(key, calculator.fix);
  const card = await app.owner.card(key, "gated");
  expect(card).toMatchObject({ failures: 0, verdict: { outcome: "inconclusive" } });
  await app.owner.post(`/goals/${goal.key}/amendments`, { checks: calculator.quickChecks });
  await app.owner.post(`/gates/${card.gates[0]}/answer`, { option: "retry" });
  expect((await app.owner.card(key, "done")).grade).toBe("proven");
});

test("a restart in mid-check counts as no failure", async () => {
  const folder = writableFolder("hold");
  const lint = `touch ${folder}/started; until [ -e ${folder}/go ]; do sleep 0.1; done`;
  const { key } = await project({ checks: { ...calculator.quickChecks, lint }, sandbox: mayWrite() }, "Mend add");
  await finish(key, calculator.fix);
  await eventually(() => existsSync(join(folder, "started")));
  app.server = await app.server.restart("SIGKILL");
  writeFileSync(join(folder, "go"), "");
  expect(await app.owner.card(key, "done")).toMatchObject({ grade: "proven", failures: 0 });
});
