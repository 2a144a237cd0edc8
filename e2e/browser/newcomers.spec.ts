import { addPerson } from "../support/team";
import { workbook } from "../support/workbook";
import { centreOf, expect, sharedTest as test } from "./support";

/** As slow as a person's, so that the first click has had its effect when the second comes. */
async function doubleClick(page, button, between) {
  const { x, y } = await centreOf(button);
  await page.mouse.click(x, y);
  await between();
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });
}

async function fillInvitation(page, name) {
  await page.goto("/people");
  await page.getByRole("button", { name: "Invite someone" }).click();
  await page.getByLabel("Name").fill(name);
  return page.getByRole("button", { name: "Make the link" });
}

const shownLink = (page) => page.getByRole("dialog").locator("pre");

test("names with an apostrophe or a middle dot are invited", async ({ page }) => {
  for (const name of ["O'Brien", "买买提·艾力"]) {
    await (await fillInvitation(page, name)).click();
    await expect(page.getByRole("dialog", { name: `The link for ${name}` })).toBeVisible();
  }
});

test("a double click keeps the link on show, and it works", async ({ page }) => {
  await doubleClick(page, await fillInvitation(page, "Slow"), () => expect(shownLink(page)).toBeVisible());
  // In another layout, the second click comes down on the button that has taken the first one's place.
  await page.getByRole("button", { name: "I have copied it" }).hover();
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });
  await expect(shownLink(page)).toBeVisible();
  expect(await (await fetch(await shownLink(page).innerText())).text()).toContain("Join as Slow");
  await (await fillInvitation(page, "Quick")).dblclick();
  expect(await (await fetch(await shownLink(page).innerText())).text()).toContain("Join as Quick");
});

test("a taken name is refused, and a new link for its person says whom it signs in", async ({ page, server }) => {
  await addPerson(server, "Wen", "owner");
  await (await fillInvitation(page, "wen")).click();
  await expect(page.getByRole("dialog")).toContainText("Wen has joined already");
  await page.getByRole("button", { name: "Cancel" }).click();
  await page.getByRole("listitem").filter({ hasText: "Wen" }).getByRole("button", { name: "New sign-in link" }).click();
  await expect(page.getByRole("dialog")).toContainText("acts as Wen");
  await page.getByRole("button", { name: "Make the link" }).click();
  await page.goto(await shownLink(page).innerText());
  await page.getByRole("button", { name: "Sign in as Wen" }).click();
  await expect(page.getByTitle("Signed in as Wen")).toBeVisible();
});

test("a second click on Join, after the first one's reply was dropped, signs in", async ({ page, server }) => {
  await page.goto((await server.owner.post("/invitations", { name: "Twice" })).link);
  // A browser drops the reply to a form that is sent again. After a 204 it stays on the page too.
  const drop = (route) => route.fetch({ maxRedirects: 0 }).then(() => route.fulfill({ status: 204 }));
  await page.route("**/join?*", drop, { times: 1 });
  const dropped = page.waitForResponse("**/join?*");
  await doubleClick(page, page.getByRole("button", { name: "Join as Twice" }), () => dropped);
  await expect(page.getByTitle("Signed in as Twice")).toBeVisible();
});

test("the sign-in page takes a whole link, an invitation's too", async ({ browser, server }) => {
  const { link } = await server.owner.post("/invitations", { name: "Pasted" });
  for (const [pasted, shown] of [
    [` ${server.signInLink} `, (page) => page.getByRole("heading", { name: "People" })],
    [`<${link}>.`, (page) => page.getByRole("button", { name: "Join as Pasted" })],
  ]) {
    const page = await browser.newPage();
    await page.goto(`${server.url}/people`);
    await page.getByLabel("Token").fill(pasted);
    await page.getByRole("button", { name: "Sign in" }).click();
    await expect(shown(page)).toBeVisible();
    await page.close();
  }
});

test("a goal in Chinese gets a key from its words, or the one that is typed", async ({ page }) => {
  for (const [typed, key] of [
    ["", "ZHIFU"],
    ["till", "TILL"],
  ]) {
    await page.goto("/goals/new");
    await page.getByLabel("Objective").fill("修复支付流程");
    if (typed) await page.getByLabel("Key", { exact: true }).fill(typed);
    await page.getByRole("button", { name: "Create goal" }).click();
    await expect(page).toHaveURL(`/goals/${key}`);
  }
});

async function preview(page, server, name, buffer) {
  await page.goto(`/goals/${(await server.owner.post("/goals", { objective: "Bring in" })).key}`);
  await page.getByRole("button", { name: "Import" }).first().click();
  await page.getByLabel("File").setInputFiles({ name, mimeType: "application/octet-stream", buffer });
}

test("the preview shows every row", async ({ page, server }) => {
  const rows = Array.from({ length: 240 }, (_, at) => `Row ${at},${at % 2 ? "Done" : "Open"}`);
  await preview(page, server, "many.csv", Buffer.from(["Title,Status", ...rows].join("\n")));
  for (const name of ["120 cards to add", "120 left out"]) {
    await expect(page.getByRole("region", { name }).getByRole("listitem")).toHaveCount(120);
  }
});

for (const [name, buffer] of [
  ["unicode.csv", Buffer.from("\ufeffTitle\tSize\r\nCrêpes 菜单\t3\r\n", "utf16le")],
  [
    "plan.xlsx",
    workbook({
      Plan: [
        ["Title", "Size"],
        ["Crêpes 菜单", 3],
      ],
    }),
  ],
]) {
  test(`${name} is previewed with its other columns, and imported`, async ({ page, server }) => {
    await preview(page, server, name, buffer);
    await expect(page.getByRole("dialog")).toContainText("Added to the description: Size");
    await page.getByRole("dialog").getByRole("button", { name: "Import" }).click();
    await expect(page.locator("[data-card]")).toContainText("Crêpes 菜单");
  });
}
