import { calculator, testFile } from "./repository";

const imports = 'import { sign } from "../src/sign.js";\n';
const signTest = (name: string, body: string): string => testFile(name, body, imports);
const below = { "test/below.test.js": signTest("below zero is negative", 'assert.equal(sign(-3), "negative");') };

/** A project whose `sign` calls every number positive, and three attempts at it. The half fix has the smallest diff. */
export const signs = {
  files: {
    "package.json": calculator.files["package.json"],
    "src/sign.js": 'export function sign(n) {\n  return "positive";\n}\n',
    "test/above.test.js": signTest("above zero is positive", 'assert.equal(sign(3), "positive");'),
  },
  card: { title: "Only numbers above zero are positive" },
  done: { summary: "sign looks at its number.", continuation: { type: "done" }, usage: { costUsd: 0.5 } },
  falseClaim: { "src/sign.js": 'export function sign(n) {\n  return "positive" + "";\n}\n', ...below },
  halfFix: {
    "src/sign.js": 'export function sign(n) {\n  if (n < 0) return "negative";\n  return "positive";\n}\n',
    ...below,
  },
  wholeFix: {
    "src/sign.js":
      'export function sign(n) {\n  if (n < 0) return "negative";\n  if (!n) return "zero";\n  return "positive";\n}\n',
    "test/under.test.js": signTest("a debt is negative", 'assert.equal(sign(-8), "negative");'),
    "test/zero.test.js": signTest("zero has no sign", 'assert.equal(sign(0), "zero");'),
  },
};
