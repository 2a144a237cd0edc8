import { expect, test } from "vitest";
import { isPartial } from "@/lib/model/verdict";
import { buggy, fixed, gist, newTest, oldTest, tap, testFile, testGoal } from "./testing";

// What a verdict could miss because one run stands for several.

const withNewFile = { ...fixed, "test/new.test.js": testFile(newTest) };
const reordered = { "src/sum.js": "exports.sum = (a, b) => b + Math.abs(a);\n" };
const extended = (body) => ({ "test/sum.test.js": testFile(`${oldTest}\ntest("new", () => {\n  ${body}\n});`) });

async function judged(base, files, { checks = tap, willStack = true } = {}) {
  return (await testGoal(base, checks)).judge(files, { willStack, isRushed: true });
}

test.concurrent.each([true, false])("a test that old text is gone proves nothing (stacked: %s)", async (willStack) => {
  const source = 'require("fs").readFileSync("src/sum.js", "utf8")';
  const files = { ...reordered, ...extended(`sum(1, 2); assert.doesNotMatch(${source}, /\\(a\\) \\+ b/);`) };
  expect(gist(await judged(buggy, files, { willStack }))).toBe("needs_person exercised");
});

test.concurrent("a test of a function's text gains nothing from the old tests beside it", async () => {
  const files = { ...reordered, ...extended("assert.match(sum.toString(), /b \\+ Math/);") };
  expect(gist(await judged(buggy, files))).toBe("needs_person exercised");
});

test.concurrent("with no report, a test that the suite does not run proves nothing", async () => {
  const checks = { test: "node --test test/sum.test.js" };
  expect(gist(await judged(buggy, withNewFile, { checks }))).toBe("needs_person red");
});

test.concurrent("a new test does not stand in for an old one that the source has taken away", async () => {
  const source = (sum, cases) => ({ "src/sum.js": `${sum["src/sum.js"]}exports.sum.cases = ${cases};\n` });
  const each = "for (const name of sum.cases) test(name, () => assert.equal(sum(1, 2), 3));";
  const base = { ...source(buggy, '["one", "two"]'), "test/sum.test.js": testFile(each) };
  const verdict = await judged(base, { ...withNewFile, ...source(fixed, '["one"]') }, { willStack: false });
  expect(gist(verdict)).toBe("needs_person kept");
});

test.concurrent("an old test has to pass without what a new file of tests sets as it loads", async () => {
  const together = {
    ...tap,
    test: `node --test-reporter=tap -e 'for (const f of fs.readdirSync("test")) require("./test/" + f)'`,
  };
  const files = {
    "src/sum.js": "exports.sum = (a, b) => (a < 0 ? a + b : globalThis.three);\n",
    "test/new.test.js": testFile(`globalThis.three = 3;\n${newTest}`),
  };
  const verdict = await judged(buggy, files, { checks: together });
  expect([gist(verdict), isPartial(verdict)]).toEqual(["needs_person kept", false]);
});
