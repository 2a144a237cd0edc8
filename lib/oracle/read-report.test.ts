import { expect, test } from "vitest";
import { checksSchema } from "@/lib/model/settings";
import { readReport } from "./read-report";
import { testId } from "./reports/report";

async function read(format, text, output = text) {
  const { tests, ...rest } = await readReport({
    format,
    texts: [text],
    output,
    timedOut: false,
    clean: (name) => name.replace("/root/", ""),
  });
  return { tests: tests.map((one) => `${one.status} ${testId(one)}`), ...rest };
}

const nodeTap = `TAP version 13
# ok 5 - printed by a test
# Subtest: group
    # Subtest: a \\# b
    not ok 1 - a \\# b
    ok 2 - later # SKIP
    1..2
not ok 1 - group
  ---
  type: 'suite'
  ...
# Error: Cannot find module './nope'
not ok 2 - /root/test/load.js
not ok 2 - /root/test/crash.js
ok 4 - /root/test/quiet.js
1..4
`;

test("TAP tells tests from files that broke or said nothing", async () => {
  expect(await read("tap", nodeTap)).toEqual({
    tests: ["failed group > a # b", "skipped group > later"],
    broken: [
      { name: "test/load.js", how: "load" },
      { name: "test/crash.js", how: "crash" },
    ],
    silent: ["test/quiet.js"],
    finished: true,
  });
  expect(await read("tap", `\uFEFF${nodeTap.replaceAll("\n", "\r\n")}`)).toEqual(await read("tap", nodeTap));
});

test("tape's comments name its tests, and streams may follow one another", async () => {
  const stream = (name) => `TAP version 13\n# ${name}\nok 1 equal\n\n1..1\n# tests 1\n`;
  expect(await read("tap", `> npm banner\n${stream("a")}${stream("b")}`)).toMatchObject({
    tests: ["passed a > equal", "passed b > equal"],
    finished: true,
  });
});

test("a tape test that never ends is a crash inside that test", async () => {
  const text =
    "TAP version 13\n# a\nok 1 equal\n# drains\nnot ok 2 plan != count\nnot ok 3 test exited without ending: b\n\n1..3\n";
  expect((await read("tap", text)).broken).toEqual([{ name: "drains", how: "crash" }]);
});

test.each([
  ["tap", ""],
  ["tap", "TAP version 13\n"],
  ["tap", "ok 1 - a\n"],
  ["tap", "1..2\nok 1 - a\n"],
  ["tap", "1..1\nok 1 - a\nBail out!\n"],
  ["junit", ""],
  ["junit", '<testsuites><testsuite name="a"><testcase name="b"/></testsuite>'],
  ["jest", '{"testResults":['],
  ["go", '{"Action":"start","Package":"p"}'],
  ["cargo", "running 2 tests\ntest a ... ok\n"],
])("a %s report of %j is unfinished", async (format, text) => {
  expect((await read(format, text)).finished).toBe(false);
});

test("JUnit is read from among other output, with its entities", async () => {
  const xml = `noise <?xml version="1.0"?><testsuites><testsuite name="pytest">
    <testcase classname="tests.t" name="a[&#20013;&lt;]"/><testcase classname="tests.t" name="007"><failure>x &lt; y</failure></testcase>
    <testcase classname="tests.t" name="c"><skipped/></testcase>
    <testcase classname="" name="tests.u"><error message="collection failure"/></testcase></testsuite></testsuites> noise`;
  expect(await read("junit", xml)).toMatchObject({
    tests: ["passed tests.t > a[中<]", "failed tests.t > 007", "skipped tests.t > c"],
    broken: [{ name: "tests.u", how: "load" }],
    finished: true,
  });
});

test("a missing report is a crash, unless the output shows a load error", async () => {
  expect((await read("junit", "", "Segmentation fault")).broken[0].how).toBe("crash");
  expect((await read("junit", "", "ImportError while loading conftest")).broken[0].how).toBe("load");
});

test("Jest, Go and Cargo are read in their own formats", async () => {
  const assertionResults = [{ ancestorTitles: ["g"], title: "a", status: "pending" }];
  const testResults = [
    { name: "/root/a.js", status: "passed", assertionResults },
    { name: "/root/b.js", status: "failed", assertionResults: [] },
  ];
  expect(await read("jest", JSON.stringify({ testResults }))).toMatchObject({
    tests: ["skipped a.js > g > a"],
    broken: [{ name: "b.js" }],
  });

  const events = [["run", "A"], ["pass", "A"], ["run", "Dies"], ["fail"]];
  const go = events.map(([Action, Test]) => JSON.stringify({ Action, Package: "p", Test })).join("\n");
  expect(await read("go", go)).toMatchObject({
    tests: ["passed p > A", "failed p > Dies"],
    broken: [],
    finished: true,
  });

  const cargo =
    "running 2 tests\ntest m::a ... FAILED\ntest src/lib.rs - f (line 3) ... ok\n\ntest result: FAILED. 1 passed; 1 failed; 0 ignored; 0 measured";
  expect(await read("cargo", cargo)).toMatchObject({
    tests: ["failed m > a", "passed src/lib.rs - f"],
    finished: true,
  });
});

