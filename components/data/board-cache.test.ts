import fc from "fast-check";
import { expect, test } from "vitest";
import { memoryStore } from "@/e2e/simulation/memory-store";
import { World } from "@/e2e/simulation/world";
import { owner } from "@/lib/core/actor";
import { columns } from "@/lib/core/columns";
import { limits } from "@/lib/core/limits";
import { applyChange, COLUMN_PAGE, lengthen, readBoard, runsShort } from "./board-cache";

const used = columns.slice(0, 3);
const moves = fc.array(fc.record({ card: fc.nat(199), to: fc.constantFrom(...used), at: fc.nat(80) }), {
  maxLength: 8,
});

test("after any changes, each column on the page is the start of the true one", () => {
  fc.assert(
    fc.property(fc.array(moves, { maxLength: 20 }), (commits) => {
      const truth = Object.fromEntries(used.map((name) => [name, []]));
      for (let key = 0; key < 160; key++) truth[used[key % 3]].push({ key, column: used[key % 3] });
      const pageOf = (name) => ({ name, count: truth[name].length, cards: truth[name].slice(0, COLUMN_PAGE) });
      let board = { seq: 0, columns: used.map(pageOf) };

      for (const commit of commits) {
        for (const { card: key, to, at } of commit) {
          for (const name of used) truth[name] = truth[name].filter((card) => card.key !== key);
          truth[to].splice(at, 0, { key, column: to });
        }
        const cards = used
          .flatMap((name) => truth[name].map((card, position) => ({ card, position })))
          .filter(({ card }) => commit.some((move) => move.card === card.key))
          .sort((a, b) => a.position - b.position);
        const counts = Object.fromEntries(used.map((name) => [name, truth[name].length]));
        board = applyChange(board, { seq: board.seq + 1, cards, counts });

        for (const { name, cards, count, nextCursor } of board.columns) {
          expect(cards).toEqual(truth[name].slice(0, cards.length));
          expect(count).toBe(truth[name].length);
          expect(nextCursor).toBe(cards.length < count ? String(cards.length) : null);
          if (!runsShort(board)) expect(cards).toEqual(pageOf(name).cards);
        }
      }
    }),
    { seed: 1, numRuns: 60 },
  );
});

test("a lengthened column is read whole, past the size of one reply, and the others stay one page", async () => {
  const world = new World(memoryStore(), 5000);
  await world.open({}, []);
  const api = (name, input) => world.call(owner, name, input);
  const file = (length, column) =>
    Promise.all(Array.from({ length }, async () => (await api("createCard", { title: "A card", column })).key));
  const ready = await file(limits.page + 70, "ready");
  const backlog = await file(COLUMN_PAGE + 5, "backlog");
  const keysIn = (board, column) => board.columns.find(({ name }) => name === column).cards.map(({ key }) => key);
  const query = { goal: "SIM" };

  const full = await readBoard(api, query, { ready: limits.page });
  const longer = await readBoard(api, query, lengthen(full, "ready").lengths);
  expect(keysIn(longer, "ready")).toEqual(ready.slice(0, limits.page + COLUMN_PAGE));
  expect(keysIn(longer, "backlog")).toEqual(backlog.slice(0, COLUMN_PAGE));

  // A card that arrives between two replies moves the rest down, so that one of them is in both.
  const interrupted = async (name, input) => {
    const reply = await api(name, input);
    if (name === "getBoard") await api("createCard", { title: "Urgent", priority: 0 });
    return reply;
  };
  const whole = await readBoard(interrupted, query, lengthen(longer, "ready").lengths);
  expect(keysIn(whole, "ready")).toEqual(ready);
});
