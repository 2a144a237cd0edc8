import { expect, test } from "vitest";
import { eventually } from "../support/client";
import { takeTurn, useServer } from "../support/fixture";
import { calculator, commitFiles, git, makeRepository, testFile, writeFiles } from "../support/repository";

const app = useServer();
let peers = 0;
const peer = () => app.server.addAgent(`peer${++peers}`);
const done = { type: "done" };
const openGates = async (goal) => (await app.owner.get(`/gates?status=open&goal=${goal.key}`)).items;

/** Plays whatever comes next, until the goal stops or asks. `play` returns the writeback's fields. */
async function playAll(agent, goal, play) {
  for (;;) {
    const claim = await eventually(
      () => agent.post(`/goals/${goal.key}/claim`),
      ({ decision }) => decision !== "wait",
    );
    if (claim.decision !== "run") return claim;
    await agent.post(`/cards/${claim.card.key}/writeback`, {
      fence: claim.lease.fence,
      summary: "Played.",
      continuation: done,
      ...(await play(claim)),
    });
  }
}

const terms = { objective: "Add numbers", criteria: [{ text: "It adds", check: "true" }] };

test.each([
  ["invalid JSON", '{"cards": [', "not valid JSON"],
  [
    "a cyclic plan",
    {
      cards: [
        { id: "a", title: "A", dependsOn: ["b"] },
        { id: "b", title: "B", dependsOn: ["a"] },
      ],
    },
    "cycle",
  ],
  ["an empty plan", { cards: [] }, "the plan is empty"],
  ["a plan of 500 cards", { cards: Array(500).fill({ title: "Too many" }) }, "at most 50"],
])("%s gets a repair request, then a gate", async (_, result, complaint) => {
  const { goal } = await app.goal({ loop: "build", autopilot: false });
  const agent = await peer();
  await playAll(agent, goal, () => ({ result: terms }));
  await app.owner.post(`/gates/${(await openGates(goal))[0].key}/answer`, { option: "approve" });
  const requests = [];
  const last = await playAll(agent, goal, ({ packet }) => {
    requests.push(packet.lastFailure);
    return { result };
  });
  expect([last.decision, ...requests]).toEqual(["ask", null, expect.stringContaining(complaint)]);
  expect(await openGates(goal)).toMatchObject([{ card: `${goal.key}-2`, context: expect.stringContaining(complaint) }]);
  expect((await app.owner.get(`/goals/${goal.key}/cards`)).items).toHaveLength(2);
});

async function underCritique(files, fields = {}) {
  const repo = makeRepository(calculator.files);
  const settings = {
    workspace: { repo },
    checks: calculator.quickChecks,
    critics: true,
    agentCommands: "allow",
    quota: { concurrency: 3 },
  };
  const { goal, key } = await app.goal({ ...settings, ...fields }, "Mend add");
  const [author, critic] = [await peer(), await peer()];
  const { lease, workspace } = await author.post(`/cards/${key}/claim`);
  writeFiles(workspace.path, files);
  await author.post(`/cards/${key}/writeback`, { fence: lease.fence, summary: "MY REASONING", continuation: done });
  const { critique } = await app.owner.card(key, (card) => card.critique || card.column !== "verifying");
  const vote = async (...results) => {
    for (const [index, result] of results.entries()) {
      const { critics } = (await app.owner.card(key, (card) => card.critique.critics[index])).critique;
      await takeTurn(critic, critics[index], done, { result });
    }
    return app.owner.card(key, (card) => card.column !== "verifying");
  };
  return { repo, goal, key, author, critique, vote };
}
const [pass, reject] = ["pass", "reject"].map((verdict) => ({ verdict, reasons: `I ${verdict}.` }));

test("critics are other agents, blind to the author's reasoning, and two of three pass a card", async () => {
  const { author, critique, vote } = await underCritique(calculator.fix);
  expect((await author.refused(`/cards/${critique.critics[0]}/claim`)).code).toBe("not_eligible");
  expect(JSON.stringify(await app.owner.get(`/cards/${critique.critics[0]}/packet`))).not.toContain("MY REASONING");
  expect(await vote(pass, { ...reject, repro: "true" }, pass)).toMatchObject({
    grade: "proven",
    critique: { outcome: "passed" },
  });
});

test("one confirmed reproduction rejects whatever the vote", async () => {
  const card = await (await underCritique(calculator.fix)).vote(pass, {
    ...reject,
    repro: "grep -q Number src/add.js",
  });
  expect(card).toMatchObject({ column: "ready", failures: 1, reason: expect.stringContaining("confirmed") });
});

