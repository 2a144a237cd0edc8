import { join } from "node:path";
import { afterAll, afterEach, beforeAll, expect, test } from "vitest";
import { eventually } from "../support/client";
import { git } from "../support/repository";
import { startServer } from "../support/server";
import { mayWrite } from "../support/temporary";
import { fileSizeLimit, mountSmallDisk } from "./support/disk";
import { checks, everyItem, makeProject, outcome, pause, provenBlameless, work } from "./support/project";

const disk = mountSmallDisk();
let server;

beforeAll(async () => {
  server = await startServer({ dataDir: disk ? join(disk.path, "data") : undefined });
});
afterEach(() => disk?.free());
afterAll(async () => {
  await server.stop();
  disk?.unmount();
});

test.runIf(process.platform === "linux")("writes get a 503 that names the cause, and none is lost", async () => {
  const { owner } = server;
  const goal = await owner.post("/goals", { objective: "Write" });
  const cards = `/goals/${goal.key}/cards`;
  const space = disk ?? fileSizeLimit(server.process.pid);
  const acknowledged = [(await owner.post(cards, { title: "Before" })).title];
  const create = (title) =>
    owner.request("POST", cards, { title, body: "x".repeat(8000) }, { "idempotency-key": title });
  const titles = async () => (await everyItem(owner, cards)).map(({ title }) => title);

  space.fill();
  let refused;
  for (let count = 0; !refused; count++) {
    const reply = await create(`Card ${count}`);
    if (reply.status < 300) acknowledged.push(reply.body.title);
    else refused = { ...reply, title: `Card ${count}` };
  }
  expect(refused).toMatchObject({ status: 503, body: { code: "unavailable" } });
  expect(refused.body.detail).toMatch(disk ? /disk is full/ : /disk I\/O error/);
  expect(await titles()).toEqual(acknowledged);
  if (disk) expect((await owner.request("GET", `/goals/${goal.key}/archive`)).body.code).toBe("unavailable");

  space.free();
  expect((await create(refused.title)).status).toBeLessThan(300);
  server = await server.restart("SIGKILL");
  expect(await titles()).toEqual([...acknowledged, refused.title]);
});

async function dispatch(name, command, before) {
  await server.addAgent(name, command);
  const repo = makeProject();
  const goal = await server.owner.post("/goals", {
    objective: name,
    workspace: { repo },
    checks: checks(before),
    sandbox: mayWrite(),
  });
  const { key } = await server.owner.post(`/goals/${goal.key}/cards`, { title: name });
  await server.owner.post(`/cards/${key}/claim`, { agent: name });
  return { key, branch: goal.branch, landed: () => git(repo, "show", `${goal.branch}:src/${key}.txt`) };
}

test.runIf(disk)("turns and checks that meet the full disk are done again, and count against nobody", async () => {
  const [crashing, careless, candidate, base] = [pause(), pause(), pause(), pause()];
  const after = { crashing: pause(), careless: pause(), candidate: pause(), base: pause() };
  const passed = (name) => `trap '${after[name].command}' EXIT`;
  const scribble = "head -c 100000 /dev/zero > scribble";
  const onBase = '[ "$(ls src | wc -l)" -eq 1 ]';
  const cards = await Promise.all([
    dispatch("crashing", `${passed("crashing")}; ${crashing.command} && ${work}`),
    // It takes no notice of the failed write, and says that it is done.
    dispatch("careless", `${passed("careless")}; ${careless.command}; ${work}; true`),
    dispatch("candidate", work, `if ! ${onBase}; then ${passed("candidate")}; ${candidate.command} && ${scribble}; fi`),
    dispatch("base", work, `if ${onBase}; then ${passed("base")}; ${base.command} && ${scribble}; fi`),
  ]);
  const pauses = [crashing, careless, candidate, base];
  await Promise.all(pauses.map(({ reached }) => reached()));
  disk.fill();
  for (const { release } of pauses) release();
  await Promise.all(Object.values(after).map(({ reached }) => reached()));
  for (const { release } of Object.values(after)) release();
  // Each goal says that it waits for room.
  await eventually(server.output, (output) => cards.every(({ branch }) => output.includes(`"branch":"${branch}"`)));
  disk.free();

  for (const { key, landed } of cards) {
    expect(await outcome(server.owner, key)).toEqual(provenBlameless);
    expect(landed()).toBe("made");
  }
});
