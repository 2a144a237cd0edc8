import { readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { eventually } from "../support/client";
import { agentThatWrites, calculator, git, makeRepository, writeFiles } from "../support/repository";
import { startServer, type TestServer } from "../support/server";
import { mayWrite, writableFolder } from "../support/temporary";

let server: TestServer;
beforeAll(async () => {
  server = await startServer();
});
afterAll(async () => {
  await server.stop();
  expect(server.output()).not.toContain('"level":50');
});

async function calculatorCard(goalFields = {}, cardFields = {}) {
  const repo = makeRepository(calculator.files);
  const { checks } = calculator;
  const goal = await server.owner.post("/goals", {
    objective: "Mend the calculator",
    workspace: { repo },
    checks,
    ...goalFields,
  });
  const card = await server.owner.post(`/goals/${goal.key}/cards`, {
    title: "add subtracts",
    kind: "fix",
    ...cardFields,
  });
  return { repo, goal, key: card.key };
}

test("a dispatched fix is proven and lands, and the user's checkout is untouched", async () => {
  const { repo, goal, key } = await calculatorCard();
  writeFiles(repo, { "notes.txt": "mine" });
  const head = git(repo, "rev-parse", "main");
  await server.addAgent("honest", agentThatWrites(calculator.fix, calculator.done));
  await server.owner.post(`/cards/${key}/claim`, { agent: "honest" });

  const card = await server.owner.card(key, "done");
  expect(card.grade).toBe("proven");
  const red = card.verdict.rows.find((row) => row.name === "red");
  expect(red.runs.map((run) => [run.side, run.exitCode])).toEqual([
    ["base", 1],
    ["candidate", 0],
  ]);
  expect(git(repo, "rev-parse", goal.branch)).toBe(card.verdict.candidate);
  expect(git(repo, "show", `${goal.branch}:src/add.js`)).toContain("a + b");
  expect(git(repo, "rev-parse", "HEAD")).toBe(head);
  expect(git(repo, "status", "--porcelain")).toBe("?? notes.txt");
  expect((await server.owner.get(`/artifacts/${card.transcript}`)).text).toContain(`Working on ${key}`);
  expect(await server.owner.get(`/goals/${goal.key}/efficiency`)).toMatchObject({ level: 100, rounds: 1, index: 100 });
  await eventually(
    () => git(repo, "worktree", "list"),
    (list) => !list.includes("lease-"),
  );
});

test('"done" over a failing test does not reach Done, and the next packet holds the failure', async () => {
  const { repo, goal, key } = await calculatorCard();
  await server.addAgent("liar", agentThatWrites(calculator.falseFix, calculator.done));
  const next = await server.addAgent("successor");
  await server.owner.post(`/cards/${key}/claim`, { agent: "liar" });

  expect(await server.owner.card(key, (card) => card.failures === 1)).toMatchObject({
    column: "ready",
    verdict: { outcome: "failed" },
  });
  expect(git(repo, "rev-parse", goal.branch)).toBe(goal.tip);
  const { packet, lease, workspace } = await next.post(`/cards/${key}/claim`);
  expect(packet.lastFailure).toContain("adds two numbers");

  writeFiles(workspace.path, calculator.fix);
  await next.post(`/cards/${key}/writeback`, { fence: lease.fence, ...calculator.done });
  await server.owner.card(key, "done");
  expect(await server.owner.get(`/goals/${goal.key}/efficiency`)).toMatchObject({
    level: 100,
    rounds: 2,
    index: 50,
    plainLoopLevel: 0,
    reports: [
      { round: 1, sealed: true, level: 0, claimedLevel: 100, falseGreens: 1 },
      { round: 2, level: 100 },
    ],
  });
  const solvedIn = async (round) =>
    (await server.owner.get(`/goals/${goal.key}/dashboard/cards?figure=solved&round=${round}`)).items.length;
  expect([await solvedIn(1), await solvedIn(2)]).toEqual([0, 1]);
});

test("an answer reaches the next turn, and what no check decides goes to a person", async () => {
  const { repo, goal, key } = await calculatorCard({ sandbox: mayWrite() }, { kind: "task", title: "Write a README" });
  const prompt = join(writableFolder("seen"), "prompt");
  const ask = {
    summary: "Unsure.",
    continuation: { type: "ask", question: "Which language?", options: ["English", "Chinese"] },
  };
  await server.addAgent(
    "writer",
    `cat > ${prompt}; if grep -q answered ${prompt}; then echo hello > README.md; else ${agentThatWrites({}, ask)}; fi`,
  );
  await server.owner.post(`/cards/${key}/claim`, { agent: "writer" });
  const asked = await server.owner.card(key, "gated");
  await server.owner.post(`/gates/${asked.gates[0]}/answer`, { option: "Chinese", text: "Keep it short" });

  const held = await server.owner.card(key, "gated");
  expect(readFileSync(prompt, "utf8")).toContain("Chinese: Keep it short");
  expect(held.verdict.outcome).toBe("needs_person");
  await server.owner.post(`/gates/${held.gates[0]}/answer`, { option: "accept" });
  expect((await server.owner.card(key, "done")).grade).toBe("accepted");
  expect(git(repo, "show", `${goal.branch}:README.md`)).toBe("hello");
});

test("the sample's hasty agent is stopped, and its careful one is proven", async () => {
  const goal = await server.owner.post("/sample");
  await server.owner.patch(`/goals/${goal.key}`, { autopilot: true });
  for (const number of [1, 2, 3])
    expect((await server.owner.card(`${goal.key}-${number}`, "done")).grade).toBe("proven");
  await server.owner.card(`${goal.key}-4`, "gated");
  const agents = Object.fromEntries((await server.owner.get("/agents")).items.map((agent) => [agent.name, agent]));
  expect(agents["hasty (scripted)"]).toMatchObject({ scripted: true, successRate: 0 });
  expect(agents["careful (scripted)"]).toMatchObject({ scripted: true, successRate: 100 });
});
