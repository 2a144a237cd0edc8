import { expect, test } from "vitest";
import { entriesOf, extend, fieldsOf, WINDOW } from "./transcript-tail";

const lines = (...events) => events.map((event) => `${JSON.stringify(event)}\n`).join("");
const range = (offset, text) => ({ text, offset, nextOffset: offset + text.length, size: offset + text.length });

test("pieces of text are joined, and a result goes with its call", () => {
  const { entries, usage } = entriesOf(
    lines(
      { type: "message", text: "I will " },
      { type: "usage", usage: { inputTokens: 5 } },
      { type: "message", text: "look." },
      { type: "tool_call", id: "a", name: "read", input: "{}" },
      { type: "tool_call", id: "b", name: "run", input: "{}" },
      { type: "tool_result", id: "a", output: "gone", failed: true },
      { type: "tool_result", id: "before the window", output: "kept", failed: false },
    ),
  );
  expect(entries).toMatchObject([
    { type: "message", text: "I will look." },
    { name: "read", output: "gone", failed: true },
    { name: "run" },
    { output: "kept" },
  ]);
  expect(usage).toEqual({ inputTokens: 5 });
});

test("half a line waits for its other half", () => {
  const line = lines({ type: "output", text: "whole" });
  const half = extend(undefined, range(0, line.slice(0, 10)));
  expect(entriesOf(half.text).entries).toEqual([]);
  expect(entriesOf(extend(half, range(10, line.slice(10))).text).entries).toMatchObject([{ text: "whole" }]);
});

test("the window stays bounded, and an entry keeps its key as it slides", () => {
  let tail;
  for (let index = 0; index < 100; index++) {
    tail = extend(tail, range(tail?.nextOffset ?? 0, lines({ type: "notice", text: `${index} ${"x".repeat(9000)}` })));
  }
  expect(tail.text.length).toBeLessThanOrEqual(WINDOW);
  expect(tail.cut).toBe(true);
  const { entries } = entriesOf(tail.text, tail.dropped);
  expect(entries.at(-1).key).toBe(99);
  for (const { key, text } of entries) expect(Number.parseInt(text, 10)).toBe(key);
});

test("a tool's input is read by field, or as it is where it was clipped", () => {
  expect(fieldsOf('{"command":"ls","options":{"all":true}}')).toEqual([
    ["command", "ls"],
    ["options.all", "true"],
  ]);
  expect(fieldsOf('{"command":"l…')).toEqual([["", '{"command":"l…']]);
});
