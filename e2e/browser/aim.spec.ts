import { card, column, expect, fileCards, lift, sharedTest as test, toast } from "./support";

async function goalWith(server, key, count) {
  await server.owner.post("/goals", { objective: `${key} the shop` });
  const list = Array.from({ length: count }, (_, index) => `- [ ] Shelf ${index + 1}`).join("\n");
  await server.owner.post(`/goals/${key}/import?filename=shelves.md`, list);
}

async function ask(server, key, count) {
  await goalWith(server, key, count);
  const gates = [];
  for (let number = 1; number <= count; number++) {
    const question = { question: `Question ${number}?`, options: ["Yes", "No"] };
    gates.push((await server.owner.post(`/cards/${key}-${number}/gate`, question)).key);
  }
  return gates;
}

/** The keys of the questions that the page has sent an answer to, in order. */
function answersOf(page) {
  const sent = [];
  page.on("request", (request) => sent.push(...(request.postData()?.match(/(?<="gate":")[^"]+/) ?? [])));
  return sent;
}

test("a number key answers no question that is off the screen", async ({ page, server }) => {
  const gates = await ask(server, "FAR", 8);
  const sent = answersOf(page);
  await page.goto("/inbox");
  const last = page.locator(`[data-gate="${gates[7]}"]`);
  await last.scrollIntoViewIfNeeded();
  await page.keyboard.press("1");
  await page.keyboard.press("x");
  await last.scrollIntoViewIfNeeded();
  await page.keyboard.press("1");
  await last.getByRole("button", { name: "No" }).click();
  await expect(last).toBeHidden();
  expect(sent).toEqual([gates[7]]);
});

test("a number key answers no question that has slid into the place of another", async ({ page, server }) => {
  const gates = await ask(server, "SLID", 2);
  const sent = answersOf(page);
  await page.goto("/inbox");
  await expect(page.locator("[data-gate]")).toHaveCount(2);
  await server.owner.post(`/gates/${gates[0]}/answer`, { text: "Mine" });
  await expect(page.locator("[data-gate]")).toHaveCount(1);
  await page.keyboard.press("1");
  await page.keyboard.press("2");
  expect((await server.owner.card("SLID-2", "ready")).notes[0].text).toBe("No");
  expect(sent).toEqual([gates[1]]);
});

test("a whole key finds its own card in the search, the palette and the picker", async ({ page, server }) => {
  await goalWith(server, "PICK", 19);
  await server.owner.patch("/cards/PICK-2", { body: "After PICK-3." });
  await page.goto("/goals/PICK?search=pick-1");
  await expect.soft(page.locator("[data-card]")).toHaveText([/Shelf 1(?!\d)/]);

  await page.keyboard.press("ControlOrMeta+k");
  await page.getByRole("dialog").getByRole("combobox").fill("PICK-3");
  await expect.soft(page.getByRole("option", { selected: true })).toContainText("Shelf 3");
  await page.getByRole("dialog").getByRole("combobox").fill("shelf");
  await expect.soft(page.getByRole("dialog")).toContainText("More cards match");
  await page.keyboard.press("Escape");

  await page.getByRole("button", { name: "New card" }).click();
  await page.getByLabel("Depends on").fill("shelf");
  await expect.soft(page.getByRole("dialog")).toContainText("More cards match");
  await page.getByLabel("Depends on").fill("PICK-1");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("button", { name: /^Remove PICK/ })).toHaveAccessibleName("Remove PICK-1");
});

test("no column shifts while a card is in the hand", async ({ page, server }) => {
  await goalWith(server, "HOLD", 3);
  const boxes = () =>
    page.locator("[data-column]").evaluateAll((all) => all.map((each) => each.getBoundingClientRect().toJSON()));
  await page.goto("/goals/HOLD");
  await expect(page.getByText("No agent can be dispatched yet.")).toBeVisible();
  await expect(card(page, "HOLD-1")).toBeVisible();
  const before = await boxes();
  await lift(page, "HOLD-1");
  await server.owner.post("/cards/HOLD-2/gate", { question: "Which?" });
  await server.owner.post("/cards/HOLD-3/move", { column: "backlog" });
  await expect(page.getByRole("link", { name: /^Inbox/ })).toContainText("1");
  await server.owner.patch("/goals/HOLD", { status: "paused" });
  await expect(page.getByRole("button", { name: "Resume" })).toBeVisible();
  expect(await boxes()).toEqual(before);
  await page.keyboard.press("Escape");
  await expect(column(page, "backlog")).toContainText("Shelf 3");
});

test("the second click of a double click does nothing, however late it comes", async ({ page, server }) => {
  const gates = await ask(server, "TWICE", 2);
  const sent = answersOf(page);
  await page.goto("/inbox");
  await page.getByRole("button", { name: "Yes" }).first().click();
  await expect(page.locator("[data-gate]")).toHaveCount(1);
  const second = page.getByRole("button", { name: "Yes" });
  await second.hover();
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });
  await page.getByRole("button", { name: "No", exact: true }).click();
  expect((await server.owner.card("TWICE-2", "ready")).notes[0].text).toBe("No");
  expect(sent).toEqual(gates);
});

test("a double click files one card, and so does a retry after a lost reply", async ({ page, server }) => {
  await goalWith(server, "ONCE", 1);
  const create = page.getByRole("button", { name: "Create card" });
  await page.goto("/goals/ONCE?new=card");
  await page.getByLabel("Title").fill("Clicked twice");
  await create.dblclick();
  await expect(page.getByRole("dialog")).toBeHidden();

  for (const reloads of [false, true]) {
    await page.goto("/goals/ONCE?new=card");
    await page.getByLabel("Title").fill("Retried");
    await page.route(/new=card/, (route) => route.fetch().then(() => route.abort()), { times: 1 });
    await create.click();
    await expect(page.getByText("The server did not answer")).toBeVisible();
    if (reloads) await page.reload();
    await expect(page.getByLabel("Title")).toHaveValue("Retried");
    await create.click();
    await expect(page.getByRole("dialog")).toBeHidden();
  }
  const { items } = await server.owner.get("/goals/ONCE/cards");
  expect(items.map(({ title }) => title)).toEqual(["Shelf 1", "Clicked twice", "Retried", "Retried"]);
});

test("All selects every card that matches, on show or not", async ({ page, server }) => {
  await goalWith(server, "MANY", 53);
  await fileCards(server, { key: "MANY" }, "Door");
  await page.goto("/goals/MANY?search=shelf");
  await card(page, "MANY-1").click({ modifiers: ["ControlOrMeta"] });
  const bar = page.getByRole("region", { name: "Selection" });
  await bar.getByRole("button", { name: "All" }).click();
  await expect(bar).toContainText("53 selected");
  await bar.getByRole("button", { name: "Priority" }).click();
  await page.getByRole("menuitem", { name: "Urgent" }).click();
  await expect(toast(page)).toContainText("53 cards changed.");
  expect((await server.owner.get("/goals/MANY/cards?priority=2")).items).toMatchObject([{ title: "Door" }]);
});

test("a list goes on past the largest page", async ({ page, server }) => {
  await server.owner.post("/memories", { text: "The older lesson", kind: "note" });
  await server.owner.post("/memories", { text: "The newer lesson", kind: "note" });
  await page.route(/api\/v1\/memories/, (route) =>
    route.continue({ url: route.request().url().replace("limit=1000", "limit=1") }),
  );
  await page.goto("/memory");
  await expect(page.getByText(/The (older|newer) lesson/)).toHaveCount(2);
});
