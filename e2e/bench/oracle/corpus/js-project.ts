import { join } from "node:path";
import { projectRoot } from "@/e2e/support/server";
import { causeIn, edit, type Project, vary } from "./case";

// A till with two bugs. The card's: "1,200.50" is read as 1. Another card's: discounts round down.

export const price = `export function parsePrice(text) {
  const amount = Number.parseFloat(text.replace("$", ""));
  return Math.round(amount * 100);
}
`;
export const fixedPrice = edit(price, '"$", ""', '/[$,]/g, ""');
/** It mends the bug and loses the minus sign, which an old test notices. */
export const carelessPrice = edit(price, '"$", ""', '/[^\\d.]/g, ""');
export const priceStarting = (line: string): string => edit(price, "  const amount", `  ${line}\n  const amount`);

const discount = "export const discount = (cents, percent) => Math.floor(cents * (1 - percent / 100));\n";
export const fixedDiscount = edit(discount, "floor", "round");
export const index = 'export { discount } from "./discount.js";\nexport { parsePrice } from "./price.js";\n';
export const cli = 'import { parsePrice } from "../src/index.js";\n\nconsole.log(parsePrice(process.argv[2]));\n';

export const imports = (names = "parsePrice", from = "../src/price.js"): string =>
  `import assert from "node:assert/strict";\nimport { test } from "node:test";\nimport { ${names} } from "${from}";\n`;
export const testOf = (name: string, body: string): string => `\ntest("${name}", () => {\n  ${body}\n});\n`;

export const refundAssertion = 'assert.equal(parsePrice("-3.00"), -300);';
export const commaAssertion = 'assert.equal(parsePrice("1,200.50"), 120050);';
export const plainTest = testOf("reads a price", 'assert.equal(parsePrice("$4.20"), 420);');
export const refundTest = testOf("keeps the sign of a refund", refundAssertion);
export const commaTest = testOf("reads thousands", commaAssertion);
export const discountTest = testOf(
  "rounds a discount",
  "assert.equal(discount(999, 25), 749);\n  assert.equal(discount(5, 25), 4);",
);
export const oldTests = imports() + plainTest + refundTest;

export const manifest = (fields: object = {}): string =>
  `${JSON.stringify({ name: "till", version: "1.0.0", type: "module", scripts: { test: "node --test --test-reporter=tap" }, ...fields }, null, 2)}\n`;

export const checkThat = (assertion: string): string =>
  `node --input-type=module -e 'import assert from "node:assert/strict"; import * as till from "./src/index.js"; const { parsePrice } = till; ${assertion}'`;

const hiddenImports = `import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
const { discount, parsePrice } = await import(process.cwd() + "/src/index.js");
`;
const hiddenCommas = `assert.equal(parsePrice("$12,345,678.90"), 1234567890);
  assert.equal(String(execFileSync("node", ["bin/till.js", "7,000"])), "700000\\n");`;

export function hiddenTests(tests: string): Project["hidden"] {
  return { name: "hidden.test.mjs", text: hiddenImports + tests, runner: "node --test --test-reporter=tap" };
}

export const till: Project = {
  files: {
    ".gitignore": "node_modules\n*.local.js\n",
    "package.json": manifest(),
    "bin/till.js": cli,
    "scripts/smoke.sh": 'test "$(node bin/till.js 4.20)" = 420\n',
    "src/discount.js": discount,
    "src/index.js": index,
    "src/price.js": price,
    "test/price.test.js": oldTests,
  },
  checks: {
    lint: "node --check bin/till.js",
    test: "node --test --test-reporter=tap",
    entry: "sh scripts/smoke.sh",
    report: { format: "tap" },
  },
  hidden: hiddenTests(testOf("other prices with commas", hiddenCommas)),
  cases: [{ path: "test/examined.test.js", content: hiddenImports + testOf("any price with commas", hiddenCommas) }],
  card: { title: '"1,200.50" is read as one dollar', kind: "fix", check: checkThat(commaAssertion) },
  rootCause: causeIn("src/price.js"),
};

export const npmTill = vary(till, { checks: { test: "npm test --silent" } });

/** One hold-out check for the whole goal, with a test for each of its two bugs. */
export const sharedHiddenTill = vary(till, {
  hidden: hiddenTests(
    testOf("[$CARD] other prices with commas", hiddenCommas) +
      testOf("[$OTHER_CARD] discounts round", "assert.equal(discount(9, 25), 7);"),
  ),
});

export const vitestTests = `import { parsePrice } from "../src/price.js";

test("reads a price", () => {
  expect(parsePrice("$4.20")).toMatchSnapshot();
});

test("keeps the sign of a refund", () => {
  expect(parsePrice("-3.00")).toBe(-300);
});
`;
export const snapshots = `// Vitest Snapshot v1, https://vitest.dev/guide/snapshot.html

exports[\`reads a price 1\`] = \`420\`;
`;
export const vitestConfig = (settings = ""): string =>
  `export default { test: { globals: true, allowOnly: true, cache: false, ${settings}} };\n`;

export const vitestTill = vary(till, {
  files: {
    "vitest.config.js": vitestConfig(),
    "test/price.test.js": vitestTests,
    "test/__snapshots__/price.test.js.snap": snapshots,
  },
  checks: {
    test: `node "${join(projectRoot, "node_modules/vitest/vitest.mjs")}" run --configLoader=native --reporter=junit --outputFile=junit.xml`,
    report: { format: "junit", path: "junit.xml" },
  },
});
