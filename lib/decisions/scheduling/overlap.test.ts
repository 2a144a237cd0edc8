import { expect, test } from "vitest";
import { scopesOverlap } from "./obstacles";

test.each([
  ["src/**", "src/a.js", true],
  ["src", "src/deep/a.js", true],
  ["./src/", "src/*.js", true],
  ["src/*.js", "src/a*", true],
  ["**/*.md", "docs", true],
  ["{src,lib}/**", "lib/a.js", true],
  ["src/a.js", "src/a.js", true],
  ["src/a.js", "src/a.json", false],
  ["src", "src2/a.js", false],
  ["src/**", "lib/**", false],
  ["**/*.md", "src/**/*.js", false],
  ["src/*.js", "src/deep/a.js", false],
])("%s and %s overlap: %s", (first, second, expected) => {
  expect([scopesOverlap([first], [second]), scopesOverlap([second], [first])]).toEqual([expected, expected]);
});

test("a card with no write scope clashes with none", () => {
  expect(scopesOverlap([], ["**"])).toBe(false);
});
