import { limits } from "@/lib/core/limits";
import { picture } from "../support/attachments";
import { agentThatWrites, calculator } from "../support/repository";
import { drop, paste } from "./files";
import { calculatorGoal, expect, fileCards, panel, sharedTest as test, toast } from "./support";

const shot = (red) => ({ name: "image.png", type: "image/png", content: picture(red) });

test("a new card's pasted screenshot reaches its first turn, its plan is edited and approved, and its work is asked about", async ({
  page,
  server,
}) => {
  const { goal } = await calculatorGoal(server, { autopilot: true, checks: calculator.quickChecks });
  const plan = `echo "1. Look at **$(ls "$LOOPBOARD_ATTACHMENTS")**"`;
  const work = agentThatWrites(calculator.fix, calculator.done);
  await server.addAgent(
    "planner",
    `if grep -q '"planning":true' "$LOOPBOARD_PACKET"; then ${plan}
    elif grep -q 'Which sign'; then echo The plus sign.; else ${work}; fi`,
  );
  await page.goto(`/goals/${goal.key}`);
  await page.getByRole("button", { name: "New card" }).first().click();
  await page.getByLabel("Title").fill("add subtracts");
  await paste(page.getByLabel("Description"), shot(1));
  await page.getByRole("switch", { name: "Plan first" }).click();
  await page.getByRole("button", { name: "Create card" }).click();

  await page.locator(`[data-card="${goal.key}-1"]`).click();
  await expect(panel(page).locator("[data-gate] li strong")).toHaveText("image.png");
  await expect(panel(page).getByRole("img", { name: "image.png" })).toHaveJSProperty("naturalWidth", 64);
  await panel(page)
    .getByRole("button", { name: /^Edit and approve/ })
    .click();
  const editor = page.getByLabel("The plan, in Markdown");
  await expect(editor).toHaveValue("1. Look at **image.png**");
  await editor.fill("Change the sign.");
  await page.getByRole("button", { name: "Approve this version" }).click();

  await server.owner.card(`${goal.key}-1`, "done");
  await panel(page).getByRole("tab", { name: "Details" }).click();
  await expect(panel(page).getByRole("region", { name: "The approved plan" })).toContainText("Change the sign.");

  await page.getByLabel("Ask about this work").fill("Which sign?");
  await page.keyboard.press("Enter");
  await expect(panel(page).getByRole("region", { name: "Questions about it" })).toContainText("The plus sign.");
});

test("files go on the card, with a message or with an answer, by where they are pasted or dropped", async ({
  page,
  server,
}) => {
  const goal = await server.owner.post("/goals", { objective: "Files" });
  const [key] = await fileCards(server, goal, "Look");
  await server.owner.post(`/cards/${key}/gate`, { question: "How does it look?" });
  await page.goto(`/goals/${goal.key}?card=${key}`);
  const attachments = panel(page).getByRole("region", { name: "Attachments" });
  await expect(page.getByLabel("Your answer", { exact: true })).toBeVisible();
  await expect(attachments).toHaveCount(0);

  const content = Buffer.from('<svg xmlns="http://www.w3.org/2000/svg" onload="localStorage.ran = 1"/>');
  await drop(panel(page), { name: "logo.svg", type: "image/svg+xml", content });
  const saving = page.waitForEvent("download");
  await attachments.getByRole("button", { name: "Download logo.svg" }).click();
  expect((await saving).suggestedFilename()).toBe("logo.svg");
  await paste(page.locator("body"), shot(1));
  await expect(attachments.getByRole("listitem")).toHaveCount(2);

  await drop(page.getByLabel("Your answer", { exact: true }), shot(2));
  await page.getByRole("button", { name: "Send answer" }).click();
  await paste(page.getByLabel("Message the agent"), shot(3));
  await page.getByLabel("Message the agent").fill("Like this.");
  await page.keyboard.press("Enter");
  const { notes } = await server.owner.card(key, ({ notes }) => notes.length === 2);
  expect(notes.map(({ attachments }) => attachments.length)).toEqual([1, 1]);
  await expect(attachments.getByRole("listitem")).toHaveCount(4);
  await expect(page.getByRole("list", { name: "Files to attach" })).toHaveCount(0);

  await drop(panel(page), { name: "film.mov", type: "video/quicktime", content: limits.attachmentBytes + 1e6 });
  await expect(toast(page).filter({ hasText: "film.mov has 21.0 MB" })).toContainText("at most 20 MB");
  await attachments.getByRole("button", { name: "Delete logo.svg" }).click();
  await page.getByRole("dialog").getByRole("button", { name: "Delete", exact: true }).click();
  await expect(attachments.getByRole("listitem")).toHaveCount(3);
  expect(await page.evaluate(() => localStorage.ran)).toBeUndefined();
});
