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

  const cargo = "running 2 tests\ntest m::a ... FAILED\ntest src/lib.rs - f (line 3) ... ok\n\ntest result: FAILED.";
  expect(await read("cargo", cargo)).toMatchObject({
    tests: ["failed m > a", "passed src/lib.rs - f"],
    finished: true,
  });
});

test.each(checksSchema.shape.report.unwrap().shape.format.options)("the format %s has its reader", async (format) => {
  expect((await read(format, "")).finished).toBe(false);
});
