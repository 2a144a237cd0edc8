import { join } from "node:path";
import { agentThatWrites, calculator, makeRepository } from "../support/repository";
import { temporaryFolder } from "../support/temporary";
import { expect, panel, sharedTest as test } from "./support";

test("a refused write is explained on the card, and an owner allows it in the settings", async ({ page, server }) => {
  const reports = join(temporaryFolder("outside"), "reports");
  const goal = await server.owner.post("/goals", {
    objective: "Report the sums",
    workspace: { repo: makeRepository(calculator.files) },
    checks: { ...calculator.checks, entry: `mkdir -p ${reports}` },
  });
  const { key } = await server.owner.post(`/goals/${goal.key}/cards`, { title: "add subtracts" });
  await server.addAgent("reporter", agentThatWrites(calculator.fix));
  await server.owner.post(`/cards/${key}/claim`, { agent: "reporter" });
  await server.owner.card(key, ({ failures }) => failures === 1);

  await page.goto(`/goals/${goal.key}?card=${key}`);
  await expect(panel(page).locator("[data-row=entry]")).toContainText(`The sandbox refused a write to ${reports}`);
  await expect(panel(page).getByText("The checks ran in a sandbox.")).toBeVisible();

  await page.goto(`/goals/${goal.key}/settings`);
  const write = page.getByLabel("They may also write");
  await write.fill("reports");
  await page.getByRole("button", { name: "Save paths" }).click();
  await expect(write).toHaveAccessibleDescription(/must start with/i);
  await write.fill(reports);
  await page.getByRole("button", { name: "Save paths" }).click();
  await expect(page.getByText("Saved.")).toBeVisible();

  await server.owner.post(`/cards/${key}/move`, { column: "verifying" });
  expect((await server.owner.card(key, "done")).grade).toBe("proven");
});
