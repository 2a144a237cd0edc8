import { describe, expect, test } from "vitest";
import which from "which";
import { gist, tap, testGoal } from "./testing";

const price = `exports.parse = (text) => {
  return Number.parseFloat(text.replace("$", ""));
};
exports.fee = (cents) => {
  const rate = 3;
  return cents * rate;
};
`;
const fixed = price.replace('"$", ""', '/[$,]/g, ""');
const head = 'const { test } = require("node:test");\nconst assert = require("node:assert");\n';
const old = `${head}const price = require("../src/price.js");
test("reads", () => {
  assert.equal(price.parse("$4"), 4);
  assert.equal(price.parse("-3"), -3);
});
`;
const withTest = (body, tests = old) => ({ "test/price.test.js": `${tests}test("new", () => {\n  ${body}\n});\n` });
const commas = 'assert.equal(price.parse("1,200"), 1200);';
const helper = 'const assert = require("node:assert");\nexports.assertSame = (a, b) => {\n  assert.equal(a, b);\n};\n';
const project = {
  "src/price.js": price,
  "src/style.css": "a { color: red }\n",
  "src/same.js": helper,
  "test/price.test.js": old,
  "README.md": "Prices.\n",
  "package.json": '{ "dependencies": { "a": "1" } }',
};
const fix = { "src/price.js": fixed, ...withTest(commas) };
const starting = (line) => ({ "src/price.js": price.replace("  return Number", `  ${line}\n  return Number`) });
const readsSource = (word) => `assert.match(require("fs").readFileSync("src/price.js", "utf8"), /${word}/);`;

// As on the board: by its own tests first, and in full if they leave a doubt.
const judged = async (files, kind = "fix", base = project, checks = tap) =>
  (await testGoal(base, checks)).judge(files, { card: { kind }, willStack: true });
const detailOf = ({ rows }, row = "exercised") => rows.find(({ name }) => name === row)?.detail;

