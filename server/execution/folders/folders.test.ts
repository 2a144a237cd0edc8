import {
  chmodSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { openWorkspace } from "@/server/execution/git/open";
import {
  commitFiles,
  filesIn,
  temporaryFolder,
  testHost,
  testRepository,
  userGit,
  writeFiles,
} from "@/server/execution/git/testing";
import { userBranchHead } from "@/server/execution/git/user-repository";
import { prepareFolder } from "./prepare";
import { commitHeldBack, removeFolders, saveWork } from "./save";

async function goal({ copy = [], files = {}, repo = testRepository({ "a.txt": "one\n", ...files }) } = {}) {
  const host = testHost();
  const { workspace, tip } = await openWorkspace(host, { goal: "G", branch: "loopboard/g-1", input: { repo, copy } });
  const card = { workspace, card: "G-1" };
  const job = { ...card, tip, work: null, merges: null, formerTips: [], holder: null, inTurn: true, forRole: false };
  return {
    ...{ host, repo, workspace, tip, card, own: workspace.gitDir },
    prepare: (fence, more = {}, setUp?) => prepareFolder(host, { ...job, fence, ...more }, setUp),
    save: (fence, more = {}) => saveWork(host, { ...card, fence, message: "Turn", ...more }),
    close: () => removeFolders(host, workspace, "G-1"),
    async land(changes) {
      commitFiles(repo, changes);
      return userBranchHead(workspace);
    },
  };
}

const read = (folder, file) => readFileSync(join(folder, file), "utf8");
const held = ({ left }) => Object.fromEntries(left.heldBack.map(({ path, why }) => [path, why]));

test("a turn's files are saved once, whatever the user's hooks and signing, and their checkout is untouched", async () => {
  const { repo, own, tip, prepare, save } = await goal();
  for (const hook of ["pre-commit", "post-checkout", "reference-transaction"]) {
    writeFiles(repo, { [`.git/hooks/${hook}`]: "#!/bin/sh\nexit 1\n" });
    chmodSync(join(repo, ".git/hooks", hook), 0o755);
  }
  userGit(repo, "config", "commit.gpgSign", "true");
  const worktree = await prepare(1);
  writeFiles(worktree.path, { "新 文件.txt": "new", "node_modules/x.js": "", ".git/index.lock": "" });
  expect(await prepare(1)).toEqual(worktree);

  const saved = await save(1);
  writeFiles(worktree.path, { "late.txt": "late" });
  expect(await save(1)).toEqual({ ...saved, changed: true });
  expect(await filesIn(own, saved.commit)).toEqual(["a.txt", "新 文件.txt"]);
  expect([userGit(repo, "rev-parse", "HEAD"), userGit(repo, "status", "--porcelain")]).toEqual([tip, ""]);
});

test("closing a card clears what a crash left of a folder that was being discarded", async () => {
  const { prepare, save, close } = await goal();
  const { root } = await prepare(1);
  await save(1);
  for (const path of [`${root}.json`, root]) rmSync(path, { recursive: true });
  writeFileSync(`${root}.json.a-draft`, "{");
  await close();
  expect(existsSync(join(root, ".."))).toBe(false);
});

test("a folder has the project's history and tags, a clean status and no remote", async () => {
  const repo = testRepository({ "a.txt": "one\n" });
  userGit(repo, "tag", "-a", "v1", "-m", "One");
  userGit(repo, "remote", "add", "origin", temporaryFolder());
  commitFiles(repo, { "b.txt": "" });
  const { path, branch } = await (await goal({ repo })).prepare(1);
  const asked = [["describe"], ["branch", "--show-current"], ["status", "--porcelain"], ["remote"], ["diff", "main"]];
  expect(asked.map((args) => userGit(path, ...args))).toEqual([expect.stringMatching(/^v1-1-g/), branch, "", "", ""]);
});

test("the server runs no program that the folder's configuration, hooks or attributes name", async () => {
  const marks = temporaryFolder();
  const mark = (name) => `sh -c 'touch "${marks}/${name}"; cat'`;
  const home = temporaryFolder();
  writeFiles(home, {
    ".gitconfig": `[filter "users"]\nclean = ${JSON.stringify(mark("users"))}\n[merge "users"]\ndriver = ${JSON.stringify(mark("merge"))}\n`,
  });
  const { prepare, save, land, close } = await goal();
  const { path } = await prepare(1);
  userGit(path, "init", "-q", "inner");
  commitFiles(join(path, "inner"), { x: "" });
  userGit(path, "add", "inner");
  for (const folder of [path, join(path, "inner")]) {
    for (const key of [
      "core.fsmonitor",
      "filter.own.clean",
      "filter.own.smudge",
      "diff.external",
      "uploadpack.packObjectsHook",
    ])
      userGit(folder, "config", key, mark(key));
    for (const hook of ["post-index-change", "reference-transaction", "post-checkout"])
      writeFileSync(join(folder, ".git/hooks", hook), `#!/bin/sh\n${mark(hook)}`, { mode: 0o755 });
  }
  writeFiles(path, {
    ".gitattributes": "a.txt filter=users merge=users\nb.txt filter=own\n",
    "a.txt": "two\n",
    "b.txt": "",
  });
  const tip = await land({ "a.txt": "three\n" });
  vi.stubEnv("HOME", home);
  onTestFinished(() => vi.unstubAllEnvs());
  const { commit: work } = await save(1);
  expect((await prepare(2, { work, tip })).conflicts).toEqual(["a.txt"]);
  await close();
  expect(readdirSync(marks)).toEqual([]);
});

test("no link leads the server out of the folder", async () => {
  const outside = temporaryFolder();
  writeFiles(outside, { "in.txt": "private", HEAD: "untouched" });
  const { repo, own, prepare, save, close } = await goal({ copy: ["conf/local.json"], files: { "src/in.txt": "in" } });
  const { path } = await prepare(1);
  for (const name of ["src", "conf", ".git"]) {
    rmSync(join(path, name), { recursive: true, force: true });
    symlinkSync(outside, join(path, name));
  }
  const { commit: work } = await save(1);
  expect(await filesIn(own, work)).toEqual(["a.txt", "conf", "src"]);
  writeFiles(repo, { "conf/local.json": "{}" });
  await prepare(2, { work });
  await close();
  expect([readdirSync(outside), read(outside, "HEAD")]).toEqual([["HEAD", "in.txt"], "untouched"]);
});

test("an idle turn changes nothing, and a missing folder or commit is said plainly", async () => {
  const { tip, prepare, save } = await goal();
  await prepare(1);
  expect(await save(1)).toMatchObject({ commit: tip, changed: false });
  rmSync((await prepare(2)).path, { recursive: true });
  expect(await save(2)).toEqual({ commit: tip, changed: false, lost: true });
  expect(await save(3)).toEqual({ commit: null, changed: false });
  await expect(save(3, { commit: "abcdef1" })).rejects.toThrow(/has no commit abcdef1/);
  expect(existsSync((await prepare(2)).path)).toBe(true);
});

test("copy files come along, follow the user's, and are never committed, even by the agent", async () => {
  const { repo, own, prepare, save } = await goal({ copy: [".env", "*.txt"] });
  writeFiles(repo, { ".env": "KEY=1", "a.txt": "the user's edit" });
  const { path } = await prepare(1);
  expect([read(path, ".env"), read(path, "a.txt")]).toEqual(["KEY=1", "one\n"]);
  userGit(path, "add", "-f", ".env");
  commitFiles(path, { "b.txt": "b" });
  const saved = await save(1);
  expect([await filesIn(own, saved.commit), held(saved)]).toEqual([["a.txt", "b.txt"], {}]);
  expect(userGit(own, "log", "--all", "--oneline", "--", ".env")).toBe("");

  writeFiles(repo, { ".env": "KEY=22" });
  await prepare(2);
  expect(read(path, ".env")).toBe("KEY=22");
  writeFiles(path, { ".env": "KEY=agent" });
  expect(held(await save(2))).toEqual({ ".env": "copied" });
});

test("the next turn gets the same folder, with its caches, its stash and what has landed since", async () => {
  const { prepare, save, land } = await goal({ files: { ".gitignore": "node_modules\n", "still.txt": "" } });
  const first = await prepare(1);
  writeFiles(first.path, { "still.txt": "stashed" });
  userGit(first.path, "stash");
  writeFiles(first.path, { "a.txt": "mine\n", "node_modules/cache": "warm" });
  const written = statSync(join(first.path, "still.txt")).mtimeMs;
  const saved = await save(1);
  expect(held(saved)).toEqual({ stash: "aside" });

  const tip = await land({ "a.txt": "theirs\n", "new.txt": "new" });
  const second = await prepare(2, { work: saved.commit, tip });
  expect(second).toMatchObject({ path: first.path, conflicts: ["a.txt"] });
  expect(read(second.path, "a.txt")).toMatch(/^<{7} .*\nmine\n={7}\ntheirs/);
  expect([read(second.path, "node_modules/cache"), read(second.path, "new.txt")]).toEqual(["warm", "new"]);
  expect(statSync(join(first.path, "still.txt")).mtimeMs).toBe(written);
  userGit(second.path, "stash", "pop");
  writeFiles(second.path, { "a.txt": "both\n" });
  const again = await save(2);
  expect([held(again), read(second.path, "still.txt")]).toEqual([{}, "stashed"]);
  expect((await prepare(3, { work: again.commit, tip })).conflicts).toEqual([]);
});

test("a late agent keeps its folder, its successor gets another, and its edits are kept", async () => {
  const { own, prepare, save, close } = await goal();
  const first = await prepare(1, { holder: "ada" });
  await save(1, { lingers: true });
  const second = await prepare(2, { holder: "ada" });
  await save(2);
  expect(second.path).not.toBe(first.path);
  expect((await prepare(3, { holder: "ada" })).path).toBe(second.path);
  await save(3);
  const other = await prepare(4, { holder: "bo" });
  expect([first.path, second.path]).not.toContain(other.path);

  writeFiles(first.path, { "later.txt": "later" });
  await close();
  expect([first, second, other].filter(({ path }) => existsSync(path))).toEqual([]);
  expect(userGit(own, "log", "--all", "--oneline", "--", "later.txt")).not.toBe("");
});

test("an agent that looks at an older commit, or checks out only a part, undoes nothing", async () => {
  const repo = testRepository({ "a.txt": "one\n", "docs/d.md": "", "src/s.js": "" });
  commitFiles(repo, { "newer.txt": "" });
  const { own, tip, prepare, save } = await goal({ repo });
  const { path } = await prepare(1);
  userGit(path, "checkout", "-q", "HEAD~");
  userGit(path, "sparse-checkout", "set", "src");
  writeFiles(path, { "other/outside.txt": "" });
  const { commit: work } = await save(1);
  const { start } = await prepare(2, { work });
  expect(userGit(own, "diff", "--name-status", tip, start)).toBe("A\tother/outside.txt");
  expect([existsSync(join(path, "docs/d.md")), (await save(2)).changed]).toEqual([true, false]);
});

test("what the agent told its own git to add or to forget is followed", async () => {
  const { own, prepare, save } = await goal({ files: { ".gitignore": "build/\n", "old.log": "" } });
  const { path } = await prepare(1);
  writeFiles(path, { "build/forced.js": "", "build/left.js": "", ".gitignore": "build/\n*.log\n" });
  userGit(path, "add", "-f", "build/forced.js");
  userGit(path, "rm", "-q", "--cached", "old.log");
  const saved = await save(1);
  expect(await filesIn(own, saved.commit)).toEqual([".gitignore", "a.txt", "build/forced.js"]);
  expect(held(saved)).toEqual({ "build/left.js": "ignored" });
});

test("what set-up leaves is not work until the agent changes it, and set-up runs again only when it has to", async () => {
  const { own, prepare, save } = await goal({ files: { "package-lock.json": "old", ".gitignore": "dist\n" } });
  const run = vi.fn(async ({ path }) => {
    writeFiles(path, { "package-lock.json": "rewritten", "node_modules/x/i.js": "", "made.txt": "", "dist/a.js": "" });
    return null;
  });
  const setUp = (key) => ({ keyFor: async () => key, run });
  const { path } = await prepare(1, {}, setUp("first"));
  expect(await save(1)).toMatchObject({ changed: false, left: { heldBack: [] } });
  await prepare(2, {}, setUp("first"));
  writeFiles(path, { "package-lock.json": "with a new package", "dist/source.js": "" });
  const saved = await save(2);
  expect([userGit(own, "diff", "--name-only", `${saved.commit}^!`), held(saved)]).toEqual([
    "package-lock.json",
    { "dist/source.js": "ignored" },
  ]);
  expect(run).toHaveBeenCalledTimes(1);
  await prepare(3, { work: saved.commit }, setUp("second"));
  expect([run.mock.calls.length, held(await save(3))]).toEqual([2, { "dist/source.js": "ignored" }]);
});

test("what is held back outlasts the card, alone, and can still be committed", async () => {
  const { host, card, own, prepare, save, close } = await goal({
    files: { "vendor/modules.txt": "", ".gitignore": ".next\n" },
  });
  const { path } = await prepare(1);
  writeFiles(path, {
    ...{ ".env.local": "A=1", ".env.example": "A=", "env/pyvenv.cfg": "", "env/lib/x.py": "", ".next/cache": "" },
    ...{
      "vendor/new/x.go": "",
      "data/big.bin": "x".repeat(5_000_001),
      "tool/main.js": "",
      "tool/node_modules/x.js": "",
    },
  });
  userGit(join(path, "tool"), "init", "-q");
  const saved = await save(1);
  expect(held(saved)).toEqual({
    "tool/": "repository",
    ".env.local": "env",
    "data/big.bin": "large",
    "env/": "dependencies",
  });
  expect(userGit(own, "diff", "--name-only", `${saved.commit}^!`).split("\n")).toEqual([
    ".env.example",
    "vendor/new/x.go",
  ]);

  await close();
  expect(readdirSync(path).sort()).toEqual([".env.local", "data", "env", "tool"]);
  const commit = await commitHeldBack(host, card, saved.left.heldBack[0]);
  expect(userGit(own, "diff", "--name-only", `${commit}^!`)).toBe("tool/main.js");
});

test("landed work never overwrites what a folder holds back", async () => {
  const { prepare, save, land } = await goal({ files: { ".gitignore": "notes.txt\n" } });
  const first = await prepare(1);
  writeFiles(first.path, { "notes.txt": "the agent's" });
  await save(1);
  const second = await prepare(2, { tip: await land({ ".gitignore": "", "notes.txt": "the user's" }) });
  expect([read(first.path, "notes.txt"), read(second.path, "notes.txt")]).toEqual(["the agent's", "the user's"]);
});

test.runIf(process.platform === "linux")("a file whose name is not UTF-8 is named, and not deleted", async () => {
  const { prepare, save, close } = await goal();
  const { path } = await prepare(1);
  mkdirSync(join(path, "old"));
  const file = Buffer.concat([Buffer.from(`${path}/old/caf`), Buffer.from([0xe9])]);
  writeFileSync(file, "latin");
  expect(held(await save(1))).toEqual({ "old/caf\uFFFD": "misnamed" });
  await close();
  expect(readFileSync(file, "utf8")).toBe("latin");
});
