import AxeBuilder from "@axe-core/playwright";
import { execa } from "execa";
import { writeFiles } from "../support/repository";
import { bin } from "../support/server";
import { calculatorGoal, expect, fileCards, latch, panel, sharedTest as test } from "./support";

const shoot = (page, name) => process.env.SHOTS && page.screenshot({ path: `${process.env.SHOTS}/queue-${name}.png` });

test("the queue shows each card's place, the output of what runs, and the time left", async ({ page, server }) => {
  const [more, end, hiddenEnd] = [latch(), latch(), latch()];
  const hidden = `test ! -f two || { echo the answer is 42; ${hiddenEnd.wait}; }`;
  const { goal } = await calculatorGoal(server, { checks: { hidden } });
  const held = (file) =>
    `test -f ${file} && { echo "<b>${file}</b> began"; ${more.wait}; echo half way; ${end.wait}; }`;
  const [first, second, third] = await fileCards(
    server,
    goal,
    { title: "Land before the others", check: "test -f zero" },
    { title: "Round totals to whole cents", check: held("one") },
    { title: "Show the tax on each line of an invoice, also for credit notes", check: held("two") },
  );
  const agent = await server.addAgent("queuer");
  async function writeBack(key, file) {
    const { lease, workspace } = await agent.post(`/cards/${key}/claim`);
    writeFiles(workspace.path, { [file]: "done\n" });
    await agent.post(`/cards/${key}/writeback`, {
      fence: lease.fence,
      summary: "Did.",
      continuation: { type: "done" },
    });
  }
  const dialog = page.getByRole("dialog");
  const runOf = (key) => dialog.locator("[data-run]", { hasText: key });

  await page.goto(`/goals/${goal.key}`);
  await page.getByRole("button", { name: "Queue" }).click();
  await expect(dialog).toContainText("Nothing waits to land");
  await writeBack(first, "zero");
  await server.owner.card(first, "done");
  await writeBack(second, "one");
  await writeBack(third, "two");

  await expect(dialog.locator("[data-queued]")).toHaveText([
    /^1.*Round totals.*Running its own tests.*(About \d+ s left|Longer than earlier runs)/,
    /^2.*Show the tax/,
  ]);
  await expect(runOf(second).locator("pre")).toHaveText("<b>one</b> began");
  more.open();
  await expect(runOf(second).locator("pre")).toHaveText("<b>one</b> began\nhalf way");
  await shoot(page, "wide");
  expect((await new AxeBuilder({ page }).include("[role=dialog]").analyze()).violations).toEqual([]);

  await test.step("the command line shows the same", async () => {
    const env = { LOOPBOARD_URL: server.url, LOOPBOARD_TOKEN: agent.token };
    const { stdout } = await execa(process.execPath, [bin, "queue", goal.key], { env });
    expect(stdout).toMatch(new RegExp(`^1 +${second} +Round totals to whole cents +its own tests`));
    expect(stdout).toContain("  <b>one</b> began\n  half way");
  });

  await test.step("a row opens its card, which shows its own place and output", async () => {
    await dialog.locator(`[data-queued="${second}"]`).click();
    await expect(panel(page)).toContainText("Place 1 of 2 in the queue");
    await expect(panel(page).locator("[data-run] pre")).toContainText("half way");
    await shoot(page, "panel");
    await page.getByRole("button", { name: "Close the panel" }).click();
  });

  await test.step("on a phone, in Chinese, with the hidden check kept hidden", async () => {
    await page.getByRole("button", { name: "简体中文" }).click();
    await expect(page.locator("html")).toHaveAttribute("lang", "zh-CN");
    await page.setViewportSize({ width: 390, height: 844 });
    await page.emulateMedia({ colorScheme: "dark" });
    const button = page.getByRole("button", { name: /^队列\s*2/ });
    await expect(button).toBeInViewport({ ratio: 1 });
    await shoot(page, "phone-board");
    await button.click();
    await expect(runOf(second)).toContainText("half way");
    await shoot(page, "phone");
    expect(await dialog.evaluate((box) => box.scrollWidth <= box.clientWidth && box.clientWidth < 390)).toBe(true);
    end.open();
    await expect(runOf(third)).toContainText("隐藏检查");
    expect(JSON.stringify(await agent.get(`/goals/${goal.key}/queue`))).not.toContain("answer");
    hiddenEnd.open();
    await expect(dialog).toContainText("卡片的工作回写后");
  });
  expect((await server.owner.card(third, "done")).grade).toBe("proven");
});
