import { startServer } from "../support/server";
import {
  card,
  cardIn,
  centreOf,
  column,
  drag,
  dropOn,
  expect,
  fileCards,
  lift,
  test as ownServerTest,
  sharedTest as test,
  toast,
} from "./support";

async function openBoard(page, server, ...cards) {
  const goal = await server.owner.post("/goals", { objective: "Tidy the shop" });
  const keys = await fileCards(server, goal, ...cards);
  await page.goto(`/goals/${goal.key}`);
  await expect(card(page, keys[0])).toBeVisible();
  return keys;
}

test("a drop on Needs you asks for a question, and its answer in the inbox frees the card", async ({
  page,
  server,
}) => {
  const [key] = await openBoard(page, server, "Choose a currency");
  await drag(page, key, "gated");
  await page.getByRole("button", { name: "Cancel" }).click();
  await expect(cardIn(page, "ready", key)).toBeVisible();

  await drag(page, key, "gated");
  await page.getByLabel("Question", { exact: true }).fill("Which currency?");
  await page.getByLabel("Options").fill("Euros\nPounds");
  await page.getByRole("button", { name: "Ask", exact: true }).click();
  await expect(cardIn(page, "gated", key)).toContainText("Answer its question");

  await drag(page, key, "ready");
  await expect(page.getByRole("dialog")).toContainText("Which currency?");
  await page.keyboard.press("Escape");

  await page.getByRole("link", { name: "Inbox 1" }).click();
  await expect(page.getByRole("button", { name: "Pounds" })).toBeVisible();
  await page.keyboard.press("2");
  await expect(page.getByRole("link", { name: "Inbox", exact: true })).toBeVisible();
  await page.goBack();
  await expect(cardIn(page, "ready", key)).toBeVisible();
  expect((await server.owner.get(`/cards/${key}`)).notes).toMatchObject([{ text: "Pounds" }]);
});

test("columns say what a drop would do, and an illegal drop springs back with its reason", async ({ page, server }) => {
  const [key] = await openBoard(page, server, "Sweep");
  await lift(page, key);
  await expect(column(page, "backlog")).toHaveAttribute("data-drop", "allowed");
  await expect(column(page, "backlog")).toContainText("Park");
  await expect(column(page, "running")).toContainText("No agent has a runner");
  await expect(column(page, "done")).toHaveAttribute("data-drop", "refused");
  await dropOn(page, column(page, "done"));
  await expect(toast(page)).toContainText(`${key} has no work to verify yet`);
  await expect(cardIn(page, "ready", key)).toBeVisible();
});

test("a card moves before the server replies, and springs back if it is then refused", async ({ page, server }) => {
  const [key] = await openBoard(page, server, "Sweep");
  await server.addAgent("idler", "true");
  const action = new Promise((resolve) => page.route(page.url(), resolve));
  await drag(page, key, "running");
  await expect(cardIn(page, "running", key)).toBeVisible();
  await server.owner.patch(new URL(page.url()).pathname, { status: "paused" });
  await (await action).continue();
  await expect(toast(page)).toContainText("paused");
  await expect(cardIn(page, "ready", key)).toBeVisible();
});

test("the keyboard drags a card, and each step is announced", async ({ page, server }) => {
  await server.addAgent("sweeper", "true");
  const [key] = await openBoard(page, server, "Sweep");
  const announced = page.locator("[id^=DndLiveRegion]");
  await card(page, key).focus();
  await page.keyboard.press("Space");
  await expect(column(page, "running")).toHaveAttribute("data-drop", "allowed");
  await expect(page.locator('[data-choice="sweeper"]')).toBeVisible();
  for (const [press, heard] of [
    ["ArrowRight", "Over Running. Dispatch an agent."],
    ["ArrowRight", "Over Verifying. Not allowed"],
    ["ArrowLeft", "Over Running. Dispatch an agent."],
    ["ArrowDown", "Dispatch sweeper"],
    ["ArrowDown", "Take it yourself"],
    ["Space", `Dropped ${key} on Running.`],
  ]) {
    await page.keyboard.press(press);
    await expect(announced).toContainText(heard);
  }
  await expect(cardIn(page, "running", key)).toContainText("You are working on it");
  await expect(card(page, key)).toBeFocused();
  await page.keyboard.press("Enter");
  await expect(page).toHaveURL(new RegExp(`card=${key}`));
});

