import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { chromium, type Page } from "@playwright/test";
import { io, type Socket } from "socket.io-client";
import { findBrowser } from "../../../scripts/setup/browser.js";
import { eventually } from "../../support/client";
import { calculator, makeRepository } from "../../support/repository";
import type { TestServer } from "../../support/server";
import { mayWrite, writableFolder } from "../../support/temporary";
import { type Board, roomyQuota, startBoard } from "./boards";
import { median, NODE_START, quantile, ratioRow, startNode, timed, upTo } from "./timing";

export async function openBoard(server: TestServer, goal: string): Promise<{ page: Page; close(): Promise<void> }> {
  const browser = await chromium.launch({ executablePath: await findBrowser() });
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  await page.goto(server.signInLink);
  await page.goto(`${server.url}/goals/${goal}`);
  await page.locator("[data-card]").first().waitFor();
  return { page, close: () => browser.close() };
}

export async function watchers({ server, goal }: Board, count: number): Promise<Socket[]> {
  const options = { auth: { token: server.owner.token }, transports: ["websocket"], forceNew: true };
  const sockets = Array.from({ length: count }, () => io(server.url, options));
  await Promise.all(sockets.map((socket) => socket.emitWithAck("watch", goal)));
  return sockets;
}

/** From sending the command, which is before its commit, to the frame after the one that shows the card. */
async function commitToScreen(board: Board): Promise<void> {
  const { server, goal } = board;
  const [{ page, close }, sockets] = await Promise.all([openBoard(server, goal), watchers(board, 49)]);
  const { items } = await server.owner.get(`/goals/${goal}/cards?column=ready&limit=1`);
  await server.owner.patch(`/cards/${items[0].key}`, { priority: 0 });
  const [times, floors]: number[][] = [[], []];
  for (let move = 0; move < 10 + upTo(100); move++) {
    const column = move % 2 ? "ready" : "backlog";
    const selector = `[data-column="${column}"] [data-card="${items[0].key}"]`;
    const painted = await page.evaluateHandle(
      (wanted) => ({
        at: new Promise<number>((resolve) => {
          new MutationObserver((_, observer) => {
            if (!document.querySelector(wanted)) return;
            observer.disconnect();
            requestAnimationFrame(() => setTimeout(() => resolve(Date.now())));
          }).observe(document.body, { childList: true, subtree: true });
        }),
      }),
      selector,
    );
    const heard = Promise.all(sockets.map((socket) => new Promise((resolve) => socket.once("board", resolve))));
    const sent = Date.now();
    const moved = server.owner.post(`/cards/${items[0].key}/move`, { column });
    await heard;
    times.push((await painted.evaluate(({ at }) => at)) - sent);
    await moved;

    await page.waitForTimeout(200);
    floors.push(await timed(startNode));
  }
  const p95s = [times, floors].map((all) => quantile(all.slice(10), 0.95));
  ratioRow("Commit to screen, 50 sockets open, p95", p95s, `${NODE_START}, p95`, 3);
  for (const socket of sockets) socket.close();
  await close();
}

/** From the mouse button's release in Chromium to the first line of the agent's command. */
async function dropToProcess(server: TestServer): Promise<void> {
  const stamp = join(writableFolder("drop"), "started");
  await server.addAgent("clock", `date +%s%3N > ${stamp}.part && mv ${stamp}.part ${stamp} && sleep 60`);
  const workspace = { repo: makeRepository(calculator.files) };
  const { key: goal } = await server.owner.post("/goals", {
    objective: "Drop",
    workspace,
    quota: roomyQuota,
    sandbox: mayWrite(),
  });
  const keys: string[] = [];
  for (let count = 0; count < upTo(15); count++)
    keys.push((await server.owner.post(`/goals/${goal}/cards`, { title: `Card ${count}` })).key);
  const { page, close } = await openBoard(server, goal);
  await page.evaluate(() => addEventListener("mouseup", () => Object.assign(window, { droppedAt: Date.now() }), true));
  const [times, floors]: number[][] = [[], []];
  for (const key of keys) {
    await page.locator(`[data-card="${key}"]`).hover();
    await page.mouse.down();
    const box = await page.locator('[data-column="running"]').boundingBox();
    await page.mouse.move((box?.x ?? 0) + 20, (box?.y ?? 0) + 400, { steps: 8 });
    await page.locator('[data-column="running"][data-over="true"]').waitFor();
    await page.waitForTimeout(200);
    await page.mouse.up();
    const read = (): Promise<number> =>
      Promise.resolve()
        .then(() => Number(readFileSync(stamp, "utf8")))
        .catch(() => 0);
    times.push((await eventually(read)) - (await page.evaluate<number>("droppedAt")));
    rmSync(stamp);
    await server.owner.post(`/cards/${key}/move`, { column: "dropped", reason: "Timed." });
    await page.waitForTimeout(600);
    floors.push(await timed(startNode));
  }
  ratioRow("Drop to the agent's process starting", [times, floors].map(median), NODE_START, 9);
  await close();
}

export async function inBrowser(): Promise<void> {
  const board = await startBoard(1000);
  await commitToScreen(board);
  await dropToProcess(board.server);
  await board.server.stop();
}
