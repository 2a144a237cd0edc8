import { ok } from "node:assert/strict";
import fc from "fast-check";
import { expect, test } from "vitest";
import { owner } from "@/lib/core/actor";
import { tick } from "@/lib/decisions/board/tick";
import { noticeUserCommit } from "@/lib/decisions/landing/history";
import { judge } from "@/lib/decisions/landing/judge";
import { finishLanding, ownJobs, recordChange, tipJob } from "@/lib/decisions/landing/queue";
import { recordOwnRows, recordStack } from "@/lib/decisions/landing/stack";
import { say } from "@/lib/messages/message";
import { findCard } from "@/lib/model/state";
import { isPartial } from "@/lib/model/verdict";
import { checkReplay, checkState } from "./invariants";
import { memoryStore } from "./memory-store";
import { agentActor, GOAL, World } from "./world";

const ada = agentActor("ada");
const keyOf = (index) => `${GOAL}-${index + 1}`;

/**
 * The real engine and queue, over a git in which a tree is the set of changes that it holds. A card's `trait` says what
 * is wrong with it, and `other` is the card that it conflicts or breaks with.
 */
class Landing {
  world = new World(memoryStore(), Number.POSITIVE_INFINITY);
  trees = new Map<string, string[]>();
  /** The commits on which the whole suite ran. */
  checked = new Set<string>();
  /** Jobs that have read their input, by id. */
  running = new Map();
  /** By entry of the queue, how many checks on the tip it has seen end. */
  waited = new Map<number, number>();
  suiteRuns = 0;
  flakes = 0;

  constructor(readonly cards: { trait: string; other: number }[]) {}

  async open() {
    await this.world.open({ quota: { concurrency: 50, turns: 1000 } }, [{ name: "ada" }]);
    for (const [index] of this.cards.entries()) await this.world.call(owner, "createCard", { title: `Card ${index}` });
    const tip = await this.world.look(({ tip }) => tip);
    this.trees.set(tip, []);
    this.checked.add(tip);
  }

  commit(changes) {
    const commit = this.world.commit();
    this.trees.set(commit, changes);
    return commit;
  }

  cardOf = (key) => this.cards[Number(key.split("-")[1]) - 1];

  /** Whether the two clash in this way, whichever of them names the other. */
  clash = (trait, a, b) =>
    a !== b &&
    [
      [a, b],
      [b, a],
    ].some(
      ([one, two]) => this.cardOf(one)?.trait === trait && keyOf(this.cardOf(one).other % this.cards.length) === two,
    );

  conflicts = (key, commit) => this.trees.get(commit).some((other) => this.clash("conflicts", key, other));

  isBroken(commit) {
    const tree = this.trees.get(commit);
    return tree.some((key) => this.cardOf(key)?.trait === "breaks" || tree.some((b) => this.clash("pairs", key, b)));
  }

  suite(commit) {
    this.suiteRuns++;
    this.checked.add(commit);
    if (this.isBroken(commit)) return "failed";
    if (this.flakes === 0) return "passed";
    this.flakes--;
    return "flaky";
  }

  verify({ tip, card: { key }, willStack }) {
    if (this.conflicts(key, tip)) return { conflict: ["shared.js"] };
    const { trait } = this.cardOf(key);
    const candidate = this.commit([...new Set([...this.trees.get(tip), key])]);
    const isOwnOnly = willStack && trait !== "asks" && trait !== "cannotNarrow";
    const ran = isOwnOnly ? "skipped" : this.suite(candidate);
    const status = ran === "flaky" ? "needs_person" : ran;
    const rows = [
      { name: "scope", status: trait === "asks" ? "needs_person" : "passed", detail: "Scope.", runs: [] },
      { name: "run", status, detail: isOwnOnly ? say("row.leftToStack") : "Suite.", runs: [] },
    ];
    const outcome = ["failed", "needs_person"].find((bad) => rows.some((row) => row.status === bad)) ?? "passed";
    const flakyTests = ran === "flaky" ? ["coin"] : [];
    const unused = { diffArtifact: null, provingTests: [], metric: null, limits: [] };
    return { verdict: { outcome, summary: outcome, rows, base: tip, candidate, files: [key], flakyTests, ...unused } };
  }

  stack({ stack: { tip }, members }) {
    const commits = [];
    for (const { id, claim } of members) {
      const parent = commits.at(-1)?.commit ?? tip;
      if (!this.conflicts(claim.key, parent))
        commits.push({ id, commit: this.commit([...this.trees.get(parent), claim.key]) });
      else if (commits.length === 0) break;
    }
    const passes = commits.length > 0 && this.suite(commits.at(-1).commit) === "passed";
    const shared = { rows: [{ name: "run", status: "passed", detail: "Suite.", runs: [] }], limits: [] };
    return { commits, check: { cards: passes ? commits.map(() => shared) : null, sandboxed: true } };
  }

