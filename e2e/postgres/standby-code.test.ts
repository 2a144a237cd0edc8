import { randomBytes } from "node:crypto";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { cli } from "../doors/support";
import { eventually } from "../support/client";
import { query, temporaryDatabase } from "../support/postgres";
import { commitFiles, git, makeRepository, writeFiles } from "../support/repository";
import { ownerToken, startServer } from "../support/server";
import { temporaryFolder } from "../support/temporary";
import { bareRemote, historyOf, notesGoal, ownRepository, post, refsOf, WRITE_NOTE } from "../workers/support";

/** Each takeover is by a server with an empty data folder, and the last one's is gone, as with its machine. */
async function install() {
  const env = { LOOPBOARD_DATABASE_URL: await temporaryDatabase() };
  const app = {
    databaseUrl: env.LOOPBOARD_DATABASE_URL,
    server: await startServer({ env }),
    async takeOver(meanwhile = () => {}) {
      await app.server.stop("SIGKILL");
      expect(app.server.output()).not.toMatch(/"level":50/);
      await meanwhile();
      rmSync(app.server.dataDir, { recursive: true });
      app.server = await startServer({ env });
    },
    async turn(key, agent, column) {
      await app.server.owner.post(`/cards/${key}/claim`, { agent });
      await eventually(async () => (await historyOf(app.server, key, "turn.settled")).length);
      return app.server.owner.card(key, column);
    },
    async show({ key, branch }, path) {
      const { tip } = await app.server.owner.get(`/goals/${key}`);
      return git(ownRepository(app.server, branch), "show", `${tip}:${path}`);
    },
  };
  onTestFinished(() => app.server.stop());
  const more = post("writeback", { summary: "More to do.", continuation: { type: "continue" } });
  await app.server.addAgent("drafter", `echo draft > draft; ${more}`);
  await app.server.addAgent("scribe", WRITE_NOTE);
  return app;
}

function emptyRemote() {
  const path = temporaryFolder("remote");
  git(path, "init", "-q", "--bare", "-b", "main");
  return { path, url: `file://${path}` };
}

function plainFolder() {
  const folder = temporaryFolder("plain");
  writeFiles(folder, { "README.md": "Notes.\n" });
  return folder;
}

test("a standby has the landed and the unfinished work of every kind of workspace, and no remote changes", async () => {
  const app = await install();
  const [remote, empty] = [bareRemote(), emptyRemote()];
  const before = refsOf(remote.path);
  const made = [];
  for (const repo of [remote.url, empty.url, makeRepository({ a: "a\n" }), plainFolder()]) {
    const { goal, keys } = await notesGoal(app.server, repo, 2);
    await app.turn(keys[0], "scribe", "done");
    await app.turn(keys[1], "drafter", "ready");
    made.push({ goal, keys });
  }
  const untouched = await notesGoal(app.server, emptyRemote().url, 1);

  await app.takeOver();
  for (const { goal, keys } of made) {
    expect(await app.turn(keys[1], "scribe", "done")).toMatchObject({ grade: "proven", failures: 0 });
    expect([await app.show(goal, "draft"), await app.show(goal, `notes/${keys[0]}`)]).toEqual(["draft", keys[0]]);
  }
  expect((await app.turn(untouched.key, "scribe", "done")).grade).toBe("proven");
  expect([refsOf(remote.path), refsOf(empty.path)]).toEqual([before, ""]);
});

