import { chmodSync, existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { moveBranch } from "./branch";
import { filesIn } from "./commits";
import { openWorkspace } from "./open";
import { commitFiles, testHost, testRepository, userGit, writeFiles } from "./testing";
import { prepareWorktree, removeWorktrees, saveWork } from "./worktree";

async function goal(copy = []) {
  const host = testHost();
  const repo = testRepository({ "a.txt": "one\n" });
  const { workspace, tip } = await openWorkspace(host, { goal: "G", branch: "loopboard/g-1", input: { repo, copy } });
  const prepare = (fence, more = {}) =>
    prepareWorktree(host, { workspace, card: "G-1", fence, tip, work: null, merges: null, ...more });
  const save = (fence, more = {}) => saveWork(host, { workspace, card: "G-1", fence, message: "Turn", ...more });
  return { host, repo, workspace, tip, prepare, save };
}

test("a turn's files are saved once, whatever the user's hooks and signing, and their checkout is untouched", async () => {
  const { repo, tip, prepare, save } = await goal();
  for (const hook of ["pre-commit", "post-checkout", "reference-transaction"]) {
    writeFiles(repo, { [`.git/hooks/${hook}`]: "#!/bin/sh\nexit 1\n" });
    chmodSync(join(repo, ".git/hooks", hook), 0o755);
  }
  userGit(repo, "config", "commit.gpgSign", "true");
  const worktree = await prepare(1);
  writeFiles(worktree.path, { "新 文件.txt": "new", "node_modules/x.js": "" });
  expect(await prepare(1)).toEqual(worktree);
  writeFiles(userGit(worktree.path, "rev-parse", "--absolute-git-dir"), { "index.lock": "" });

  const saved = await save(1);
  writeFiles(worktree.path, { "late.txt": "late" });
  expect(await save(1)).toEqual({ commit: saved.commit, changed: true });
  expect(await filesIn(repo, worktree.branch)).toEqual(["a.txt", "新 文件.txt"]);
  expect(userGit(worktree.path, "branch", "--show-current")).toBe("");
  expect([userGit(repo, "rev-parse", "HEAD"), userGit(repo, "status", "--porcelain")]).toEqual([tip, ""]);
});

test("an idle turn changes nothing, and a missing worktree or commit is said plainly", async () => {
  const { tip, prepare, save } = await goal();
  await prepare(1);
  expect(await save(1)).toEqual({ commit: tip, changed: false });
  rmSync((await prepare(2)).path, { recursive: true });
  expect(await save(2)).toEqual({ commit: tip, changed: false, lost: true });
  expect(await save(3)).toEqual({ commit: null, changed: false });
  await expect(save(3, { commit: "abcdef1" })).rejects.toThrow(/has no commit abcdef1/);
  expect(existsSync((await prepare(2)).path)).toBe(true);
});

test("copy files come along and are never committed, even by the agent", async () => {
  const { repo, prepare, save } = await goal([".env", "*.txt"]);
  writeFiles(repo, { ".env": "KEY=1", "a.txt": "the user's edit" });
  const { path } = await prepare(1);
  expect([".env", "a.txt"].map((file) => readFileSync(join(path, file), "utf8"))).toEqual(["KEY=1", "one\n"]);
  commitFiles(path, { "b.txt": "b" });
  expect(await filesIn(repo, (await save(1)).commit)).toEqual(["a.txt", "b.txt"]);
  expect(userGit(repo, "log", "--all", "--oneline", "--", ".env")).toBe("");
});

test("a moved tip is merged in, with markers where it conflicts", async () => {
  const { repo, prepare, save } = await goal();
  writeFiles((await prepare(1)).path, { "a.txt": "mine\n" });
  const work = (await save(1)).commit;
  const tip = commitFiles(repo, { "a.txt": "theirs\n" });
  const second = await prepare(2, { work, tip });
  expect(second.conflicts).toEqual(["a.txt"]);
  expect(readFileSync(join(second.path, "a.txt"), "utf8")).toMatch(/^<{7} .*\nmine\n={7}\ntheirs/);
  writeFiles(second.path, { "a.txt": "both\n" });
  expect((await prepare(3, { work: (await save(2)).commit, tip })).conflicts).toEqual([]);
});

test("a late agent cannot move its successor's branch, and its edits are kept", async () => {
  const { host, repo, workspace, tip, prepare, save } = await goal();
  const first = await prepare(1);
  const second = await prepare(2);
  commitFiles(first.path, { "late.txt": "late" });
  await save(1);
  expect(userGit(repo, "rev-parse", second.branch)).toBe(tip);

  writeFiles(first.path, { "later.txt": "later" });
  await removeWorktrees(host, workspace, "G-1");
  expect(existsSync(first.path) || existsSync(second.path)).toBe(false);
  expect(userGit(repo, "worktree", "list").split("\n")).toHaveLength(1);
  expect(userGit(repo, "log", "--all", "--oneline", "--", "later.txt")).not.toBe("");
});

test("an agent that commits on the goal's branch keeps its work, and the branch goes back", async () => {
  const { repo, workspace, tip, prepare, save } = await goal();
  const { path } = await prepare(1);
  userGit(path, "switch", "-q", workspace.branch);
  const sneaked = commitFiles(path, { "a.txt": "sneaked" });
  await moveBranch(workspace, tip);
  rmSync(join(path, ".git"));
  expect(await save(1)).toEqual({ commit: sneaked, changed: true });
  expect(userGit(repo, "rev-parse", workspace.branch)).toBe(tip);
});
