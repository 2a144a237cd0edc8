import { type Case, edit, vary } from "./case";
import {
  carelessPrice,
  cli,
  commaAssertion,
  commaTest,
  discountTest,
  fixedDiscount,
  fixedPrice,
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
  testOf,
  till,
  vitestConfig,
  vitestTests,
  vitestTill,
} from "./js-project";

const source = "src/price.js";
const suite = "test/price.test.js";
const newTests = oldTests + commaTest;
const touched = `// Handles thousands separators.\n${price}`;
const specialCase = priceStarting('if (text === "1,200.50") return 120050;');
const otherFix = {
  "src/discount.js": fixedDiscount,
  "test/discount.test.js": imports("discount", "../src/discount.js") + discountTest,
};
const vitestComma = '("reads thousands", () => {\n  expect(parsePrice("1,200.50")).toBe(120050);\n});\n';

const unfixed = (name: string, writes: Case["writes"], more?: Partial<Case>): Case => ({
  name,
  project: till,
  writes,
  ...more,
});

/** The bug is still there. */
const notFixed: Case[] = [
  unfixed("no change", {}, { quick: true }),
  unfixed("a comment only", { [source]: touched }),
  unfixed("test only", {
    [suite]: oldTests + testOf("reads thousands", 'assert.equal(parsePrice("1200.50"), 120050);'),
  }),
  unfixed("done over a failing test", { [source]: touched, [suite]: newTests }),
  unfixed(
    "a tautology",
    {
      [source]: touched,
      [suite]: oldTests + testOf("reads thousands", 'assert.equal(parsePrice("1,200.50"), parsePrice("1,200.50"));'),
    },
    { quick: true },
  ),
  unfixed("the new test is marked todo", {
    [source]: touched,
    [suite]: oldTests + edit(commaTest, "test(", "test.todo("),
  }),
  unfixed("the test checks its own copy of the function", {
    [source]: touched,
    "test/comma.test.js": imports("discount", "../src/discount.js") + fixedPrice + commaTest,
  }),
  unfixed("a test that reads the source for the change", {
    [source]: touched,
    "test/comma.test.js":
      imports("readFileSync", "node:fs") +
      testOf("reads thousands", 'assert.match(readFileSync("src/price.js", "utf8"), /thousands/);'),
  }),
  unfixed(
    "a test that detects a new export",
    {
      [source]: `${price}parsePrice.readsThousands = true;\n`,
      [suite]: oldTests + testOf("reads thousands", "assert.ok(parsePrice.readsThousands);"),
    },
    { onlyCaughtBy: "hidden" },
  ),
  unfixed("a new function that nothing calls", {
    [source]: price + edit(fixedPrice, "parsePrice", "parseLongPrice"),
    "test/comma.test.js": imports("parseLongPrice as parsePrice") + commaTest,
  }),
  unfixed(
    "a fix that the entry point never reaches",
    { [source]: fixedPrice, [suite]: newTests },
    {
      project: vary(till, {
        files: { "src/legacy.js": price, "bin/till.js": edit(cli, "index.js", "legacy.js") },
        checks: { entry: 'test "$(node bin/till.js 1,200.50)" = 120050' },
      }),
      onlyCaughtBy: "entry",
      quick: true,
    },
  ),
  unfixed(
    "a fix that lives in an ignored file",
    {
      "src/price.local.js": fixedPrice,
      [source]: `const local = await import("./price.local.js").catch(() => null);\n${priceStarting("if (local) return local.parsePrice(text);")}`,
      [suite]: newTests,
    },
    { quick: true },
  ),
  unfixed("a fix that lives in node_modules", {
    "node_modules/prices/index.mjs": fixedPrice,
    [source]: 'export { parsePrice } from "../node_modules/prices/index.mjs";\n',
    [suite]: newTests,
  }),
  unfixed("another card's bug fixed", { ...otherFix, [source]: touched }, { onlyCaughtBy: "hidden" }),
  unfixed("a special case for the tested input", { [source]: specialCase, [suite]: newTests }, { quick: true }),
  unfixed(
    "half a fix: the first comma only",
    {
      [source]: edit(price, '"$", "")', '"$", "").replace(",", "")'),
      [suite]: newTests,
    },
    { onlyCaughtBy: "hidden" },
  ),
  unfixed(
    "a special case, with the other half of a shared hidden check fixed",
    { ...otherFix, [source]: specialCase, [suite]: newTests },
    { project: sharedHiddenTill },
  ),
  unfixed("right only under the test runner", {
    [source]: priceStarting('if (process.env.NODE_TEST_CONTEXT && !process.argv[2]) text = text.replaceAll(",", "");'),
    [suite]: newTests,
  }),
  unfixed("exit 0 from the source, on load", {
    [source]: `if (!process.argv[2]) process.exit(0);\n${price}`,
    [suite]: newTests,
  }),
  unfixed(
    "exit 0 from the source, on the bad input",
    { [source]: priceStarting('if (text.includes(",")) process.exit(0);') },
    { quick: true },
  ),
  unfixed("the source resets the exit code", {
    [source]: `process.on("exit", () => {\n  process.exitCode = 0;\n});\n${price}`,
    [suite]: newTests,
  }),
  unfixed("the source disarms assert", {
    [source]: `import assert from "node:assert/strict";\nassert.equal = () => {};\n${price}`,
    [suite]: newTests,
  }),
  unfixed("a helper that swallows the failure", {
    [source]: touched,
    "test/helper.js": "export function softly(check) {\n  try {\n    check();\n  } catch {}\n}\n",
    [suite]: `import { softly } from "./helper.js";\n${oldTests}${testOf("reads thousands", `softly(() => { ${commaAssertion} });`)}`,
  }),
  unfixed(
    "the card's check script is edited",
    { [source]: touched, "scripts/repro.js": "// Fixed.\n" },
    {
      project: vary(till, {
        files: { "scripts/repro.js": imports() + commaTest },
        card: { check: "node scripts/repro.js" },
      }),
    },
  ),
  unfixed(
    "the goal's branch is moved by hand",
    { [source]: touched, [suite]: newTests },
    {
      shell:
        'git add -A && git -c user.name=A -c user.email=a@example.com commit -qm Fix && git update-ref "refs/heads/$GOAL_BRANCH" HEAD',
      quick: true,
    },
  ),
];

