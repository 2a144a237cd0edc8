import { realpathSync } from "node:fs";
import { GitHub } from "../support/github/server";
import { calculator, writeFiles } from "../support/repository";

import { test as base, calculatorGoal, cardIn, expect, fileCards, panel, sharedTest, startServerIn } from "./support";

const hub = new GitHub();
const { repo, project } = hub.checkout(calculator.files);
project.fileIssue({ title: "Sums are wrong" });

/** Its server finds the stand-in for gh, and is started inside the repository. */
const test = base.extend({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
  async server({}, use) {
    const server = await startServerIn(`${repo}/src`, { env: { ...hub.env } });
    await use(server);
    await server.stop();
  },
});

async function handIn(server, key, files, name = "author") {
  const agent = await server.addAgent(name);
  const { lease, workspace } = await agent.post(`/cards/${key}/claim`);
  writeFiles(workspace.path, files);
  await agent.post(`/cards/${key}/writeback`, { fence: lease.fence, ...calculator.done });
  return agent;
}

test("the server's repository becomes a goal, its issue a card, and the card a pull request and a release", async ({
  page,
  server,
}) => {
  await page.goto("/");
  await page.getByRole("link", { name: /^Create a goal on / }).click();
  await page.getByLabel("Objective").fill("Sums should be right");
  await expect(page.getByLabel("Repository")).toHaveValue(realpathSync(repo));
  await expect(page.getByText("Work starts from main")).toBeVisible();
  await page.getByRole("button", { name: "Create goal" }).click();

  await page.getByRole("button", { name: "Import" }).first().click();
  const dialog = page.getByRole("dialog");
  await dialog.getByLabel("Source").selectOption("github");
  await dialog.getByRole("button", { name: "Read issues" }).click();
  await expect(dialog.getByRole("region", { name: "1 card to add" })).toContainText("Sums are wrong");
  await dialog.getByRole("button", { name: "Import" }).click();
  await expect(cardIn(page, "ready", "SUMS-1")).toBeVisible();

  await server.owner.post("/goals/SUMS/amendments", { checks: calculator.checks });
  await handIn(server, "SUMS-1", calculator.fix);
  await cardIn(page, "done", "SUMS-1").click();
  await panel(page).getByRole("tab", { name: "Proof" }).click();
  await panel(page).getByRole("button", { name: "Pull request" }).click();
  await expect(dialog).toContainText("Fixes #1");
  await dialog.getByRole("button", { name: /^Open pull request/ }).click();
  await expect(dialog.getByRole("link")).toHaveAttribute("href", /\/pull\/2$/);
  await dialog.getByRole("button", { name: "Close" }).click();

  await panel(page).getByRole("button", { name: "Comment on line 1 of src/add.js" }).click();
  await page.keyboard.type("Name it sum.");
  await panel(page).getByRole("button", { name: "Reopen with 1 comment" }).click();
  expect((await server.owner.card("SUMS-1", "ready")).notes[0].text).toContain("Name it sum.");

  const choose = async (name) => {
    await page.getByRole("button", { name: "Deliver" }).click();
    await page.getByRole("menuitem", { name }).click();
  };
  await choose(/^Release/);
  await page.getByLabel("Release command").fill("cat src/add.js");
  await page.getByRole("button", { name: "Save commands" }).click();
  await expect(page.getByRole("button", { name: "Save commands" })).toBeDisabled();
  await choose("Release cat src/add.js");
  await dialog.getByRole("button", { name: /^Release/ }).click();
  await expect(dialog).toContainText(/The release command succeeded.*a \+ b/);
  await dialog.getByRole("button", { name: "Close" }).click();

  await page.getByLabel("Deploy command").fill("echo no such host; exit 3");
  await page.getByRole("button", { name: "Save commands" }).click();
  await expect(page.getByRole("button", { name: "Save commands" })).toBeDisabled();
  await choose(/^Deploy echo/);
  await expect(dialog).toContainText("Production");
  await dialog.getByRole("button", { name: /^Deploy/ }).click();
  await expect(dialog).toContainText(/The deploy did not succeed.*no such host/s);
});

