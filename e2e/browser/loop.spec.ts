import { readFileSync } from "node:fs";
import { join } from "node:path";
import { eventually } from "../support/client";
import { calculator, makeRepository, writeFiles } from "../support/repository";
import { cardIn, expect, panel, sharedTest as test } from "./support";

const results = {
  goal: {
    objective: "Make add add",
    criteria: [{ text: "Two and three make five", check: "grep -F 'a + b' src/add.js" }],
  },
  planner: { cards: [{ title: "Mend add", criterion: "C1" }] },
  critic: { verdict: "pass", reasons: "I tried negative numbers." },
  synthesis: { writeUp: "add now adds." },
  memory: { lessons: [{ kind: "worked", text: "A sum needs a test with two operands." }] },
  monitor: { report: "One card, first time." },
};

test("a sentence in the browser becomes approved terms, a plan, checked work, a lesson and a merge", async ({
  page,
  server,
}) => {
  const repo = makeRepository(calculator.files);
  const agent = await server.addAgent("player");
  await page.goto("/goals/new");
  await page.getByLabel("Objective").fill("Sums should be right");
  await page.getByLabel("Who plans the work").selectOption("build");
  await page.getByLabel("Repository").fill(repo);
  await page.getByLabel("Repository").blur();
  await expect(page.getByText("Work starts from main")).toBeVisible();
  await page.getByRole("button", { name: "Create goal" }).click();
  await expect(page.locator("[aria-current=step]")).toHaveText("Define");

  async function play() {
    for (;;) {
      const { card, lease, workspace } = await eventually(
        () => agent.post("/goals/SUMS/claim"),
        ({ decision }) => decision !== "wait",
      );
      if (!card) return;
      if (!card.role) writeFiles(workspace.path, calculator.fix);
      await agent.post(`/cards/${card.key}/writeback`, {
        fence: lease.fence,
        ...calculator.done,
        result: results[card.role?.name],
      });
    }
  }
  await play();
  await expect(page.getByText("grep -F 'a + b' src/add.js")).toBeVisible();
  await page.getByRole("button", { name: /^Approve Work starts/ }).click();
  await expect(page.locator("[aria-current=step]")).toHaveText("Plan");
  await play();
  await expect(page.getByText("Every criterion holds.")).toBeVisible();
  await expect(page.getByRole("region", { name: "Criteria" }).getByRole("img", { name: "Holds" })).toBeVisible();

  await page
    .getByRole("region", { name: "Plan" })
    .getByRole("link", { name: /Mend add/ })
    .click();
  await expect(cardIn(page, "done", "SUMS-3")).toBeVisible();
  await expect(page.getByRole("button", { name: "2 role cards" })).toBeVisible();
  await expect(panel(page).getByRole("region", { name: "Critics" })).toContainText("They passed it.");

  await page.getByRole("button", { name: "Deliver" }).click();
  await page.getByRole("menuitem", { name: "Merge into main" }).click();
  await page
    .getByRole("dialog")
    .getByRole("button", { name: /^Merge/ })
    .click();
  await expect(page.getByText("You have the goal's work.")).toBeVisible();
  expect(readFileSync(join(repo, "src/add.js"), "utf8")).toContain("a + b");

  await page.goto("/goals/SUMS/efficiency");
  await page.getByRole("region", { name: "Level", exact: true }).getByRole("button").click();
  await expect(page.getByRole("dialog")).toContainText("SUMS-3 Mend add");
  await page.keyboard.press("Escape");
  const download = page.waitForEvent("download");
  await page.getByRole("button", { name: "HTML" }).click();
  expect(readFileSync(await (await download).path(), "utf8")).toContain("<td>Mend add</td>");

  await page.goto("/memory");
  await page.getByLabel("Search the lessons").fill("testing sums");
  // Until the search applies, the list has the lessons of other tests on this server too.
  await expect(page.getByRole("button", { name: "Edit" })).toHaveCount(1);
  await page.getByRole("button", { name: "Edit" }).click();
  await page.getByLabel("Lesson", { exact: true }).fill("Test sums with negative numbers too.");
  await page.getByRole("button", { name: "Save" }).click();
  await expect(page.getByRole("listitem")).toContainText("negative numbers");
  await page.getByRole("button", { name: "Delete" }).click();
  await page.getByRole("dialog").getByRole("button", { name: "Delete" }).click();
  await expect(page.getByText("No lesson matches")).toBeVisible();
});

test("a file is previewed, then imported, and a second import adds nothing", async ({ page, server }) => {
  const goal = await server.owner.post("/goals", { objective: "Tidy up" });
  await page.goto(`/goals/${goal.key}`);
  await page.getByRole("button", { name: "Import" }).click();
  const buffer = Buffer.from("\ufeffSummary;Status\r\n整理文档;Open\r\nOld;Done\r\n");
  await page.getByLabel("File").setInputFiles({ name: "jira.csv", mimeType: "text/csv", buffer });
  await expect(page.getByRole("region", { name: "1 left out" })).toContainText('marked "done"');
  await page.getByRole("dialog").getByRole("button", { name: "Import" }).click();
  await expect(cardIn(page, "ready", `${goal.key}-1`)).toContainText("整理文档");

  await page.getByRole("button", { name: "Import" }).click();
  await page.getByLabel("File").setInputFiles({ name: "jira.csv", mimeType: "text/csv", buffer });
  await expect(page.getByRole("region", { name: "0 cards to add" })).toBeVisible();
  const list = Buffer.from("# Today\r\n\r\n- [ ] Sweep\r\n");
  await page.getByLabel("File").setInputFiles({ name: "today.md", mimeType: "text/markdown", buffer: list });
  await expect(page.getByRole("region", { name: "1 card to add" })).toContainText("Sweep");
});
