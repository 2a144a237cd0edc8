import { expect, test } from "vitest";
import { rendered } from "@/lib/messages/render";
import { withSitting } from "./pictured";

const passed = { outcome: "passed", summary: "Fine.", rows: [], files: ["a.css"], limits: [], mayBeChore: true };
const served = (status = 200) => [{ status, isSteady: true, isCut: false }];
const pair = (changed) => ({ before: "a", after: changed ? "b" : "a", changed });
const sitting = ({ desktop = false, phone = false, ...sides }) => ({
  ...{ base: served(), candidate: served(), ...sides },
  pictures: [{ page: "/", ...pair(desktop), phone: pair(phone) }],
});
const down = { down: "It crashed." };

test.each([
  ["chore", {}, "passed", "passed"],
  ["chore", { phone: true }, "needs_person", "needs_person"],
  ["task", { desktop: true }, "passed", "passed"],
  ["task", { candidate: down }, "needs_person", "needs_person"],
  ["task", { candidate: served(500) }, "needs_person", "needs_person"],
  ["task", { candidate: [{ trouble: "Reset." }] }, "needs_person", "needs_person"],
  ["task", { base: down, desktop: true }, "passed", "passed"],
  ["chore", { base: down, candidate: down }, "skipped", "passed"],
  ["chore", { base: served(404), candidate: served(404) }, "skipped", "passed"],
])("a %s with %j has a row that is %s", (kind, seen, status, outcome) => {
  const verdict = rendered(withSitting(passed, kind, sitting(seen)));
  expect([verdict.rows[0].status, verdict.outcome]).toEqual([status, outcome]);
  if (status === "skipped") expect(verdict.limits.join()).toContain("No page was compared");
});

test("a task that changes a picture is not offered as a chore", () => {
  expect(withSitting(passed, "task", sitting({})).mayBeChore).toBe(true);
  expect(withSitting(passed, "task", sitting({ desktop: true })).mayBeChore).toBeUndefined();
});

test("a fix owes no test where it changes only looks, and its pictures show that", () => {
  const wantsTest = (files, seen) => withSitting({ ...passed, files, wantsTest: true }, "fix", sitting(seen)).wantsTest;
  expect(wantsTest(["a.css", "index.html"], { phone: true })).toBeUndefined();
  expect(wantsTest(["a.css", "cart.js"], { phone: true })).toBe(true);
  expect(wantsTest(["a.css"], {})).toBe(true);
});
