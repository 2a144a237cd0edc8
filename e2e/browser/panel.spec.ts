import { agentThatWrites, calculator, git, makeRepository, ownRepository, writeFiles } from "../support/repository";
import {
  calculatorGoal,
  card,
  cardIn,
  expect,
  fileCards,
  latch,
  moveByMenu,
  panel,
  sharedTest as test,
} from "./support";

async function openCard(page, server, fields) {
  const { goal, repo } = await calculatorGoal(server);
  const [key] = await fileCards(server, goal, fields);
  await page.goto(`/goals/${goal.key}?card=${key}`);
  return { goal, repo, key };
}

test("a message restarts the turn with it, Stop keeps its work, and giving up leaves a report", async ({
  page,
  server,
}) => {
  await server.addAgent(
    "lingerer",
    `echo draft > notes.txt; grep -o "Try the other door" "$LOOPBOARD_PACKET"; echo Thinking; ${latch().wait}`,
  );
  const { key, goal } = await openCard(page, server, "Find a way in");
  await moveByMenu(page, "Dispatch lingerer");
  await expect(page.getByRole("log")).toContainText("Thinking");

  await page.getByLabel("Message the agent").fill("Try the other door");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("log")).toContainText("Try the other door");

  await panel(page).getByRole("button", { name: "Stop the turn" }).click();
  await expect(cardIn(page, "ready", key)).toBeVisible();
  await expect(page.getByRole("log")).toContainText("The turn has ended.");
  const stopped = await server.owner.card(key, ({ work }) => work);
  expect(git(ownRepository(server, goal), "show", `${stopped.work}:notes.txt`)).toBe("draft");
  await panel(page).getByRole("tab", { name: "History" }).click();
  await expect(panel(page)).toContainText("A person stopped the turn");

  await moveByMenu(page, /^Dropped/);
  await page.getByLabel("Reason").fill("There is no door");
  await page.getByRole("button", { name: "Drop the card" }).click();
  await panel(page).getByRole("tab", { name: "Details" }).click();
  await expect(panel(page).getByRole("region", { name: "Give-up report" })).toContainText("There is no door");
});

test("markup in a title, a transcript, evidence or a branch's name stays text, and a long transcript stays light", async ({
  page,
  server,
}) => {
  const html = '<img src=x onerror="document.title=1"><b>bold</b>';
  await server.addAgent("loud", `echo First words; seq 1 100000; echo '${html}'; ${latch().wait}`);
  const { key } = await openCard(page, server, { title: html, body: html });
  await expect(card(page, key)).toContainText(html);
  await expect(panel(page).getByRole("heading", { name: html })).toBeVisible();
  await moveByMenu(page, "Dispatch loud");

  const log = page.getByRole("log");
  await expect(log).toContainText(html);
  await expect(page.locator('img[src="x"], b:text-is("bold")')).toHaveCount(0);
  await expect(log.getByText("Working…")).toBeInViewport();
  expect((await log.textContent()).length).toBeLessThan(130_000);
  await log.getByRole("button", { name: "Read from the start" }).click();
  await expect(page.getByRole("dialog")).toContainText("First words");

  const repo = makeRepository(calculator.files);
  const baseBranch = "<b>bold</b>{x}$(id)";
  git(repo, "checkout", "-qb", baseBranch);
  const goal = await server.owner.post("/goals", { objective: html, workspace: { repo } });
  const [other] = await fileCards(server, goal, "=1+1");
  const agent = await server.addAgent("marker");
  const { lease } = await agent.post(`/cards/${other}/claim`);
  const writeback = { summary: html, evidence: [{ text: html }], continuation: { type: "continue" } };
  await agent.post(`/cards/${other}/writeback`, { fence: lease.fence, ...writeback });
  await page.goto(`/goals/${goal.key}?card=${other}`);
  await expect(panel(page).getByRole("region", { name: "Evidence" })).toContainText(html);
  await page.getByRole("button", { name: "Deliver" }).click();
  await expect(page.getByRole("menuitem").first()).toContainText(`Merge into ${baseBranch}`);
  await expect(page.locator('img[src="x"], b:text-is("bold")')).toHaveCount(0);
});

