import {
  card,
  cardIn,
  centreOf,
  column,
  drag,
  expect,
  fileCards,
  lift,
  panel,
  sharedTest as test,
  toast,
} from "./support";

async function openBoard(page, server, key, cards, query = "") {
  const goal = await server.owner.post("/goals", { objective: `${key} the shop` });
  await fileCards(server, goal, ...cards);
  await page.goto(`/goals/${key}${query}`);
  await expect(card(page, `${key}-1`)).toBeVisible();
}

const shown = (page) => page.locator("[data-card]");

async function choose(scope, page, menu, option) {
  await scope.getByRole("button", { name: menu }).click();
  await page.getByRole("menu").getByText(option, { exact: true }).click();
}

test("search and filters reach past the first page, live in the address and follow changes", async ({
  page,
  server,
}) => {
  await openBoard(page, server, "SIFT", ["Sweep"]);
  const shelves = Array.from({ length: 120 }, (_, index) => `- [ ] Shelf ${index}`).join("\n");
  await server.owner.post("/goals/SIFT/import?filename=shelves.md", shelves);
  await fileCards(server, { key: "SIFT" }, { title: "Oil the door", body: "Its HINGE 门 creaks", kind: "fix" });

  await page.keyboard.press("/");
  await page.keyboard.type("门 hinge");
  await expect(shown(page)).toHaveText([/Oil the door/]);
  await card(page, "SIFT-122").click();
  await expect(panel(page)).toBeVisible();
  await page.reload();
  await expect(page.getByRole("searchbox")).toHaveValue("门 hinge");
  await page.getByRole("button", { name: "Close the panel" }).click();
  await expect(shown(page)).toHaveText([/Oil the door/]);

  await page.getByRole("searchbox").fill("shelf");
  await page.getByRole("button", { name: "Show more (70)" }).click();
  await expect(shown(page)).toHaveCount(100);
  await choose(page, page, "Priority", "Lowest");
  await expect(page.getByText("No card matches")).toBeVisible();
  await server.owner.patch("/cards/SIFT-111", { priority: 4 });
  await expect(shown(page)).toHaveText([/Shelf 109/]);

  await page.getByRole("button", { name: "Clear" }).click();
  await choose(page, page, "Kind", "Fix");
  await expect(page).toHaveURL(/SIFT\?kind=fix$/);
  await expect(shown(page)).toHaveText([/Oil the door/]);

  await server.owner.post("/cards/SIFT-90/move", { column: "running", self: true });
  await page.goto("/goals/SIFT?agent=owner&priority=nonsense");
  await expect(shown(page)).toHaveText([/Shelf 88/]);
});

test("the mouse and the keyboard reorder a queue, and lanes group cards by agent", async ({ page, server }) => {
  await openBoard(page, server, "RANK", [{ title: "Lock", priority: 1 }, "Sweep", "Mop", "Dust"]);
  await lift(page, "RANK-4");
  const { x, y } = await centreOf(card(page, "RANK-2"));
  await page.mouse.move(x, y, { steps: 3 });
  await expect(page.locator("[data-lifted]")).toContainText("Put before RANK-2");
  await page.mouse.up();
  await expect(shown(page)).toHaveText([/Lock/, /Dust/, /Sweep/, /Mop/]);
  await expect(page.locator("[data-lifted]")).toHaveCount(0);

  await card(page, "RANK-1").focus();
  await page.keyboard.press("Space");
  await expect(column(page, "backlog")).toHaveAttribute("data-drop", "allowed");
  for (const [press, heard] of [
    ["ArrowDown", "Put after RANK-4, at Normal priority"],
    ["ArrowDown", "Put after RANK-2"],
    ["Space", "Put RANK-1 after RANK-2."],
  ]) {
    await page.keyboard.press(press);
    await expect(page.locator("[id^=DndLiveRegion]")).toContainText(heard);
  }
  await server.owner.card("RANK-1", ({ priority }) => priority === 2);
  await expect(card(page, "RANK-1")).toBeFocused();
  await page.reload();
  await expect(shown(page)).toHaveText([/Dust/, /Sweep/, /Lock/, /Mop/]);

  await page.getByRole("button", { name: "Lanes" }).click();
  await expect(column(page, "ready").getByRole("group", { name: "No agent" })).toContainText("Mop");
  await lift(page, "RANK-3");
  await page.locator('[data-choice="me"]').hover({ force: true });
  await expect(page.locator("[data-lifted]")).toContainText("Take it yourself");
  await page.mouse.up();
  await expect(column(page, "running").getByRole("group", { name: "You" })).toContainText("Mop");
});

