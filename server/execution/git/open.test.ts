import { mkdirSync, readdirSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, onTestFinished, test, vi } from "vitest";
import { openWorkspace } from "./open";
import { commitFiles, filesIn, temporaryFolder, testHost, testRepository, userGit, writeFiles } from "./testing";
import { moveBranch, userBranchHead } from "./user-repository";

const branch = "loopboard/cart-3f9a";
const open = (input) => openWorkspace(testHost(), { goal: "CART", branch, input });

test("a path opens as people paste it", async () => {
  const repo = testRepository({ "a.txt": "a" });
  vi.stubEnv("HOME", dirname(repo));
  onTestFinished(() => vi.unstubAllEnvs());
  for (const typed of [`"${repo}/"`, `'${repo}'`, `~/${basename(repo)}`, repo.replaceAll(" ", "\\ ")]) {
    const { workspace, tip } = await open({ repo: typed });
    expect(workspace).toMatchObject({ userRepo: repo, checkout: repo, baseBranch: "main" });
    expect(tip).toBe(userGit(repo, "rev-parse", branch));
  }
  expect(userGit(repo, "branch", "--show-current")).toBe("main");
});

test("bad input names the field, the cause and the fix", async () => {
  const repo = testRepository({ "src/a.txt": "a" });
  await expect(open({ repo: join(repo, "nope") })).rejects.toThrow(/workspace.repo: There is no folder/);
  await expect(open({ repo: join(repo, ".git") })).rejects.toThrow(`git's own folder. Give ${repo}.`);
  await expect(open({ repo: join(repo, "src/a.txt") })).rejects.toThrow(/is a file/);
  await expect(open({ repo, baseBranch: "main~0" })).rejects.toThrow(/workspace.baseBranch: .* one of: main/);
  await expect(open({ repo, copy: ["../.env"] })).rejects.toThrow(/workspace.copy/);
  await expect(open({ repo: pathToFileURL(join(repo, "nope")).href })).rejects.toThrow(/could not clone/);
});

test("a plain folder, an empty one and a repository with no commit get a repository of their own", async () => {
  const plain = temporaryFolder();
  writeFiles(plain, { "说明 1.md": "hi", "local.json": "{}", "node_modules/x/index.js": "" });
  const { workspace, tip } = await open({ repo: plain, copy: ["local.json"] });
  expect(await filesIn(workspace.gitDir, tip)).toEqual(["说明 1.md"]);
  expect(readdirSync(plain)).not.toContain(".git");
  expect(await userBranchHead(workspace)).toBeNull();

  const unborn = join(temporaryFolder(), "unborn");
  mkdirSync(unborn);
  userGit(unborn, "init", "-q");
  for (const repo of [temporaryFolder(), unborn]) {
    const opened = await open({ repo });
    expect(await filesIn(opened.workspace.gitDir, opened.tip)).toEqual([]);
  }
  expect(userGit(unborn, "for-each-ref")).toBe("");
});

test("a folder inside a repository is a part of it only if the repository tracks it", async () => {
  const repo = testRepository({ "packages/app/a.txt": "a" });
  writeFiles(repo, { "scratch/b.txt": "b" });
  expect((await open({ repo: join(repo, "packages/app") })).workspace).toMatchObject({
    userRepo: repo,
    folder: "packages/app",
  });
  expect((await open({ repo: join(repo, "scratch") })).workspace).toMatchObject({ userRepo: null, baseBranch: null });
});

test("a URL is cloned, and its branch is fetched again", async () => {
  const origin = testRepository({ "a.txt": "a" });
  const { workspace } = await open({ repo: pathToFileURL(origin).href });
  const next = commitFiles(origin, { "a.txt": "b" });
  expect(workspace.checkout).toBeNull();
  expect(await userBranchHead(workspace)).toBe(next);
  expect(userGit(origin, "branch", "--list", branch)).toBe("");
});

test("the goal's branch waits while a person has it checked out, then follows the log and keeps their commit", async () => {
  const repo = testRepository({ "a.txt": "a" });
  const { workspace } = await open({ repo });
  const landed = commitFiles(repo, { "a.txt": "landed" });
  await userBranchHead(workspace);
  userGit(repo, "switch", "-q", branch);
  const byHand = commitFiles(repo, { "b.txt": "by hand" });

  await moveBranch(workspace, landed);
  expect(userGit(repo, "rev-parse", "HEAD")).toBe(byHand);
  expect(userGit(repo, "status", "--porcelain")).toBe("");

  userGit(repo, "switch", "-q", "main");
  await moveBranch(workspace, landed);
  expect(userGit(repo, "rev-parse", branch)).toBe(landed);
  expect(userGit(workspace.gitDir, "for-each-ref", "--contains", byHand)).toContain("rescued");
});
