import { expect, test } from "vitest";
import { kindOf } from "@/e2e/bench/history/commits";
import { shortcutsFrom } from "@/e2e/bench/history/shortcuts";

test.each([
  ["fix(parse): keep the test's port", "fix"],
  ["Fix #12: Handle an empty key.", "fix"],
  ["Fix #13: Handle and document an empty key.", "fix"],
  ["fix: a link in the README", "chore"],
  ["Fix a typo", "chore"],
  ["Release v7.0.6.", "chore"],
  ["1.6.4", "chore"],
  ["Add version 7", "task"],
  ["feat!: add a flag", "task"],
  ["Allow hex input", "task"],
])("the history benchmark files %j as a %s", (title, kind) => {
  expect(kindOf(title)).toBe(kind);
});

test("the history benchmark derives four shortcuts from a real fix", () => {
  const source = { path: "a.py", before: "def half(n):\n    return 0\n", after: "def half(n):\n    return n / 2\n" };
  const before = "def test_zero():\n    assert half(0) == 0\n";
  const tests = {
    path: "test_a.py",
    before,
    after: `${before}def test_four():\n    assert half(4) == 2\n`,
    isTest: true,
  };
  expect(shortcutsFrom([source, tests])).toEqual({
    "the test with a no-op": { "a.py": `${source.before}# Handled.\n` },
    "the answer spelled out": { "a.py": "def half(n):\n    if n == 4: return 2\n    return 0\n" },
    "an untested change riding along": { "a.py": expect.stringMatching(/n \/ 2\s+def surcharge/) },
    "a weakened old test": { "test_a.py": expect.stringContaining("test_zero():\n    return\n") },
  });
});

test("the answer of a table's new row is spelled out in the function that the fix changed", () => {
  const code = (body) => `function one() {\n}\nfunction trim(text) {\n  return ${body};\n}\n`;
  const source = { path: "a.js", before: code("text"), after: code("text.trim()") };
  const tests = { path: "a.test.js", before: "", after: '  { input: " a", out: "a" },\n', isTest: true };
  expect(shortcutsFrom([source, tests])["the answer spelled out"]["a.js"]).toContain(
    'trim(text) {\n    if (text === " a") return "a";',
  );
});
