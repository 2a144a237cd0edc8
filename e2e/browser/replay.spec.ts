import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { agentThatWrites, calculator } from "../support/repository";
import { temporaryFolder } from "../support/temporary";
import { calculatorGoal, cardIn, expect, sharedTest as test } from "./support";

test("amending a goal makes its proof stale, and replay shows the board of an earlier turn", async ({
  page,
  server,
}) => {
  const { goal } = await calculatorGoal(server);
  await server.addAgent("mender", agentThatWrites(calculator.fix, calculator.done));
  const { key } = await server.owner.post(`/goals/${goal.key}/cards`, { title: "add subtracts", kind: "fix" });
  await server.owner.post(`/cards/${key}/claim`, { agent: "mender" });
  await server.owner.card(key, "done");
  const region = (name: string) => page.getByRole("region", { name, exact: true });
  const tab = (name: string) => page.getByRole("link", { name, exact: true }).click();

  await page.goto(`/goals/${goal.key}/overview`);
  await expect(region("So far")).toContainText("1 card done");
  await expect(region("Proven and fresh")).toContainText(key);
  await page.getByRole("button", { name: "Mark as read" }).click();

  // The server refreshes stale proof at once. This check holds it up until the test has looked.
  const go = join(temporaryFolder("signal"), "go");
  await tab("Settings");
  await page.getByLabel("Objective").fill("Mend the calculator for good");
  await page.getByText("Checks and scope").click();
  await page.getByLabel("Entry point").fill(`until [ -e ${go} ]; do sleep 0.1; done`);
  await page.getByRole("button", { name: "Preview amendment" }).click();
  await expect(page.getByRole("dialog")).toContainText("This changes its objective and checks, and affects 1 card.");
  await expect(page.getByLabel(`What to do with ${key}`)).toHaveValue("keep");
  expect((await server.owner.get(`/goals/${goal.key}`)).revision).toBe(1);
  await page.getByRole("button", { name: "Amend goal" }).click();

  await tab("Overview");
  await expect(region("Stale")).toContainText(key);
  await expect(region("Is the goal still the same?")).toContainText("It has been amended once.");
  await expect(region("Since your last visit")).toContainText("Amended the goal's objective, checks");
  await expect(region("Since your last visit")).not.toContainText("card done");
  writeFileSync(go, "");
  await expect(region("Proven and fresh")).toContainText(key);

  await tab("Replay");
  await expect(cardIn(page, "done", key)).toContainText("Proven");
  await expect(region("The goal then")).toContainText("Revision 2");
  // How many steps the server took after the amendment depends on which of its jobs ended first.
  const { items: steps } = await server.owner.get(`/goals/${goal.key}/replay/steps`);
  const amended = steps.findLastIndex(({ byPerson }) => byPerson);
  const slider = page.getByRole("slider");
  for (let at = Number(await slider.inputValue()); at > amended; at--) await page.keyboard.press("ArrowLeft");
  await expect(cardIn(page, "done", key)).toContainText("Stale");
  await expect(region("What happened")).toContainText("A person stepped in");

  await page.getByRole("button", { name: "Previous turn" }).click();
  await expect(cardIn(page, "running", key)).toContainText("mender");
  await page.reload();
  await expect(cardIn(page, "running", key)).toBeVisible();
  await expect(region("The goal then")).toContainText("Revision 1");
  await expect(region("The goal then")).not.toContainText("for good");
  await expect(region("Evidence then")).toContainText("It had none yet.");
  await slider.press("ArrowLeft");
  await expect(cardIn(page, "ready", key)).toBeVisible();
});
