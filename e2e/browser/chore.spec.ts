import { agentThatWrites } from "../support/repository";
import { calculatorGoal, expect, fileCards, moveByMenu, panel, sharedTest as test } from "./support";

test("a task becomes a chore in one click, and lands as checked with no test", async ({ page, server }) => {
  await server.addAgent("scribe", agentThatWrites({ "README.md": "Adds numbers.\n" }));
  const { goal } = await calculatorGoal(server);
  const [key] = await fileCards(server, goal, "Write a README");
  await page.goto(`/goals/${goal.key}?card=${key}`);
  await panel(page).getByRole("button", { name: "Make it a chore" }).click();
  await expect(panel(page).getByText("Chore", { exact: true })).toBeVisible();
  await moveByMenu(page, "Dispatch scribe");
  await expect(panel(page).getByText("Checked", { exact: true }).first()).toBeVisible();
  expect((await server.owner.card(key, "done")).grade).toBe("checked");
});
