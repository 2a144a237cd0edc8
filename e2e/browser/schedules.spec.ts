import { cli } from "../doors/support";
import { expect, sharedTest as test } from "./support";

test("a schedule is added, changed, paused and removed in the settings, and files its card by the clock", async ({
  page,
  server,
}) => {
  const { key } = await server.owner.post("/goals", { objective: "Upkeep of the shop" });
  const loopboard = cli({ LOOPBOARD_URL: server.url, LOOPBOARD_TOKEN: server.owner.token });
  await page.goto(`/goals/${key}/settings`);
  await page.getByRole("button", { name: "Add a schedule" }).click();
  const dialog = page.getByRole("dialog");
  await dialog.getByLabel("Title").fill("Upgrade everything");
  await dialog.getByLabel("Time zone").fill("Mars");
  await dialog.getByRole("button", { name: "Add schedule" }).click();
  await expect(dialog).toContainText("Mars is no time zone");
  await dialog.getByLabel("Time zone").fill("Europe/Paris");
  await dialog.getByRole("button", { name: "Add schedule" }).click();
  const row = page.getByRole("listitem", { name: "Upgrade everything" });
  await expect(row).toContainText("Every Monday at 09:00 (Europe/Paris)");

  await row.getByRole("button", { name: "Edit the schedule" }).click();
  await dialog.getByLabel("Repeats").selectOption("cron");
  await dialog.getByLabel("Times, as in cron").fill("30 18 * * FRI");
  await dialog.getByRole("button", { name: "Save" }).click();
  await expect(row).toContainText("30 18 * * FRI (Europe/Paris)");
  await row.getByRole("button", { name: "File now" }).click();
  await expect(row.getByRole("link", { name: `Last filed: ${key}-1` })).toBeVisible();
  await row.getByRole("button", { name: "Pause the schedule" }).click();
  await expect(row).toContainText("Paused");

  await loopboard(["create-schedule", key, "--every-seconds", "1", "--card-title", "Look at the errors"]);
  await expect(page.getByRole("listitem", { name: "Look at the errors" })).toContainText(
    `skipped until ${key}-2 is closed`,
  );
  await row.getByRole("button", { name: "Remove the schedule" }).click();
  await dialog.getByRole("button", { name: "Remove" }).click();
  await expect(row).toBeHidden();
  expect((await loopboard(["schedules", key])).stdout).toMatch(/^S2 {2}Look at the errors\n {2}every 1 s/);
});
