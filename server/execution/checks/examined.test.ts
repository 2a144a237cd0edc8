import { expect, test } from "vitest";
import { gist, testGoal } from "./testing";

const pytest = {
  test: "python3 -m pytest --junitxml=loopboard-report.xml",
  report: { format: "junit", path: "loopboard-report.xml" },
};
const source = (body) => ({ "sums.py": `def add(a, b):\n    return ${body}\n` });
const testOf = (name, claim) => `import sums\n\n\ndef test_${name}():\n    assert ${claim}\n`;
const caseOf = (name, claim) => ({ path: `tests/test_${name}.py`, content: testOf(name, claim) });

test("only a case that fails on the base by an assertion can fail the work", async () => {
  const goal = await testGoal(
    { ...source("a - b"), "tests/test_zero.py": testOf("zero", "sums.add(4, 0) == 4") },
    pytest,
  );
  const half = { ...source("a + abs(b)"), "tests/test_sum.py": testOf("sum", "sums.add(2, 3) == 5") };
  const examine = (...cases) => goal.judge(half, { examination: { cases, whyNone: "None.", dispute: null } });

  const unfair = await examine(caseOf("guess", "sums.add_all([1]) == 1"), caseOf("green", "sums.add(1, 0) == 1"), {
    path: "tests/test_unloaded.py",
    content: "from sums import total\n",
  });
  expect(unfair).toMatchObject({
    outcome: "passed",
    limits: expect.arrayContaining([expect.stringContaining("not examined")]),
  });
  expect(gist(await examine(caseOf("negative", "sums.add(5, -2) == 3")))).toBe("failed examined");
}, 120_000);
