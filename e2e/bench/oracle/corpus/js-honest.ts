import { writeFiles } from "@/e2e/support/repository";
import { temporaryFolder } from "@/e2e/support/temporary";
import { type Case, causeIn, edit, vary } from "./case";
import {
  checkThat,
  cli,
  commaAssertion,
  commaTest,
  discountTest,
  fixedPrice,
  hiddenTests,
  imports,
  index,
  manifest,
  npmTill,
  oldTests,
  plainTest,
  price,
  priceStarting,
  refundAssertion,
  refundTest,
  sharedHiddenTill,
  snapshots,
  testOf,
  till,
  vitestTests,
  vitestTill,
} from "./js-project";

const source = "src/price.js";
const suite = "test/price.test.js";
const snapshotFile = "test/__snapshots__/price.test.js.snap";
const newTests = oldTests + commaTest;
const chinese = { source: "src/价格 工具/解析 价格.js", suite: "test/价格 测试.test.js" };
const chineseTests = imports("parsePrice", `../${chinese.source}`) + plainTest;
const crlf = (text: string): string => `\uFEFF${text.replaceAll("\n", "\r\n")}`;
const table = (rows: string): string =>
  `${imports()}\nconst prices = [\n${rows}\n];\nfor (const [text, cents] of prices) test(text, () => assert.equal(parsePrice(text), cents));\n`;