test("a drag reaches the end of a long queue, and the queue keeps its place when a card leaves", async ({
  page,
  server,
}) => {
  const titles = Array.from({ length: 60 }, (_, index) => `Shelf ${index + 1}`);
  await openBoard(page, server, "LONG", titles);
  const list = column(page, "ready").locator(".overflow-y-auto");
  const toEnd = () => list.evaluate((box) => box.scrollTo(0, box.scrollHeight));
  await lift(page, "LONG-1");
  await toEnd();
  await expect(card(page, "LONG-60")).toBeAttached();
  await toEnd();
  const { x, y, width, height } = await column(page, "ready").boundingBox();
  await page.mouse.move(x + width / 2, y + height - 2, { steps: 3 });
  await expect(page.locator("[data-lifted]")).toContainText("Put after LONG-60");
  await page.mouse.up();
  await expect(shown(page).last()).toContainText("LONG-1");
  await expect(page.locator("[data-lifted]")).toHaveCount(0);

  await toEnd();
  await drag(page, "LONG-58", "backlog");
  await expect(cardIn(page, "backlog", "LONG-58")).toBeVisible();
  await expect(card(page, "LONG-1")).toBeInViewport();
});

test("many cards change at once, each refusal is reported, and the palette finds things", async ({ page, server }) => {
  await openBoard(page, server, "BULK", ["Lock", "Sweep", "Mop", "Dust"]);
  const bar = page.getByRole("region", { name: "Selection" });
  await page.keyboard.press("j");
  await page.keyboard.press("x");
  await card(page, "BULK-3").click({ modifiers: ["Shift"] });
  await expect(bar).toContainText("3 selected");
  await server.owner.post("/cards/BULK-2/gate", { question: "Which broom?" });
  await choose(bar, page, "Move to", "Backlog");
  await expect(page.getByRole("dialog", { name: "2 cards changed, 1 refused" })).toContainText(/BULK-2.*answer/i);
  await page.keyboard.press("Escape");
  await expect(column(page, "backlog").locator("[data-card]")).toHaveText([/Lock/, /Mop/]);

  await card(page, "BULK-4").click();
  await choose(bar, page, "Priority", "Urgent");
  await expect(toast(page)).toContainText("2 cards changed.");
  await expect(page.getByRole("img", { name: "Urgent priority" })).toHaveCount(2);

  await card(page, "BULK-1").click({ modifiers: ["ControlOrMeta"] });
  await choose(bar, page, "Move to", "Dropped");
  await page.getByLabel("Reason").fill("There is no door");
  await page.getByRole("button", { name: "Drop", exact: true }).click();
  await expect(cardIn(page, "dropped", "BULK-1")).toBeVisible();

  async function run(words, option) {
    await page.keyboard.press("ControlOrMeta+k");
    await page.getByRole("dialog").getByRole("combobox").fill(words);
    await expect(page.getByRole("option", { selected: true })).toContainText(option);
    await page.keyboard.press("Enter");
  }
  await run("effic", "Efficiency");
  await expect(page).toHaveURL(/efficiency$/);
  await run("mop", "BULK-3");
  await expect(panel(page).getByRole("heading", { name: "Mop" })).toBeVisible();
  await page.keyboard.press("?");
  await expect(page.getByRole("dialog")).toContainText("Select the card");
  await page.keyboard.press("Escape");
  await run("new card", "New card");
  await expect(page.getByRole("dialog", { name: "New card" })).toBeVisible();
});

test("a body is Markdown that fetches nothing, and an edit in place never overwrites unseen text", async ({
  page,
  server,
}) => {
  const body = `**Hard** <u>raw</u> ![plan](${server.url}/plan.png) [run](javascript:alert(1))\n\n- [x] Broom`;
  await openBoard(page, server, "EDIT", [{ title: "Sweep", body }], "?card=EDIT-1");
  const markdown = panel(page).locator(".markdown");
  await expect(markdown.locator("strong")).toHaveText("Hard");
  await expect(markdown).toContainText("<u>raw</u>");
  await expect(markdown.getByRole("link")).toHaveText(["Image: plan"]);
  await expect(markdown.locator("img, u")).toHaveCount(0);

  await panel(page).getByRole("button", { name: "Sweep" }).click();
  await page.getByLabel("Title").fill("Sweep twice");
  await server.owner.patch("/cards/EDIT-1", { priority: 0 });
  await expect(panel(page)).toContainText("Urgent");
  await page.keyboard.press("Enter");
  await expect(card(page, "EDIT-1")).toContainText("Sweep twice");

  await page.getByRole("button", { name: "Change the description" }).click();
  await page.getByLabel("Description").fill("Mine");
  const saving = new Promise((resolve) => page.route(/card=EDIT-1$/, resolve, { times: 1 }));
  await page.getByRole("button", { name: "Save" }).click();
  const held = await saving;
  await server.owner.patch("/cards/EDIT-1", { body: "Theirs" });
  await held.continue();
  await expect(panel(page).locator("[data-editor]")).toContainText(/It now says:\s*Theirs/);
  const replace = page.getByRole("button", { name: "Replace it with mine" });
  await expect(replace).toBeEnabled();
  expect(await server.owner.get("/cards/EDIT-1")).toMatchObject({ body: "Theirs" });
  await replace.click();
  await expect(markdown).toHaveText("Mine");
});
