import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { eventually } from "../support/client";
import { useServer } from "../support/fixture";
import { databaseFor } from "../support/postgres";
import { signs } from "../support/race";
import { agentThatWrites, calculator, commitFiles, git, makeRepository, writeFiles } from "../support/repository";
import { temporaryFolder } from "../support/temporary";
import {
  historyOf,
  notesGoal,
  ownRepository,
  post,
  refsOf,
  repositoriesIn,
  startWorker,
  transcriptOf,
  WRITE_NOTE,
  workerRole,
} from "../workers/support";

const app = useServer({ env: { LOOPBOARD_WORKERS_ONLY: "1" } });
const more = post("writeback", { summary: "More to do.", continuation: { type: "continue" } });
let worker;
let agents = 0;

beforeAll(async () => {
  const queueUrl = await workerRole(await databaseFor(app.server.dataDir));
  worker = await startWorker({ name: "oak", server: app.server.url, queueUrl });
});
afterAll(async () => {
  await worker.stop();
  expect(worker.output()).not.toContain('"level":50');
});

async function takeTurn(key, command, column = "done") {
  const agent = `agent-${++agents}`;
  await app.server.addAgent(agent, command);
  await app.owner.post(`/cards/${key}/claim`, { agent });
  const turns = (await historyOf(app.server, key, "lease.granted")).length;
  await eventually(async () => (await historyOf(app.server, key, "turn.settled")).length === turns);
  const card = await app.owner.card(key, (now) => now.column !== "verifying");
  expect(card.column, `${card.reason}\n${await transcriptOf(app.server, key)}`).toBe(column);
  return card;
}

async function prove(repo, command, fields) {
  const made = await notesGoal(app.server, repo, 1, fields);
  expect(await takeTurn(made.key, `${command} && ${WRITE_NOTE}`)).toMatchObject({ grade: "proven", failures: 0 });
  return made;
}

const landed = (repo, { branch }, path) =>
  eventually(() => git(repo, "ls-tree", "-r", branch, path)).then(() => git(repo, "show", `${branch}:${path}`));

function withHistory() {
  const repo = makeRepository({
    "old.txt": "old\n",
    ...Object.fromEntries([...Array(120).keys()].map((n) => [`f/${n}`, `${n}`])),
  });
  commitFiles(repo, { "old.txt": "newer\n" });
  commitFiles(repo, { "old.txt": "newest\n" });
  git(repo, "tag", "-am", "One", "v1");
  git(repo, "config", "uploadpack.allowFilter", "true");
  return repo;
}

function cloneOf(repo, ...flags) {
  const clone = temporaryFolder("clone");
  git(clone, "clone", "-q", ...flags, `file://${repo}`, ".");
  return clone;
}

function withSubmodule() {
  const repo = makeRepository({ "README.md": "Notes.\n" });
  git(
    repo,
    "-c",
    "protocol.file.allow=always",
    "submodule",
    "add",
    "-q",
    makeRepository({ "lib.txt": "lib\n" }),
    "lib",
  );
  commitFiles(repo, {});
  return repo;
}

test("a repository with no origin gets only the goal's branch, and the worker has its tags and no other branch", async () => {
  const repo = withHistory();
  git(repo, "checkout", "-q", "-b", "private");
  const secret = commitFiles(repo, { diary: "private\n" });
  git(repo, "checkout", "-q", "main");
  writeFileSync(join(repo, ".git/info/exclude"), "*.mine\n");
  const before = refsOf(repo);
  const { goal } = await prove(repo, "git describe > version && touch notes.mine", {
    checks: { lint: "git describe" },
  });
  expect(await landed(repo, goal, "version")).toBe("v1");
  expect(git(repo, "ls-tree", goal.branch, "notes.mine")).toBe("");
  expect(refsOf(repo).replace(new RegExp(`refs/heads/${goal.branch} \\w+\n`), "")).toBe(before);
  for (const own of repositoriesIn(worker.dataDir)) expect(() => git(own, "cat-file", "-e", secret)).toThrow();
});