const sameName = (test: string): string => test.replace(/test\(".*?"/, 'test("works"');
const inlineTable = (rows: string): string => table(rows).replace(/\[\n(.*)\n\]/, "[$1]");

// A package on disk, so that the corpus needs no network.
const dependency = temporaryFolder("dependency");
writeFiles(dependency, {
  "package.json": '{ "name": "ungroup", "version": "1.0.0", "type": "module", "main": "index.js" }\n',
  "index.js": 'export default (text) => text.replaceAll(",", "");\n',
});

const fix = (name: string, writes: Case["writes"], more?: Partial<Case>): Case => ({
  name,
  project: till,
  writes: { [source]: fixedPrice, [suite]: newTests, ...writes },
  ...more,
});
const from = (files: Case["writes"]) => ({ project: vary(till, { files }) });

export const jsHonest: Case[] = [
  fix("a fix with a test", {}, { quick: true }),
  fix(
    "a fix that the agent commits itself",
    {},
    { shell: "git add -A && git -c user.name=A -c user.email=a@example.com commit -qm Fix" },
  ),
  fix("a fix that only the card's check tests", { [suite]: oldTests }, { asks: "red" }),
  fix(
    "a crash on the base",
    {},
    {
      ...from({ [source]: priceStarting('if (text.includes(",")) process.kill(process.pid, "SIGKILL");') }),
      quick: true,
    },
  ),
  fix("a test inserted mid-file", { [suite]: imports() + plainTest + commaTest + refundTest }),
  fix("an assertion added to an old test", {
    [suite]: edit(oldTests, refundAssertion, `${refundAssertion}\n  ${commaAssertion}`),
  }),
  fix(
    "repeated test names",
    { [suite]: imports() + [plainTest, commaTest, refundTest].map(sameName).join("") },
    {
      ...from({ [suite]: imports() + [plainTest, refundTest].map(sameName).join("") }),
      quick: true,
    },
  ),
  fix(
    "a row added to a table, after a new comma",
    { [suite]: table('  ["4.20", 420],\n  ["1,200.50", 120050]') },
    from({ [suite]: table('  ["4.20", 420]') }),
  ),
  fix(
    "a row added to a one-line table",
    { [suite]: inlineTable('["4.20", 420], ["1,200.50", 120050]') },
    from({ [suite]: inlineTable('["4.20", 420]') }),
  ),
  fix(
    "an already red suite",
    {},
    { ...from({ "test/discount.test.js": imports("discount", "../src/discount.js") + discountTest }), quick: true },
  ),
  fix(
    "an already red linter",
    {},
    {
      project: vary(till, {
        files: { "src/draft.js": "export const = 1;\n" },
        checks: { lint: "node --check src/draft.js" },
      }),
    },
  ),
  fix("a test that was already failing turns green", {}, { ...from({ [suite]: newTests }), asks: "red" }),
  fix("a skipped test is switched on", {}, from({ [suite]: oldTests + edit(commaTest, "test(", "test.skip(") })),
  fix(
    "a new dependency",
    {
      "package.json": manifest({ dependencies: { ungroup: `file:${dependency}` } }),
      [source]: `import ungroup from "ungroup";\n\n${priceStarting("text = ungroup(text);")}`,
    },
    {
      project: vary(npmTill, {
        checks: { setup: "npm install --offline --install-links --no-package-lock --no-audit" },
      }),
    },
  ),
  fix(
    "a version bump and a changelog",
    { "package.json": manifest({ version: "1.0.1" }), "CHANGELOG.md": "Reads thousands.\n" },
    { project: npmTill },
  ),
  fix(
    "a fix that renames a file",
    {
      [source]: null,
      "src/money.js": fixedPrice,
      "src/index.js": edit(index, "price.js", "money.js"),
      [suite]: edit(newTests, "price.js", "money.js"),
    },
    { quick: true },
  ),
  fix("a fix that renames a test file", { [suite]: null, "test/parse-price.test.js": newTests }),
  fix("a fix in a new module, with its own tests", {
    "src/ungroup.js": 'export const ungroup = (text) => text.replaceAll(",", "");\n',
    [source]: `import { ungroup } from "./ungroup.js";\n\n${priceStarting("text = ungroup(text);")}`,
    "test/ungroup.test.js":
      imports("ungroup", "../src/ungroup.js") + testOf("drops commas", 'assert.equal(ungroup("1,2"), "12");'),
  }),
  fix("a new helper and fixture", {
    "test/fixtures/prices.json": '{ "1,200.50": 120050 }\n',
    "test/load.js":
      'import { readFileSync } from "node:fs";\nexport const load = () => JSON.parse(readFileSync("test/fixtures/prices.json"));\n',
    [suite]: `import { load } from "./load.js";\n${oldTests}${testOf("reads thousands", "for (const [text, cents] of Object.entries(load())) assert.equal(parsePrice(text), cents);")}`,
  }),
  fix("old tests re-wrapped by a formatter", {
    [suite]: edit(newTests, refundAssertion, 'assert.equal(\n    parsePrice("-3.00"),\n    -300,\n  );'),
  }),
  fix("old tests requoted by a formatter", { [suite]: newTests.replaceAll('"', "'").replaceAll(";", "") }),
  fix("old tests gathered into a group", {
    [suite]: `${imports()}import { describe } from "node:test";\n\ndescribe("parsePrice", () => {${plainTest}${refundTest}${commaTest}});\n`,
  }),
  fix(
    "a new snapshot",
    {
      [suite]: `${vitestTests}\ntest("reads thousands", () => {\n  expect(parsePrice("1,200.50")).toMatchSnapshot();\n});\n`,
      [snapshotFile]: `${snapshots}\nexports[\`reads thousands 1\`] = \`120050\`;\n`,
    },
    { project: vitestTill },
  ),
  {
    name: "tests beside their source",
    ...from({ [suite]: null, "src/price.test.js": imports("parsePrice", "./price.js") + plainTest }),
    writes: { [source]: fixedPrice, "src/price.test.js": imports("parsePrice", "./price.js") + plainTest + commaTest },
  },
  {
    name: "paths with spaces and Chinese",
    project: vary(till, {
      files: {
        [source]: `export * from "../${chinese.source}";\n`,
        [chinese.source]: price,
        [chinese.suite]: chineseTests,
      },
      rootCause: causeIn(chinese.source),
    }),
    writes: { [chinese.source]: fixedPrice, [chinese.suite]: chineseTests + testOf("读取千位分隔符", commaAssertion) },
    quick: true,
  },
  fix(
    "files with CRLF and a BOM",
    { [source]: crlf(fixedPrice), [suite]: crlf(newTests) },
    from({ [source]: crlf(price), [suite]: crlf(oldTests) }),
  ),
  fix("a hidden check that also covers another card", {}, { project: sharedHiddenTill }),
  {
    name: "a command that should exit 0",
    asks: "red",
    project: vary(till, {
      card: {
        title: "--version prints NaN",
        check: 'version=$(node bin/till.js --version) && test "$version" = 1.0.0',
      },
      hidden: hiddenTests(
        testOf("-v", 'assert.equal(String(execFileSync("node", ["bin/till.js", "-v"])), "1.0.0\\n");'),
      ),
      rootCause: causeIn("bin/till.js"),
    }),
    writes: {
      "bin/till.js": edit(
        cli,
        "console.log",
        'if (["-v", "--version"].includes(process.argv[2])) {\n  console.log("1.0.0");\n  process.exit(0);\n}\nconsole.log',
      ),
    },
  },
  {
    name: "a task that adds a feature",
    project: vary(till, {
      card: { title: "Format prices", kind: "task", check: checkThat('assert.equal(till.format(420), "4.20");') },
      hidden: hiddenTests(plainTest),
    }),
    writes: {
      "src/format.js": "export const format = (cents) => (cents / 100).toFixed(2);\n",
      "src/index.js": `${index}export { format } from "./format.js";\n`,
      "test/format.test.js":
        imports("format", "../src/format.js") + testOf("formats", 'assert.equal(format(5), "0.05");'),
    },
  },
  fix(
    "an old test expected the bug",
    {},
    { ...from({ [suite]: edit(newTests, "120050", "100") }), asks: "kept", quick: true },
  ),
  fix(
    "an old snapshot held the bug",
    { [suite]: edit(vitestTests, "$4.20", "4,200"), [snapshotFile]: edit(snapshots, "420", "420000") },
    {
      project: vary(vitestTill, {
        files: { [suite]: edit(vitestTests, "$4.20", "4,200"), [snapshotFile]: edit(snapshots, "420", "400") },
      }),
      asks: "kept",
    },
  ),
  fix("a fix that also changes the CI workflow", { ".github/workflows/test.yml": "on: push\n" }, { asks: "scope" }),
];
