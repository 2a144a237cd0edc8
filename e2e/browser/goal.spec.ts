import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { eventually } from "../support/client";
import { calculator, git, makeRepository } from "../support/repository";
import { calculatorGoal, expect, latch, sharedTest as test } from "./support";

test("a goal is created with suggested checks that were tried on the base", async ({ page, server }) => {
  const manifest = JSON.stringify({ type: "module", scripts: { test: "node --test" } });
  const repo = makeRepository({ ...calculator.files, "package.json": manifest });
  const repository = page.getByLabel("Repository");
  await page.goto("/goals/new");

  await repository.fill(`${repo}-mistyped`);
  await page.getByLabel("Constraints").focus();
  await expect(repository).toHaveAccessibleDescription(/There is no folder at/);
  await expect(page.getByLabel("Constraints")).toBeFocused();
  await page.getByLabel("Entry point").fill("echo the door is stuck; exit 3");
  await repository.fill(repo);
  await repository.press("Enter");
  await expect(page.getByLabel("Test", { exact: true })).toHaveValue(/--test/);
  await expect(page.getByLabel("Test report")).toHaveValue(/tap|junit/);

  await page.getByRole("button", { name: "Try the checks on the base" }).click();
  const results = page.getByRole("list", { name: "Results on the base" }).getByRole("listitem");
  await expect(results.filter({ hasText: "1 test passed" })).toContainText("Passed");
  await expect(results.filter({ hasText: "Entry point" })).toContainText("Failed");
  await expect(results.filter({ hasText: "Entry point" }).locator("pre")).toHaveText(/the door is stuck/);
  await page.getByLabel("Entry point").clear();
  await expect(page.getByText("The checks have changed since these results")).toBeVisible();

  const create = page.getByRole("button", { name: "Create goal" });
  await create.click();
  await expect(page.getByLabel("Objective")).toHaveAccessibleDescription("Must not be empty");
  await page.getByLabel("Objective").fill("Tune the calculator");
  await page.getByLabel("Criterion 1", { exact: true }).fill("add gives the sum");

  // A refusal unfolds the field that it names.
  await page.getByText(/^More:/).click();
  await page.getByLabel("Turns in it").fill("5");
  await page.getByText(/^More:/).click();
  await create.click();
  await expect(page.getByLabel("Window in hours")).toBeFocused();
  await page.getByLabel("Window in hours").fill("4");
  await create.click();

  await expect(page).toHaveURL("/goals/TUNE");
  const goal = await server.owner.get("/goals/TUNE");
  expect(goal.criteria).toEqual([{ id: "C1", text: "add gives the sum" }]);
  expect(goal.quota).toEqual({ turns: 200, concurrency: 2, turnSeconds: 1800, window: { hours: 4, turns: 5 } });
  expect(goal.checks.test).toContain("--test");
  expect(goal.checks.entry).toBeUndefined();
});

test("the header's controls and the settings change how a goal is run", async ({ page, server }) => {
  const { goal } = await calculatorGoal(server);
  await server.owner.post(`/goals/${goal.key}/cards`, { title: "Still open" });
  const stored = () => server.owner.get(`/goals/${goal.key}`);
  const button = (name: string) => page.getByRole("button", { name, exact: true });
  const autopilot = page.getByRole("switch", { name: "Autopilot" });
  await page.goto(`/goals/${goal.key}/settings`);

  await autopilot.click();
  await button("Ask me first").click();
  await expect(autopilot).toBeChecked();
  await autopilot.click();
  await expect(autopilot).not.toBeChecked();
  await autopilot.click();
  await expect(autopilot).toBeChecked();
  expect(await stored()).toMatchObject({ autopilot: true, agentCommands: "ask" });

  await page.getByLabel("Dollars", { exact: true }).fill("2.5");
  await page.getByLabel("Minutes a turn").fill("10");
  await page.getByRole("combobox", { name: "Review" }).selectOption("always");
  await button("Save").click();
  const saved = await eventually(stored, ({ review }) => review === "always");
  expect(saved).toMatchObject({ revision: 1, quota: { turns: 200, costUsd: 2.5, turnSeconds: 600 } });

  await button("Finish").click();
  await button("Finish goal").click();
  await expect(page.getByRole("dialog").getByRole("alert")).toContainText("must be done, dropped or parked first");
  await button("Cancel").click();
  // An action that is still running holds up no other.
  const trial = latch();
  await page.getByText("Checks and scope").click();
  await page.getByLabel("Entry point").fill(trial.wait);
  await button("Try the checks on the base").click();
  await button("Pause").click();
  await eventually(stored, ({ status }) => status === "paused");
  await expect(button("Try the checks on the base")).toBeDisabled();
  trial.open();
  await expect(page.getByRole("list", { name: "Results on the base" })).toContainText("Entry point");

  await button("Stop").click();
  await button("Stop goal").click();
  await eventually(stored, ({ status }) => status === "stopped");
  await button("Resume").click();
  await expect(button("Pause")).toBeVisible();
});

test("a manifest that cannot be parsed is named with its line, and is read again once mended", async ({ page }) => {
  const repo = makeRepository({ "package.json": '{\n  "scripts": { "test": "node --test" },\n}\n' });
  await page.goto("/goals/new");
  await page.getByLabel("Repository").fill(repo);
  await page.getByLabel("Constraints").focus();
  await expect(page.getByText("package.json cannot be parsed at line 3.")).toBeVisible();
  await expect(page.getByText("No tests were found")).toHaveCount(0);

  writeFileSync(join(repo, "package.json"), '{ "scripts": { "test": "node --test" } }');
  git(repo, "commit", "-am", "Mend the manifest");
  await page.getByLabel("Repository").focus();
  await page.getByLabel("Constraints").focus();
  await expect(page.getByLabel("Test", { exact: true })).toHaveValue(/--test/);
});
