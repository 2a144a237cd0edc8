import { expect, test } from "vitest";
import { eventually } from "../support/client";
import { takeTurn, useServer } from "../support/fixture";
import { calculator, git, makeRepository, writeFiles } from "../support/repository";

const app = useServer();
const agents = (prefix, count) =>
  Promise.all(Array.from({ length: count }, (_, index) => app.server.addAgent(`${prefix}${index}`)));
const done = { summary: "Done.", continuation: { type: "done" } };

test("of 50 simultaneous claims on a card, one wins", async () => {
  const { key } = await app.goal({}, "Wanted");
  const replies = await Promise.all(
    (await agents("racer", 50)).map((agent) => agent.request("POST", `/cards/${key}/claim`)),
  );
  expect(replies.filter(({ status }) => status === 200)).toHaveLength(1);
  expect(replies.filter(({ status, body }) => status === 409 && body.code === "already_claimed")).toHaveLength(49);
});

test("thirty agents racing for a quota of ten turns start exactly ten, and a gate asks for more", async () => {
  const { goal } = await app.goal({ quota: { turns: 10, concurrency: 30 } }, ...Array(30).fill("Wanted"));
  const racers = await agents("spender", 30);
  const replies = await Promise.all(racers.map((agent) => agent.post(`/goals/${goal.key}/claim`)));
  expect(replies.filter(({ decision }) => decision === "run")).toHaveLength(10);
  expect(replies.filter(({ decision }) => decision === "ask")).toHaveLength(20);
  expect((await racers[0].refused(`/cards/${goal.key}-30/claim`)).code).toBe("quota_exhausted");

  const { items } = await app.owner.get(`/gates?status=open&goal=${goal.key}`);
  expect(items).toMatchObject([{ kind: "quota" }]);
  expect((await app.owner.refused(`/gates/${items[0].key}/answer`, { text: "yes, go on" })).field).toBe("option");
  await app.owner.post(`/gates/${items[0].key}/answer`, { option: "raise" });
  expect((await racers[0].get(`/goals/${goal.key}/next`)).decision).toBe("run");
});

test("an expired lease's writeback gets stale_fence, and its work is kept for a successor in another worktree", async () => {
  const repo = makeRepository(calculator.files);
  const { key } = await app.goal({ workspace: { repo } }, "Slow");
  const [late, successor] = await agents("slow", 2);
  const first = await late.post(`/cards/${key}/claim`, { ttlSeconds: 8 });
  writeFiles(first.workspace.path, { "half.txt": "half done" });
  await app.owner.card(key, "ready");
  expect((await late.refused(`/cards/${key}/writeback`, { fence: first.lease.fence, ...done })).code).toBe(
    "stale_fence",
  );

  const second = await successor.post(`/cards/${key}/claim`);
  expect(second.lease.fence).toBeGreaterThan(first.lease.fence);
  expect(second.workspace.path).not.toBe(first.workspace.path);
  expect(git(second.workspace.path, "show", "HEAD:half.txt")).toBe("half done");
  expect((await late.refused(`/cards/${key}/heartbeat`, { fence: first.lease.fence })).code).toBe("stale_fence");
  expect((await late.refused(`/cards/${key}/writeback`, { fence: second.lease.fence, ...done })).code).toBe(
    "forbidden",
  );
});

test("a heartbeat renews a lease and adds nothing to the log", async () => {
  const { goal, key } = await app.goal({}, "Long");
  const agent = await app.server.addAgent("beating");
  const { lease } = await agent.post(`/cards/${key}/claim`, { ttlSeconds: 60 });
  const { seq } = await agent.get(`/goals/${goal.key}`);
  await eventually(
    () => agent.post(`/cards/${key}/heartbeat`, { fence: lease.fence }),
    (card) => card.lease.expiresAt > lease.expiresAt,
  );
  expect((await agent.get(`/goals/${goal.key}`)).seq).toBe(seq);
});