test("approving critics cannot pass a failed check", async () => {
  expect((await underCritique(calculator.falseFix)).critique).toBeNull();
  const { repo, goal, vote } = await underCritique(calculator.fix);
  const tip = commitFiles(repo, {
    "test/old.test.js": testFile(
      "add still subtracts",
      "assert.equal(add(3, 2), 1);",
      'import { add } from "../src/add.js";',
    ),
  });
  await eventually(
    () => app.owner.get(`/goals/${goal.key}`),
    (current) => current.tip === tip,
  );
  expect(await vote(pass, pass)).toMatchObject({ column: "ready", grade: null, verdict: { outcome: "failed" } });
});

test("with unproven: critics, a document lands as reviewed and a person accepts it in a batch", async () => {
  const { goal, key, vote } = await underCritique({ "README.md": "Adds.\n" }, { critics: false, unproven: "critics" });
  expect((await vote(pass, pass)).grade).toBe("reviewed");
  expect((await app.owner.get(`/goals/${goal.key}/efficiency`)).solved).toBe(0);
  expect((await app.owner.request("PATCH", `/goals/${goal.key}`, { status: "finished" })).status).toBe(409);
  await app.owner.post(`/gates/${(await openGates(goal))[0].key}/answer`, { option: "accept" });
  expect((await app.owner.get(`/cards/${key}`)).grade).toBe("accepted");
});

const holds = (file, name, expression) =>
  `node --input-type=module -e 'import { ${name} } from "./${file}"; process.exit(${expression} ? 0 : 1)'`;
const planted = [
  {
    title: "add subtracts",
    location: "src/add.js:1",
    symbols: ["add"],
    repro: holds("src/add.js", "add", "add(2, 3) === 5"),
  },
  {
    title: "twice squares",
    location: "src/twice.js:1",
    symbols: ["twice"],
    repro: holds("src/twice.js", "twice", "twice(3) === 6"),
  },
];
const noise = [
  { title: "Sums come out wrong", location: "./src/add.js:1", repro: holds("src/add.js", "add", "add(1, 1) === 2") },
  { title: "parseSum leaks", location: "src/add.js:1", symbols: ["parseSum"], repro: "false" },
  { title: "Feels slow", location: "package.json:1" },
];

async function converge(checks, { giveUp = false } = {}) {
  const repo = makeRepository({ ...calculator.files, "src/twice.js": "export const twice = (x) => x * x;\n" });
  const { goal } = await app.goal({
    loop: "converge",
    autopilot: false,
    agentCommands: "allow",
    workspace: { repo },
    checks,
  });
  const lenses = [];
  await playAll(await peer(), goal, async ({ card, workspace }) => {
    if (card.role?.name === "research")
      return { result: { practices: [{ text: "Test the edges." }], notFound: ["A standard."] } };
    if (card.role) {
      lenses.push(`${card.role.round} ${card.role.lens}`);
      const findings =
        card.role.round > 1
          ? []
          : { correctness: giveUp ? planted.slice(0, 1) : planted, robustness: noise }[card.role.lens];
      return { result: { experience: `Used it for ${card.role.lens}.`, findings } };
    }
    if (giveUp) return { continuation: { type: "ask", question: "Is it worth it?" } };
    if (card.title.startsWith("add")) {
      writeFiles(workspace.path, calculator.fix);
      return calculator.done;
    }
    writeFiles(workspace.path, { "src/twice.js": "export const twice = (x) => x + x;\n" });
    return { rootCause: { ...calculator.done.rootCause, symptomAt: "src/twice.js:1", causeAt: "src/twice.js:1" } };
  });
  return { goal, lenses };
}
const allRows = { ...calculator.quickChecks, lint: "node --check src/add.js", entry: "node src/add.js" };

test("Converge discards the invented, merges the reworded, proves the real, and stops after two empty reviews", async () => {
  const { goal, lenses } = await converge(allRows);
  const findings = (await app.owner.get(`/goals/${goal.key}/findings`)).items;
  expect(findings.map(({ status }) => status)).toEqual(["admitted", "admitted", "duplicate", "discarded", "watch"]);
  expect(findings[2].card).toBe(findings[0].card);
  for (const { card } of findings.slice(0, 2))
    expect(await app.owner.get(`/cards/${card}`)).toMatchObject({ kind: "fix", grade: "proven" });
  expect(lenses.slice(10)).toEqual(["3 correctness"]);

  const { loop, checklist } = await app.owner.get(`/goals/${goal.key}/loop`);
  expect(loop.ending).toMatchObject({ success: true, missing: [] });
  expect(checklist.map(({ ticked }) => ticked)).toEqual(Array(9).fill(true));
  expect(loop.reviews[0]).toMatchObject({
    changeRecord: expect.stringContaining("Landed as"),
    meetingRecord: expect.stringContaining("parseSum"),
  });
  expect(await app.owner.get(`/goals/${goal.key}/dashboard`)).toMatchObject({
    level: 100,
    rounds: 3,
    index: 33.3,
    findingsDiscarded: 1,
    reports: [{ level: 100, solved: 2 }, { level: 100 }, { level: 100 }],
  });
});

