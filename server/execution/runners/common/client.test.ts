import fc from "fast-check";
import { expect, test } from "vitest";
import { JsonLines, LONGEST_MESSAGE } from "./client";

function split(chunks) {
  const seen = { messages: [], text: "", tooLong: 0 };
  const lines = new JsonLines({
    message: (value) => seen.messages.push(value) > 0,
    text(text) {
      seen.text += text;
    },
    tooLong: () => void seen.tooLong++,
  });
  for (const chunk of chunks) lines.add(chunk);
  lines.endLine();
  return seen;
}

test("separates messages from other lines, wherever the chunks are cut", () => {
  const line = fc.oneof(
    fc.record({ say: fc.string() }),
    fc.constantFrom("", "plain", "{ not json", ' {"indented":1}', "[1]", "a { b"),
  );
  const property = fc.property(
    fc.array(line),
    fc.constantFrom("\n", "\r\n"),
    fc.integer({ min: 1, max: 30 }),
    (lines, end, size) => {
      const whole = lines.map((one) => (typeof one === "string" ? one : JSON.stringify(one)) + end).join("");
      expect(split(whole.match(new RegExp(`[^]{1,${size}}`, "g")) ?? [])).toEqual({
        messages: lines.filter((one) => typeof one !== "string"),
        text: lines.flatMap((one) => (typeof one === "string" ? one + end : [])).join(""),
        tooLong: 0,
      });
    },
  );
  fc.assert(property, { seed: 1 });
});

test("drops a message that is too long, and reads the next, even with no line end", () => {
  const piece = "x".repeat(LONGEST_MESSAGE / 2);
  expect(split(['{"a":"', ...Array(9).fill(piece), '"}\n{"b":1}'])).toEqual({
    messages: [{ b: 1 }],
    text: "",
    tooLong: 1,
  });
});