test("a call to next that waits is answered when a back-off ends", async () => {
  const { goal, key } = await app.goal({}, "Nowhere");
  const agent = await app.server.addAgent("idler");
  await takeTurn(agent, key, { type: "continue" });
  expect((await agent.get(`/cards/${key}/events`)).items.map(({ type }) => type)).toContain("card.delayed");
  expect((await agent.get(`/goals/${goal.key}/next?wait=30`)).decision).toBe("run");
});

test("with one card gated the others go on, and a second agent finishes the first one's card from the packet alone", async () => {
  const repo = makeRepository(calculator.files);
  const fields = { objective: "Mend sums", workspace: { repo }, checks: calculator.quickChecks };
  const { goal, keys } = await app.goal(
    fields,
    { title: "Asked about", priority: 0 },
    { title: "add subtracts", kind: "fix" },
  );
  const [first, second] = await agents("relay", 2);
  await takeTurn(first, keys[0], { type: "ask", question: "Round or cut?" });

  const begun = await first.post(`/goals/${goal.key}/claim`);
  writeFiles(begun.workspace.path, { "test/sum.test.js": calculator.fix["test/sum.test.js"] });
  const continuation = { type: "handoff", to: "relay1", note: "In src/add.js, replace `a - b` with `a + b`." };
  await first.post(`/cards/${begun.card.key}/writeback`, {
    fence: begun.lease.fence,
    summary: "Wrote the test.",
    continuation,
  });
  expect((await first.get(`/cards/${keys[1]}`)).waitingOn).toBe("Waits for relay1");
  expect((await first.refused(`/cards/${keys[1]}/claim`)).code).toBe("not_eligible");

  const { packet, lease, workspace } = await second.post(`/goals/${goal.key}/claim`);
  const [, file, from, to] = /In (\S+), replace `(.+)` with `(.+)`/.exec(packet.handoff.note);
  writeFiles(workspace.path, { [file]: `${git(workspace.path, "show", `HEAD:${file}`).replace(from, to)}\n` });
  await second.post(`/cards/${packet.card.key}/writeback`, { fence: lease.fence, ...calculator.done });
  expect((await app.owner.card(keys[1], "done")).grade).toBe("proven");
  expect((await app.owner.get(`/cards/${keys[0]}`)).column).toBe("gated");
});

test("a packet stays within 8 KB, names what it cut, and can be fetched whole", async () => {
  const long = "很长的说明。".repeat(5000);
  const { key } = await app.goal(
    { objective: long, constraints: Array(100).fill(long.slice(0, 500)) },
    { title: "Long", body: long },
  );
  for (let count = 1; count <= 60; count++)
    await app.owner.post(`/cards/${key}/comments`, { text: `Decision ${count}: ${long.slice(0, 300)}` });
  const agent = await app.server.addAgent("reader");
  const { packet } = await agent.post(`/cards/${key}/claim`);
  expect(Buffer.byteLength(JSON.stringify(packet))).toBeLessThanOrEqual(8000);
  expect(packet.cut).toEqual(["objective", "constraints", "card", "decisions"]);
  expect(packet.decisions.at(-1).text).toContain("Decision 60");
  expect((await agent.get(`/cards/${key}/packet?full=true`)).card.body).toBe(long);
});

test("a split card is judged on its children's combined diff, and counts once", async () => {
  const repo = makeRepository(calculator.files);
  const { goal, key } = await app.goal({ workspace: { repo }, checks: calculator.quickChecks }, "Whole");
  const agent = await app.server.addAgent("splitter");
  const { children } = await takeTurn(
    agent,
    key,
    { type: "split", cards: [{ title: "Part" }] },
    { followUps: [{ title: "Later", column: "backlog" }] },
  );
  const { lease, workspace } = await agent.post(`/cards/${children[0]}/claim`);
  writeFiles(workspace.path, calculator.fix);
  await agent.post(`/cards/${children[0]}/writeback`, { fence: lease.fence, ...done });
  expect(await app.owner.card(key, "done")).toMatchObject({
    grade: "proven",
    verdict: { provingTests: [expect.stringContaining("adds two")] },
  });
  expect(await app.owner.get(`/goals/${goal.key}/efficiency`)).toMatchObject({ solved: 1, total: 1 });
});
