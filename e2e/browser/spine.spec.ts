import { agentThatWrites, calculator, git, makeRepository } from "../support/repository";
import { card, cardIn, column, drag, dropOn, expect, latch, lift, panel, sharedTest, test } from "./support";

test("a card dragged to Running is worked on, proven and landed, while a second browser follows", async ({
  page,
  server,
  browser,
}) => {
  const repo = makeRepository({
    ...calculator.files,
    "package.json": '{ "type": "module", "scripts": { "test": "node --test" } }\n',
  });
  const head = git(repo, "rev-parse", "HEAD");
  const [first, second] = [latch(), latch()];
  const script = `echo Reading add.js; ${first.wait}; echo Found the minus; ${second.wait}; ${agentThatWrites(calculator.fix, calculator.done)}`;

  await page.goto("/");
  await page.getByRole("link", { name: "Create a goal" }).click();
  await page.getByLabel("Objective").fill("Mend the calculator");
  await page.getByLabel("Repository").fill(repo);
  await page.getByLabel("Repository").blur();
  await expect(page.getByLabel("Test", { exact: true })).not.toBeEmpty();
  await page.getByRole("button", { name: "Create goal" }).click();

  await page.getByRole("button", { name: "Add the first card" }).click();
  expect((await server.owner.get("/goals/MEND")).examiner).toBe(true);
  await page.getByLabel("Title").fill("add subtracts");
  await page.getByLabel("Kind").selectOption("fix");
  await expect(page.getByText("Which command shows this bug?")).toBeVisible();
  await page.getByRole("button", { name: "Create without a check" }).click();
  await expect(cardIn(page, "ready", "MEND-1")).toContainText("add subtracts");
  const board = page.url();

  await page.getByRole("link", { name: "Add an agent" }).click();
  await page
    .getByRole("button", { name: /^Add (an )?agent/ })
    .first()
    .click();
  const form = page.getByRole("dialog");
  await form.getByLabel("Name").fill("mender");
  await form.getByLabel("Runner").selectOption("shell");
  await form.getByLabel("Command").fill(script);
  await form.getByRole("button", { name: "Add agent" }).click();
  await expect.poll(async () => (await server.owner.get("/agents")).items).toHaveLength(1);
  await page.goto(board);

  const other = await browser.newPage();
  await other.goto(server.signInLink);
  await expect(cardIn(other, "ready", "MEND-1")).toBeVisible();
  let reloads = 0;
  other.on("load", () => reloads++);

  await drag(page, "MEND-1", "running");
  await expect(cardIn(other, "running", "MEND-1")).toContainText("mender");
  await expect(card(page, "MEND-1").getByRole("timer")).toHaveText(/\d+:\d\d/);
  await card(page, "MEND-1").click();
  await expect(page).toHaveURL(/\?card=MEND-1$/);
  await expect(page.getByRole("log")).toContainText("Reading add.js");
  first.open();
  await expect(page.getByRole("log")).toContainText("Found the minus");
  second.open();

  await expect(cardIn(page, "done", "MEND-1")).toContainText("Proven");
  await expect(cardIn(other, "done", "MEND-1")).toContainText("Proven");
  expect(reloads).toBe(0);
  await other.close();

  const row = panel(page).locator('[data-row="red"]');
  await expect(row.locator('[data-run="red"]')).toContainText(/not ok \d+ - adds two numbers/);
  await expect(row.locator('[data-run="green"]')).toContainText("# fail 0");
  await expect(panel(page).getByRole("region", { name: "What this proof does not cover" })).toContainText(
    "a test its agent chose",
  );
  await expect(panel(page).getByRole("region", { name: "The change" })).toContainText(
    "+export const add = (a, b) => a + b;",
  );
  await row.locator('[data-run="red"]').getByRole("button", { name: "Full output" }).click();
  await expect(page.getByRole("dialog")).toContainText("TAP version");

  const { branch } = await server.owner.get("/goals/MEND");
  expect(git(repo, "show", `${branch}:src/add.js`)).toContain("a + b");
  expect(git(repo, "rev-parse", "main")).toBe(head);
  expect(git(repo, "branch", "--show-current")).toBe("main");
  expect(git(repo, "status", "--porcelain", "--ignored")).toBe("");
});

test("the sample stops a false done, and proves the careful agent's fix", async ({ page }) => {
  await page.goto("/");
  await page.getByRole("button", { name: "Try the sample" }).click();
  await drag(page, "CART-1", "running");
  await expect(cardIn(page, "ready", "CART-1")).toContainText("attempt 2");

  await lift(page, "CART-1");
  await dropOn(page, column(page, "running").locator('[data-choice^="careful"]'));
  await cardIn(page, "done", "CART-1").click();
  await expect(panel(page).getByRole("region", { name: "Failed attempts" })).toContainText("Claimed by hasty");
  await panel(page).getByRole("tab", { name: "Details" }).click();
  const evidence = panel(page).getByRole("region", { name: "Evidence" });
  await expect(evidence.locator('[data-evidence="observed"]').first()).toContainText("Observed by the server");
  await expect(evidence.locator('[data-evidence="claimed"]').first()).toContainText("Claimed by careful");
});

sharedTest("a stranger sees only how to sign in", async ({ browser, server }) => {
  const { key } = await server.owner.post("/goals", { objective: "A private matter" });
  const page = await browser.newPage();
  const response = await page.goto(`${server.url}/goals/${key}`);
  expect(await response?.text()).not.toContain("A private matter");
  const manifest = await page.request.get(server.url + (await page.locator("link[rel=manifest]").getAttribute("href")));
  for (const { src, type } of (await manifest.json()).icons) {
    expect((await page.request.get(server.url + src)).headers()["content-type"]).toBe(type);
  }

  await page.getByLabel("Token").fill("wrong");
  await page.getByRole("button", { name: "Sign in" }).click();
  await expect(page.getByText("That token is not this server's")).toBeVisible();
  await page.getByLabel("Token").fill(server.owner.token);
  await page.getByRole("button", { name: "Sign in" }).click();
  await expect(page.getByRole("heading", { name: "A private matter" })).toBeVisible();
  await page.close();
});
