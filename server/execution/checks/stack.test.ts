import { expect, test } from "vitest";
import { isPartial } from "@/lib/model/verdict";
import { isRedOnce } from "@/lib/oracle/shared-rows";
import { checkStack, verifyStack } from "./stack";
import { buggy, counter, fixed, honest, never, newTest, oldTest, tap, testFile, testGoal } from "./testing";
import { refreshProof, verify, verifyWork } from "./verify";

const withNewFile = { ...fixed, "test/new.test.js": testFile(newTest) };
const feature = {
  "src/twice.js": "exports.sum = (a) => a * 2;\n",
  "test/twice.test.js": testFile('test("twice", () => assert.equal(sum(3), 6));', "../src/twice.js"),
};

async function goalOf(files = buggy) {
  const runs = counter();
  const goal = await testGoal(files, { ...tap, test: `printf x | tee -a '${runs.path}' >/dev/null; ${tap.test}` });
  const { host, job } = goal;
  const card = { key: "G-1", title: "", kind: "task", check: null, writeScope: [], rootCause: null, merges: null };
  const terms = { ...job, card, since: null, rerun: false, heldBack: [], willStack: true, isRushed: true };

  /** Judges the card's own rows, and gives it as a stack takes it. */
  async function own(changes, id = 1) {
    const work = { commit: goal.commit(changes), message: `G-${id}`, letThrough: [], formerTips: [], landed: [] };
    const { verdict } = await verifyWork(host, terms, work, {
      signal: never,
      judgeIt: (input) => verify(host, input, never),
    });
    const { provingTests, files } = verdict;
    return {
      id,
      work,
      verdict,
      claim: { key: `G-${id}`, check: null, provingTests, files, repeatsRed: isRedOnce(verdict) },
    };
  }
  const stack = (members, tip = job.tip) =>
    verifyStack(
      host,
      { stack: { ...job, tip, needs: [] }, members },
      { signal: never, checkIt: (input) => checkStack(host, input, never) },
    );
  return { ...goal, runs, own, stack };
}

test.concurrent("a card's own rows take two runs of its tests, and a stack two more for all of its cards", async () => {
  const goal = await goalOf();
  const first = await goal.own(feature);
  const warm = goal.runs.count();
  const second = await goal.own(withNewFile, 2);
  expect([second.verdict.outcome, isPartial(second.verdict), goal.runs.count() - warm]).toEqual(["passed", true, 2]);
  const { commits, check } = await goal.stack([first, second]);
  expect([commits.length, check.cards?.length, goal.runs.count() - warm]).toEqual([2, 2, 4]);
});

test.concurrent.each([
  ["a test that fails", { "test/new.test.js": testFile(newTest) }, "failed"],
  ["a deleted old test", { ...fixed, "test/sum.test.js": testFile(newTest) }, "needs_person"],
  [
    "a hunk that only old tests run",
    { ...feature, "src/sum.js": "exports.sum = (a, b) => b + Math.abs(a);\n" },
    "passed",
  ],
])("%s gets a verdict of every row at once", async (_, files, outcome) => {
  const { verdict } = await (await goalOf()).own(files);
  expect([verdict.outcome, isPartial(verdict)]).toEqual([outcome, false]);
});

test.concurrent("a stack fails where an old test passes only by what was added to its file", async () => {
  const goal = await goalOf();
  const careless = { "src/sum.js": "exports.sum = (a, b) => (a < 0 ? a + b : globalThis.three);\n" };
  const member = await goal.own({
    ...careless,
    "test/sum.test.js": testFile(`globalThis.three = 3;\n${newTest}\n${oldTest}`),
  });
  expect([member.verdict.outcome, isPartial(member.verdict)]).toEqual(["passed", true]);
  expect((await goal.stack([member])).check.cards).toBeNull();
});

test.concurrent("a stack fails where the tip has since gained the fix, and leaves out a card that conflicts", async () => {
  const goal = await goalOf({ ...buggy, "src/sum.js": `${buggy["src/sum.js"]}\n\n\n\n// The end.\n` });
  const mended = `${fixed["src/sum.js"]}\n\n\n\n// The end.\n`;
  const member = await goal.own({ ...withNewFile, "src/sum.js": mended });
  const tip = goal.commit({
    "src/sum.js": mended.replace("// The end.", "exports.sum = (a, b) => b + a;").replace("a + b", "Math.abs(a) + b"),
  });
  expect(await goal.stack([member], tip)).toMatchObject({ commits: [{ id: 1 }], check: { cards: null } });
  const rival = await goal.own({ ...honest, "src/sum.js": mended.replace("a + b", "b + a") }, 2);
  expect((await goal.stack([member, rival])).commits).toMatchObject([{ id: 1 }]);
});

test.concurrent("one run of the suite vouches for every stale card that its report has, whatever their own checks", async () => {
  const goal = await goalOf();
  const [tip, checks] = [goal.commit(honest), counter()];
  const cards = Array.from({ length: 30 }, (_, at) => ({
    key: `G-${at}`,
    check: `${checks.tick} # ${at}`,
    provingTests: at === 0 ? [] : ["negatives"],
    landedCommit: tip,
    runsCheck: at === 1,
  }));
  const proofs = await refreshProof(goal.host, { ...goal.job, tip, cards }, never);
  expect(proofs.map(({ status }) => status)).toEqual(Array(30).fill("fresh"));
  expect([goal.runs.count(), checks.count()]).toEqual([1, 2]);
});
