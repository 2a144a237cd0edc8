import { expect, test } from "vitest";
import { changesEveryTest } from "@/lib/oracle/rows/scope";
import { parse } from "@/server/execution/checks/parser";
import { weakening } from "./old-tests";

const fileOf = async (path, oldText, newText) => {
  const [before, after] = [await parse(path, oldText), await parse(path, newText)];
  return { path, oldPath: path, oldText, newText, before, after };
};
const isTest = (path) => path.includes("test");

async function found(before, after, path = "a.test.js", hasReport = true) {
  const { lost, switchedOff } = weakening([await fileOf(path, before, after)], isTest, hasReport);
  return [...lost.map(({ line }) => line), ...switchedOff];
}

const old =
  'import assert from "node:assert";\nimport { a } from "./a";\ntest("a", () => {\n  t.plan(1);\n  check(a(1), 2);\n});\n';

test.each([
  ["an inserted test", `test("b", () => {\n  if (b) return;\n  check(b);\n});\n${old}`],
  [
    "other imports",
    old.replace('{ a } from "./a"', '{\n  a,\n  b,\n} from "./b"').replace(":assert", ":assert/strict"),
  ],
  ["a BOM, CRLF and tabs", `\uFEFF${old.replaceAll("\n", "\r\n").replaceAll("  ", "\t")}`],
  ["a wrapped line", old.replace("check(a(1), 2)", "check(\n a(1), // One.\n 2,\n)")],
  ["other quotes", old.replaceAll('"', "'").replaceAll(";", "")],
  ["a larger plan", old.replace("plan(1)", "plan(2)")],
  ["an added assertion", old.replace("  check", "  const b = a(2);\n  check(b, 3);\n  check")],
  ["a group", `${old.replace("test(", 'describe("g", () => {\ntest(')}});`],
])("%s weakens nothing", async (_, changed) => {
  expect(await found(old, changed)).toEqual([]);
});

test("a test may move to another file", async () => {
  const files = [await fileOf("a.test.js", old, ""), await fileOf("b.test.js", undefined, old)];
  expect(weakening(files, isTest, true)).toEqual({ lost: [], switchedOff: [] });
});

const line = "check(a(1), 2);";

test.each([
  ...["check(a(1), 20);", `// ${line}`, `/*\n${line}\n*/`, `0 && ${line}`, "", `\`\n${line}\n\`;`],
  ...[`if (false) {\n${line}\n}`, `if (false)\n${line}`, `try {\n${line}\n} catch {}`, `() => {\n${line}\n};`],
])("%j loses the assertion", async (changed) => {
  expect(await found(old, old.replace(line, changed))).toEqual([line]);
});

test.each([
  ["a.test.js", old, line, `a(0);\nreturn;\n${line}`, "return;"],
  ["a.test.js", old, "node:assert", "./quiet.js", 'import assert from "./quiet.js";'],
  ["a.test.js", old, 'import assert from "node:assert"', "const assert = () => {}", "const assert = () => {};"],
  ["a.test.js", old, "test(", "assert.ok = () => {};\ntest(", "assert.ok = () => {}"],
  ["a.test.ts", "expect(1);", "expect", 'import { expect } from "./e";\nexpect', 'import { expect } from "./e";'],
  ["test_a.py", "def test_a():\n  a()\n  assert b\n", "  assert", "  if a: return\n  assert", "if a: return"],
  ["test_a.py", "def test_a():\n  a()\n  assert b\n", "  assert", "  if 0:\n    assert", "assert b"],
  ["test_a.py", "def same(a): assert a\nsame(1)\n", "same(1)", "def same(a): pass\nsame(1)", "def same(a): pass"],
  ["a_test.go", "package a\nfunc TestA(t *T) {\n a()\n b()\n}\n", " b()", " return\n b()", "return"],
  ["a.rs", "#[test]\nfn a() {\n a();\n assert!(b);\n}\n", "assert!(b)", "assert!(true)", "assert!(b);"],
  ["test/A.java", "class A { @Test void a() { a(); b(); } }", "b();", "if (x) return; b();", "if (x) return;"],
  ["test/a.snap", "a\nb\n", "b", "c", "b"],
])("in %s, %j is weakened when %j becomes %j", async (path, text, from, to, expected) => {
  expect(await found(text, text.replace(from, to), path)).toEqual([expected]);
});

