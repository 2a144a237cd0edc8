import { createHmac } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingHttpHeaders } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { agentThatWrites, calculator } from "../support/repository";
import { calculatorGoal, expect, test as ownServerTest, sharedTest as test } from "./support";

test("the dashboard tells a false green from verified work", async ({ page, server }) => {
  const { goal } = await calculatorGoal(server);
  await server.addAgent("hasty", agentThatWrites(calculator.falseFix, calculator.done));
  await server.addAgent("careful", agentThatWrites(calculator.fix, calculator.done));
  const { key } = await server.owner.post(`/goals/${goal.key}/cards`, { title: "add subtracts", kind: "fix" });
  const headline = (name: string) => page.getByRole("region", { name, exact: true }).locator("p").first();
  const report = (round: number) => page.getByRole("row", { name: new RegExp(`^${round} `) }).getByRole("cell");
  await page.goto(`/goals/${goal.key}/efficiency`);

  await server.owner.post(`/cards/${key}/claim`, { agent: "hasty" });
  await expect(headline("False greens")).toHaveText("1");
  await expect(headline("Level")).toHaveText("0");
  // Claimed, verified and plain loop.
  await expect(page.locator("figure .recharts-label")).toHaveText(["100", "0", "0"]);

  await server.owner.card(key, "ready");
  await server.owner.post(`/cards/${key}/claim`, { agent: "careful" });
  await expect(headline("Level")).toHaveText("100");
  await expect(headline("Rounds")).toHaveText("2");
  await expect(headline("Index")).toHaveText("50");
  await expect(report(1)).toContainText(["0", "0", "100", "0", "0 of 1", "1"]);
  await expect(page.getByRole("listitem", { name: "Turns" })).toContainText("2 of 200");
  await expect(page.getByRole("listitem", { name: "Cost" })).toContainText("Unknown");

  await page.getByRole("button", { name: "Close round 2" }).click();
  await page.getByRole("dialog").getByRole("button", { name: "Close round" }).click();
  await expect(headline("Index")).toHaveText("33.3");

  await page.getByRole("link", { name: "Agents" }).click();
  await expect(page.getByRole("listitem", { name: "hasty" })).toContainText("0% verified, 0 of 1");
  await expect(page.getByRole("listitem", { name: "careful" })).toContainText("100% verified, 1 of 1");
});

ownServerTest("the browser notifies once for each gate, across tabs and reloads", async ({ page, context, server }) => {
  const shown: string[] = [];
  await context.exposeFunction("recordNotification", (body: string) => void shown.push(body));
  // A headless browser has no desktop to show one on.
  await context.addInitScript(`window.Notification = class {
    static permission = "granted";
    static requestPermission = async () => "granted";
    constructor(title, { body }) { recordNotification(body); }
  }`);
  const goal = await server.owner.post("/goals", { objective: "Choose well" });
  const ask = async (question: string, kind?: string) => {
    const { key } = await server.owner.post(`/goals/${goal.key}/cards`, { title: "A choice" });
    await server.owner.post(`/cards/${key}/gate`, { question, kind, options: ["Yes", "No"] });
  };
  await ask("Asked before opting in?");
  await page.goto("/notifications");
  await page.getByRole("switch").click();
  await expect(page.getByRole("switch")).toBeChecked();
  const second = await context.newPage();
  await second.goto("/inbox");
  const questions = second.getByRole("list", { name: "Open questions" }).getByRole("listitem");
  await expect(questions).toHaveCount(1);

  await ask("Keep /home/ada/notes.txt?");
  await expect.poll(() => shown).toEqual(["Keep [local path]"]);
  await page.reload();
  await ask("May I read the payroll?", "private_data");
  await expect.poll(() => shown.length).toBeGreaterThan(1);
  await page.close();
  await second.reload();
  await ask("Ship it?");
  await expect(questions).toHaveCount(4);
  await expect.poll(() => shown.slice(1)).toEqual(["A question about private data is waiting.", "Ship it?"]);

  await second.keyboard.press("1");
  await expect(questions).toHaveCount(3);
  await second.getByRole("button", { name: "Answered questions" }).click();
  await expect(second.getByRole("list", { name: "Answered questions" })).toContainText("Asked before opting in?");
});

test("a webhook is added, tested with the secret that was shown, and removed", async ({ page }) => {
  const received: { headers: IncomingHttpHeaders; body: string }[] = [];
  const receiver = createServer(async (request, response) => {
    received.push({ headers: request.headers, body: await text(request) });
    response.writeHead(200, { connection: "close" }).end();
  });
  await once(receiver.listen(0, "127.0.0.1").unref(), "listening");
  const dialog = page.getByRole("dialog");
  await page.goto("/notifications");

  await page.getByRole("button", { name: "Add a webhook" }).click();
  await dialog.getByLabel("URL").fill("not an address");
  await dialog.getByRole("button", { name: "Add webhook" }).click();
  await expect(dialog.getByLabel("URL")).toHaveAttribute("aria-invalid", "true");
  await dialog.getByLabel("URL").fill(`http://127.0.0.1:${(receiver.address() as AddressInfo).port}/hook`);
  await dialog.getByRole("button", { name: "Add webhook" }).click();
  const secret = await dialog.locator("pre").innerText();
  await dialog.getByRole("button", { name: "Done" }).click();

  await page.getByRole("button", { name: "Test" }).click();
  await expect(page.getByText("Delivered")).toBeVisible();
  const [{ headers, body }] = received as [(typeof received)[number]];
  const signature = createHmac("sha256", secret).update(`${headers["loopboard-timestamp"]}.${body}`).digest("hex");
  expect(headers["loopboard-signature"]).toBe(`sha256=${signature}`);
  receiver.close();

  await page.getByRole("button", { name: "Remove" }).click();
  await dialog.getByRole("button", { name: "Remove" }).click();
  await expect(page.getByText("None yet.")).toBeVisible();
});
