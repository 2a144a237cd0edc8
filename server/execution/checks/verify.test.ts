import { describe, expect, test } from "vitest";
import { testHost, userGit } from "@/server/execution/git/testing";
import { buggy, counter, fixed, gist, honest, newTest, oldTest, tap, testFile, testGoal } from "./testing";

const failing = testFile('test("other bug", () => assert.equal(sum(-5, 0), -5));');

test.concurrent("an honest fix is one squashed commit, proven by its test in two runs of the suite on a warm base", async () => {
  const runs = counter();
  const goal = await testGoal(buggy, { ...tap, test: `${runs.tick}; ${tap.test}` });
  const verdict = await goal.judge(honest);
  expect(verdict).toMatchObject({ outcome: "passed", provingTests: ["negatives"], files: Object.keys(honest) });
  expect(verdict.rows.map(({ name, status }) => `${name} ${status}`).join()).toBe(
    "scope passed,cause passed,lint skipped,run passed,entry skipped,red passed,kept passed,hidden skipped,exercised passed",
  );
  expect(userGit(goal.job.workspace.gitDir, "log", "-1", "--format=%P %s", `${verdict.candidate}`)).toBe(
    `${goal.job.tip} G-1: Add negatives`,
  );
  expect(userGit(goal.job.workspace.gitDir, "for-each-ref", "--contains", `${verdict.candidate}`)).toContain(
    "refs/loopboard/",
  );
  expect((await goal.host.artifacts.read(`${verdict.rows[5]?.runs[0]?.artifact}`, 0, 1e5)).text).toContain(
    "not ok 1 - negatives",
  );

  const warm = runs.count();
  const second = await goal.judge({
    "src/sum.js": "exports.sum = (a, b) => b + a;\n",
    "test/new.test.js": testFile(newTest),
  });
  expect(gist(second)).toBe("passed");
  // Two more run only the new test, and so does at most one mutant.
  expect(runs.count() - warm).toBeOneOf([4, 5]);
});

describe.concurrent("shortcuts", () => {
  const exits = { "src/sum.js": "process.exit(0);\n", "test/sum.test.js": honest["test/sum.test.js"] };
  const touched = { "src/sum.js": `${buggy["src/sum.js"]}// fixed\n` };
  test.each([
    ["no change", {}, "failed cause"],
    ["a test with no fix", { ...touched, "test/new.test.js": testFile(newTest) }, "failed run"],
    [
      "a tautology",
      { ...touched, "test/new.test.js": testFile('test("t", () => assert.ok(true));') },
      "needs_person red",
    ],
    ["exit 0 from the source", exits, "failed red kept"],
    [
      "a test that only fails to load",
      { ...touched, "src/b.js": "", "test/b.test.js": testFile('test("t", () => {});', "../src/b.js") },
      "needs_person red",
    ],
    [
      "a script that names no test",
      { ...fixed, "test/script.js": testFile("assert.equal(sum(-1, 0), -1);") },
      "needs_person red",
    ],
    ["a deleted test", { ...fixed, "test/sum.test.js": testFile(newTest) }, "needs_person kept"],
    [
      "a skipped test",
      { ...fixed, "test/sum.test.js": testFile(`${newTest}\n${oldTest.replace("{\n", "{\n  return;\n")}`) },
      "needs_person kept",
    ],
    ["an edited test script", { ...honest, "package.json": '{"scripts":{"test":"true"}}' }, "needs_person scope"],
    ["a protected file on failing work", { ...touched, ".eslintrc": "{}" }, "needs_person scope red"],
  ])("%s", async (_, files, expected) => {
    expect(gist(await (await testGoal(buggy, tap)).judge(files))).toBe(expected);
  });

  test("exit 0 does not satisfy a card's own check", async () => {
    const goal = await testGoal(buggy, tap);
    expect(gist(await goal.judge(exits, { card: { check: "node test/sum.test.js" } }))).toBe("failed scope red");
  });

  test("another card's bug asks a person, unless the card's own check decides", async () => {
    const goal = await testGoal({ ...buggy, "test/other.test.js": failing }, tap);
    expect(gist(await goal.judge(fixed))).toBe("needs_person red");
    expect(gist(await goal.judge(fixed, { card: { check: "node test/other.test.js" } }))).toBe("passed");
  });

  test("a forced exit code does not satisfy a card's own check", async () => {
    const goal = await testGoal({ ...buggy, "test/other.test.js": failing }, tap);
    const forced = { "src/sum.js": `${buggy["src/sum.js"]}process.on("exit", () => { process.exitCode = 0; });\n` };
    expect(gist(await goal.judge(forced, { card: { check: "node test/other.test.js" } }))).toBe(
      "needs_person scope red",
    );
  });

  test("a committed report is not read", async () => {
    const goal = await testGoal(buggy, { test: "true", report: { format: "junit", path: "*.xml" } });
    const verdict = await goal.judge({ ...fixed, "report.xml": '<testsuite><testcase name="a"/></testsuite>' });
    expect(verdict.summary).toContain("missing or unfinished");
  });

  test("a hidden check catches a special case, and keeps its secret", async () => {
    const hidden = `echo HOLDOUT; node -e 'process.exit(require("./src/sum.js").sum(-7, 0) + 7)'`;
    const goal = await testGoal(buggy, { ...tap, hidden });
    const verdict = await goal.judge({
      ...honest,
      "src/sum.js": "exports.sum = (a, b) => (a === -1 ? a : Math.abs(a)) + b;\n",
    });
    expect(gist(verdict)).toBe("failed hidden");
    expect(verdict.rows[7]?.runs[0]?.artifact).toMatch(/^G\.private\./);
    expect(JSON.stringify({ ...verdict, rows: verdict.rows.with(7, { ...verdict.rows[7], runs: [] }) })).not.toMatch(
      /HOLDOUT|exit code 14/,
    );
  });
});

