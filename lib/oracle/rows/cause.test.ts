import { expect, test } from "vitest";
import { causeRow } from "./cause";

async function statusOf(place, changes) {
  const work = {
    card: { kind: "fix", rootCause: { symptomAt: place, causeAt: place } },
    scope: {},
    diff: { changes },
    read: async () => ({ before: new Map([["old.js", "one line\n"]]) }),
  };
  return (await causeRow.judge(work)).status;
}
const [added, changed] = [(path) => ({ path, after: {} }), (path) => ({ path, before: {}, after: {} })];

test("a missing file is the cause only of a fix that changes no old source", async () => {
  expect(await statusOf("zh.json:1", [added("zh.json"), changed("a.test.js")])).toBe("passed");
  expect(await statusOf("zh.json:1", [added("zh.json"), changed("old.js")])).toBe("failed");
  expect(await statusOf("b.test.js:1", [added("zh.json"), added("b.test.js")])).toBe("failed");
});
