// How fast a large board opens, and how smoothly a card is dragged on it:
//   npm run build && node scripts/run-ts.js e2e/bench/big-board.ts [CARDS]
import type { Page } from "@playwright/test";
import { card, centreOf, column, lift } from "../browser/support";
import { startServer } from "../support/server";
import { launch, signedIn } from "./pages/browser";

const cards = Number(process.argv[2] ?? 10_000);
const OPENINGS = 5;
const DRAG_STEPS = 60;

function summary(times: number[]): Record<string, number> {
  const sorted = times.toSorted((a, b) => a - b);
  const at = (share: number): number => Number(sorted[Math.ceil(share * sorted.length) - 1].toFixed(1));
  return { samples: times.length, median: at(0.5), p95: at(0.95), worst: at(1) };
}

/** By the page's own clock: from the start of the navigation to the frame after the first that holds cards. */
function noteCardsShown(): void {
  const look = (): number =>
    requestAnimationFrame(document.querySelector("[data-card]") ? () => performance.mark("cards") : look);
  look();
}

async function open(page: Page): Promise<number> {
  await page.goto("/goals/STOCK", { waitUntil: "commit" });
  const shown = await page.waitForFunction(() => performance.getEntriesByName("cards")[0]?.startTime, null, {
    polling: 250,
  });
  return Number(await shown.jsonValue());
}

/** The time between frames while a card is carried down its own column and across the board. */
async function dragFrames(page: Page): Promise<number[]> {
  const key = String(await column(page, "ready").locator("[data-card]").first().getAttribute("data-card"));
  const start = await centreOf(card(page, key));
  const path = [{ ...start, y: start.y + 500 }, await centreOf(column(page, "done")), start];
  await lift(page, key);
  const frames = await page.evaluateHandle(() => {
    const times: number[] = [];
    const note = (time: number): number => times.push(time) && requestAnimationFrame(note);
    requestAnimationFrame(note);
    return times;
  });
  for (const { x, y } of path) await page.mouse.move(x, y, { steps: DRAG_STEPS });
  const times = await frames.jsonValue();
  await page.keyboard.press("Escape");
  return times.slice(1).map((time, index) => time - times[index]);
}

const server = await startServer();
const browser = await launch();
try {
  await server.owner.post("/goals", { objective: "Stock every shelf" });
  for (const name of ["ready", "backlog"]) {
    const list = Array.from({ length: cards / 2 }, (_, index) => `- [ ] Count the stock on ${name} shelf ${index}`);
    await server.owner.post(`/goals/STOCK/import?filename=${name}.md&column=${name}`, list.join("\n"));
  }
  const [empty, cached]: number[][] = [[], []];
  let frames: number[] = [];
  for (let run = 0; run <= OPENINGS; run++) {
    const page = await signedIn(browser, server);
    await page.addInitScript(noteCardsShown);
    empty.push(await open(page));
    cached.push(await open(page));
    if (run === OPENINGS) frames = await dragFrames(page);
    await page.close();
  }
  const { counts } = await server.owner.get("/goals/STOCK");
  console.log(`${counts.ready + counts.backlog} cards. Times in ms.`);
  console.table({
    "The server's first page": summary(empty.slice(0, 1)),
    "Opening, empty browser cache": summary(empty.slice(1)),
    "Opening again": summary(cached.slice(1)),
    "Frames while dragging": summary(frames),
  });
} finally {
  await browser.close();
  await server.stop();
}
