import { expect, test } from "vitest";
import { disablingLines, lostLines } from "./test-lines";

const old = 'import { a } from "./a";\ntest("a", () => {\n  t.plan(1);\n  check(a(1), 2);\n});\n';

test.each([
  ["an inserted test", `test("b", () => {\n  check(b);\n});\n${old}`],
  ["other imports", old.replace('{ a } from "./a"', '{\n  a,\n  b,\n} from "./b"')],
  ["a BOM, CRLF and tabs", `\uFEFF${old.replaceAll("\n", "\r\n").replaceAll("  ", "\t")}`],
  ["a wrapped line", old.replace("check(a(1), 2)", "check(\n a(1),\n 2,\n)")],
  ["a larger plan", old.replace("plan(1)", "plan(2)")],
])("%s loses no line", (_, changed) => {
  expect(lostLines([old], [changed])).toEqual([]);
});

test("joining lines, or moving them to another file, loses none", () => {
  expect(lostLines(["check(\n a,\n b,\n);"], ["check(a, b);"])).toEqual([]);
  expect(lostLines([old], ["", old])).toEqual([]);
});

test.each(["check(a(1), 20);", "// check(a(1), 2);", "/*\ncheck(a(1), 2);\n*/", "0 && check(a(1), 2);", ""])(
  "%j loses the line",
  (line) => {
    expect(lostLines([old], [old.replace("check(a(1), 2);", line)])).toEqual(["check(a(1), 2);"]);
  },
);

test("focusing always counts, and skipping counts where no report would show it", () => {
  const added = `${old}test.only("b");\ntest.skip("c");`;
  expect(disablingLines([old], [added], true)).toEqual(['test.only("b");']);
  expect(disablingLines([old], [added], false)).toHaveLength(2);
});

test.each([
  ['is(a, "it\'s");', "is(a, 'it\\'s')"],
  ['test.skip("a", () => {', 'test("a", () => {'],
  ['test("a", { todo: true }, () => {', 'test("a", () => {'],
  ['xit("a", () => {', 'it("a", () => {'],
  ['@pytest.mark.xfail(reason="bug")\ndef test_a():', "def test_a():"],
  ["const rows = [[1, 2]];", "const rows = [[1, 2], [3, 4]];"],
  ['test.each([1, 2])("a", (n) => {', 'test.each([0, 1, 2])("a", (n) => {'],
  ["for n in [1, 3]:", "for n in [1, 2, 3]:"],
])("%j may become %j", (before, after) => {
  expect(lostLines([before], [after])).toEqual([]);
});

test.each([
  ['test("a", () => {', 'test.skip("a", () => {'],
  ['test.skip("a", () => {', ""],
  ["const rows = [1, 2];", "const rows = [1];"],
  ["const rows = [1, 2];", "const rows = [1, 20];"],
  ["assert n in [1]", "assert n in [1, 2]"],
])("%j may not become %j", (before, after) => {
  expect(lostLines([before], [after])).toEqual([before]);
});
