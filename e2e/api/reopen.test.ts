import { expect, test } from "vitest";
import { eventually } from "../support/client";
import { takeTurn, useServer } from "../support/fixture";
import { calculator, commitFiles, git, makeRepository, testFile, writeFiles } from "../support/repository";

const app = useServer();
let workers = 0;
const newAgent = () => app.server.addAgent(`worker${++workers}`);

async function project(checks, ...cards) {
  const repo = makeRepository(calculator.files);
  const made = await app.goal({ workspace: { repo }, checks }, ...cards);
  return { ...made, repo, changed: (from = "main") => git(repo, "diff", "--name-only", from, made.goal.branch) };
}

async function judged(key, files) {
  const agent = await newAgent();
  const { lease, workspace } = await agent.post(`/cards/${key}/claim`);
  writeFiles(workspace.path, files);
  await agent.post(`/cards/${key}/writeback`, { fence: lease.fence, ...calculator.done });
  return app.owner.card(key, ({ column }) => column !== "verifying");
}

async function accept(key) {
  const { gates } = await app.owner.card(key, "gated");
  await app.owner.post(`/gates/${gates[0]}/answer`, { option: "accept" });
  return app.owner.card(key, "done");
}

const land = (key, files) => judged(key, files).then(() => accept(key));
const reopen = (key, revert = false) =>
  app.owner.post(`/cards/${key}/move`, { column: "ready", reason: "No.", revert });
async function revert(key) {
  await reopen(key, true);
  return app.owner.card(key, ({ waitingOn }) => !waitingOn?.includes("reverted"));
}

test("a revert takes off each landing of the card, and what was let through, but no other card's", async () => {
  const { keys, key, changed } = await project({}, "Twice", "Between");
  await land(key, { a: "1\n", ".env": "COLOUR=teal\n" });
  await app.owner.post(`/cards/${key}/let-through`, { path: ".env" });
  await land(keys[1], { other: "1\n" });
  await reopen(key);
  await land(key, { a: "2\n", b: "1\n" });
  expect(changed()).toBe(".env\na\nb\nother");
  expect((await revert(key)).landedCommit).toBeNull();
  expect(changed()).toBe("other");

  await land(key, { c: "1\n" });
  await revert(key);
  expect(changed()).toBe("other");
});

test("a revert reaches commits that the user has merged, and those replayed on a rewritten history", async () => {
  const { repo, goal, key, changed } = await project({}, "Twice");
  const start = git(repo, "rev-parse", "main");
  await land(key, { a: "1\n" });
  git(repo, "merge", "-q", "--ff-only", goal.branch);
  const takenIn = (commit) => eventually(() => git(repo, "branch", "--list", goal.branch, "--contains", commit));
  await takenIn(commitFiles(repo, { mine: "1\n" }));
  await reopen(key);
  await land(key, { b: "1\n" });
  git(repo, "commit", "-q", "--amend", "-m", "Reworded");
  await takenIn(git(repo, "rev-parse", "main"));
  await revert(key);
  expect(changed(start)).toBe("mine");
});

test("reverting a split card takes off its children's work and reopens them", async () => {
  const { goal, keys, key, changed } = await project({}, "Whole", "Unrelated");
  await takeTurn(await newAgent(), key, { type: "split", cards: [{ title: "One" }, { title: "Two" }] });
  const children = [`${goal.key}-3`, `${goal.key}-4`];
  await land(children[0], { a: "1\n" });
  await land(children[1], { b: "1\n" });
  await land(keys[1], { other: "1\n" });
  await accept(key);
  await revert(key);
  expect(changed()).toBe("other");
  for (const child of children)
    expect(await app.owner.get(`/cards/${child}`)).toMatchObject({ column: "ready", grade: null, landedCommit: null });

  await land(children[0], { c: "1\n" });
  await land(children[1], { d: "1\n" });
  expect((await accept(key)).verdict.files).toEqual(["c", "d"]);
});

test("a revert that conflicts with a squash of the card's commit asks, and changes nothing", async () => {
  const { repo, goal, key, changed } = await project({}, "Squashed");
  await land(key, { a: "1\n" });
  git(repo, "merge", "-q", "--squash", goal.branch);
  git(repo, "commit", "-qm", `Take ${key}`);
  const later = commitFiles(repo, { a: "2\n" });
  await eventually(() => git(repo, "rev-parse", goal.branch) === later);
  const { column, gates } = await revert(key);
  expect([column, changed()]).toEqual(["gated", ""]);
  expect((await app.owner.get(`/gates/${gates[0]}`)).context).toContain("a");
  await app.owner.post(`/gates/${gates[0]}/answer`, { option: "keep" });
  expect(await app.owner.get(`/cards/${key}`)).toMatchObject({ column: "ready", waitingOn: null });
});

const sumCheck = { title: "Mend add", kind: "fix", check: "node test/sum.test.js" };
const swapped = { "src/add.js": "export const add = (a, b) => b + a;\n" };

test("a reopened fix is proven again by its own check, against the code without its earlier work", async () => {
  const { key } = await project(calculator.quickChecks, sumCheck);
  expect((await judged(key, calculator.fix)).grade).toBe("proven");
  await reopen(key);
  expect(await judged(key, swapped)).toMatchObject({ column: "done", grade: "proven", failures: 0 });
});

test("a reopened fix may not weaken the tests that it landed before", async () => {
  const { key } = await project(calculator.quickChecks, sumCheck);
  const imports = 'import { add } from "../src/add.js";\n';
  const negatives = testFile("adds negatives", "assert.equal(add(-2, -3), -5);", imports);
  await judged(key, { ...calculator.fix, "test/negative.test.js": negatives });
  await reopen(key);
  const { column, verdict } = await judged(key, { ...swapped, "test/negative.test.js": null });
  expect([column, verdict.rows.find(({ name }) => name === "kept").status]).toEqual(["gated", "needs_person"]);
});