test("work that no check can decide is accepted beside its diff, and can be reopened and reverted", async ({
  page,
  server,
}) => {
  const writeback = { summary: "Wrote it.", continuation: { type: "done" } };
  await server.addAgent("writer", agentThatWrites({ "GUIDE.md": "It adds.\n" }, writeback));
  const { key, goal, repo } = await openCard(page, server, "Write a guide");
  await moveByMenu(page, "Dispatch writer");
  const question = panel(page).locator("[data-gate]");
  await expect(question).toContainText("+It adds.");
  await question.getByRole("button", { name: /^Accept/ }).click();
  await expect(cardIn(page, "done", key)).toContainText("Accepted");
  const greenMarks = card(page, key).getByRole("img", { name: /passed/i });
  await expect(greenMarks).toBeVisible();

  await moveByMenu(page, /^Ready/);
  await page.getByLabel("Reason").fill("It does not add yet");
  await page.getByLabel("What it landed").selectOption("revert");
  await page.getByRole("button", { name: "Reopen" }).click();
  await expect(cardIn(page, "ready", key)).toBeVisible();
  await expect.poll(() => git(repo, "ls-tree", "--name-only", goal.branch)).not.toContain("GUIDE.md");
  await expect(greenMarks).toBeHidden();
  await panel(page).getByRole("tab", { name: "Proof" }).click();
  await expect(panel(page)).toContainText("This verdict is of earlier work.");
});

test("a person's own fix is judged like an agent's, and overriding a failure takes a reason", async ({
  page,
  server,
}) => {
  const { key } = await openCard(page, server, { title: "add subtracts", kind: "fix" });
  await moveByMenu(page, "Take it yourself");
  const path = await panel(page).getByRole("region", { name: "Your folder" }).locator("pre").textContent();
  writeFiles(path, calculator.falseFix);

  await moveByMenu(page, /^Verifying/);
  await page.getByLabel("What you did").fill("Changed add.");
  await page.getByLabel("Where the symptom shows").fill("src/add.js:1");
  await page.getByLabel("Where the cause is").fill("src/add.js:1");
  await page.getByLabel("Why it happened").fill("It subtracts.");
  await page.getByLabel("The rule that the fix upholds").fill("add gives the sum.");
  await page.getByRole("button", { name: "Verify", exact: true }).click();
  await expect(panel(page).locator('[data-row="run"][data-status="failed"]')).toContainText("adds two numbers");

  await moveByMenu(page, /^Done/);
  await page.getByLabel("Reason").fill("The test is wrong");
  await page.getByRole("button", { name: "Override", exact: true }).click();
  await expect(cardIn(page, "done", key)).toContainText("Overridden");
});

test("an edit is saved, unless someone else changed the card first", async ({ page, server }) => {
  const { key, goal } = await openCard(page, server, {
    title: "Old title",
    writeScope: ["src/**"],
    needs: ["gpu", "js"],
  });
  await panel(page).getByRole("button", { name: "Edit" }).click();
  await page.getByLabel("Title").fill("New title");
  await page.getByRole("button", { name: "Save" }).click();
  await expect(card(page, key)).toContainText("New title");
  expect(await server.owner.get(`/cards/${key}`)).toMatchObject({ writeScope: ["src/**"], needs: ["gpu", "js"] });

  await expect(panel(page).getByRole("heading", { name: "New title" })).toBeVisible();
  await panel(page).getByRole("button", { name: "Edit" }).click();
  await page.getByLabel("Title").fill("Mine");
  await server.owner.patch(`/cards/${key}`, { title: "Theirs" });
  await expect(card(page, key)).toContainText("Theirs");
  await expect(page.getByRole("group", { name: "Title has changed" })).toContainText("Theirs");
  await expect(page.getByRole("button", { name: "Save" })).toBeDisabled();
  await page.getByRole("button", { name: "Keep mine" }).click();
  await page.getByRole("button", { name: "Save" }).click();
  await expect(card(page, key)).toContainText("Mine");

  await page.goto(`/goals/${goal.key}?card=${goal.key}-99`);
  await expect(panel(page).getByRole("alert")).toContainText(`${goal.key}-99`);
});
