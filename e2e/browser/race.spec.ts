import { signs } from "../support/race";
import { agentThatWrites, calculator, makeRepository } from "../support/repository";
import { cardIn, expect, fileCards, latch, moveByMenu, panel, sharedTest as test } from "./support";

test("a race is started from a card, shown side by side, and counted on the dashboard", async ({ page, server }) => {
  const last = latch();
  await server.addAgent("Boaster", agentThatWrites(signs.falseClaim, signs.done));
  await server.addAgent("Hurried", agentThatWrites(signs.halfFix, signs.done));
  await server.addAgent("Thorough", `${agentThatWrites(signs.wholeFix, signs.done)}; ${last.wait}`);
  const workspace = { repo: makeRepository(signs.files) };
  const goal = await server.owner.post("/goals", { objective: "Signs", workspace, checks: calculator.quickChecks });
  const [key] = await fileCards(server, goal, { ...signs.card, labels: ["maths", "good first issue"] });
  await page.goto(`/goals/${goal.key}?card=${key}`);
  await expect(panel(page).getByRole("tab", { name: "Proof" })).toBeVisible();
  await expect(panel(page).getByRole("tab", { name: "Race" })).toHaveCount(0);

  await moveByMenu(page, "Race several agents…");
  await expect(page.getByRole("checkbox", { checked: true })).toHaveCount(3);
  await page.getByRole("button", { name: "Start the race" }).click();
  const entry = (agent) => panel(page).locator(`[data-entry="${agent}"]`);
  await expect(entry("Boaster")).toContainText("Failed");
  await expect(entry("Hurried")).toContainText("Proven");
  await expect(entry("Thorough")).toContainText("Working");
  await panel(page).getByRole("button", { name: "Compare their changes" }).click();
  await expect(page.getByRole("region", { name: "Thorough" })).toContainText("zero has no sign");
  await expect(page.getByRole("region", { name: "Hurried" })).toContainText("below zero is negative");
  await page.keyboard.press("Escape");

  last.open();
  await expect(cardIn(page, "done", key)).toBeVisible();
  await expect(panel(page)).toContainText("Thorough won: its entry passes the most of the others' tests.");
  await expect(entry("Hurried")).toContainText("Fails: zero has no sign");
  await page.goto(`/goals/${goal.key}/efficiency`);
  const table = page.getByRole("region", { name: "By kind of card" });
  await expect(table.getByRole("row", { name: "Thorough" })).toHaveText(/Task1 of 11\$0\.502\.00/);
});
