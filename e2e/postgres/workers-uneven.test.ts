import { rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { eventually } from "../support/client";
import { useServer } from "../support/fixture";
import { databaseFor } from "../support/postgres";
import { temporaryFolder } from "../support/temporary";
import {
  bareRemote,
  historyOf,
  notesGoal,
  post,
  printed,
  startWorker,
  WRITE_NOTE,
  workerRole,
} from "../workers/support";

const app = useServer();
const remote = bareRemote();
const commit = "git add -A && git -c user.name=A -c user.email=a@example.com commit -qm Work";
/** Only the worker `equipped` has what is in it. */
const tools = temporaryFolder("tools");
let options, plain, equipped;

beforeAll(async () => {
  writeFileSync(join(tools, "has"), '#!/bin/sh\ntest -f "$1"\n', { mode: 0o755 });
  options = { server: app.server.url, queueUrl: await workerRole(await databaseFor(app.server.dataDir)) };
  plain = await startWorker({ ...options, name: "plain" });
});
afterAll(() => Promise.all([plain.stop(), equipped?.stop()]));

async function dispatch(name, command, fields) {
  await app.server.addAgent(name, command, ["gpu"]);
  const made = await notesGoal(app.server, remote.url, 1, fields);
  await app.owner.post(`/cards/${made.key}/claim`, { agent: name });
  return made;
}

test("a turn whose folder is deleted under it is taken again, and the card says why", async () => {
  const go = join(temporaryFolder("marks"), "go");
  const vanish = `echo "Waiting "; until [ -e ${go} ]; do sleep 0.1; done`;
  const { key, goal } = await dispatch(
    "vanishing",
    `if [ $LOOPBOARD_FENCE = 1 ]; then ${vanish}; else ${WRITE_NOTE}; fi`,
  );
  await printed(app.server, key, "Waiting");
  rmSync(join(plain.dataDir, "worktrees", basename(goal.branch), key, key), { recursive: true });
  writeFileSync(go, "");
  expect(await app.owner.card(key, "done")).toMatchObject({ grade: "proven", failures: 0 });
  const [settled] = await historyOf(app.server, key, "turn.settled");
  expect(settled.data).toMatchObject({ work: null, changed: false });
  expect(JSON.stringify(await historyOf(app.server, key, "card.set_back"))).toContain("folder was deleted");
});

test("a writeback may name a commit that its worktree has left", async () => {
  const done = post("writeback", { summary: "That one.", commit: "'$named'", continuation: { type: "done" } });
  const leave = "named=$(git rev-parse HEAD) && git reset -q --hard HEAD~1";
  const { key } = await dispatch("naming", `${WRITE_NOTE} && ${commit} && ${leave} && ${done}`);
  expect((await app.owner.card(key, "done")).grade).toBe("proven");
});

test("a probe waits for the worker that has its files to restart", async () => {
  const watch = { type: "monitor", command: "cat out/status", everySeconds: 5 };
  const start = `mkdir out; echo running > out/status; ${post("writeback", { summary: "Watching.", continuation: watch })}`;
  const { key } = await dispatch("watching", start, { agentCommands: "allow" });
  await app.owner.card(key, ({ evidence }) => evidence.length > 0);
  await plain.stop();
  const waiting = await app.owner.card(key, ({ column, next }) => column !== "monitoring" || next.includes("plain"));
  plain = await plain.again();
  expect(waiting.column).toBe("monitoring");
  await app.owner.post(`/cards/${key}/move`, { column: "backlog" });
});

test("a check that cannot run on one worker goes to another, and a card's needs hold for its refresh", async () => {
  const env = { PATH: `${tools}:${dirname(process.execPath)}:/usr/bin:/bin` };
  // The worker that lacks the tool becomes the goal's usual checker.
  const { goal, key: first } = await dispatch("sharing", `echo $LOOPBOARD_CARD >> shared; ${WRITE_NOTE}`);
  await app.owner.card(first, "done");
  equipped = await startWorker({ ...options, name: "equipped", args: ["--capability", "gpu"], env });
  await eventually(async () => (await app.owner.get("/workers")).items.length === 2);
  const prove = async (fields) => {
    const { key } = await app.owner.post(`/goals/${goal.key}/cards`, { title: "Note", ...fields });
    await app.owner.post(`/cards/${key}/claim`, { agent: "sharing" });
    const card = await app.owner.card(key, ({ column }) => column === "done" || column === "gated");
    expect(card).toMatchObject({ column: "done", failures: 0 });
    return key;
  };
  await prove({ check: `has notes/${goal.key}-2` });

  const needy = await prove({ needs: ["gpu"], check: `command -v has || exit 1; test -f notes/${goal.key}-3` });
  await equipped.stop();
  await prove({ check: `test -f notes/${goal.key}-4` });
  await app.owner.card(first, ({ stale }) => !stale);
  expect(await historyOf(app.server, needy, "proof.checked")).toEqual([]);
  equipped = await equipped.again();
  expect(await app.owner.card(needy, ({ stale }) => !stale)).toMatchObject({ column: "done", failures: 0 });
});
