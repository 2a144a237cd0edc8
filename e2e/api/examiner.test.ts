import { readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { eventually } from "../support/client";
import { agentThatWrites, calculator, makeRepository, testFile } from "../support/repository";
import { startServer, type TestServer } from "../support/server";
import { mayWrite, writableFolder } from "../support/temporary";

const adds = (name: string, call: string, sum: number) =>
  testFile(name, `assert.equal(${call}, ${sum});`, 'import * as sums from "../src/add.js";\n');

/** It mends the sums that its own test names, and still subtracts a negative number. */
const halfFix = { ...calculator.fix, "src/add.js": "export const add = (a, b) => a + Math.abs(b);\n" };
const cases = [
  { path: "test/guess.test.js", content: adds("a guessed name", "sums.addAll([1, 2])", 3) },
  { path: "test/negative.test.js", content: adds("adds a negative number", "sums.add(5, -2)", 3) },
];

let server: TestServer;
beforeAll(async () => {
  server = await startServer();
});
afterAll(() => server.stop());

/** The author's second turn is `mend`. The examiner leaves all that it can see in `seen`. */
async function examined(name: string, mend: string) {
  const { owner } = server;
  const seen = writableFolder("seen");
  const author = `if grep -q "adds a negative number" "$LOOPBOARD_PACKET"; then ${mend}; else ${agentThatWrites(halfFix, calculator.done)}; fi`;
  const look = `{ cat "$LOOPBOARD_PACKET" src/* test/*; ls -a; for objects in ${server.dataDir}/repositories/*/objects; do ls $objects/*; done; } > ${seen}/all 2>&1`;
  const result = { summary: "Two cases.", continuation: { type: "done" }, result: { cases } };
  await owner.post("/agents", { name: `${name}-author`, runner: { kind: "shell", command: author } });
  await owner.post("/agents", {
    name: `${name}-examiner`,
    runner: { kind: "shell", command: `${look}; ${agentThatWrites({}, result)}` },
  });
  const goal = await owner.post("/goals", {
    ...{ objective: name, workspace: { repo: makeRepository(calculator.files) }, checks: calculator.checks },
    ...{ examiner: true, autopilot: true, sandbox: mayWrite() },
    roles: { executor: { agent: `${name}-author` }, examiner: { agent: `${name}-examiner` } },
  });
  const { key } = await owner.post(`/goals/${goal.key}/cards`, { title: "add subtracts", kind: "fix" });
  const card = await eventually(
    () => owner.get(`/cards/${key}`),
    ({ column }) => column === "done" || column === "gated",
    90_000,
  );
  return { card, seen: readFileSync(join(seen, "all"), "utf8") };
}

test("an examiner that sees only the base catches half a fix, and the whole fix then lands", async () => {
  const { card, seen } = await examined("mends", agentThatWrites(calculator.fix, calculator.done));
  expect(card).toMatchObject({ grade: "proven", failures: 1 });
  expect(card.attempts[0].failure).toMatch(/misses a case.*sums\.add\(5, -2\)/s);
  expect(card.attempts[0].output).toContain("7 !== 3");
  expect(card.verdict.files).toEqual(Object.keys(calculator.fix));
  expect(card.verdict.rows.at(-1)).toMatchObject({
    name: "examined",
    status: "passed",
    detail: expect.stringMatching(/^1 case .*Not counted.*test\/guess\.test\.js/),
  });
  expect(seen).toMatch(/add gives the sum.*a - b/s);
  expect(seen).not.toMatch(/Math\.abs|adds two numbers|add now adds|sum\.test|^\.git$|[0-9a-f]{38}/m);
}, 120_000);

test("a person decides a miss that its author disputes", async () => {
  const continuation = { type: "done", dispute: "The card is about positive numbers." };
  const { card } = await examined("disputes", agentThatWrites(halfFix, { ...calculator.done, continuation }));
  const gate = await server.owner.get(`/gates/${card.gates[0]}`);
  expect(gate.context).toMatch(/about positive numbers.*sums\.add\(5, -2\)/s);
  await server.owner.post(`/gates/${gate.key}/answer`, { option: "accept" });
  expect(await server.owner.card(card.key, "done")).toMatchObject({ grade: "accepted" });
}, 120_000);

test("it is on for a loop once an agent has a model, and otherwise off", async () => {
  const { owner } = server;
  const examiner = async (more) =>
    (await owner.post("/goals", { objective: "Sums", autopilot: false, ...more })).examiner;
  expect(await examiner({ loop: "build" })).toBe(false);
  const runner = { kind: "llm", provider: "openai-compatible", model: "none", baseUrl: `${server.url}/unused` };
  await owner.post("/agents", { name: "model", runner });
  expect(await examiner({ loop: "build" })).toBe(true);
  expect(await examiner({ loop: "build", examiner: false })).toBe(false);
  expect(await examiner({})).toBe(false);
});
