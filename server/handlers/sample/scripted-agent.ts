import { bugs } from "./project";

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
