import { eventually } from "../support/client";
import { agentThatWrites, calculator } from "../support/repository";
import { calculatorGoal, cardIn, expect, fileCards, moveByMenu, sharedTest as test } from "./support";

const region = (page, name: string) => page.getByRole("region", { name, exact: true });

test("the Overview ticks a criterion only after a run, names who cards wait for, and keeps its news", async ({
  page,
  server,
}) => {
  const criteria = [
    { text: "It adds", check: "grep -F 'a + b' src/add.js" },
    { text: "It is tidy", check: "echo untidy; false" },
  ];
  const { goal } = await calculatorGoal(server, { criteria, checks: calculator.quickChecks });
  await server.addAgent("adder", agentThatWrites(calculator.fix, calculator.done));
  const [key] = await fileCards(
    server,
    goal,
    { title: "Mend", criterion: "C2" },
    { title: "Later", column: "backlog" },
  );
  await server.owner.post(`/cards/${key}/claim`, { agent: "adder" });
  await server.owner.card(key, "done");
  await page.goto(`/goals/${goal.key}/overview`);
  await expect(region(page, "So far")).toContainText("1 card done");
  const criterion = (text) =>
    page.getByRole("list", { name: "Criteria" }).getByRole("listitem").filter({ hasText: text });
  await expect.soft(criterion("It adds").getByRole("img", { name: "Holds" })).toBeVisible();
  await expect.soft(criterion("It is tidy")).toContainText(/Its check fails.*untidy/s);
  await expect.soft(region(page, "Who acts next, and why?")).toContainText(/You\..*Later/s);
  await page.reload();
  await expect(region(page, "So far")).toContainText("1 card done");
  await page.getByRole("button", { name: "Mark as read" }).click();
  await page.reload();
  await expect(region(page, "Since your last visit")).toContainText("Nothing new.");
});

test("an override shows every finding, and asks again about a failure that the first had hidden", async ({
  page,
  server,
}) => {
  const checks = { ...calculator.quickChecks, lint: "! test -e test/sum.test.js" };
  const { goal } = await calculatorGoal(server, { checks, scope: { protect: ["src/**"] } });
  await server.addAgent("rash", agentThatWrites(calculator.falseFix, calculator.done));
  const [key] = await fileCards(server, goal, "Mend");
  await server.owner.post(`/cards/${key}/claim`, { agent: "rash" });
  await server.owner.card(key, ({ failures }) => failures === 1);
  await page.goto(`/goals/${goal.key}?card=${key}`);
  await moveByMenu(page, /^Done/);
  const dialog = page.getByRole("dialog");
  await expect.soft(dialog).toContainText("src/add.js");
  await dialog.getByLabel("Reason").fill("Lint can wait.");
  await dialog.getByRole("button", { name: "Override", exact: true }).click();
  await expect(cardIn(page, "gated", key)).toBeVisible();
  await page.goto("/inbox");
  await expect(page.getByRole("main")).toContainText("adds two numbers");
  await page.getByRole("button", { name: /Override these too/ }).click();
  expect((await server.owner.card(key, "done")).grade).toBe("overridden");
});

test("a misspelt module is no bug, and a person can say so", async ({ page, server }) => {
  const { goal } = await calculatorGoal(server);
  const finding = { title: "add is wrong", location: "src/add.js:1", repro: `node -e 'import("./src/ad.js")'` };
  const { id } = await server.owner.post(`/goals/${goal.key}/findings`, finding);
  const judged = await eventually(
    () => server.owner.get(`/findings/${id}`),
    ({ status }) => status !== "pending",
  );
  expect(judged).toMatchObject({ status: "watch", reason: expect.stringContaining("Cannot find module") });
  await page.goto(`/goals/${goal.key}/loop`);
  await region(page, "Findings").getByRole("button", { name: "Not a bug" }).click();
  await page.getByRole("dialog").getByRole("button", { name: "Not a bug" }).click();
  await expect(region(page, "Findings")).toContainText("Discarded");
});

test("a cost that lacks a turn's is a lower bound, and a command that does nothing passes no test", async ({
  page,
  server,
}) => {
  const { key: goal } = await server.owner.post("/goals", { objective: "Spend" });
  const spender = await server.addAgent("spender");
  const [first, second] = await fileCards(server, { key: goal }, "One", "Two");
  for (const [key, usage] of [[first, { costUsd: 0.1 }], [second]]) {
    const { fence } = (await spender.post(`/cards/${key}/claim`)).lease;
    await spender.post(`/cards/${key}/writeback`, { fence, summary: "Done.", continuation: { type: "done" }, usage });
  }
  await server.owner.post(`/gates/${goal}-Q1/answer`, { option: "accept" });
  await page.goto(`/goals/${goal}/efficiency`);
  for (const name of ["Cost per solved card", "Round reports", "By agent"])
    await expect.soft(region(page, name)).toContainText("At least $0.10");

  await server.addAgent("talker", "echo ready");
  await page.goto("/agents");
  const row = (name) => page.getByRole("list", { name: "Agents" }).getByRole("listitem", { name });
  await expect.soft(row("spender")).toContainText("At least $0.10");
  await row("talker").getByRole("button", { name: "Test" }).click();
  await expect(row("talker")).toContainText("changed no file");
});