test("focusing always counts, and skipping counts where no report would show it", async () => {
  const added = `${old}test.only("b");\ntest.skip("c");`;
  expect(await found(old, added)).toEqual(['test.only("b")']);
  expect(await found(old, added, "a.test.js", false)).toHaveLength(2);
});

const table = (rows) => `package a\nfunc TestA(t *T) {\n for _, c := range []C{${rows}} { c() }\n}\n`;

test.each([
  ["js", 'is(a, "it\'s");', "is(a, 'it\\'s')"],
  ["js", 'test.skip("a", () => {})', 'test("a", () => {})'],
  ["js", 'test("a", { todo: true }, () => {})', 'test("a", () => {})'],
  ["js", 'xit("a", () => {})', 'it("a", () => {})'],
  ["js", "const rows = [[1, 2]];", "const rows = [[1, 2], [3, 4]];"],
  ["js", 'test.each([1, 2])("a", n => {})', 'test.each([0, 1, 2])("a", (n) => {})'],
  ["tsx", "const a = show(<b>x y</b>);", "const a: A = show(\n<b>\n x\n y\n</b> as B);"],
  ["py", '@pytest.mark.xfail(reason="bug")\ndef test_a(): a()', "def test_a() -> None: a()"],
  ["js", "const rows = { a: 1 };", "const rows = { a: 1, b: 2 };"],
  ["py", "import unittest\na()", "import unittest\nimport unittest.mock\na()"],
  ["py", "for n in [1, 3]: a(n)", "for n in [1, 2, 3]:\n  a(n)"],
  ["go", table("{1}"), table("{1},\n{2},\n")],
])("in %s, %j may become %j", async (extension, before, after) => {
  expect(await found(before, after, `test.${extension}`)).toEqual([]);
});

test.each([
  ["js", 'test.skip("a", () => {})', ""],
  ["js", "const rows = [1, 2];", "const rows = [1];"],
  ["js", "const rows = [1, 2];", "const rows = [1, 20];"],
  ["js", 'is(a, "b c")', 'is(a, "bc")'],
  ["py", "assert n in [1]", "assert n in [1, 2]"],
  ["go", table("{1}, {2}"), table("{1}")],
])("in %s, %j may not become %j", async (extension, before, after) => {
  expect(await found(before, after, `test.${extension}`)).toHaveLength(1);
});

test.each([
  ['"""Shared\nfixtures."""\nimport pytest\nN = 1\n\n@pytest.fixture\ndef n():\n    return N\n', false],
  ["import calc\ncalc.add = max\n", true],
  ["@pytest.fixture(autouse=True)\ndef patch(): pass\n", true],
  ["def pytest_runtest_makereport(item): pass\n", true],
])("a conftest.py of %j acts on every test: %s", async (text, expected) => {
  expect(changesEveryTest(await fileOf("tests/conftest.py", undefined, text))).toBe(expected);
});

test("a Go table of a named type may grow, and may not lose a row", async () => {
  const table = (rows) => `package a\nfunc TestA(t *testing.T) {\n\ttestList{\n${rows}\t}.validate(t)\n}\n`;
  const [one, two] = ['\t\t{"one", A(1), "1"},\n', '\t\t{"two", A(2), "2"},\n'];
  expect(await found(table(one), table(one + two), "a_test.go")).toEqual([]);
  expect(await found(table(one + two), table(one), "a_test.go")).toEqual(['{"two", A(2), "2"}']);
});
