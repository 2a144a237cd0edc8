import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { rendered } from "@/lib/messages/render";
import { sandboxPolicy } from "@/lib/model/sandbox";
import { temporaryFolder, testHost, testRepository, userGit, writeFiles } from "@/server/execution/git/testing";
import { checkChange, prepareChange } from "./change";
import { suggestSetup, tryChecks } from "./preview";
import { buggy, honest, never, tap, testGoal } from "./testing";
import { refreshProof } from "./verify";

const own = (commit) => ({ commit, type: "card", card: "G-1" });

test("a sync fast-forwards, merges, conflicts or has nothing to do", async () => {
  const goal = await testGoal({ a: "1\n" }, { entry: "test ! -f c" });
  const tip = goal.commit({ a: "2\n" });
  const sync = (commit) => prepareChange({ ...goal.job, tip, unmerged: [own(tip)], change: { type: "sync", commit } });
  const ahead = goal.commit({ b: "" }, tip);
  expect(await sync(ahead)).toEqual({ candidate: ahead, files: ["b"], merged: [tip] });
  expect(await sync(goal.job.tip)).toEqual({ candidate: tip, files: [], merged: [] });
  expect(await sync(goal.commit({ a: "3\n" }))).toEqual({ conflict: ["a"] });
  const beside = goal.commit({ c: "" });
  const { candidate } = await sync(beside);
  expect(userGit(goal.job.workspace.gitDir, "log", "-1", "--format=%P", candidate)).toBe(`${tip} ${beside}`);
  const rows = await checkChange(goal.host, { ...goal.job, tip, candidate }, never);
  expect(rows[2]).toMatchObject({ name: "entry", status: "failed" });
});

test("a revert undoes one commit and keeps the later ones", async () => {
  const goal = await testGoal({ a: "1\n" }, {});
  const commit = goal.commit({ a: "2\n" });
  const revert = (tip) =>
    prepareChange({ ...goal.job, tip, change: { type: "revert", commits: [commit], card: "G-1" } });
  const { candidate } = await revert(goal.commit({ b: "" }, commit));
  expect(userGit(goal.job.workspace.gitDir, "diff", "--name-only", goal.job.tip, candidate)).toBe("b");
  expect(await revert(candidate)).toMatchObject({ candidate, files: [] });
  expect(await revert(goal.commit({ a: "3\n" }, commit))).toEqual({ conflict: ["a"] });
});

test("a refresh tells fresh, regressed and stale proof apart", async () => {
  const goal = await testGoal(buggy, tap);
  const landedCommit = goal.commit(honest);
  const cards = [
    { key: "by test", check: null, provingTests: ["negatives"], landedCommit },
    { key: "by check", check: "! grep -q abs src/sum.js", provingTests: [], landedCommit },
    { key: "test gone", check: null, provingTests: ["removed"], landedCommit },
  ];
  const refresh = async (files) =>
    (await refreshProof(goal.host, { ...goal.job, tip: goal.commit(files, landedCommit), cards }, never)).map(
      ({ status }) => status,
    );
  expect(await refresh({ note: "" })).toEqual(["fresh", "fresh", "stale"]);
  expect(await refresh({ "src/sum.js": buggy["src/sum.js"] })).toEqual(["regressed", "regressed", "stale"]);
});

test("suggested checks pass their trial, which leaves the repository as it was", async () => {
  const host = testHost();
  const repo = testRepository({ ...buggy, "package.json": '{"scripts":{"test":"node --test test/sum.test.js"}}' });
  const state = () => [readdirSync(repo, { recursive: true }), userGit(repo, "for-each-ref")];
  const before = state();
  const { checks, ...suggestion } = await suggestSetup(host, { repo });
  expect(suggestion).toMatchObject({ baseBranch: "main", runner: "node:test" });
  const steps = await tryChecks(
    host,
    { input: { repo }, checks: { ...checks, entry: "no-such-program-here" }, policy: sandboxPolicy() },
    never,
  ).then(rendered);
  expect(steps.map(({ name, status }) => `${name} ${status}`)).toEqual([
    "setup passed",
    "test passed",
    "entry inconclusive",
  ]);
  expect(steps[1]?.detail).toBe("1 test passed.");
  expect(state()).toEqual(before);
});

test("a trial on a plain folder stops at a failed set-up", async () => {
  const repo = temporaryFolder();
  writeFiles(repo, { a: "" });
  const steps = await tryChecks(
    testHost(),
    { input: { repo }, checks: { setup: "echo no; false", test: "true" }, policy: sandboxPolicy() },
    never,
  ).then(rendered);
  expect(steps).toMatchObject([{ status: "failed", output: "no\n" }, { status: "skipped" }]);
  expect(readdirSync(repo)).toEqual(["a"]);
});
