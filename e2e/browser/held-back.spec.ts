import { agentThatWrites, calculator, git } from "../support/repository";
import { calculatorGoal, card, cardIn, expect, fileCards, moveByMenu, panel, sharedTest as test } from "./support";

test("a card names what it holds back, and a person lets one file through", async ({ page, server }) => {
  const litter = [
    `echo '// export const key = "sk-ant-api03-${"Zq7hT2mK9xW4vB8nR5cJ".repeat(3)}";' > src/key.js`,
    "echo A=1 > .env.bak; head -c 6000000 /dev/zero > logo.psd; mkdir venv; touch venv/pyvenv.cfg",
  ];
  await server.addAgent("untidy", [...litter, agentThatWrites(calculator.fix, calculator.done)].join("; "));
  const { goal, repo } = await calculatorGoal(server);
  const [key] = await fileCards(server, goal, { title: "Mend add", kind: "fix" });
  await page.goto(`/goals/${goal.key}?card=${key}`);
  await moveByMenu(page, "Dispatch untidy");
  await expect(cardIn(page, "gated", key)).toContainText("4 held back");

  await panel(page).getByRole("tab", { name: "Proof" }).click();
  const row = (path) =>
    panel(page)
      .getByRole("listitem")
      .filter({ has: page.getByRole("button", { name: path }) });
  await expect(row("src/key.js")).toContainText("It seems to hold a secret.");
  await expect(row("logo.psd")).toContainText("It is a new file of over 5 MB.");
  await panel(page).getByRole("button", { name: "Let src/key.js through?" }).click();
  await expect(page.getByRole("dialog")).toContainText("a secret in it stays in the history");
  await page.getByRole("button", { name: "Let it through" }).click();

  await expect(cardIn(page, "done", key)).toBeVisible();
  await expect(card(page, key)).toContainText("3 held back");
  expect(git(repo, "diff", "--name-only", "main", goal.branch).split("\n")).toEqual(
    [...Object.keys(calculator.fix), "src/key.js"].sort(),
  );
});