  change({ tip, change }) {
    const tree = this.trees.get(tip);
    const candidate = this.commit(
      change.type === "sync" ? [...tree, "user"] : tree.filter((key) => key !== change.card),
    );
    this.checked.add(candidate);
    return { candidate, files: [], rows: [], merged: [] };
  }

  /** As the scheduler does: it starts the jobs that the state calls for, and drops the rest. */
  reconcile(state) {
    const onTip = tipJob(state);
    const wanted = [
      ...(state.landing ? [{ id: "land", input: () => ({ commit: state.landing.commit }) }] : []),
      ...(onTip ? [{ ...onTip, id: `tip/${onTip.id}` }] : []),
      ...ownJobs(state),
    ];
    this.running = new Map(
      wanted.map(({ id, entry, input }) => [
        id,
        this.running.get(id) ?? { entry, ...structuredClone(input()), own: !!entry },
      ]),
    );
  }

  *finish(id, state, context) {
    const job = this.running.get(id);
    this.running.delete(id);
    if (id === "land") return yield* finishLanding(state, job.commit, context);
    if (job.own) return yield* recordOwnRows(state, job.entry, this.verify(job.verify), context);
    for (const entry of state.queue) this.waited.set(entry.id, (this.waited.get(entry.id) ?? 0) + 1);
    if (job.stack) yield* recordStack(state, this.stack(job));
    else if (job.verify) yield* judge(state, findCard(state, job.verify.card.key), this.verify(job.verify), context);
    else yield* recordChange(state, job.entry, this.change(job.change), context);
  }

  async writeBack(card) {
    if (!card) return;
    const { lease } = await this.world.call(ada, "claim", { card });
    if (!lease) return;
    await this.world.call(ada, "writeback", { card, fence: lease.fence, summary: "s", continuation: { type: "done" } });
    await this.world.settle(card, { changed: true });
  }

  async step(action, pick = 0) {
    const { world } = this;
    const one = (items) => items[pick % items.length];
    const inColumn = (column) => world.look(({ cards }) => one(cards.in(column))?.key);
    if (action === "job" && this.running.size > 0) {
      const id = one([...this.running.keys()]);
      await world.engine.decide(GOAL, (state, context) => this.finish(id, state, context));
    } else if (action === "turn") await this.writeBack(await inColumn("ready"));
    else if (action === "answer") {
      const gate = await world.look(({ openGates }) => one([...openGates]));
      const option = gate?.options.find(({ id }) => id === "accept" || id === "quarantine")?.id;
      if (option) await world.call(owner, "answer", { gate: gate.key, option });
    } else if (action === "revert")
      await world.call(owner, "move", { card: await inColumn("done"), column: "ready", reason: "No.", revert: true });
    else if (action === "withdraw")
      await world.call(owner, "comment", { card: await inColumn("verifying"), text: "Wait." });
    else if (action === "amend") await world.call(owner, "amendGoal", { objective: `Land ${world.commit()}` });
    else if (action === "commit") await world.engine.decide(GOAL, (state) => noticeUserCommit(state, world.commit()));
    else if (action === "flake") this.flakes++;
    else if (action === "kill") {
      this.running.clear();
      await world.restart();
      await world.engine.decide(GOAL, tick);
    }
    await world.look((state, context) => {
      this.reconcile(state);
      this.check(state, context);
    });
  }

  check(state, context) {
    checkState(state, context);
    const branch = state.landing?.commit ?? state.tip;
    ok(this.checked.has(branch) && !this.isBroken(branch), "the branch is on a tree whose suite passed");
    ok(state.queue.length === 0 || this.running.size > 0, "a queue is never at a stand");
    for (const { key, attempts, proof, place } of state.cards.all) {
      const isGuilty = () =>
        this.cardOf(key).trait === "breaks" || state.cards.all.some((b) => this.clash("pairs", key, b.key));
      ok(attempts.failures === 0 || isGuilty(), `${key} is innocent, and has no failure`);
      ok(!proof.verdict || !isPartial(proof.verdict), "only a whole verdict is recorded");
      ok(place.column !== "done" || this.trees.get(branch).includes(key), "what is done is on the branch");
    }
  }

  async drain() {
    for (let steps = 0; this.running.size > 0; steps++) {
      ok(steps < 400, "the queue empties");
      await this.step("job", this.running.size - 1);
    }
  }

