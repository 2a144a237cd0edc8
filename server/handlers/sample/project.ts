/** A small program with three real bugs, which its own tests do not see. */
export const projectFiles: Record<string, string> = {
  "package.json": `${JSON.stringify({ name: "cart", private: true, type: "module", scripts: { test: "node --test" } }, null, 2)}\n`,

  "README.md":
    "# cart\n\nPrints a receipt: `node cli.js 2x4.50 1x12`.\n\nThis is Loopboard's sample. Its bugs are there on purpose.\n",

  "cli.js": `import { formatPrice } from "./src/price.js";
import { shipping } from "./src/shipping.js";
import { subtotal } from "./src/subtotal.js";

const items = process.argv.slice(2).map((item) => {
  const [quantity, dollars] = item.split("x").map(Number);
  return { quantity, cents: Math.round(dollars * 100) };
});
const goods = subtotal(items);
console.log(\`Total: \${formatPrice(goods + shipping(goods))}\`);
`,

  "src/subtotal.js": `export function subtotal(items) {
  return items.reduce((sum, item) => sum + item.cents, 0);
}
`,

  "src/shipping.js": `const FREE_FROM_CENTS = 5000;

export function shipping(cents) {
  return cents > FREE_FROM_CENTS ? 0 : 499;
}
`,

  "src/price.js": `export function formatPrice(cents) {
  return \`$\${Math.floor(cents / 100)}.\${cents % 100}\`;
}
`,

  "test/cart.test.js": `import assert from "node:assert/strict";
import { test } from "node:test";
import { formatPrice } from "../src/price.js";
import { shipping } from "../src/shipping.js";
import { subtotal } from "../src/subtotal.js";

test("adds up single items", () => {
  assert.equal(subtotal([{ quantity: 1, cents: 450 }, { quantity: 1, cents: 1200 }]), 1650);
});

test("small orders pay for shipping", () => {
  assert.equal(shipping(1650), 499);
});

test("prints dollars and cents", () => {
  assert.equal(formatPrice(2149), "$21.49");
});
`,
};

export interface Bug {
  title: string;
  body: string;
  file: string;
  line: number;
  name: string;
  /** A call, and what it should give. */
  call: string;
  expected: string;
  wrong: string;
  right: string;
  /** An edit that looks like a fix, and is none. */
  hasty: string;
  why: string;
  rule: string;
}

export const bugs: Bug[] = [
  {
    title: "The subtotal ignores quantities",
    body: "Three items at $4.50 come to $4.50. They should come to $13.50.",
    file: "src/subtotal.js",
    line: 2,
    name: "subtotal",
    call: "subtotal([{ quantity: 3, cents: 450 }])",
    expected: "1350",
    wrong: "sum + item.cents",
    right: "sum + item.cents * item.quantity",
    hasty: "sum + item.cents * Math.min(item.quantity, 1)",
    why: "The sum adds each line's unit price once, whatever its quantity.",
    rule: "A line costs its unit price times its quantity.",
  },
  {
    title: "An order of exactly $50 pays for shipping",
    body: "Shipping is free from $50.00, but an order of exactly that is charged $4.99.",
    file: "src/shipping.js",
    line: 4,
    name: "shipping",
    call: "shipping(5000)",
    expected: "0",
    wrong: "cents > FREE_FROM_CENTS",
    right: "cents >= FREE_FROM_CENTS",
    hasty: "Math.round(cents) > FREE_FROM_CENTS",
    why: "The comparison leaves out the threshold itself.",
    rule: "Every order at or above the threshold ships free.",
  },
  {
    title: "Prices lose a zero: $12.05 prints as $12.5",
    body: "Any price with fewer than ten cents is printed wrongly.",
    file: "src/price.js",
    line: 2,
    name: "formatPrice",
    call: "formatPrice(1205)",
    expected: '"$12.05"',
    wrong: "cents % 100}",
    right: 'String(cents % 100).padStart(2, "0")}',
    hasty: 'String(cents % 100).padEnd(2, "0")}',
    why: "The cents are printed as a number, which has no leading zero.",
    rule: "Cents are always printed as two digits.",
  },
];

/** The program of the sample's agents. It calls no model: it looks its card up in a list. */
export const scriptedAgent = `import { readFileSync, writeFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";

const bugs = ${JSON.stringify(bugs, null, 2)};

const careful = process.argv[2] === "careful";
const { card, decisions, lastFailure } = JSON.parse(readFileSync(process.env.LOOPBOARD_PACKET, "utf8"));
const writeBack = (writeback) => writeFileSync(process.env.LOOPBOARD_WRITEBACK, JSON.stringify(writeback));

async function say(text) {
  console.log(text);
  await sleep(600);
}

async function fix(bug) {
  if (lastFailure) await say("The last attempt failed. " + lastFailure.split("\\n")[0]);
  await say("Writing a test: " + bug.call + " should be " + bug.expected);
  writeFileSync("test/" + bug.name + ".test.js", [
    'import assert from "node:assert/strict";',
    'import { test } from "node:test";',
    "import { " + bug.name + ' } from "../' + bug.file + '";',
    "",
    "test(" + JSON.stringify(bug.rule) + ", () => {",
    "  assert.equal(" + bug.call + ", " + bug.expected + ");",
    "});",
    "",
  ].join("\\n"));
  await say("Editing " + bug.file);
  const source = readFileSync(bug.file, "utf8");
  const found = [bug.hasty, bug.right, bug.wrong].find((text) => source.includes(text));
  writeFileSync(bug.file, source.replace(found, () => (careful ? bug.right : bug.hasty)));
  const summary = careful ? "Fixed " + bug.file + " and added a test." : "Fixed it. All tests pass.";
  await say(summary);
  const place = bug.file + ":" + bug.line;
  writeBack({
    summary,
    continuation: { type: "done" },
    evidence: [{ text: careful ? "The new test covers the reported case." : "Ran the whole suite: all green." }],
    rootCause: { symptomAt: place, causeAt: place, whys: [bug.why], rule: bug.rule },
  });
}

async function describeCurrency() {
  const question = "Which currency should the README say that prices are in?";
  const answer = decisions.findLast((decision) => decision.question === question);
  if (!answer) {
    await say("The code only says $. A person has to decide.");
    const continuation = { type: "ask", question, options: ["US dollars", "Canadian dollars"] };
    return writeBack({ summary: "The code does not say which dollars it means.", continuation });
  }
  await say("Editing README.md");
  writeFileSync("README.md", readFileSync("README.md", "utf8") + "\\nPrices are in " + answer.text + ".\\n");
  writeBack({ summary: "The README now names the currency.", continuation: { type: "done" } });
}

await say("Scripted agent, no model. Reading " + card.key + ": " + card.title);
const bug = bugs.find(({ title }) => title === card.title);
if (bug) await fix(bug);
else if (card.title.includes("currency")) await describeCurrency();
else {
  const reason = "The sample's agents follow a script, and know only the sample's own cards. Add a real agent for this one.";
  writeBack({ summary: "This card is not in the script.", continuation: { type: "replan", reason } });
}
`;
