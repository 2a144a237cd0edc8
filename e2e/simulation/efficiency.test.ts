import Papa from "papaparse";
import { expect, test } from "vitest";
import { owner } from "@/lib/core/actor";
import { cardsBehind } from "@/lib/views/dashboard";
import { memoryStore } from "./memory-store";
import { agentActor, GOAL, World } from "./world";

/** The design's definitions, worked out from the log as the API gives it, with none of the product's code. */
function recount(events) {
  const cards = new Map();
  const totals = { rounds: 1, falseGreens: 0, ladderSteps: 0, turns: 0, tokens: 0 };
  for (const { type, card: key, data } of events) {
    const card = cards.get(key);
    if (type === "card.created")
      cards.set(key, { work: !data.parent && data.kind !== "role", started: data.column !== "backlog" });
    if (type === "card.moved" && data.to === "ready") card.started = true;
    if (type === "card.written_back" && data.continuation.type === "done") card.claimed = true;
    if (type === "verification.requested" && data.attempt) card.claimed = true;
    if (type === "card.completed") Object.assign(card, { grade: data.grade, stale: false });
    if (type === "card.reopened") Object.assign(card, { grade: null, cancelled: false });
    if (type === "card.dropped") card.cancelled = data.kind !== "given_up";
    if (type === "proof.staled" || type === "proof.checked") card.stale = !data.fresh;
    if (type === "round.closed") totals.rounds++;
    if (type === "lease.granted" && data.holderKind === "agent") totals.turns++;
    if (type === "usage.recorded") totals.tokens += data.inputTokens;
    if (type !== "attempt.failed") continue;
    card.failed = true;
    totals.ladderSteps++;
    if (data.attempt.falseGreen) totals.falseGreens++;
  }
  const all = [...cards.values()].filter((card) => card.work && card.started && !card.cancelled);
  const solved = all.filter((card) => ["proven", "accepted"].includes(card.grade) && !card.stale);
  const percent = (some) => expect.closeTo((some / all.length) * 100, 0.9);
  const { rounds, falseGreens, ladderSteps, turns, tokens } = totals;
  return {
    ...{ rounds, falseGreens, ladderSteps, total: all.length, solved: solved.length },
    level: percent(solved.length),
    index: percent(solved.length / rounds),
    claimedLevel: percent(all.filter((card) => card.claimed).length),
    plainLoopLevel: percent(solved.filter((card) => !card.failed).length),
    perSolvedCard: {
      turns: expect.closeTo(turns / solved.length),
      tokens: expect.closeTo(tokens / solved.length),
      costUsd: null,
    },
  };
}

async function busyGoal() {
  const world = new World(memoryStore(), Number.POSITIVE_INFINITY);
  await world.open({}, [{ name: "ada" }]);
  for (let number = 1; number <= 40; number++) {
    await world.call(owner, "createCard", {
      title: `=<b>Card</b> | ${number}`,
      column: number % 10 === 0 ? "backlog" : "ready",
    });
  }
  const turn = async (claim, continuation) => {
    const writeback = {
      card: claim.card.key,
      fence: claim.lease.fence,
      summary: "s",
      usage: { inputTokens: 700 },
      continuation,
    };
    await world.call(agentActor("ada"), "writeback", writeback);
    await world.settle(claim.card.key, { changed: true });
  };
  await world.call(owner, "move", { card: `${GOAL}-3`, column: "dropped", reason: "r", dropKind: "invalid" });
  for (let count = 0; count < 52; count++) {
    const claim = await world.call(agentActor("ada"), "claimNext", {});
    await turn(claim, count === 5 ? { type: "split", cards: [{ title: "Part" }] } : { type: "done" });
    while (await world.oracle(count % 2 === 0 ? "passed" : "failed", [`file${count % 14}`], count % 8 === 0));
  }
  return { world, turn, dashboard: () => world.call(owner, "getDashboard", {}) };
}

test("the dashboard's figures equal a separate calculation from the log, and each opens its cards", async () => {
  const { world, dashboard } = await busyGoal();

  const figures = await dashboard();
  expect(figures).toMatchObject(recount(await world.events(owner)));
  expect(new Set([figures.level, figures.claimedLevel, figures.plainLoopLevel, figures.index]).size).toBe(4);
  for (const figure of ["solved", "total"]) {
    expect(await world.look((state) => cardsBehind(state, { figure }))).toHaveLength(figures[figure]);
  }
});

test("splitting, parking or giving up a card never raises the level", async () => {
  const { world, turn, dashboard } = await busyGoal();
  const { level } = await dashboard();
  const [first, second, third] = (await world.call(owner, "listCards", { column: "ready" })).items.filter(
    (card) => !card.waitingOn && !card.parent,
  );
  await world.call(owner, "move", { card: first.key, column: "backlog" });
  await world.call(owner, "move", { card: second.key, column: "dropped", reason: "Too hard." });
  await turn(await world.call(agentActor("ada"), "claim", { card: third.key }), {
    type: "split",
    cards: [{ title: "Easy" }, { title: "Hard" }],
  });
  const [easy] = (await world.call(owner, "getCard", { card: third.key })).children;
  await turn(await world.call(agentActor("ada"), "claim", { card: easy }), { type: "done" });
  while (await world.oracle("passed", ["easy"]));
  expect([(await world.call(owner, "getCard", { card: easy })).grade, (await dashboard()).level]).toEqual([
    "proven",
    level,
  ]);
});

test("a title stays text in each export", async () => {
  const { world } = await busyGoal();
  const exported = async (format) => (await world.call(owner, "exportEfficiency", { format })).content;
  expect(Papa.parse(await exported("csv")).data.find(([key]) => key === `${GOAL}-1`)[1]).toBe("'=<b>Card</b> | 1");
  expect(await exported("markdown")).toContain("| =\\<b\\>Card\\</b\\> \\| 1 |");
  expect(await exported("html")).not.toMatch(/<b>|<script|https?:/);
});
