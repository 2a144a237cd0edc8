import fc from "fast-check";
import { expect, test } from "vitest";
import { owner } from "@/lib/core/actor";
import { columns } from "@/lib/core/columns";
import { locateFinding, nextToLocate } from "@/lib/decisions/roles/findings";
import { finishTrial } from "@/lib/decisions/roles/trials";
import { renderFor } from "@/lib/messages/reader";
import { operations } from "@/lib/operations";
import { admit } from "@/lib/operations/admit";
import { memoryStore } from "../simulation/memory-store";
import { agentActor, GOAL, World } from "../simulation/world";

// All else that people and agents write here is Chinese, so any other English is the server's.
const titles = [
  "OTHER-1 is done. Reopen it first, by moving it to Ready.",
  "A person moved it here. The card was dropped. Twice",
  "The build is working",
  'Say "Accept them"; is required',
];
const names = ["甲", "乙"];
const finding = { title: titles[2], location: "甲:1", repro: "假" };
const results = {
  goal: [{ objective: "目", constraints: ["限"], criteria: [{ text: "行", check: "真" }] }, {}],
  planner: [{ cards: [{ title: titles[1] }] }, { cards: [] }],
  critic: [
    { verdict: "pass", reasons: "因" },
    { verdict: "reject", reasons: "因", repro: "假" },
  ],
  synthesis: [{ writeUp: "文" }],
  memory: [{ lessons: [{ text: "训" }] }],
  monitor: [{ report: "报" }],
  research: [{ practices: [{ text: "法" }] }],
  reviewer: [{ experience: "感" }, { experience: "感", findings: [finding] }],
};
const continuations = [
  ...Array(8).fill({ type: "done" }),
  { type: "continue" },
  { type: "handoff", note: "注", to: "乙" },
  { type: "replan", reason: "因" },
  { type: "ask", question: "哪个？" },
  { type: "monitor", command: "看", everySeconds: 5 },
  { type: "blocked", on: "SIM-2" },
  { type: "split", cards: [{ title: titles[0], check: "真" }] },
];
const endings = [
  { type: "exited", lastMessage: null },
  { type: "interrupted" },
  { type: "fault", fault: { kind: "crash", message: "坏" } },
];
const details = { reason: "因", question: { question: "为何？" }, monitor: { until: "2030-01-01T00:30:00Z" } };

async function step(world, pick) {
  const { running, gates, inTurn, keys } = await world.look((state) => ({
    running: [...state.cards.in("running")],
    gates: [...state.openGates],
    inTurn: state.cards.group("inTurn").filter((card) => !card.turns.lease),
    keys: state.cards.all.map(({ key }) => key),
  }));
  const [held, gate] = [pick(running), pick(gates)];
  if (held?.turns.lease) {
    const { holder, holderKind, fence } = held.turns.lease;
    const result = held.statement.role ? pick(results[held.statement.role.name]) : undefined;
    const continuation = held.statement.role ? { type: "done" } : pick(continuations);
    const writeback = { card: held.key, fence, summary: "述", continuation, result };
    await world.call({ kind: holderKind, name: holder }, "writeback", writeback);
  }
  for (const { key } of inTurn) await world.settle(key, { changed: true, ending: pick(endings) });
  await world.call(agentActor(pick(names)), "claimNext", {});
  await world.oracle(pick(["passed", "failed", "failed", "needs_person", "inconclusive", "conflict"]), ["甲"]);
  await world.engine.decide(GOAL, function* (state, context) {
    const [found, trial] = [nextToLocate(state), state.trials.find(({ approved }) => approved)];
    if (found) yield* locateFinding(state, found, "文", context);
    const ran = { status: pick(["passed", "failed"]), exitCode: 1, output: "出", artifact: null };
    if (trial) yield* finishTrial(state, trial.id, ran, context);
  });
  const option = gate && pick([gate.options[0], ...gate.options])?.id;
  if (gate && pick([0, 1])) await world.call(owner, "answer", { gate: gate.key, option, text: `答${gate.key}` });
  if (!pick([0, 1, 1, 1, 1, 1]))
    await world.call(owner, "move", { card: pick(keys), column: pick(columns), ...details });
  world.now += pick([1, 1, 1, 40, 400]) * 1000;
  await world.tick();
  return pick(keys);
}