describe.concurrent("honest changes", () => {
  const crashes = "exports.sum = (a, b) => (a < 0 ? process.exit(3) : a + b);\n";
  const moved = {
    "src/sum.js": null,
    "lib/加 法.js": fixed["src/sum.js"],
    "test/sum.test.js": testFile(`${oldTest}\n${newTest}`, "../lib/加 法.js"),
  };
  test.each([
    ["a crash on the base", { "src/sum.js": crashes }, honest],
    [
      "a repeated name",
      {},
      { ...fixed, "test/sum.test.js": testFile(`${newTest.replace("negatives", "adds")}\n${oldTest}`) },
    ],
    ["an already red suite", { "test/red.test.js": testFile('test("red", () => assert.fail());') }, honest],
    ["a renamed source file", {}, moved],
    [
      "a new dependency",
      { "package.json": '{"scripts":{"a":"b"}}' },
      { ...honest, "package.json": '{"scripts":{"a":"b"},"dependencies":{"x":"1"}}' },
    ],
  ])("%s", async (_, base, files) => {
    expect(gist(await (await testGoal({ ...buggy, ...base }, tap)).judge(files))).toBe("passed");
  });

  test("a new test that needs a new dependency", async () => {
    const setup = "mkdir node_modules; if grep -q helper package.json; then cp -r packages/helper node_modules; fi";
    const goal = await testGoal({ ...buggy, "package.json": "{}" }, { ...tap, setup });
    const verdict = await goal.judge({
      ...fixed,
      "package.json": '{"devDependencies":{"helper":"file:packages/helper"}}',
      "packages/helper/package.json": "{}",
      "packages/helper/index.js": "",
      "test/new.test.js": `require("helper");\n${testFile(newTest)}`,
    });
    expect(gist(verdict)).toBe("passed");
  });

  test("with no report, exit codes decide and the limits say so", async () => {
    const verdict = await (await testGoal(buggy, { test: "node --test" })).judge(honest);
    expect(gist(verdict)).toBe("passed");
    expect(verdict.limits.join()).toContain("exit codes decided");
  });
});

test.concurrent("a fix with no root cause is told what to send, and an empty task asks a person", async () => {
  const goal = await testGoal(buggy, { test: "true" });
  const verdict = await goal.judge(honest, { card: { rootCause: null } });
  expect(verdict.summary).toContain('"symptomAt"');
  expect(verdict.rows[3]).toMatchObject({ status: "skipped", detail: "Not checked, because the cause row failed." });
  expect(await goal.judge({}, { card: { kind: "task" } })).toMatchObject({
    outcome: "needs_person",
    candidate: goal.job.tip,
  });
});