test("a standby carries on though the user has force-pushed, and each file is stored once", async () => {
  const app = await install();
  const remote = emptyRemote();
  const mine = makeRepository({ weights: randomBytes(1_500_000).toString("hex") });
  commitFiles(mine, { mistake: "oops\n" });
  git(mine, "push", "-q", remote.path, "main");
  const { goal, keys } = await notesGoal(app.server, remote.url, 2);
  await notesGoal(app.server, remote.url, 1);
  await app.server.addAgent("trainer", `head -c 1700000 /dev/urandom > notes.dat; ${WRITE_NOTE}`);
  await app.turn(keys[0], "trainer", "done");
  const [{ bytes }] = await query(app.databaseUrl, "SELECT sum(length(bytes))::int AS bytes FROM loopboard_code.part");
  expect(Math.round(bytes / 1_700_000)).toBe(2);

  await app.takeOver(() => {
    git(mine, "checkout", "-q", "--orphan", "anew");
    commitFiles(mine, { mistake: null, weights: null, fresh: "fresh\n" });
    git(mine, "push", "-q", "--force", remote.path, "anew:main");
    git(remote.path, "gc", "-q", "--prune=now");
  });
  expect((await app.turn(keys[1], "scribe", "done")).grade).toBe("proven");
  expect(await app.show(goal, "mistake")).toBe("oops");
  // Asking for a merge reads the user's branch at once.
  await app.server.owner.post(`/goals/${goal.key}/merge`);
  expect((await app.show(goal, "")).split("\n").slice(2)).toEqual(["fresh", "notes.dat", "notes/"]);
  expect(await app.show(goal, `notes/${keys[0]}`)).toBe(keys[0]);
});

test("a standby has the LFS files of a turn, and what a person let through", async () => {
  const app = await install();
  const repo = makeRepository({ ".gitignore": "out/\n", ".gitattributes": "*.bin filter=lfs -text\n" });
  await app.server.addAgent("baker", `mkdir out; echo table > out/table; echo baked > new.bin; ${WRITE_NOTE}`);
  const remote = emptyRemote();
  git(repo, "push", "-q", remote.path, "main");
  const { goal, key } = await notesGoal(app.server, remote.url, 1);
  await app.turn(key, "baker", "done");
  await app.server.owner.post(`/cards/${key}/let-through`, { path: "out/table" });

  await app.takeOver();
  await eventually(() => app.show(goal, "out/table").catch(() => null));
  expect(await app.show(goal, "new.bin")).toContain("oid sha256:");
  const { path } = await app.server.owner.post(`/cards/${key}/folder`);
  expect(readFileSync(join(path, "new.bin"), "utf8")).toBe("baked\n");
});

test("a standby reads the commits that 0.1.0 left only on the remote, and then needs them there no more", async () => {
  const app = await install();
  const remote = bareRemote();
  const { goal, keys } = await notesGoal(app.server, remote.url, 3);
  await app.turn(keys[0], "scribe", "done");
  await app.turn(keys[1], "drafter", "ready");
  const own = ownRepository(app.server, goal.branch);
  await app.takeOver(async () => {
    git(own, "push", "-q", remote.path, "refs/loopboard/*:refs/loopboard/*");
    await query(app.databaseUrl, "DROP SCHEMA loopboard_code CASCADE");
  });
  expect((await app.turn(keys[2], "scribe", "done")).grade).toBe("proven");

  await app.takeOver(() => {
    writeFileSync(join(remote.path, "packed-refs"), "");
    rmSync(join(remote.path, "refs/loopboard"), { recursive: true });
  });
  expect((await app.turn(keys[1], "scribe", "done")).grade).toBe("proven");
  expect(await app.show(goal, "draft")).toBe("draft");
});

test("a standby has the commits of a goal that was loaded from a file", async () => {
  const [source, app] = [await install(), await install()];
  const { goal, key } = await notesGoal(source.server, plainFolder(), 1);
  await source.turn(key, "scribe", "done");
  const file = join(temporaryFolder("export"), "goal.tar.gz");
  const at = ({ server }) => cli({ LOOPBOARD_URL: server.url, LOOPBOARD_TOKEN: ownerToken });
  expect(await at(source)(["export-goal", goal.key, file])).toMatchObject({ exitCode: 0 });
  expect(await at(app)(["load-goal", file])).toMatchObject({ exitCode: 0 });

  await app.takeOver();
  const loaded = await app.server.owner.get(`/goals/${goal.key}`);
  await eventually(
    () => app.show(loaded, `notes/${key}`).catch(() => null),
    (note) => note === key,
  );
});
