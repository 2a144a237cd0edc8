import { existsSync, readdirSync, readFileSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { extract } from "tar";
import { describe, expect, onTestFinished, test } from "vitest";
import { stateOf } from "../places/support";
import { clientOf, eventually } from "../support/client";
import { git, ownRepository, writeFiles } from "../support/repository";
import { startServer } from "../support/server";
import { temporaryFolder } from "../support/temporary";
import { misshapenEvents, movePaths, storedAt, storedFiles, storedFolder } from "./stored";
import { adding, work } from "./support";

describe.each(readdirSync(storedFolder))("a data folder that version %s left in mid-work", (version) => {
  function unpack() {
    const root = temporaryFolder("live");
    extract({ file: join(storedFolder, version, storedFiles.live), cwd: root, sync: true });
    movePaths(root, storedAt, root);
    const { token, outside } = JSON.parse(readFileSync(join(root, "held.json"), "utf8"));
    async function start() {
      const server = await startServer({ dataDir: join(root, "data") });
      onTestFinished(() => server.stop());
      return { server, owner: server.owner, agent: clientOf(server.url, token) };
    }
    return { repo: join(root, "repo"), dataDir: join(root, "data"), outside, start };
  }
  const done = { fence: 1, summary: "Done.", continuation: { type: "done" } };
  const filesOf = async (owner, key) => (await owner.card(key, "done")).verdict.files;

  test("has only events that pass their schemas once upcast", () => {
    expect(misshapenEvents(unpack().dataDir)).toEqual([]);
  });

  test("opens with its held cards, their uncommitted edits and its open question", async () => {
    const { repo, outside, start } = unpack();
    const before = stateOf(repo);
    const { server, owner, agent } = await start();
    expect(await filesOf(owner, "LIVE-6")).toEqual(["begun.txt", "tests/begun.sh"]);

    expect(git(outside, "status", "--porcelain")).toBe("A  staged.txt\n?? outside.txt");
    git(outside, "branch", "made-after");
    writeFiles(outside, adding("later"));
    await agent.post("/cards/LIVE-4/writeback", done);
    expect(await filesOf(owner, "LIVE-4")).toEqual([
      "committed.txt",
      "later.txt",
      "outside.txt",
      "staged.txt",
      "tests/later.sh",
    ]);

    await owner.post("/cards/LIVE-5/writeback", done);
    expect(await filesOf(owner, "LIVE-5")).toEqual(["personal.txt", "tests/personal.sh"]);
    await work(agent, "LIVE-3", adding("more"));
    expect(await filesOf(owner, "LIVE-3")).toEqual(["more.txt", "saved.txt", "tests/more.sh"]);
    await owner.post("/gates/LIVE-Q1/answer", { option: "accept" });
    expect(await filesOf(owner, "LIVE-2")).toEqual(["notes.txt"]);

    expect(stateOf(repo)).toEqual({ ...before, worktrees: true });
    expect(git(repo, "worktree", "list").split("\n")).toHaveLength(1);
    const merge = await owner.post("/goals/LIVE/merge");
    await owner.post(`/gates/${merge.key}/answer`, { option: "approve" });
    // Git writes a merge's files before it moves the branch.
    await eventually(() => git(repo, "rev-list", "--count", "main") !== "1");
    expect(existsSync(join(repo, "notes.txt"))).toBe(true);
    expect([git(repo, "rev-list", "--count", "main"), server.output()]).toEqual([
      "7",
      expect.not.stringContaining('"level"'),
    ]);
  });

  test("lands nothing that the user's filters and line endings did to a held card's files", async () => {
    const { repo, outside, start } = unpack();
    git(repo, "config", "core.autocrlf", "true");
    for (const way of ["clean", "smudge"]) git(repo, "config", `filter.crypt.${way}`, "tr a-z n-za-m");
    writeFiles(repo, { ".git/info/attributes": "*.sh filter=crypt\n" });
    for (const file of git(outside, "ls-files").split("\n")) rmSync(join(outside, file));
    git(outside, "checkout", "--", ".");
    const { server, owner, agent } = await start();
    await agent.post("/cards/LIVE-4/writeback", done);
    const { verdict, heldBack } = await owner.card("LIVE-4", (card) => card.verdict);
    expect([verdict.files, heldBack]).toEqual([["committed.txt", "outside.txt", "staged.txt"], []]);
    const own = ownRepository(server, await owner.get("/goals/LIVE"));
    expect(git(own, "grep", "-c", "-v", "-P", "\\r", verdict.candidate, "--", "staged.txt")).toMatch(/:1$/);
  });

  test("waits for a repository that is away, and then loses nothing", async () => {
    const { repo, start } = unpack();
    renameSync(repo, `${repo}-moved`);
    const { owner } = await start();
    const open = async () => (await owner.get("/gates?status=open")).items.find(({ blocksGoal }) => blocksGoal);
    await owner.post(`/gates/${(await eventually(open)).key}/answer`, { text: `${repo}-moved` });
    expect(await filesOf(owner, "LIVE-6")).toEqual(["begun.txt", "tests/begun.sh"]);
    await owner.post("/cards/LIVE-5/writeback", done);
    expect(await filesOf(owner, "LIVE-5")).toEqual(["personal.txt", "tests/personal.sh"]);
  });
});