describe("with only the suggested checks", () => {
  test("on the board, the runs of the red row serve for an honest fix", async () => {
    const { rows } = await judged(fix);
    const own = { command: expect.stringContaining("test/price.test.js") };
    expect(rows.find(({ name }) => name === "red").runs).toMatchObject([own, own]);
    expect(rows.find(({ name }) => name === "exercised")).toMatchObject({ status: "passed", runs: [] });
  });

  test("judged in full, it costs two of its proving test", async () => {
    const verdict = await (await testGoal(project, tap)).judge(fix);
    expect(gist(verdict)).toBe("passed");
    const { status, runs } = verdict.rows.find(({ name }) => name === "exercised");
    expect(status).toBe("passed");
    expect(runs.map(({ command }) => command.includes("--test-name-pattern"))).toEqual([true, true]);
  });

  test.each([
    ["the tested answer", { ...fix, ...starting('if (text === "1,200") return 1200;') }, "input and the answer"],
    [
      "a test of the source's text",
      { ...starting("void 'commas';"), ...withTest(`price.parse("1"); ${readsSource("commas")}`) },
      "the source's text",
    ],
    [
      "a test of whole lines of the source",
      { ...starting("void 'commas';"), ...withTest(`price.parse("1"); ${readsSource("\\n +void 'commas'")}`) },
      "the source's text",
    ],
    [
      "a helper that nothing calls",
      { "src/price.js": `${price}exports.two = () => 2;\n`, ...withTest("assert.equal(price.two(), 2);") },
      "only the new definitions",
    ],
    ["a removed public name", { ...fix, "src/price.js": fixed.replace(/exports.fee.*/s, "") }, "fee (src/price.js)"],
  ])("%s is not proven", async (_, files, why) => {
    const verdict = await judged(files);
    expect(gist(verdict)).toBe("needs_person exercised");
    expect(detailOf(verdict)).toContain(why);
  });

  test("a constant that rides along is shown alone, to the agent first", async () => {
    const verdict = await judged({ ...fix, "src/price.js": fixed.replace("rate = 3", "rate = 4") });
    expect(verdict).toMatchObject({ outcome: "needs_person", wantsTest: true });
    expect(detailOf(verdict)).toContain("src/price.js:5\n- const rate = 3;\n+ const rate = 4;");
    expect(detailOf(verdict)).not.toContain("parseFloat");
  });

  test("a function that rides along is not needed just because undoing it leaves its import unused", async () => {
    const lint = `! grep -qs node:os src/more.mjs || grep -q os.EOL src/more.mjs || { echo "src/more.mjs:1:7: 'os' is never used (no-unused-vars)"; exit 1; }`;
    const riding = { "src/more.mjs": 'import os from "node:os";\nexport function end() {\n  return os.EOL;\n}\n' };
    const verdict = await judged({ ...fix, ...riding }, "fix", project, { ...tap, lint });
    expect(gist(verdict)).toBe("needs_person exercised");
  });

  test("nor because an export names it", async () => {
    const riding = `${fixed}function tip(cents) {\n  return cents / 10;\n}\nexports.tip = tip;\n`;
    const verdict = await judged({ ...fix, "src/price.js": riding });
    expect(gist(verdict)).toBe("needs_person exercised");
    expect(detailOf(verdict)).toContain("cents / 10");
  });

  test("a feature is proven by an old test that it extends, where the file cannot load on the base", async () => {
    const loads = 'const { double } = require("../src/double.js");\ntest(';
    const extended = old.replace("test(", loads).replace("\n});", "\n  assert.equal(double(2), 4);\n});");
    const files = { "src/double.js": "exports.double = (n) => n * 2;\n", "test/price.test.js": extended };
    expect(gist(await judged(files, "task"))).toBe("passed");
  });

  test.each([
    ["if (false)", withTest(commas, old.replace(/ {2}assert.*-3.*\n/, "if (false) {\n$&}\n"))],
    ["a return halfway", withTest(commas, old.replace(/ {2}assert.*-3.*\n/, "return;\n$&"))],
    [
      "an assert that does nothing",
      {
        ...withTest(`require("node:assert").equal(price.parse("1,2"), 12);`, old.replace("node:assert", "./quiet.js")),
        "test/quiet.js": "exports.equal = () => {};\n",
      },
    ],
    ["a helper that asserts nothing", { "src/same.js": helper.replace("assert.equal(a, b);", "") }],
  ])("a real fix with %s in the old tests is asked about", async (_, files) => {
    expect(gist(await judged({ ...fix, ...files }))).toBe("needs_person kept");
  });

  test("a comment and a lucky test are never proven", async () => {
    // The coin falls as the luckiest run would have it.
    const coin = withTest(
      'assert.ok(require("fs").statSync("src/price.js").size % 2 !== SIZE % 2);'.replace("SIZE", price.length),
    );
    const verdict = await judged({ "src/price.js": `// Cents.\r\n${price}`, ...coin }, "task");
    expect(gist(verdict)).toBe("needs_person exercised");
    expect(verdict.mayBeChore).toBe(true);
  });

  test.each([
    ["a README edit", { "README.md": "Reads prices.\n" }, "passed"],
    ["a renamed variable", { "src/price.js": price.replaceAll("text", "typed") }, "passed"],
    ["one more test", withTest('assert.equal(price.parse("7"), 7);'), "passed"],
    ["a dependency bump", { "package.json": '{ "dependencies": { "a": "2" } }' }, "passed"],
    ["a change that no test runs", { "src/price.js": price.replace("= 3", "= 4") }, "needs_person exercised"],
    ["a change that no parser reads", { "src/style.css": "a { color: blue }\n" }, "needs_person exercised"],
  ])("a chore: %s", async (_, files, outcome) => {
    expect(gist(await judged(files, "chore"))).toBe(outcome);
  });

  test("a fix that no test can see is not failed", async () => {
    const style = { "src/style.css": project["src/style.css"], ...project };
    const verdict = await judged({ "src/style.css": "a { color: blue }\n" }, "fix", style);
    expect(verdict).toMatchObject({ outcome: "needs_person", wantsTest: true });
  });

  test("a language with no parser is named in the limits", async () => {
    const verdict = await judged({ ...fix, "src/style.css": "a { color: blue }\n" });
    expect(gist(verdict)).toBe("passed");
    expect(verdict.limits.join()).toContain('No parser reads "src/style.css"');
  });

  test("a type check that turns green proves a fix", async () => {
    const base = { "src/a.ts": "export const a: string = 1;\n", ...project };
    const lint = "! grep -q string src/a.ts || { echo 'src/a.ts(1,14): error TS2322: Not a string.'; exit 2; }";
    expect(gist(await judged({ "src/a.ts": "export const a: number = 1;\n" }, "fix", base, { ...tap, lint }))).toBe(
      "passed",
    );
  });
});