test("a card's form picks dependencies by title, and a monitor and a drop ask for what they need", async ({
  page,
  server,
}) => {
  const [first] = await openBoard(page, server, "Buy a broom");
  const second = first.replace(/1$/, "2");
  await page.keyboard.press("c");
  await page.getByLabel("Title").fill("A slip");
  await page.getByRole("button", { name: "Cancel" }).click();
  await page.keyboard.press("c");
  await expect(page.getByLabel("Title")).toBeEmpty();
  await page.getByLabel("Title").fill("Sweep");

  await test.step("only Cancel drops what was typed", async () => {
    await page.keyboard.press("Escape");
    await page.reload();
    await page.getByRole("button", { name: "New card" }).click();
    await expect(page.getByLabel("Title")).toHaveValue("Sweep");
  });
  await page.getByLabel("Depends on").fill("broom");
  await page.getByRole("dialog").getByRole("button", { name: "Buy a broom" }).click();
  await page.getByRole("button", { name: "Create card" }).click();
  await expect(card(page, second)).toContainText(first);

  await drag(page, first, "monitoring");
  await page.getByLabel("Probe", { exact: true }).fill("echo same");
  await page.getByLabel("Run it").selectOption("cron");
  await page.getByLabel("Schedule", { exact: true }).fill("soon");
  await page.getByRole("button", { name: "Start watching" }).click();
  await expect(page.getByRole("dialog").getByRole("alert")).toContainText("Give a schedule such as");
  await page.getByLabel("Run it").selectOption("3600");
  await page.getByRole("button", { name: "Start watching" }).click();
  await expect(cardIn(page, "monitoring", first)).toContainText("Probes every");

  await drag(page, second, "dropped");
  await page.getByLabel("Reason").fill("The floor is gone");
  await page.getByLabel("Drop it as").selectOption("obsolete");
  await page.getByRole("button", { name: "Drop the card" }).click();
  await expect(cardIn(page, "dropped", second)).toContainText("The floor is gone");
});

ownServerTest(
  "a long column shows a page at a time, and the board catches up after the server was away",
  async ({ page, server }) => {
    const keys = await openBoard(page, server, "Shelf 0");
    const shelves = Array.from({ length: 54 }, (_, index) => `- [ ] Shelf ${index + 1}`).join("\n");
    await server.owner.post("/goals/TIDY/import?filename=shelves.md", shelves);
    const shown = column(page, "ready").locator("[data-card]");
    await expect(shown).toHaveCount(50);
    await page.getByRole("button", { name: "Show more (5)" }).click();
    await expect(shown).toHaveCount(55);

    await server.stop();
    await expect(page.getByText("Offline.")).toBeVisible();
    // On another port, so that the page cannot hear of the change as it happens.
    const unseen = await startServer({ dataDir: server.dataDir });
    await unseen.owner.post(`/cards/${keys[0]}/move`, { column: "backlog" });
    const added = await fileCards(
      unseen,
      { key: "TIDY" },
      { title: "Till", column: "backlog" },
      { title: "Door", priority: 0 },
    );
    await unseen.stop();
    const back = await server.restart();
    try {
      await expect(cardIn(page, "backlog", keys[0])).toBeVisible();
      await expect(page.getByText("Offline.")).toBeHidden();
      await expect(cardIn(page, "backlog", added[0])).toBeVisible();
      const { items } = await back.owner.get("/goals/TIDY/cards?limit=100");
      const keysShown = () =>
        page.locator("[data-card]").evaluateAll((cards) => cards.map(({ dataset }) => dataset.card).sort());
      await expect.poll(keysShown).toEqual(items.map(({ key }) => key).sort());
      expect(items).toHaveLength(57);
    } finally {
      await back.stop();
    }
  },
);

test("a read of the board that was under way does not take back what Show more added", async ({ page, server }) => {
  const [key] = await openBoard(page, server, "Shelf 0");
  const goal = key.split("-")[0];
  const shelves = Array.from({ length: 54 }, (_, index) => `- [ ] Shelf ${index + 1}`).join("\n");
  await server.owner.post(`/goals/${goal}/import?filename=shelves.md`, shelves);
  const shown = column(page, "ready").locator("[data-card]");
  await expect(shown).toHaveCount(50);

  const held = [];
  await page.route("**/board?*", (route) => held.push(route), { times: 1 });
  // A new agent makes the page read the board again.
  await server.owner.post("/agents", { name: "shelver" });
  await expect.poll(() => held.length).toBe(1);
  const [slowRead] = held;
  await page.getByRole("button", { name: "Show more (5)" }).click();
  await expect(shown).toHaveCount(55);
  const delivered = page.waitForEvent("requestfinished", (request) => request === slowRead.request());
  await slowRead.continue();
  await delivered;

  await server.owner.post(`/cards/${key}/move`, { column: "backlog" });
  await expect(cardIn(page, "backlog", key)).toBeVisible();
  await expect(shown).toHaveCount(54);
});

test.describe("on a phone", () => {
  test.use({ viewport: { width: 390, height: 800 }, hasTouch: true, isMobile: true });

  test("a held card follows the finger, and nothing is wider than the screen", async ({ page, server }) => {
    const [key] = await openBoard(page, server, "Sweep");
    const screen = await page.context().newCDPSession(page);
    const touch = (type, ...touchPoints) => screen.send("Input.dispatchTouchEvent", { type, touchPoints });
    await touch("touchStart", await centreOf(card(page, key)));
    await expect(column(page, "backlog")).toHaveAttribute("data-drop", "allowed");
    await touch("touchMove", await centreOf(column(page, "backlog")));
    await expect(column(page, "backlog")).toHaveAttribute("data-over", "true");
    await touch("touchEnd");
    await expect(cardIn(page, "backlog", key)).toContainText("Parked");
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
  });
});