  columns = () => this.world.look(({ cards }) => cards.all.map(({ place }) => place.column));
}

async function finishedTogether(cards) {
  const landing = new Landing(cards);
  await landing.open();
  for (const _ of cards) await landing.step("turn");
  return landing;
}

const good = (count) => Array.from({ length: count }, () => ({ trait: "good", other: 0 }));

test("the branch never points at an unchecked tree, no innocent card gains a failure, and none starves", () => {
  const trait = fc.constantFrom("good", "good", "good", "breaks", "pairs", "conflicts", "asks", "cannotNarrow");
  const cards = fc.array(fc.record({ trait, other: fc.nat(8) }), { minLength: 3, maxLength: 9 });
  const common = [...Array(9).fill("job"), ...Array(6).fill("turn"), "answer", "answer"];
  const action = fc.constantFrom(...common, "revert", "withdraw", "amend", "commit", "flake", "kill");
  const steps = fc.array(fc.tuple(action, fc.nat(20)), { minLength: 40, maxLength: 90 });
  const property = fc.asyncProperty(cards, steps, async (given, script) => {
    const landing = new Landing(given);
    await landing.open();
    for (const [name, pick] of script) await landing.step(name, pick);
    for (let round = 0; round < 3; round++) {
      for (const [pick] of given.entries()) for (const name of ["answer", "turn"]) await landing.step(name, pick);
      await landing.drain();
    }
    await checkReplay(landing.world);
    const columns = await landing.columns();
    for (const [index, { trait }] of given.entries()) {
      const clashes = given.some((_, b) =>
        ["pairs", "conflicts"].some((how) => landing.clash(how, keyOf(index), keyOf(b))),
      );
      if (trait === "good" && !clashes && !script.some(([name]) => name === "flake"))
        expect(columns[index]).toBe("done");
      if (trait === "breaks") expect(columns[index]).not.toBe("done");
    }
  });
  return fc.assert(property, { seed: 20300117, numRuns: Number(process.env.RUNS ?? 20), endOnFailure: true });
});

test("a card is not starved by broken cards, or by the user's commits, that keep coming", async () => {
  const cards = Array.from({ length: 12 }, (_, at) => ({ trait: at === 5 ? "good" : "breaks", other: 0 }));
  const landing = await finishedTogether(cards);
  const entry = await landing.world.look(({ queue }) => queue[5].id);
  while ((await landing.columns())[5] !== "done") {
    for (const name of ["turn", "commit"]) await landing.step(name);
    while ([...landing.running.values()].some(({ own }) => own)) await landing.step("job", landing.running.size - 1);
    await landing.step("job");
    // Each of the five before it is found by halving, and then judged alone.
    expect(landing.waited.get(entry)).toBeLessThanOrEqual(5 * (Math.ceil(Math.log2(12)) + 2) + 5);
  }
});

test("a card's own rows are not started again when a later commit of the user's lands first", async () => {
  const landing = await finishedTogether(good(1));
  const [own] = landing.running.values();
  for (const name of ["commit", "job", "job"]) await landing.step(name);
  expect(await landing.world.look(({ queue }) => queue.map(({ type }) => type))).toEqual(["card"]);
  expect([...landing.running.values()][0]).toBe(own);
  await landing.drain();
  expect(await landing.columns()).toEqual(["done"]);
});

test("twenty cards that finish together share two runs of the suite", async () => {
  const landing = await finishedTogether(good(20));
  await landing.drain();
  expect([await landing.columns(), landing.suiteRuns]).toEqual([Array(20).fill("done"), 2]);
});

test.each([0, 7, 18])(
  "where card %i of twenty breaks the suite, halving finds it and only it fails",
  async (culprit) => {
    const landing = await finishedTogether(good(20).with(culprit, { trait: "breaks", other: 0 }));
    await landing.drain();
    expect(await landing.columns()).toEqual(Array(20).fill("done").with(culprit, "ready"));
    expect(landing.suiteRuns).toBeLessThanOrEqual(10);
  },
);

test("a card that waits for a person holds up nobody, and joins a stack once it is accepted", async () => {
  const landing = await finishedTogether(good(4).with(0, { trait: "asks", other: 0 }));
  await landing.drain();
  expect(await landing.columns()).toEqual(["gated", "done", "done", "done"]);
  await landing.step("answer");
  expect([...landing.running.keys()]).toEqual([expect.stringContaining("stack")]);
  await landing.drain();
  expect(await landing.world.look(({ cards }) => cards.all[0].proof.grade)).toBe("accepted");
});