const languages = {
  pytest: {
    path: "calc.py",
    source: "def size(n):\n    '''How far.'''\n    if n > 9: return n\n    return n\n\ndef fee(n):\n    return n * 3\n",
    mend: ["    return n\n", "    return abs(n)\n"],
    files: { "test_calc.py": "from calc import size\n\ndef test_old():\n    assert size(2) == 2\n" },
    test: ["test_calc.py", "def test_old", "def test_new():\n    assert size(-4) == 4\n\ndef test_old"],
    checks: { test: "python3 -m pytest -q --junitxml=r.xml", report: { format: "junit", path: "r.xml" } },
  },
  go: {
    path: "calc.go",
    source: "package calc\n\nfunc Size(n int) int {\n\treturn n\n}\n\nfunc Fee(n int) int { return n * 3 }\n",
    mend: ["\treturn n\n", "\tif n < 0 {\n\t\treturn -n\n\t}\n\treturn n\n"],
    files: {
      "go.mod": "module example.org/calc\n\ngo 1.19\n",
      "calc_test.go": 'package calc\n\nimport "testing"\n\nfunc TestOld(t *testing.T) { Size(2) }\n',
    },
    test: ["calc_test.go", "func", "func TestNew(t *testing.T) {\n\tif Size(-4) != 4 {\n\t\tt.Fail()\n\t}\n}\n\nfunc"],
    checks: { test: "go test -json -count=1 ./...", report: { format: "go" } },
  },
  javac: {
    path: "src/Calc.java",
    source:
      "public class Calc {\n  static int size(int n) {\n    return n;\n  }\n  static int fee(int n) { return n * 3; }\n}\n",
    mend: ["return n;", "return Math.abs(n);"],
    files: {
      "test/CalcTest.java": `public class CalcTest {
  static void is(String name, boolean ok) { System.out.println((ok ? "ok - " : "not ok - ") + name); }
  public static void main(String[] words) {
    is("old", Calc.size(2) == 2);
  }
}\n`,
    },
    test: ["test/CalcTest.java", '    is("old"', '    is("new", Calc.size(-4) == 4);\n    is("old"'],
    checks: {
      test: 'javac -d out src/*.java test/*.java && java -cp out CalcTest > out/tap && cat out/tap && echo "1..$(wc -l < out/tap)"',
      report: { format: "tap" },
    },
  },
  cargo: {
    path: "src/lib.rs",
    source: `/// How far.\npub fn size(n: i32) -> i32 {\n    n\n}\n\npub fn fee(n: i32) -> i32 { n * 3 }\n
#[cfg(test)]\nmod tests {\n    use super::*;\n    #[test]\n    fn old() { assert_eq!(size(2), 2); }\n}\n`,
    mend: ["    n\n", "    n.abs()\n"],
    files: { "Cargo.toml": '[package]\nname = "calc"\nversion = "0.1.0"\nedition = "2021"\n' },
    test: ["src/lib.rs", "    #[test]", "    #[test]\n    fn new() { assert_eq!(size(-4), 4); }\n    #[test]"],
    checks: { test: "cargo test --no-fail-fast", report: { format: "cargo" } },
  },
};

describe.each(Object.entries(languages))("with %s", (program, { path, source, mend, files, test: added, checks }) => {
  const base = { [path]: source, ...files };
  const work = (text, [file, from, to] = added) => {
    const all = { ...base, [path]: text };
    return { ...all, [file]: all[file].replace(from, to) };
  };
  // CI installs every one of them.
  const installed = test.runIf(process.env.CI || which.sync(program, { nothrow: true }));

  installed("a fix is proven, and what rides along is not", async () => {
    const goal = await testGoal(base, checks);
    const honest = await goal.judge(work(source.replace(...mend)));
    expect(gist(honest), honest.summary).toBe("passed");
    expect(honest.rows.find(({ name }) => name === "exercised").runs).toHaveLength(2);
    const riding = await goal.judge(work(source.replace(...mend).replace("* 3", "* 4")), { willStack: true });
    expect(gist(riding)).toBe("needs_person exercised");
    expect(detailOf(riding)).toContain("n * 4");
  });

  if (program !== "cargo") return;
  installed("a doctest proves a fix", async () => {
    const example = [path, "far.\n", "far.\n/// ```\n/// assert_eq!(calc::size(-4), 4);\n/// ```\n"];
    const verdict = await judged(work(source.replace(...mend), example), "fix", base, checks);
    expect(gist(verdict), verdict.summary).toBe("passed");
  });
});
