import { execa } from "execa";
import { eventually } from "../support/client";
import { failure } from "../support/github/routes";
import { GitHub } from "../support/github/server";
import { agentThatWrites, calculator } from "../support/repository";
import { bin, startServer } from "../support/server";
import { test as base, card, cardIn, expect, panel } from "./support";

const hub = new GitHub();
const test = base.extend({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
  async server({}, use) {
    const server = await startServer({ env: hub.env });
    await use(server);
    await server.stop();
  },
});

test("on a phone, a followed issue is approved, its failed check is mended and pushed, and its merge shows", async ({
  page,
  server,
}) => {
  const { owner } = server;
  const { repo, project } = hub.checkout(calculator.files);
  project.fileIssue({ title: "Sums are <b>wrong</b>", body: "<!-- 2 + 3 -->", by: "eve", labels: ["agent", "bug"] });
  const { key: goal } = await owner.post("/goals", {
    objective: "Sums",
    workspace: { repo },
    checks: calculator.quickChecks,
  });
  const key = `${goal}-1`;
  const mended = { "src/add.js": "// Sums.\nexport const add = (a, b) => a + b;\n" };
  const [first, second] = [calculator.fix, mended].map((files) => agentThatWrites(files, calculator.done));
  await server.addAgent("mender", `if grep -q "lacks a header"; then ${second}; else ${first}; fi`);
  const sync = () => owner.post(`/goals/${goal}/forge/sync`);
  const fits = async () =>
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(390);

  await page.setViewportSize({ width: 390, height: 844 });
  await page.goto(`/goals/${goal}/settings`);
  hub.faults.push({ when: /issues/, reply: () => failure(401, "Bad credentials") });
  await page.getByLabel("Follow issues with this label").fill("agent");
  await page.getByRole("button", { name: "Save GitHub settings" }).click();
  await expect(page.getByRole("link", { name: "Cannot read GitHub" })).toBeVisible();
  await expect(page.getByText("Run `gh auth login`")).toBeVisible();
  await fits();
  await page.getByRole("button", { name: "Look now" }).click();
  await expect(page.getByText("Following 1 open issue and")).toBeVisible();
  await expect(page.getByRole("link", { name: "Cannot read GitHub" })).toHaveCount(0);

  await page.goto(`/goals/${goal}?card=${key}`);
  await expect(panel(page)).toContainText(/Issue #1.*Sums are <b>wrong<\/b>.*<!-- 2 \+ 3 -->/s);
  await panel(page)
    .getByRole("button", { name: /^Approve/ })
    .click();
  const work = async () => {
    await owner.card(key, "ready");
    await owner.post(`/cards/${key}/claim`, { agent: "mender" });
    await owner.card(key, "done");
  };
  await work();
  const gate = await owner.post(`/goals/${goal}/deliveries`, { kind: "pull_request", card: key });
  await owner.post(`/gates/${gate.key}/answer`, { option: "approve" });
  const box = panel(page).getByRole("region", { name: "Pull request #2" });
  await expect(box).toContainText("No check or review yet");

  const [pull] = project.pulls;
  project.runCheck(pull, "style", "failure", "add.js lacks a header\n");
  project.runCheck(pull, "test", "success");
  project.review(pull, "ada", "CHANGES_REQUESTED");
  await sync();
  await expect(box).toContainText(/style.*Check failed.*ada.*Changes asked.*1 check passed.*are with/s);
  await fits();
  await work();
  await box.getByRole("button", { name: /^Not now/ }).click({ timeout: 60_000 });
  await expect(box).toContainText("The mended work has not been pushed");
  const env = { LOOPBOARD_URL: server.url, LOOPBOARD_TOKEN: owner.token, HOME: hub.env.HOME };
  const { stdout } = await execa(process.execPath, [bin, "pull-requests", goal], { env, extendEnv: false });
  expect(stdout).toMatch(/pull\/2 \(open\).*failed +style.*ada: changes requested.*not now/s);
  const before = project.headOf(pull);
  await box.getByRole("button", { name: "Ask to push" }).click();
  await page.getByRole("dialog").getByRole("button", { name: /^Push/ }).waitFor({ timeout: 60_000 });
  await page.getByRole("dialog").getByRole("button", { name: /^Push/ }).click();
  await expect(page.getByRole("dialog")).toContainText("The pull request is open");
  await eventually(() => project.headOf(pull) !== before);

  await page.setViewportSize({ width: 1440, height: 900 });
  await page.goto(`/goals/${goal}`);
  await expect(card(page, key)).toContainText("#2 Changes asked");
  project.merge(pull);
  await sync();
  await expect(cardIn(page, "done", key)).toContainText("#2 Merged");
  expect(hub.violations).toEqual([]);
});