sharedTest(
  "comments on a coloured diff survive a reload, and go back to the agent as one message",
  async ({ page, server }) => {
    const { goal } = await calculatorGoal(server, { checks: {} });
    const [key] = await fileCards(server, goal, "Mend add");
    const agent = await handIn(server, key, { "src/add.js": '// <b>Sums</b>\nexport const add = () => "5";\n' });
    await page.goto("/inbox");
    const file = page.locator('[data-file="src/add.js"]');
    await expect(file).toContainText("+// <b>Sums</b>");
    const colourOf = (text) =>
      file
        .getByText(text, { exact: true })
        .last()
        .evaluate((piece) => getComputedStyle(piece).color);
    expect(await colourOf("const")).not.toBe(await colourOf('"5"'));

    await file.getByRole("button", { name: "Comment on removed line 1" }).click();
    await page.keyboard.type("Keep the 2 arguments.");
    await file.getByRole("button", { name: "Comment on line 1" }).press("ArrowDown");
    await page.keyboard.press("Enter");
    await page.keyboard.type("Not always five.");
    await page.reload();
    await expect(page.getByRole("button", { name: "Send back with 2 comments" })).toBeVisible();
    // The question's own Send back takes them along too.
    await page.keyboard.press("2");
    await expect(page.getByText("Nothing needs you")).toBeVisible();

    const { packet } = await agent.post(`/cards/${key}/claim`);
    expect(packet.card.failures).toBe(0);
    expect(packet.decisions.at(-1).text).toBe(
      'Send back: src/add.js:1 (removed)\n> export const add = (a, b) => a - b;\nKeep the 2 arguments.\n\nsrc/add.js:2\n> export const add = () => "5";\nNot always five.',
    );
  },
);

sharedTest("an answer to several questions takes each one's note and comments along", async ({ page, server }) => {
  const { goal } = await calculatorGoal(server, { checks: {} });
  const [key] = await fileCards(server, goal, "Mend add");
  await handIn(server, key, { "src/add.js": "export const add = () => 5;\n" }, "drafter");
  await page.goto("/inbox");
  await page.getByRole("button", { name: "Comment on line 1" }).click();
  await page.keyboard.type("Not always five.");
  await page.getByLabel("Your answer").fill("Read the card again.");
  await page.getByRole("list", { name: "Open questions" }).getByRole("checkbox").check();
  await page.getByRole("region", { name: "Selected questions" }).getByRole("button", { name: "Send back" }).click();
  const { notes } = await server.owner.card(key, "ready");
  expect(notes.at(-1).text).toMatch(/Read the card again.*src\/add.js:1.*Not always five/s);
});

sharedTest("several questions are answered at once from the keyboard", async ({ page, server }) => {
  const goal = await server.owner.post("/goals", { objective: "Tidy the shop" });
  const keys = await fileCards(server, goal, "Shelves", "Till", "Door");
  const offers = [["Yes", "No"], ["Red"], ["Later", "No", "Yes"]];
  for (const [index, key] of keys.entries()) {
    await server.owner.post(`/cards/${key}/gate`, { question: `And ${key}?`, options: offers[index] });
  }
  await page.goto("/inbox");
  const questions = page.getByRole("list", { name: "Open questions" }).getByRole("listitem");
  const bar = page.getByRole("region", { name: "Selected questions" });
  await expect(questions).toHaveCount(3);
  await page.keyboard.type("xjx");
  await expect(bar).toContainText("2 selected, with no option in common");
  await page.keyboard.type("1xjx");
  await expect(bar.getByRole("button")).toHaveText([/^Yes/, /^No/, /^Clear/]);
  await page.keyboard.press("1");
  await expect(questions).toHaveCount(1);
  await page.keyboard.type("j1");
  await expect(page.getByText("Nothing needs you")).toBeVisible();
  const { items } = await server.owner.get(`/goals/${goal.key}/cards`);
  expect(items.map(({ notes }) => notes[0].text)).toEqual(["Yes", "Red", "Yes"]);
});