const WRITTEN = new Set(
  (
    "reason next waitingOn action question context label consequence recommendation text detail summary stale " +
    "giveUpReport failure changeRecord meetingRecord line missing why what"
  ).split(" "),
);

function collect(value, into: Set<string>, field = ""): void {
  if (typeof value === "string" && WRITTEN.has(field)) into.add(value);
  if (typeof value !== "object" || value === null) return;
  if (value.kind === "role" && value.title) into.add(value.title);
  for (const [key, inner] of Object.entries(value)) {
    if (key !== "data") collect(inner, into, Array.isArray(value) ? field : key);
  }
}

async function textsOf(mode: object, seed: number): Promise<Set<string>> {
  const rolls = fc.sample(fc.noBias(fc.nat(9999)), { seed, numRuns: 2000 });
  const pick = (items) => items[(rolls.pop() ?? 0) % items.length];
  const world = new World(memoryStore(), 3_000_000);
  const agents = names.map((name) => ({ name, runner: null }));
  world.reader = "zh-CN";
  await world.open({ objective: "目", quota: { turns: 60, concurrency: 2, rounds: 3 }, ...mode }, agents);
  if (!("loop" in mode)) for (const title of titles) await world.call(owner, "createCard", { title });
  const texts = new Set<string>();
  for (let count = 0; count < 70; count++) {
    const card = await step(world, pick);
    for (const name of ["listMoves", "getCard"]) collect(await world.call(owner, name, { card }), texts);
    for (const name of ["listGates", "getGoal", "getLoop"]) collect(await world.call(owner, name, {}), texts);
  }
  collect(await world.events(owner), texts);
  return texts;
}

/** Two English words in a row. One alone is a field's or a product's name. */
const hasEnglish = (text: string): boolean => /[A-Za-z]{2,},? [a-z]{2,}/.test(text.replace(/`.*?`|\w+\.\w+/g, ""));

test("a simulated board has no English left, and titles that read like the server's sentences are kept", async () => {
  const modes = [
    {},
    {},
    { critics: true, unproven: "critics" },
    { review: "always" },
    { loop: "build" },
    { loop: "converge" },
  ];
  const texts = new Set<string>();
  for (const [seed, mode] of modes.entries()) for (const text of await textsOf(mode, seed)) texts.add(text);

  expect(texts.size).toBeGreaterThan(300);
  for (const title of titles) {
    expect([...texts].some((text) => text.includes(title))).toBe(true);
  }
  const withoutTitles = (text: string): string =>
    titles.reduce((rest, title) => rest.replaceAll(title, ""), text).replace("Checked again.", "");
  expect([...texts].filter((text) => hasEnglish(withoutTitles(text)) || text.includes("[object"))).toEqual([]);
});

test("bad input to any operation is refused in Chinese", () => {
  const refusals = new Set<string>();
  for (const operation of Object.values(operations)) {
    const fields = [...Object.keys(operation.input.shape), "extra"];
    for (const bad of [undefined, null, "", "?\0", "x".repeat(301), -1, 1e12, 0.5, [1], {}, { type: "x", kind: "x" }]) {
      for (const some of [fields, fields.toReversed()]) {
        try {
          admit(operation, Object.fromEntries(some.map((field) => [field, bad])), owner);
        } catch (error) {
          refusals.add(renderFor("zh")(error.problem.detail));
        }
      }
    }
  }
  expect(refusals.size).toBeGreaterThan(100);
  expect([...refusals].filter(hasEnglish)).toEqual([]);
});