test("a plain folder and a package in a monorepo work on a worker", async () => {
  const folder = temporaryFolder("plain");
  writeFiles(folder, { "a.txt": "a\n" });
  await prove(folder, "grep a a.txt");
  expect(readdirSync(folder)).toEqual(["a.txt"]);

  const repo = makeRepository({ "packages/cart/a.txt": "a\n", "shared.txt": "shared\n" });
  const { goal, key } = await prove(join(repo, "packages/cart"), "grep shared ../../shared.txt");
  expect(await landed(repo, goal, `packages/cart/notes/${key}`)).toBe(key);
});

test.each([
  ["--depth=1", "1"],
  ["--filter=blob:none", "3"],
])("a clone made with %s works on a worker, also once it goes back to an older commit", async (flag, commits) => {
  const repo = cloneOf(withHistory(), flag);
  const { goal } = await prove(repo, "git rev-list --count HEAD > count && grep newest old.txt");
  expect(await landed(repo, goal, "count")).toBe(commits);
  if (commits === "1") git(repo, "fetch", "-q", "--deepen=2");
  git(repo, "reset", "-q", "--hard", "HEAD~2");
  await prove(repo, "grep -x old old.txt");
});

test("a turn and a check on a worker see a submodule, and a commit made in it can be let through", async () => {
  const repo = withSubmodule();
  const { goal, key } = await notesGoal(app.server, repo, 1, { checks: { lint: "grep lib lib/lib.txt" } });
  const edit = "(cd lib && echo 'lib 2' > lib.txt && git commit -qam Better)";
  const { heldBack } = await takeTurn(key, `${edit} && ${WRITE_NOTE}`, "gated");
  expect(heldBack).toMatchObject([{ path: "lib/", why: "submodule", worker: "oak" }]);
  await app.owner.post(`/cards/${key}/let-through`, { path: "lib" });
  const { work } = await app.owner.card(key, ({ heldBack: held }) => held.length === 0);
  const own = ownRepository(app.server, goal.branch);
  expect(git(own, "show", `${git(own, "rev-parse", `${work}:lib`)}:lib.txt`)).toBe("lib 2");
});

test("LFS files go to a worker and come back, also one that is let through", async () => {
  const repo = makeRepository({ ".gitignore": "out/\n" });
  git(repo, "lfs", "install", "--local");
  git(repo, "lfs", "track", "*.bin");
  commitFiles(repo, { "model.bin": "weights\n" });
  const bake = "grep weights model.bin && echo baked > new.bin && mkdir out && echo table > out/table.bin";
  const { goal, key } = await prove(repo, bake, { checks: { lint: "grep weights model.bin" } });
  await app.owner.post(`/cards/${key}/let-through`, { path: "out/table.bin" });
  expect(await landed(repo, goal, "out/table.bin")).toContain("oid sha256:");
  git(repo, "checkout", "-q", "--detach", goal.branch);
  const files = ["new.bin", "out/table.bin"].map((path) => readFileSync(join(repo, path), "utf8"));
  expect(files).toEqual(["baked\n", "table\n"]);
});

test("a card's next turn has the same folder and its stash, which the server has too", async () => {
  const { goal, key } = await notesGoal(app.server, makeRepository({ ".gitignore": "out/\n", a: "a\n" }), 1);
  const first = await takeTurn(key, `mkdir out; pwd > out/where; echo idea > a; git stash -q; ${more}`, "ready");
  const aside = first.heldBack.find(({ why }) => why === "aside");
  expect(git(ownRepository(app.server, goal.branch), "show", `${aside.commit}:a`)).toBe("idea");
  await takeTurn(key, `[ "$(cat out/where)" = "$PWD" ] && git stash pop && ${WRITE_NOTE}`);
});

