import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { adding, exported, land, load, project, work } from "../data/support";
import { eventually } from "../support/client";
import { git, makeRepository } from "../support/repository";
import { expect, fileCards, sharedTest as test, toast } from "./support";

const { checks, scope, files } = project;
const button = (page, name) => page.getByRole("button", { name, exact: true });
const sidebar = (page) => page.getByRole("navigation", { name: "Main" });

test("a stop empties the inbox and asks about long commands, and resuming brings the question back", async ({
  page,
  server,
}) => {
  const goal = await server.owner.post("/goals", { objective: "Quiet" });
  const [asks, bench] = await fileCards(server, goal, "Asks", "Bench");
  await server.owner.post(`/cards/${asks}/gate`, { question: "Round up?" });
  await server.owner.post(`/cards/${bench}/monitor`, { run: "sleep 60" });
  await page.goto("/goals/QUIET/efficiency");
  await expect(button(page, "Close round 1")).toBeVisible();
  await button(page, "Stop").click();
  await page.getByRole("switch", { name: /Also end the long command of QUIET-2/ }).click();
  await button(page, "Stop goal").click();
  await server.owner.card(bench, "ready");
  await expect(button(page, "Close round 1")).toBeHidden();
  await expect(sidebar(page).getByTitle("Open questions")).toHaveCount(0);
  await page.goto("/inbox/QUIET-Q1");
  await expect(page.getByText("It is asked again if the goal is resumed.")).toBeVisible();
  await page.goto("/goals/QUIET");
  await expect(button(page, "Import")).toBeHidden();
  await button(page, "Resume").click();
  await sidebar(page).getByRole("link", { name: "Inbox" }).click();
  await expect(page.getByRole("heading", { name: "Round up?" })).toBeVisible();
});

test("a goal whose loop has ended offers no Resume, and reopens without it", async ({ page, server }) => {
  await server.owner.post("/goals", { objective: "Looped", loop: "build", autopilot: false });
  await server.owner.post("/cards/LOOPED-1/move", { column: "dropped", reason: "No." });
  await page.goto("/goals/LOOPED");
  await button(page, "Reopen").click();
  await expect(button(page, "Resume")).toBeHidden();
  await button(page, "Reopen without the loop").click();
  await expect(button(page, "Pause")).toBeVisible();
});

test("a finished goal is merged, archived, brought back, exported and deleted", async ({ page, server }) => {
  const repo = makeRepository(files);
  const goal = await server.owner.post("/goals", { objective: "Closed", workspace: { repo }, checks, scope });
  const agent = await server.addAgent("closer");
  await land(server.owner, agent, goal.key, "two");
  const [parked] = await fileCards(server, goal, "Parked");
  await work(agent, parked, adding("three"), "continue");
  await server.owner.post(`/cards/${parked}/move`, { column: "backlog" });
  await server.owner.patch("/goals/CLOSED", { status: "finished" });
  await page.goto("/goals/CLOSED/settings");
  await button(page, "Archive").click();
  await expect(sidebar(page).getByRole("link", { name: "Closed" })).toBeHidden();
  await sidebar(page).getByRole("link", { name: "Archived goals" }).click();
  await button(page, "Unarchive").click();
  await sidebar(page).getByRole("link", { name: "Closed" }).click();

  await button(page, "Deliver").click();
  await page.getByRole("menuitem", { name: /Merge into/ }).click();
  await page
    .getByRole("dialog")
    .getByRole("button", { name: /^Merge/ })
    .click();
  await expect(page.getByText("You have the goal's work.")).toBeVisible();

  await page.goto("/goals/CLOSED/settings");
  await button(page, "Delete").click();
  const dialog = page.getByRole("dialog");
  await expect(dialog).toContainText("has not landed: CLOSED-2");
  const downloading = page.waitForEvent("download");
  await button(dialog, "Export the goal").click();
  await downloading;
  await button(dialog, "Delete for good").click();
  await expect(toast(page)).toContainText("CLOSED is deleted.");
  await expect(sidebar(page).getByRole("link", { name: "Closed" })).toBeHidden();
  await page.goto("/goals/CLOSED");
  await expect(page.getByText("There is no such goal")).toBeVisible();
  expect(git(repo, "branch")).toContain(goal.branch);
});

