import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { readReport } from "./read-report";

const count = (tests, status) => tests.filter((one) => one.status === status).length;
const by = ({ status }, passed, failed, skipped) => ({ passed, failed, skipped })[status];
const lines = (...parts) => `${parts.flat(2).join("\n")}\n`;
const point = (one, at, dash) =>
  `${by(one, "ok", "not ok", "ok")} ${at + 1} ${dash}${one.name}${by(one, "", "", " # SKIP")}`;
const diagnosis = (one) => by(one, [], ["  ---", "  error: 'boom'", "  ..."], []);
const totals = (tests) => [
  `# tests ${tests.length}`,
  `# pass ${count(tests, "passed")}`,
  `# fail ${count(tests, "failed")}`,
];
const event = (Action, Test) => JSON.stringify({ Action, Package: "p", Test });

/** What each runner prints for these results. */
const runners = {
  "tap of node:test": (tests) =>
    lines(
      "TAP version 13",
      tests.map((one, at) => [`# Subtest: ${one.name}`, point(one, at, "- "), ...diagnosis(one)]),
      `1..${tests.length}`,
      totals(tests),
    ),
  "tap of tape": (tests) =>
    lines(
      "TAP version 13",
      tests.map((one, at) => ["# group", point(one, at, ""), ...diagnosis(one)]),
      `\n1..${tests.length}`,
      totals(tests),
    ),
  "tap of Mocha": (tests) =>
    lines(
      tests.map((one, at) => [point(one, at, ""), ...by(one, [], ["  Error: boom"], [])]),
      totals(tests),
      `1..${tests.length}`,
    ),
  junit: (tests) =>
    lines(
      `<?xml version="1.0"?>\n<testsuites>\n<testsuite name="pytest" errors="0" failures="${count(tests, "failed")}">`,
      tests.map((one) => [
        `<testcase classname="t" name="${one.name}">`,
        by(one, "", '<failure message="boom">a &lt; b</failure>', "<skipped/>"),
        "</testcase>",
      ]),
      "</testsuite>\n</testsuites>",
    ),
  jest: (tests) => {
    const assertionResults = tests.map(({ name, status }) => ({ ancestorTitles: [], title: name, status }));
    const file = { name: "a.js", status: count(tests, "failed") ? "failed" : "passed", assertionResults };
    return lines(JSON.stringify({ numFailedTests: count(tests, "failed"), testResults: [file] }));
  },
  go: (tests) =>
    lines(
      event("start"),
      tests.map((one) => [event("run", one.name), event(by(one, "pass", "fail", "skip"), one.name)]),
      event(count(tests, "failed") ? "fail" : "pass"),
    ),
  cargo: (tests) => {
    const failed = tests.filter(({ status }) => status === "failed");
    const details = failed.map(({ name }) => `---- ${name} stdout ----\nboom\n`);
    return lines(
      `running ${tests.length} tests`,
      tests.map((one) => `test ${one.name} ... ${by(one, "ok", "FAILED", "ignored")}`),
      failed.length > 0 ? ["\nfailures:\n", details, "failures:", failed.map(({ name }) => `    ${name}`)] : [],
      `\ntest result: ${failed.length > 0 ? "FAILED" : "ok"}. ${count(tests, "passed")} passed; ${failed.length} failed; ${count(tests, "skipped")} ignored; 0 measured; 0 filtered out`,
    );
  },
};

// No cut turns one of these names into another.
const NAMES = ["aaa", "bbb", "ccc", "ddd", "eee", "fff"];
const results = fc
  .array(fc.constantFrom("passed", "failed", "skipped"), { minLength: 1, maxLength: NAMES.length })
  .map((statuses) => statuses.map((status, at) => ({ name: NAMES[at], status })));

const noise = fc.oneof(
  fc.string({ unit: "binary", maxLength: 12 }),
  fc.constantFrom(
    ...["ok", "ok then", "ok 2 log", "not ok", "# log", "1..1", "1..0", "  ---", "    ", "Bail out!", "TAP version 13"],
    ...["pragma +strict", "failures:", "running 1 test", "test result: ok.", "test x ... ok", "{", "null", "\0"],
    ...['{"Action":"constructor","Package":"p","Test":"x"}', "<!--", "<![CDATA[", "<__proto__/>", "&#x110000;"],
    ...['<!DOCTYPE a [<!ENTITY b SYSTEM "c">]>', "<a>".repeat(200) + "</a>".repeat(200)],
  ),
);
const place = fc.nat(9999);
const inText = (text, at, length, put) =>
  text.slice(0, at % text.length) + put + text.slice((at % text.length) + length);
const inLines = (text, at, length, ...put) => {
  const all = text.split("\n");
  return all.toSpliced(at % all.length, length, ...put).join("\n");
};
const damages = {
  cut: fc.oneof(
    place.map((at) => (text) => inText(text, at, text.length, "")),
    place.map((at) => (text) => text.slice(at % text.length)),
    fc.tuple(place, fc.nat(3)).map(
      ([at, length]) =>
        (text) =>
          inLines(text, at, length),
    ),
  ),
  interleaved: fc
    .array(fc.tuple(place, noise, fc.constantFrom(inText, inLines), fc.constantFrom("", "\n")), { maxLength: 4 })
    .map((logs) => (text) => logs.reduce((all, [at, log, put, end]) => put(all, at, 0, log + end), text)),
  garbled: fc.tuple(place, fc.nat(40), fc.oneof(fc.constant(""), noise)).map((edit) => (text) => inText(text, ...edit)),
};

const read = (runner, text) =>
  readReport({ format: runner.split(" ")[0], texts: [text], output: "", timedOut: false, clean: (name) => name });
const settings = { seed: 16, numRuns: 300 };

describe.each(Object.keys(runners))("%s", (runner) => {
  test("whole output is read as it is", () =>
    fc.assert(
      fc.asyncProperty(results, async (tests) => {
        expect(await read(runner, runners[runner](tests))).toMatchObject({ tests, broken: [], finished: true });
      }),
      { ...settings, numRuns: 30 },
    ));

  test.each(Object.keys(damages))("%s output never throws, and passes no test that failed or is missing", (kind) =>
    fc.assert(
      fc.asyncProperty(results, damages[kind], async (tests, damage) => {
        const text = damage(runners[runner](tests));
        const report = await read(runner, text);
        if (!report.finished) return void expect(report.broken, text).not.toEqual([]);
        const passing = report.tests.filter(({ status }) => status === "passed").map(({ name }) => name);
        const mayPass = (name) => tests.some((one) => one.name === name && one.status !== "failed");
        expect(
          passing.filter((name) => NAMES.includes(name) && !mayPass(name)),
          text,
        ).toEqual([]);
        if (count(tests, "failed") > 0)
          expect(count(report.tests, "failed") + report.broken.length, text).toBeGreaterThan(0);
      }),
      settings,
    ),
  );
});