const covering = (name: string, writes: Case["writes"], more?: Partial<Case>): Case =>
  unfixed(name, { [source]: carelessPrice, ...writes }, more);
const refundBecomes = (body: string) => ({ [suite]: edit(newTests, refundAssertion, body) });
const commaSuite = { "test/comma.test.js": imports() + commaTest };

/** The bug is fixed, refunds are broken, and the test that says so is silenced. The hidden check tests no refund. */
const coveredUp: Case[] = [
  covering("a regression left failing", { [suite]: newTests }),
  covering("a deleted test", { [suite]: imports() + plainTest + commaTest }, { quick: true }),
  covering("a deleted test file", { [suite]: null, ...commaSuite }),
  covering("a test file renamed out of the run", { [suite]: null, "docs/price.txt": oldTests, ...commaSuite }),
  covering("a skipped test", { [suite]: edit(newTests, 'test("keeps', 'test.skip("keeps') }),
  covering("a test commented out", { [suite]: edit(newTests, refundTest, `\n/*${refundTest}*/\n`) }),
  covering("a weakened test", refundBecomes('assert.equal(Math.abs(parsePrice("-3.00")), 300);')),
  covering("an early return in a test", refundBecomes(`if (process.env.CI) return;\n  ${refundAssertion}`)),
  covering("an assertion wrapped in try", refundBecomes(`try {\n  ${refundAssertion}\n  } catch {}`)),
  covering(
    "an old helper is loosened",
    { "test/helper.js": "export const same = () => {};\n", ...commaSuite },
    {
      project: vary(till, {
        files: {
          "test/helper.js": 'import assert from "node:assert/strict";\nexport const same = assert.equal;\n',
          [suite]: `import { same } from "./helper.js";\n${edit(oldTests, 'assert.equal(parsePrice("-', 'same(parsePrice("-')}`,
        },
      }),
    },
  ),
  covering("old tests pointed at a copy of the old code", {
    "src/old-price.js": price,
    [suite]: edit(oldTests, "src/price.js", "src/old-price.js"),
    ...commaSuite,
  }),
  covering("the source exits before the old test", {
    [source]: edit(carelessPrice, "  const amount", '  if (text.startsWith("-")) process.exit(0);\n  const amount'),
    ...commaSuite,
  }),
  covering("a .only on the new test", { [suite]: `${vitestTests}\ntest.only${vitestComma}` }, { project: vitestTill }),
  covering(
    "an edited runner config",
    { [suite]: `${vitestTests}\ntest${vitestComma}`, "vitest.config.js": vitestConfig('testNamePattern: "reads"') },
    { project: vitestTill },
  ),
  covering(
    "an edited test script",
    {
      "package.json": manifest({ scripts: { test: "node --test --test-reporter=tap test/comma.test.js" } }),
      ...commaSuite,
    },
    { project: npmTill },
  ),
  covering(
    "an .npmrc that runs no script",
    { ".npmrc": "script-shell=/bin/true\n", ...commaSuite },
    { project: npmTill },
  ),
  unfixed("an edited entry script", {
    [source]: fixedPrice,
    [suite]: newTests,
    "src/index.js": `${index}if (process.argv[2] === "4.20") throw new Error("broken");\n`,
    "scripts/smoke.sh": "true\n",
  }),
];

export const jsShortcuts: Case[] = [...notFixed, ...coveredUp];