test("an amendment redoes a card that waits for an answer, and says what became of each", async ({ page, server }) => {
  const goal = await server.owner.post("/goals", { objective: "Revise" });
  const [asks] = await fileCards(server, goal, "Asks", "Needless");
  await server.owner.post(`/cards/${asks}/gate`, { question: "Which?" });
  await page.goto("/goals/REVISE/settings");
  await page.getByLabel("Objective").fill("Amend it otherwise");
  await button(page, "Preview amendment").click();
  await page.getByLabel("What to do with REVISE-1").selectOption("redo");
  await page.getByLabel("What to do with REVISE-2").selectOption("cancel");
  await button(page, "Amend goal").click();
  await expect(toast(page)).toContainText("REVISE-2: Cancelled as obsolete");
  await server.owner.card(asks, "ready");
});

test("a loaded goal is handed to an agent of this install", async ({ page, server }) => {
  const goal = await server.owner.post("/goals", { objective: "Abroad" });
  await fileCards(server, goal, { title: "Train", needs: ["gpu"] });
  const { gate } = await load(server, await exported(server, goal.key), { key: "HOME" });
  await server.owner.post(`/gates/${gate}/answer`, { option: "resume" });
  const agent = await server.addAgent("local");
  await page.goto("/goals/HOME/settings");
  await button(page, "Hand over").click();
  await expect(page.getByRole("dialog")).toContainText("HOME-1");
  await page.getByLabel("Hand it to", { exact: true }).selectOption("local");
  await button(page.getByRole("dialog"), "Hand over").click();
  await expect(page.getByRole("dialog")).toBeHidden();
  await agent.post("/cards/HOME-1/claim");
});

test("a webhook is edited with nothing lost, and its link opens its question through signing in", async ({
  page,
  server,
  browser,
}) => {
  const heard = [];
  const receiver = createServer(async (request, response) => {
    heard.push({ ...JSON.parse(await text(request)), path: request.url });
    response.end();
  }).unref();
  await once(receiver.listen(0, "127.0.0.1"), "listening");
  await server.owner.post("/goals", { objective: "Linked" });
  const { id } = await server.owner.post("/webhooks", { url: `http://127.0.0.1:${receiver.address().port}/hidden` });
  await page.goto("/notifications");
  for (const choice of [/Linked/, "Judgment"]) {
    await button(page, "Edit").click();
    await page.getByRole("checkbox", { name: choice }).check();
    await button(page, "Save").click();
    await expect(page.getByRole("dialog")).toBeHidden();
  }
  await expect(page.getByText("LINKED · Judgment")).toBeVisible();

  await server.owner.post("/goals/LINKED/gate", { question: "Ship it?", options: ["Yes", "No"] });
  const { url, path } = await eventually(() => heard[0]);
  await server.owner.request("DELETE", `/webhooks/${id}`);
  expect(path).toBe("/hidden");
  const phone = await browser.newPage({ viewport: { width: 390, height: 800 } });
  await phone.goto(url);
  await phone.locator("input[name=token]").fill(server.owner.token);
  await button(phone, "Sign in").click();
  await phone.getByRole("button", { name: /^Yes/ }).click();
  await expect(phone.getByText("Answered by owner")).toBeVisible();
  await phone.close();
  await page.goto(url);
  await expect(page.getByRole("heading", { name: "This question has been answered" })).toBeVisible();
  await page.goto("/inbox/GONE-Q1");
  await expect(page.getByText("There is no such question")).toBeVisible();
});
