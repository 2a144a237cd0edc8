import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test as base, expect, type Locator, type Page } from "@playwright/test";
import type { Json } from "../support/client";
import { calculator, makeRepository } from "../support/repository";
import { type ServerOptions, startServer, type TestServer } from "../support/server";
import { temporaryFolder } from "../support/temporary";

export { expect };

/** Each test has a real server of its own, and a page that is signed in to it. An error in the page fails the test. */
export const test = base.extend<{ server: TestServer }, { workerServer: () => Promise<TestServer> }>({
  workerServer: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
    async ({}, use) => {
      let started: Promise<TestServer> | undefined;
      await use(() => {
        started ??= startServer();
        return started;
      });
      await (await started)?.stop();
    },
    { scope: "worker" },
  ],
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
  async server({}, use) {
    const server = await startServer();
    await use(server);
    await server.stop();
  },
  baseURL: ({ server }, use) => use(server.url),
  async page({ page, server }, use) {
    const errors: Error[] = [];
    page.on("pageerror", (error) => errors.push(error));
    await page.goto(`${server.signInLink}&next=/api/v1/health`);
    await use(page);
    expect(errors).toEqual([]);
  },
});

/**
 * Saves a server's start by using the worker's. A test finds no agent and no open question there, but it must
 * give its agents names of its own, and take a goal's key from the reply unless its objective is its own too.
 */
export const sharedTest = test.extend({
  async server({ workerServer }, use) {
    const server = await workerServer();
    await use(server);
    await tidy(server);
  },
});

async function tidy({ owner }: TestServer): Promise<void> {
  const all = async (path: string): Promise<Json[]> => (await owner.get(path)).items;
  for (const { key, status } of await all("/goals")) {
    if (status === "active" || status === "paused") await owner.patch(`/goals/${key}`, { status: "stopped" });
  }
  for (const { key } of await all("/gates?status=open")) await owner.post(`/gates/${key}/answer`, { text: "Moot." });
  for (const { name } of await all("/agents")) await owner.request("DELETE", `/agents/${name}`);
}

/** A server that is started inside the folder. */
export function startServerIn(folder: string, options: ServerOptions): Promise<TestServer> {
  const before = process.cwd();
  process.chdir(folder);
  return startServer(options).finally(() => process.chdir(before));
}

/** A goal on a new repository whose `add` subtracts. */
export async function calculatorGoal(server: TestServer, fields: object = {}): Promise<{ goal: Json; repo: string }> {
  const repo = makeRepository(calculator.files);
  const input = { objective: "Mend the calculator", workspace: { repo }, checks: calculator.checks, ...fields };
  return { goal: await server.owner.post("/goals", input), repo };
}

export const column = (page: Page, name: string): Locator => page.locator(`[data-column="${name}"]`);
export const card = (page: Page, key: string): Locator => page.locator(`[data-card="${key}"]`);
export const cardIn = (page: Page, name: string, key: string): Locator =>
  column(page, name).locator(`[data-card="${key}"]`);
export const panel = (page: Page): Locator => page.getByRole("complementary");

export async function centreOf(locator: Locator): Promise<{ x: number; y: number }> {
  const box = await locator.boundingBox();
  if (!box) throw new Error(`${locator} is not on the page.`);
  return { x: box.x + box.width / 2, y: box.y + box.height / 2 };
}

/** Lifts a card with the mouse, and waits until the columns say where it may go. */
export async function lift(page: Page, key: string): Promise<void> {
  await card(page, key).hover();
  const { x, y } = await centreOf(card(page, key));
  await page.mouse.down();
  await page.mouse.move(x + 10, y + 10, { steps: 3 });
  await expect(page.locator("[data-drop]").first()).toBeAttached();
}

export async function dropOn(page: Page, target: Locator): Promise<void> {
  const { x, y } = await centreOf(target);
  await page.mouse.move(x, y, { steps: 5 });
  await expect(target).toHaveAttribute("data-over", "true");
  await page.mouse.up();
  await expect(page.locator("[data-lifted]")).toHaveCount(0);
}

export async function drag(page: Page, key: string, to: string): Promise<void> {
  await lift(page, key);
  await dropOn(page, column(page, to));
}

/** A shell command that waits until the test calls `open`. */
export function latch(): { wait: string; open: () => void } {
  const file = join(temporaryFolder("latch"), "open");
  return { wait: `until [ -e ${file} ]; do sleep 0.1; done`, open: () => writeFileSync(file, "") };
}

/** Files cards by title or by their fields, and returns their keys. */
export async function fileCards(server: TestServer, goal: Json, ...cards: (string | object)[]): Promise<string[]> {
  const keys: string[] = [];
  for (const card of cards) {
    const fields = typeof card === "string" ? { title: card } : card;
    keys.push((await server.owner.post(`/goals/${goal.key}/cards`, fields)).key);
  }
  return keys;
}

export const toast = (page: Page): Locator => page.locator("[data-sonner-toast]");

export async function moveByMenu(page: Page, item: string | RegExp): Promise<void> {
  await panel(page).getByRole("button", { name: "Move to" }).click();
  await page.getByRole("menuitem", { name: item }).click();
}