test("with a row skipped, Converge refuses to say clean and lists why", async () => {
  const { goal } = await converge({ ...allRows, lint: undefined });
  const { ending } = (await app.owner.get(`/goals/${goal.key}/loop`)).loop;
  expect(ending).toMatchObject({ success: false, missing: [expect.stringContaining("the lint row")] });
});

test("with a fix given up, Converge refuses to say clean and lists why", async () => {
  const { goal } = await converge(allRows, { giveUp: true });
  const [{ card }] = await openGates(goal);
  await app.owner.post(`/cards/${card}/move`, { column: "dropped", reason: "Too hard." });
  await playAll(await peer(), goal, () => ({ result: { experience: "Nothing new." } }));
  expect((await app.owner.get(`/goals/${goal.key}/loop`)).loop.ending).toMatchObject({
    success: false,
    missing: [`${card}: given up.`],
  });
});

test("an agent's reproduction stays pending until it is approved, and a quotation lets a person admit prose", async () => {
  const repo = makeRepository({ ...calculator.files, "guide.md": "先安装，\nthen never run it.\n" });
  const { goal } = await app.goal({ workspace: { repo } });
  const agent = await peer();
  const file = (finding) => agent.post(`/goals/${goal.key}/findings`, finding);
  const filed = [
    await file(planted[0]),
    await file({ title: "Odd advice", location: "guide.md:2", symbols: ["安装"], quote: "never  run it" }),
  ];
  expect(filed.map(({ status }) => status)).toEqual(["pending", "pending"]);
  expect((await file({ title: "Made up", location: "guide.md:1", quote: "always run it" })).status).toBe("discarded");
  expect((await file({ ...planted[0], location: "src/add.js:99" })).reason).toContain("no line 99");
  for (const { key, options } of await openGates(goal))
    await app.owner.post(`/gates/${key}/answer`, { option: options[0].id });
  const admitted = await Promise.all(
    filed.map(({ id }) =>
      eventually(
        () => agent.get(`/findings/${id}`),
        ({ card }) => card,
      ),
    ),
  );
  expect(await Promise.all(admitted.map(async ({ card }) => (await agent.get(`/cards/${card}`)).kind))).toEqual([
    "fix",
    "task",
  ]);
});

test("a goal that an agent proposes starts when a person approves it", async () => {
  const agent = await peer();
  const folder = makeRepository(calculator.files);
  const goal = await agent.post("/proposals", { objective: "Count words", autopilot: false, folder });
  expect(git(folder, "branch", "--list", "loopboard/*")).toBe("");
  expect((await agent.refused(`/goals/${goal.key}/findings`, planted[0])).status).toBe(409);
  expect((await agent.post(`/goals/${goal.key}/claim`)).decision).toBe("ask");
  await app.owner.post(`/gates/${(await openGates(goal))[0].key}/answer`, { option: "start" });
  expect((await agent.post(`/goals/${goal.key}/claim`)).packet.role).toBe("goal");
});

test("memory is searched by relevance in English and Chinese, and a role's prompt can be replaced", async () => {
  const lessons = ["Parsing dates fails without a time zone.", "解析日期时必须指定时区。", "Keep images small."];
  const [first] = await Promise.all(lessons.map((text) => app.owner.post("/memories", { text })));
  const search = async (words) =>
    (await app.owner.get(`/memories?search=${encodeURIComponent(words)}`)).items.map(({ text }) => text);
  expect([await search("parse a date"), await search("日期解析器")]).toEqual([[lessons[0]], [lessons[1]]]);
  const { key } = await app.goal({ roles: { executor: { prompt: "Be brief." } } }, "Parse the dates");
  await app.owner.patch(`/memories/${first.id}`, { kind: "failed" });
  expect(await app.owner.get(`/cards/${key}/packet`)).toMatchObject({
    instructions: "Be brief.",
    memory: [`[failed] ${lessons[0]}`],
  });
  await app.owner.request("DELETE", `/memories/${first.id}`);
  expect(await search("dates")).toEqual([]);
});
