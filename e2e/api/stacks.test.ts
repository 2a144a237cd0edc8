import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { eventually } from "../support/client";
import { useServer } from "../support/fixture";
import { calculator, git, makeRepository, testFile, writeFiles } from "../support/repository";
import { mayWrite, writableFolder } from "../support/temporary";

const app = useServer({ env: { LOOPBOARD_CHECKS_AT_ONCE: "2" } });
let agents = 0;

const feature = (name) => ({
  [`src/${name}.js`]: `export const ${name} = () => "${name}";\n`,
  [`test/${name}.test.js`]: testFile(
    name,
    `assert.equal(${name}(), "${name}");`,
    `import { ${name} } from "../src/${name}.js";`,
  ),
});

/** Its old test notes the sources of each tree that the whole suite runs on, and waits while the file `hold` exists. */
async function project(...titles) {
  const folder = writableFolder("stacks");
  const [log, hold] = [join(folder, "log"), join(folder, "hold")];
  const waits = `const sources = fs.readdirSync("src").join();
    fs.appendFileSync("${log}", "began " + sources + "\\n");
    while (fs.existsSync("${hold}")) await new Promise((resolve) => setTimeout(resolve, 50));
    fs.appendFileSync("${log}", "ended " + sources + "\\n");
    assert.ok(!sources.includes("bad"));`;
  const old = testFile("old", waits, 'import fs from "node:fs";').replace("() =>", "async () =>");
  const repo = makeRepository({ ...calculator.files, "test/old.test.js": old });
  const fields = { workspace: { repo }, checks: calculator.checks, quota: { concurrency: 9 }, sandbox: mayWrite() };
  const { goal, keys } = await app.goal(fields, ...titles);
  const agent = await app.server.addAgent(`stacker${++agents}`);
  const suites = (when) =>
    (existsSync(log) ? readFileSync(log, "utf8").split("\n") : []).flatMap((line) =>
      line.startsWith(when) ? line.slice(6) : [],
    );
  const fences = [];
  for (const [index, key] of keys.entries()) {
    const { lease, workspace } = await agent.post(`/cards/${key}/claim`);
    writeFiles(workspace.path, feature(titles[index]));
    fences.push(lease.fence);
  }
  // The base's run begins with the first turn.
  await eventually(() => suites("ended").length);
  const writeBack = (index) =>
    agent.post(`/cards/${keys[index]}/writeback`, { fence: fences[index], ...calculator.done });
  return { repo, goal, keys, hold, suites, writeBack };
}

/** The first card's stack is held in its suite until the others have passed their own rows. */
async function piledUp(...titles) {
  const made = await project(...titles);
  const { keys, hold, suites, writeBack } = made;
  writeFileSync(hold, "");
  await writeBack(0);
  await eventually(() => suites("began").length === 2);
  for (const [index, key] of [...keys.entries()].slice(1)) {
    await writeBack(index);
    await app.owner.card(key, ({ next }) => next.includes("in the landing queue"));
  }
  return made;
}

const judged = (keys) => Promise.all(keys.map((key) => app.owner.card(key, ({ column }) => column !== "verifying")));
const sourcesAt = (repo, commit) => git(repo, "ls-tree", "--name-only", `${commit}:src`).split("\n").join();

test("cards that wait together share one run of the suite, and each lands as a commit with a whole verdict", async () => {
  const { repo, goal, keys, hold, suites } = await piledUp("one", "two", "three");
  rmSync(hold);
  const cards = await judged(keys);
  expect(suites("began")).toEqual(["add.js", "add.js,one.js", "add.js,one.js,three.js,two.js"]);
  expect(git(repo, "rev-list", "--reverse", `main..${goal.branch}`).split("\n")).toEqual(
    cards.map(({ landedCommit }) => landedCommit),
  );
  expect(cards[1]).toMatchObject({
    grade: "proven",
    stale: null,
    verdict: { base: cards[0].landedCommit, provingTests: ["two"] },
  });
  const passed = cards[1].verdict.rows.filter(({ status }) => status === "passed").map(({ name }) => name);
  expect(passed).toEqual(["scope", "run", "red", "kept", "exercised"]);
  expect(cards[1].verdict.limits.join()).toContain("It landed with 1 other card");
});

test("a server that is killed while a stack is checked still fails only the culprit, and lands only checked trees", async () => {
  const { repo, goal, keys, hold, suites } = await piledUp("one", "bad", "three");
  app.server = await app.server.restart("SIGKILL");
  expect(git(repo, "rev-parse", goal.branch)).toBe(git(repo, "rev-parse", "main"));
  rmSync(hold);
  const cards = await judged(keys);
  expect(cards.map(({ column, failures }) => `${column} ${failures}`)).toEqual(["done 0", "ready 1", "done 0"]);
  expect(cards[1].reason).toContain('"old"');
  const { items } = await app.owner.get(`/goals/${goal.key}/events?limit=1000`);
  const tops = items.flatMap(({ type, data }) => (type === "landing.started" ? sourcesAt(repo, data.commit) : []));
  expect(suites("ended")).toEqual(expect.arrayContaining(tops));
  expect([tops.at(-1), sourcesAt(repo, goal.branch)]).toEqual(Array(2).fill("add.js,one.js,three.js"));
});