test("what a worker holds back is let through there after it has tidied, and not while it is away", async () => {
  const repo = makeRepository({ ".gitignore": "out/\n" });
  const { goal, key } = await prove(repo, "mkdir out && echo one > out/one && echo two > out/two && touch out/gone");
  const { heldBack } = await app.owner.get(`/cards/${key}`);
  expect(heldBack.map(({ path, worker }) => `${worker}:${path}`)).toEqual([
    "oak:out/gone",
    "oak:out/one",
    "oak:out/two",
  ]);
  const [{ folder }] = heldBack;
  expect(folder).toBe(join(worker.dataDir, "worktrees", basename(goal.branch), key, key));
  // Its next job tells the worker that the card has closed.
  await prove(repo, "true");
  await eventually(() => !existsSync(join(folder, "notes")));
  await app.owner.post(`/cards/${key}/let-through`, { path: "out/one" });
  expect(await landed(repo, goal, "out/one")).toBe("one");
  writeFiles(folder, { "out/gone": null });
  expect(await app.owner.refused(`/cards/${key}/let-through`, { path: "out/gone" })).toMatchObject({
    code: "not_found",
  });

  await worker.stop();
  const { detail } = await app.owner.refused(`/cards/${key}/let-through`, { path: "out/two" });
  expect(detail).toBe("out/two is on the worker oak, which is away. Start it, then try again.");
  worker = await worker.again();
  await app.owner.post(`/cards/${key}/let-through`, { path: "out/two" });
  expect(await landed(repo, goal, "out/two")).toBe("two");
});

test("an outside agent's folder is on the server, and letting its file through leaves the card with its worker", async () => {
  const repo = makeRepository({ ".gitignore": "out/\n" });
  const { goal, key } = await notesGoal(app.server, repo, 1);
  await takeTurn(key, `mkdir out; echo far | tee draft > out/far; ${more}`, "ready");
  const outside = await app.server.addAgent("outside");
  const { lease, workspace } = await outside.post(`/cards/${key}/claim`);
  writeFiles(workspace.path, { "out/near": "near\n", draft: "near\n" });
  await outside.post(`/cards/${key}/writeback`, {
    fence: lease.fence,
    summary: "More.",
    continuation: { type: "continue" },
  });
  const { heldBack } = await app.owner.card(key, (card) => card.heldBack.length === 2);
  expect(heldBack.map(({ path, worker }) => [path, worker])).toEqual([
    ["out/near", undefined],
    ["out/far", "oak"],
  ]);

  for (const { path } of heldBack) await app.owner.post(`/cards/${key}/let-through`, { path });
  expect((await historyOf(app.server, key, "card.placed")).map(({ data }) => data.worker)).toEqual(["oak"]);
  await takeTurn(key, WRITE_NOTE);
  expect([await landed(repo, goal, "out/near"), await landed(repo, goal, "out/far")]).toEqual(["near", "far"]);
});

test("a race runs on a worker, whose turn's diff can be watched", async () => {
  const latch = join(temporaryFolder("latch"), "open");
  await app.server.addAgent("half", agentThatWrites(signs.halfFix, signs.done));
  await app.server.addAgent(
    "whole",
    `${agentThatWrites(signs.wholeFix, signs.done)}; until [ -e ${latch} ]; do sleep 0.1; done`,
  );
  const repo = makeRepository(signs.files);
  const { goal, key } = await app.goal({ workspace: { repo }, checks: calculator.quickChecks }, signs.card);
  const { race } = await app.owner.post(`/cards/${key}/race`, { agents: ["half", "whole"] });
  const look = (query = "") => app.owner.get(`/cards/${race.entries[1].card}/diff${query}`);
  const seen = await eventually(look, ({ files }) => files.length === 3);
  expect(seen).toMatchObject({ live: true, worker: "oak", text: expect.stringContaining("zero has no sign") });
  expect(
    (
      await eventually(
        () => look("?path=src/sign.js"),
        ({ live }) => live,
      )
    ).files,
  ).toHaveLength(1);

  writeFileSync(latch, "");
  expect((await app.owner.card(key, "done")).race.ending).toContain("whole won: its entry passes the most");
  expect(await landed(repo, goal, "src/sign.js")).toContain("zero");
});
