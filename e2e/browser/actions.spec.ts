import { execFileSync } from "node:child_process";
import { test as base } from "@playwright/test";
import { GitHub } from "../support/github/server";
import { calculator, git, writeFiles } from "../support/repository";
import { startServer } from "../support/server";
import { expect, fileCards, moveByMenu, panel } from "./support";

const hub = new GitHub();
let server;
const test = base.extend({
  async page({ page }, use) {
    await page.goto(`${server.signInLink}&next=/api/v1/health`);
    await use(page);
  },
});
test.beforeAll(async () => {
  server = await startServer({ env: hub.env });
});
test.afterAll(() => server.stop());

async function project(fields, ...cards) {
  const { repo } = hub.checkout(calculator.files);
  const goal = await server.owner.post("/goals", { objective: "Mend the calculator", workspace: { repo }, ...fields });
  return { repo, goal, keys: await fileCards(server, goal, ...cards) };
}

let workers = 0;
async function land(key, files) {
  const agent = await server.addAgent(`worker${++workers}`);
  const { lease, workspace } = await agent.post(`/cards/${key}/claim`);
  writeFiles(workspace.path, files);
  await agent.post(`/cards/${key}/writeback`, { fence: lease.fence, ...calculator.done });
  const { gates } = await server.owner.card(key, ({ column }) => column !== "verifying");
  if (gates[0]) await server.owner.post(`/gates/${gates[0]}/answer`, { option: "accept" });
  await server.owner.card(key, "done");
}

const open = (page, { key: goal }, card) => page.goto(`${server.url}/goals/${goal}?card=${card}`);

test("a revert that conflicts asks on the card, which then waits for the card that undoes it", async ({ page }) => {
  const { repo, goal, keys } = await project({}, "Write the notes", "Edit the notes");
  await land(keys[0], { "notes.txt": "First\n" });
  await land(keys[1], { "notes.txt": "Second\n" });
  await open(page, goal, keys[0]);
  await moveByMenu(page, /^Ready/);
  await page.getByLabel("Reason").fill("Wrong approach.");
  await page.getByLabel("What it landed").selectOption("revert");
  await page.getByRole("button", { name: "Reopen", exact: true }).click();
  await expect(panel(page).locator("[data-gate]")).toContainText(/could not be reverted.*notes\.txt/s);
  await panel(page).getByRole("button", { name: "Have an agent undo it" }).click();
  expect((await server.owner.card(keys[0], "ready")).dependsOn).toEqual([`${goal.key}-3`]);
  expect(git(repo, "show", `${goal.branch}:notes.txt`)).toBe("Second");
});

test("a note keeps the description, the answer continues the work, and both turns can be read", async ({ page }) => {
  const body = "All that a person wrote.";
  const { goal, keys } = await project({}, { title: "Parse dates", body });
  const replan = JSON.stringify({ summary: "Stuck.", continuation: { type: "replan", reason: "There is no parser." } });
  const script = `if [ -e asked ]; then echo "Second turn"; sleep 600; fi; touch asked; echo "First turn"`;
  await server.addAgent("asker", `${script}; echo '${replan}' > "$LOOPBOARD_WRITEBACK"`);
  await server.owner.post(`/cards/${keys[0]}/claim`, { agent: "asker" });
  await server.owner.card(keys[0], "gated");
  await open(page, goal, keys[0]);
  await panel(page).getByLabel("Your answer").fill("Write a small one.");
  await panel(page).getByRole("button", { name: "Send answer" }).click();
  await server.owner.card(keys[0], ({ column }) => column !== "gated");
  expect.soft((await server.owner.get(`/cards/${keys[0]}`)).body).toBe(body);

  await panel(page).getByRole("tab", { name: "Transcript" }).click();
  const log = panel(page).getByRole("log");
  await expect.soft(log).toContainText("Second turn");
  await panel(page).getByRole("combobox", { name: "Turn" }).selectOption({ index: 1 }, { timeout: 5000 });
  await expect(log).toContainText(/First turn.*The turn has ended/s);
  const { items } = await server.owner.get(`/cards/${keys[0]}/transcripts`);
  expect(items).toMatchObject([1, 2].map((turn) => ({ turn, agent: "asker" })));
  await server.owner.patch(`/goals/${goal.key}`, { status: "stopped" });
});

test("the merge question shows each card, its grade and the whole diff, as does a pull request's", async ({ page }) => {
  const cards = [{ title: "Mend add", kind: "fix" }, "Write a manual", "Try a logo", "Add subtraction"];
  const { goal, keys } = await project({ checks: calculator.quickChecks }, ...cards);
  const reopen = (key, revert) => server.owner.post(`/cards/${key}/move`, { column: "ready", reason: "No.", revert });
  await land(keys[0], calculator.fix);
  await land(keys[1], { "MANUAL.md": "Call add <b>now</b>.\n" });
  await land(keys[2], { "logo.txt": "+\n" });
  await reopen(keys[2], true);
  await server.owner.card(keys[2], ({ landedCommit }) => !landedCommit);

  async function expectReview(question) {
    const row = (key) => question.locator(`[data-delivered="${key}"]`);
    await expect(row(keys[0])).toContainText(/Mend add.*Proven/s);
    await expect(row(keys[1])).toContainText(/Write a manual.*Accepted/s);
    await expect(row(keys[2])).toContainText("Reverted");
    await expect(row(keys[3])).toHaveCount(0);
    await expect(question.locator("[data-file]")).toHaveCount(3);
    await expect(question.locator('[data-file="MANUAL.md"]')).toContainText("Call add <b>now</b>.");
  }
  for (const item of ["Open a pull request", "Merge into main"]) {
    await page.goto(`${server.url}/goals/${goal.key}`);
    await page.getByRole("button", { name: "Deliver" }).click();
    await page.getByRole("menuitem", { name: item }).click();
    await expectReview(page.getByRole("dialog"));
  }

  const gate = await server.owner.post(`/goals/${goal.key}/merge`);
  const env = { PATH: process.env.PATH, LOOPBOARD_URL: server.url, LOOPBOARD_TOKEN: server.owner.token };
  const cli = (...args) => execFileSync(process.execPath, ["bin/loopboard.js", ...args], { env, encoding: "utf8" });
  expect(cli("get-gate", gate.key)).toMatch(/proven +Mend add.*accepted +Write a manual/s);
  expect(cli("diff", gate.key)).toContain("+export const add = (a, b) => a + b;");

  await page.setViewportSize({ width: 390, height: 844 });
  await page.goto(`${server.url}/inbox`);
  const question = page.locator(`[data-gate="${gate.key}"]`);
  await expectReview(question);
  expect(await question.evaluate((box) => box.scrollWidth <= box.clientWidth)).toBe(true);
  await question.getByRole("button", { name: "To the answer" }).click();
  await expect(question.getByRole("button", { name: /^Merge/ })).toBeInViewport();
  // The commit is the same, so the question stays, and has to tell what is true now.
  await reopen(keys[1], false);
  await expect(question.locator(`[data-delivered="${keys[1]}"]`)).toContainText("Reopened");
  await expect(question).toContainText("1 card is neither proven nor accepted");
});
