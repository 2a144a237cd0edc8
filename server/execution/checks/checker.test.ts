import { readdirSync } from "node:fs";
import { expect, test, vi } from "vitest";
import { temporaryFolder, writeFiles } from "@/server/execution/git/testing";
import { counter, gist, testGoal } from "./testing";

const base = { "app.sh": "exit 1\n", "package.json": "{}" };
const card = { kind: "task", check: "grep -q 'exit 0' app.sh" };
const good = (note = "") => ({ "app.sh": `${note}\nexit 0\n` });

test("a diff that already failed fails again with no run, unless a person asks", async () => {
  const runs = counter();
  const goal = await testGoal(base, { entry: `${runs.tick}; false` });
  for (const [rerun, count] of [
    [false, 1],
    [false, 1],
    [true, 2],
  ]) {
    expect(gist(await goal.judge(good(), { card, rerun }))).toBe("failed entry");
    expect(runs.count()).toBe(count);
  }
});

test.each([
  ["a missing tool", { lint: "no-such-linter-here" }],
  ["set-up that fails on the base too", { setup: "false", lint: "true" }],
  ["a timeout that the base shares", { lint: "sleep 60", timeoutSeconds: 0.2 }],
])("%s is inconclusive, and is not cached", async (_, checks) => {
  const goal = await testGoal(base, checks);
  await goal.judge(good(), { card });
  const verdict = await goal.judge(good(), { card });
  expect(gist(verdict)).toBe("inconclusive lint");
  expect(verdict.rows[2]?.runs.map(({ cached }) => cached)).toEqual([false, false]);
});

test.each([
  ["breaks set-up", { setup: "test ! -f bad", lint: "true" }],
  ["hangs", { lint: "test ! -f bad || sleep 60", timeoutSeconds: 2 }],
])("a candidate that alone %s fails", async (_, checks) => {
  const goal = await testGoal(base, checks);
  expect(gist(await goal.judge({ bad: "" }, { card }))).toBe("failed lint");
  expect((await goal.judge({ bad: "" }, { card })).rows[2]?.runs).toMatchObject([{ cached: true }]);
});

test("dependencies are installed once, and again when a run or a manifest changes them", async () => {
  const installs = counter();
  const setup = `${installs.tick}; mkdir -p node_modules/a; echo clean > node_modules/a/index.js`;
  const lint =
    'grep -q clean node_modules/a/index.js && test ! -e node_modules/planted && test ! -e ../up && test ! -e left && eval "$(cat app.sh)"';
  const goal = await testGoal(base, { setup, lint });
  const steps = [
    [good("touch node_modules/planted ../up left; git update-ref refs/heads/main HEAD"), 1],
    [good(), 1],
    [good("echo dirty > node_modules/a/index.js"), 2],
    [good("rm -r node_modules/a"), 3],
    [good("touch node_modules/a/planted"), 3],
    [good("test ! -e node_modules/a/planted || exit 1; rm node_modules/a/index.js"), 4],
    [good("true"), 4],
    [{ ...good(), "package.json": '{"dependencies":{}}' }, 5],
  ];
  for (const [files, count] of steps) {
    expect(gist(await goal.judge(files, { card }))).toBe("passed");
    expect(installs.count()).toBe(count);
  }
});

test("a checkout that a run replaced by a link is rebuilt, and the link is not followed", async () => {
  const outside = temporaryFolder();
  writeFiles(outside, { precious: "" });
  const goal = await testGoal(base, { lint: `cd .. && rm -r project && ln -s '${outside}' project` });
  expect(gist(await goal.judge(good(), { card }))).toBe("passed");
  expect(readdirSync(outside)).toEqual(["precious"]);
});

test("what set-up builds from source is never used for another tree", async () => {
  const goal = await testGoal(base, { setup: "mkdir -p node_modules dist; cp *.sh dist/" });
  expect(gist(await goal.judge(good(), { card: { kind: "task", check: "grep -q 'exit 0' dist/app.sh" } }))).toBe(
    "passed",
  );
});

test("copy files come along, and a change to one is not answered from the cache", async () => {
  const goal = await testGoal({ ...base, ".gitignore": ".env\n" }, { entry: "grep -q yes .env" });
  const workspace = { ...goal.job.workspace, copy: [".env"] };
  writeFiles(goal.repo, { ".env": "no" });
  expect(gist(await goal.judge(good(), { card, workspace }))).toBe("failed entry");
  writeFiles(goal.repo, { ".env": "yes" });
  expect(gist(await goal.judge(good(), { card, workspace }))).toBe("passed");
});

test("output is bounded, and keeps its end", async () => {
  const goal = await testGoal(base, { entry: "yes noise | head -c 9000000; echo the end; false" });
  const [run] = (await goal.judge(good(), { card })).rows[4].runs;
  expect(run.output).toHaveLength(2000);
  const { text, size } = await goal.host.artifacts.read(run.artifact, -100, 100);
  expect(text).toContain("the end");
  expect(size).toBeLessThan(1_200_000);
});

test("an abort rejects the running job and the waiting one, and caches nothing", async () => {
  const runs = counter();
  const goal = await testGoal(base, { lint: `${runs.tick}; test $(wc -c < '${runs.path}') -gt 1 || sleep 60` });
  const work = goal.commit(good());
  const [first, second] = [new AbortController(), new AbortController()];
  const running = goal.verify(work, { card }, first.signal);
  await vi.waitFor(() => expect(runs.count()).toBe(1), 60_000);
  const waiting = goal.verify(work, { card }, second.signal);
  second.abort();
  await expect(waiting).rejects.toThrow("aborted");
  first.abort();
  await expect(running).rejects.toThrow("aborted");
  expect(gist(await goal.judge(good(), { card }))).toBe("passed");
});