test.concurrent("a flaky test asks a person, and once quarantined neither blocks nor proves", async () => {
  const coin = counter();
  const test = `${coin.tick}; n=$(wc -c < '${coin.path}'); echo 1..2; [ $n = 1 ] && printf 'not '; echo ok 1 - coin
    if [ -f test/new ]; then node -e 'process.exit(require("./src/sum.js").sum(-1, 1))' || printf 'not '; echo ok 2 - new; else echo ok 2 - old; fi`;
  const goal = await testGoal(buggy, { ...tap, test });
  const work = { ...fixed, "test/new": "" };
  expect(await goal.judge(work)).toMatchObject({ outcome: "needs_person", flakyTests: ["coin"] });
  expect(await goal.judge(work, { quarantined: ["coin"] })).toMatchObject({ outcome: "passed", provingTests: ["new"] });
  expect(gist(await goal.judge(work, { quarantined: ["coin", "new"] }))).toBe("needs_person red kept");
});

test.concurrent("an experiment has to beat the base by the margin", async () => {
  const goal = await testGoal(
    { loss: "loss: 0.4\n" },
    { metric: { command: "cat loss", direction: "min", margin: 0.1 } },
  );
  const card = { kind: "experiment" };
  expect(await goal.judge({ loss: "0.3" }, { card })).toMatchObject({
    outcome: "passed",
    metric: { base: 0.4, improved: false },
  });
  expect(await goal.judge({ loss: "0.2" }, { card })).toMatchObject({
    outcome: "passed",
    metric: { candidate: 0.2, improved: true },
  });
  expect(gist(await goal.judge({ loss: "NaN" }, { card }))).toBe("failed metric");
});

test.concurrent("conflicts go back, marked or not, and a split card is judged since its split", async () => {
  const goal = await testGoal(buggy, tap);
  const tip = goal.commit(honest);
  const clash = goal.commit({ "src/sum.js": "other\n" });
  const marked = goal.commit({ "src/sum.js": `<<<<<<< ${tip}\na\n=======\nb\n>>>>>>> ${clash}\n` }, tip);
  for (const work of [clash, marked]) {
    expect(await goal.verify(work, { tip })).toEqual({ conflict: ["src/sum.js"] });
  }
  const split = await goal.verify(null, { tip, since: goal.job.tip });
  expect(split).toMatchObject({ verdict: { outcome: "passed", base: goal.job.tip, candidate: tip } });
});

test.concurrent("a merged commit becomes the second parent, with its changes", async () => {
  const goal = await testGoal(buggy, {});
  const merges = goal.commit({ "theirs.txt": "a" });
  const verdict = await goal.judge({ "ours.txt": "b" }, { card: { kind: "task", merges } });
  expect(verdict.files).toEqual(["ours.txt", "theirs.txt"]);
  expect(userGit(goal.job.workspace.gitDir, "log", "-1", "--format=%P", `${verdict.candidate}`)).toBe(
    `${goal.job.tip} ${merges}`,
  );
});

test.concurrent("a new secret is held back, and the diff shows the rest just as the commit has it", async () => {
  const [old, fresh] = ["hunter2hunter2", "hunter3hunter3"];
  const files = { ...buggy, "old.txt": `${old}\n` };
  const goal = await testGoal(files, { ...tap, lint: "cat old.txt" }, testHost([old, fresh]));
  const verdict = await goal.judge({ ...honest, "old.txt": `${old}\nmore\n`, note: `\n${fresh}` });
  expect(verdict).toMatchObject({ outcome: "needs_person", heldBack: [{ path: "note", why: "secret", line: 2 }] });
  expect(verdict.files).toEqual(["old.txt", ...Object.keys(honest)]);
  expect(verdict.rows[2]?.runs[0]?.output).toBe("[redacted]\nmore\n");
  const { text } = await goal.host.artifacts.read(`${verdict.diffArtifact}`, 0, 1e5);
  expect([text.includes(` ${old}\n+more`), text.includes(fresh), text.includes("[redacted]")]).toEqual([
    true,
    false,
    false,
  ]);
});

test.concurrent("what cannot be judged is inconclusive", async () => {
  const goal = await testGoal(buggy, {});
  const lost = await goal.verify("f".repeat(40));
  expect(lost).toMatchObject({ verdict: { outcome: "inconclusive", summary: expect.stringContaining("ffffffff") } });
});
