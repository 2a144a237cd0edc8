import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { git } from "../support/repository";
import { calculatorGoal, card, cardIn, expect, fileCards, latch, panel, sharedTest as test } from "./support";

test("the diff grows while the agent works, and a comment on a line reaches it", async ({ page, server }) => {
  const [second, third] = [latch(), latch()];
  const script = `
    if grep -q 'Name it better' "$LOOPBOARD_PACKET"; then
      grep -o 'notes.txt:2[^"]*' "$LOOPBOARD_PACKET" > heard.txt; sleep 600
    fi
    echo first > notes.txt; echo TOKEN=hunter2 > .env; ${second.wait}
    echo second >> notes.txt; ${third.wait}
    printf 'zeroth\\nfirst\\nsecond\\n' > notes.txt; sleep 600`;
  await server.addAgent("watched", script);
  const { goal } = await calculatorGoal(server);
  const [key] = await fileCards(server, goal, "Take notes");
  await page.goto(`/goals/${goal.key}?card=${key}`);
  await expect(panel(page).getByRole("tab", { name: "Proof" })).toBeVisible();
  await expect(panel(page).getByRole("tab", { name: "Changes" })).toHaveCount(0);

  await server.owner.post(`/cards/${key}/claim`, { agent: "watched" });
  await panel(page).getByRole("tab", { name: "Changes" }).click();
  const notes = panel(page).locator('[data-file="notes.txt"]');
  await expect(notes).toContainText("first");
  second.open();
  await expect(notes).toContainText("second");
  await expect(panel(page).locator("[data-file]")).toHaveCount(1);

  await notes.getByRole("button", { name: "Comment on line 2 of notes.txt" }).click();
  await page.keyboard.type("Name it");
  third.open();
  await expect(panel(page).getByRole("button", { name: "Show newer edits" })).toBeVisible();
  await page.keyboard.type(" better");
  await panel(page).getByRole("button", { name: "Send 1 comment" }).click();

  await expect(panel(page).locator('[data-file="heard.txt"]')).toContainText("notes.txt:2\\n> second\\nName it better");
  await expect(notes).toContainText("zeroth");
  expect(await server.owner.get(`/cards/${key}`)).toMatchObject({ failures: 0, lease: { fence: 2 } });
});

test("a look at a held folder blanks secrets, stores nothing, and shows what is then saved", async ({ server }) => {
  const { owner } = server;
  const { goal } = await calculatorGoal(server);
  const [key] = await fileCards(server, goal, "By hand");
  const { workspace, lease } = await owner.post(`/cards/${key}/claim`);
  const secret = `sk-ant-api03-${"Zq7hT2mK9xW4vB8nR5cJ".repeat(3)}`;
  writeFileSync(join(workspace.path, "key.js"), `export const key = "${secret}";\n`);
  const objects = (): string => git(workspace.path, "cat-file", "--batch-all-objects", "--batch-check");
  const before = objects();

  const live = await owner.get(`/cards/${key}/diff`);
  expect(live).toMatchObject({ live: true, files: [{ path: "key.js", added: 1, removed: 0 }] });
  expect(live.text).not.toContain(secret);
  expect(objects()).toBe(before);
  await owner.post(`/cards/${key}/release`, { fence: lease.fence });
  expect(await owner.get(`/cards/${key}/diff`)).toEqual({ ...live, live: false });
});

test("labels are set in the form and in bulk, and filter the board", async ({ page, server }) => {
  const goal = await server.owner.post("/goals", { objective: "Sort the shop" });
  const [tax, logo, bare] = await fileCards(
    server,
    goal,
    { title: "Tax", labels: ["Money, api", "money"] },
    "Logo",
    "Bare",
  );
  await page.goto(`/goals/${goal.key}?card=${logo}`);
  await expect(card(page, tax)).toContainText("Moneyapi");
  await panel(page).getByRole("button", { name: "Edit", exact: true }).click();
  await page.getByLabel("Labels").fill("ui");
  await page.getByRole("dialog").getByRole("button", { name: "api", exact: true }).click();
  await page.getByRole("button", { name: "Save" }).click();
  await panel(page).getByRole("button", { name: "api", exact: true }).click();
  await expect(page.locator("[data-card]")).toHaveCount(2);

  await page.getByRole("button", { name: "Label: api" }).click();
  await page.getByRole("menuitemradio", { name: "ui" }).click();
  await expect(page.locator("[data-card]")).toHaveCount(1);
  await expect(cardIn(page, "ready", logo)).toBeVisible();

  await page.getByRole("button", { name: "Clear" }).click();
  for (const key of [logo, bare]) await card(page, key).click({ modifiers: ["ControlOrMeta"] });
  await page.getByRole("button", { name: "Add a label" }).click();
  await page.getByRole("menuitem", { name: "Money" }).click();
  await expect(page.getByText("2 cards changed.")).toBeVisible();
  const found = await server.owner.get(`/goals/${goal.key}/cards?label=MONEY,api`);
  expect(found.items.map(({ key }) => key)).toEqual([tax, logo]);
  expect((await server.owner.get(`/goals/${goal.key}/labels`)).items).toEqual([
    { name: "api", cards: 2 },
    { name: "Money", cards: 3 },
    { name: "ui", cards: 1 },
  ]);
});