test.each(checksSchema.shape.report.unwrap().shape.format.options)("the format %s has its reader", async (format) => {
  expect((await read(format, "")).finished).toBe(false);
});

// The outputs below are cut down from real runs.

test("of a pytest test that was run again, only the last attempt counts", async () => {
  const one = (name, inside = "") => `<testcase classname="t" name="${name}">${inside}</testcase>`;
  const cases = [one("flaky"), one("flaky"), one("bad"), one("bad"), one("bad", "<failure/>")];
  const xml = (...all) => `<testsuites><testsuite name="pytest">${all.join("")}</testsuite></testsuites>`;
  expect((await read("junit", xml(...cases))).tests).toEqual(["passed t > flaky", "failed t > bad"]);
  expect((await read("junit", xml(one("a", "<skipped/><error/>")))).tests).toEqual(["failed t > a"]);
  expect(await read("junit", xml(one("a"), '<testcase time="0.000"/>'))).toMatchObject({
    tests: ["passed t > a"],
    finished: false,
  });
});

test("Mocha's TAP is told from what its tests log", async () => {
  const text = `# starting
ok connected
ok 1 list a
progress...not ok 2 list b
  boom
  ok 3 in a message
    indented log
not ok at all
ok 200 response
1..1
  ---
ok 3 list c
Bail out! no
xok 4 list d
ok 5 list e # SKIP -
not ok 6 h "before all" hook for "g"
  Error: hook
ok 6 next
# tests 6
# pass 4
# fail 2
1..7
`;
  const tests = ["passed list a", "failed list b", "passed list c", "passed list d", "skipped list e"];
  tests.push('failed h "before all" hook for "g"', "passed next");
  expect(await read("tap", text)).toEqual({ tests, broken: [], silent: [], finished: true });
  expect((await read("tap", text + text)).tests).toEqual([...tests, ...tests]);
});

const goEvents = (...events) =>
  events.map(([Action, Test]) => `${JSON.stringify({ Action, Package: "x.org/q", Test })}\n`).join("");

test.each(["", goEvents(["run", "A"], ["pass", "A"], ["pass"])])(
  "a Go package that does not compile fails to load, also where Go says so in plain text",
  async (others) => {
    const report = await read("go", `FAIL\tx.org/p [build failed]\n${others}`);
    expect(report).toMatchObject({ broken: [{ name: "x.org/p", how: "load" }], finished: true });
  },
);

test("Go that stops before it builds has not crashed in a test", async () => {
  const output = "p/a_test.go:3:8: no required module provides package x.org/m/helper; to add it:";
  expect((await read("go", "", output)).broken).toEqual([{ name: "the run", how: "load" }]);
});

test("a Go test that fails in one of its repeats has failed", async () => {
  const text = goEvents(["run", "A"], ["fail", "A"], ["run", "A"], ["pass", "A"], ["fail"]);
  expect((await read("go", text)).tests).toEqual(["failed x.org/q > A"]);
});

test("doctests come in the order of their lines, and one that does not compile fails to load", async () => {
  const text = `running 3 tests
test src/lib.rs - f (line 10) ... FAILED
test src/lib.rs - f (line 7) ... FAILED
test src/lib.rs - f (line 4) ... ok

failures:

---- src/lib.rs - f (line 10) stdout ----
error[E0425]: cannot find function \`nope\` in crate \`d\`
Couldn't compile the test.
---- src/lib.rs - f (line 7) stdout ----
Test executable failed (exit status: 101).

failures:
    src/lib.rs - f (line 10)
    src/lib.rs - f (line 7)

test result: FAILED. 1 passed; 2 failed; 0 ignored; 0 measured; 0 filtered out; finished in 0.38s
`;
  expect(await read("cargo", text)).toMatchObject({
    tests: ["passed src/lib.rs - f", "failed src/lib.rs - f"],
    broken: [{ name: "src/lib.rs - f", how: "load" }],
    finished: true,
  });
});

test("Cargo's results are told from what tests and their children print", async () => {
  const text = `running 2 tests
test t::q ... child
ok
test t::r ... FAILED

failures:

---- t::r stdout ----
running 1 test
test t::z ... ok

failures:
    t::r

test result: FAILED. 1 passed; 1 failed; 0 ignored; 0 measured; 0 filtered out; finished in 0.09s
`;
  expect(await read("cargo", text)).toMatchObject({ tests: ["passed t > q", "failed t > r"], finished: true });
});
