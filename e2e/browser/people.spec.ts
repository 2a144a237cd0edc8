import { card, cardIn, centreOf, drag, expect, fileCards, panel, sharedTest as test } from "./support";

test("an owner invites a viewer, who cannot drag until she is a member, and is out once removed", async ({
  page,
  browser,
  server,
}) => {
  const goal = await server.owner.post("/goals", { objective: "Ship the shop" });
  const [key] = await fileCards(server, goal, "Find a name", "Open the doors");
  await page.goto("/people");
  await page.getByRole("button", { name: "Invite someone" }).click();
  await page.getByLabel("Name").fill("Mei Lin");
  await page.getByLabel("Their role").selectOption("Viewer");
  await page.getByRole("button", { name: "Make the link" }).click();
  const link = await page.getByRole("dialog").locator("pre").innerText();
  await page.getByRole("button", { name: "I have copied it" }).click();
  await expect(page.getByRole("region", { name: "Open invitations" })).toContainText("Mei Lin");

  // As a chat's link preview does.
  expect(await (await fetch(link)).text()).toContain("owner invites you");
  const mei = await browser.newPage();
  await mei.goto(link);
  await mei.getByRole("button", { name: "Join as Mei Lin" }).click();
  await expect(mei.getByTitle("Signed in as Mei Lin")).toContainText("Viewer");
  expect(await (await fetch(link)).text()).not.toContain("owner invites you");

  await mei.goto(`${server.url}/goals/${goal.key}`);
  await expect(mei.getByText("You are a viewer, so you cannot move")).toBeVisible();
  await expect(mei.getByRole("button", { name: "New card" })).toHaveCount(0);
  const { x, y } = await centreOf(card(mei, key));
  await mei.mouse.move(x, y);
  await mei.mouse.down();
  await mei.mouse.move(x + 300, y, { steps: 5 });
  await expect(mei.locator("[data-lifted]")).toHaveCount(0);
  await mei.mouse.up();

  for (const [address, control] of [
    [`/goals/${goal.key}/settings`, mei.getByLabel("Objective")],
    ["/goals/new", mei.getByLabel("Objective")],
    ["/memory", mei.getByRole("button", { name: "Add a lesson" })],
  ]) {
    await mei.goto(server.url + address);
    await expect(control).toBeDisabled();
  }
  await mei.goto(`${server.url}/goals/${goal.key}`);

  const row = page.getByRole("list", { name: "People" }).getByRole("listitem").filter({ hasText: "Mei Lin" });
  await row.getByRole("button", { name: "Viewer" }).click();
  await page.getByRole("menuitemradio", { name: /^Member/ }).click();
  await expect(mei.getByTitle("Signed in as Mei Lin")).toContainText("Member");
  await drag(mei, key, "backlog");
  await server.owner.card(key, "backlog");
  await cardIn(mei, "backlog", key).click();
  await panel(mei).getByRole("tab", { name: "History" }).click();
  await expect(panel(mei).getByText("Mei Lin ·")).toBeVisible();

  await row.getByRole("button", { name: "Remove" }).click();
  await page.getByRole("dialog").getByRole("button", { name: "Remove" }).click();
  await expect(mei.getByRole("heading", { name: "Sign in to Loopboard" })).toBeVisible();

  await page.getByRole("button", { name: "Make a token" }).click();
  await page.getByLabel("What it is for").fill("Laptop");
  await page.getByRole("button", { name: "Make the token" }).click();
  const token = await page.getByRole("dialog").locator("pre").innerText();
  const place = mei.url();
  await mei.getByLabel("Token").fill(token);
  await mei.getByRole("button", { name: "Sign in" }).click();
  await expect(panel(mei)).toContainText("Find a name");
  expect(mei.url()).toBe(place);
  await mei.close();

  await page.getByRole("button", { name: "I have copied it" }).click();
  await page.getByRole("button", { name: "Sign out" }).click();
  await page.getByRole("dialog").getByRole("button", { name: "Sign out" }).click();
  await expect(page.getByRole("heading", { name: "Sign in to Loopboard" })).toBeVisible();
});
