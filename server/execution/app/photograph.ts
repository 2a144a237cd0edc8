/// <reference lib="dom" />
import { writeFile } from "node:fs/promises";
import { setTimeout as sleep } from "node:timers/promises";
import type { Browser, Page, Request } from "playwright-core";
import { messageOf } from "@/lib/core/text";
import { type Screen, screens } from "@/lib/model/preview";
import { type Shot, TALLEST } from "@/lib/oracle/pictured";

/** Every page is seen at this moment, and its clock moves only when it is told to. */
const MOMENT = new Date("2026-01-15T12:00:00Z");
const SECONDS_SHOWN = 3;
const LOAD_MS = 90_000;
const QUIET_MS = 80;
/** A dev server may compile a file for long. A call that takes long is more likely to be waiting for news. */
const patienceMs = (request: Request): number =>
  ({ eventsource: 0, media: 0, ping: 0, fetch: 8000, xhr: 8000 })[request.resourceType()] ?? 45_000;

/** Runs in the page, before its own scripts. */
function seedRandom(): void {
  let state = 1;
  Math.random = () => {
    state = (state * 48_271) % 2_147_483_647;
    return state / 2_147_483_647;
  };
}

/** Runs in the page. It loads what would load later or by luck, and halts what no style animates. */
function holdStill(): void {
  for (const lazy of document.querySelectorAll("[loading=lazy]")) lazy.setAttribute("loading", "eager");
  for (const video of document.querySelectorAll("video")) {
    video.pause();
    if (video.currentTime > 0) video.currentTime = 0;
  }
  for (const drawing of document.querySelectorAll("svg")) {
    drawing.pauseAnimations();
    drawing.setCurrentTime(0);
  }
  for (const sheet of document.styleSheets) {
    try {
      for (const rule of sheet.cssRules) {
        const isByLuck =
          rule instanceof CSSFontFaceRule && /optional|fallback/.test(rule.style.getPropertyValue("font-display"));
        if (isByLuck) rule.style.setProperty("font-display", "block");
      }
    } catch {
      // Another site's sheet cannot be read.
    }
  }
}

/** Returns a function that waits until the page has stopped loading things. */
function watchRequests(page: Page): () => Promise<void> {
  const deadlines = new Map<Request, number>();
  let lastNews = 0;
  const forget = (request: Request): void => {
    deadlines.delete(request);
    lastNews = Date.now();
  };
  page.on("request", (request) => deadlines.set(request, Date.now() + patienceMs(request)));
  page.on("requestfinished", forget).on("requestfailed", forget);
  return async () => {
    const isBusy = (): boolean => Date.now() - lastNews < QUIET_MS || Math.max(...deadlines.values()) > Date.now();
    const end = Date.now() + LOAD_MS;
    do {
      await page.evaluate("document.body?.offsetHeight, document.fonts.ready.then(() => {})");
      await sleep(QUIET_MS / 2);
    } while (isBusy() && Date.now() < end);
  };
}

async function settle(page: Page, quiet: () => Promise<void>, seconds: number): Promise<void> {
  for (let second = 0; second < seconds; second++) {
    await quiet();
    // It rejects where one of the page's own timers throws.
    await page.clock.runFor(1000).catch(() => {});
  }
  await page.evaluate(holdStill);
  await quiet();
}

/** Takes pictures until two in a row are the same, or it is plain that none will be. */
async function steadyPicture(page: Page): Promise<{ png: Buffer; isSteady: boolean }> {
  const clip = { x: 0, y: 0, width: 2 * screens.desktop.width, height: TALLEST };
  const take = (): Promise<Buffer> =>
    page.screenshot({ fullPage: true, clip, animations: "disabled", timeout: LOAD_MS });
  let png = await take();
  for (let tries = 0; tries < 4; tries++) {
    const last = png;
    png = await take();
    if (png.equals(last)) return { png, isSteady: true };
  }
  return { png, isSteady: false };
}

async function visit(
  browser: Browser,
  url: string,
  fileFor: (screen: Screen) => string,
): Promise<Shot & { loads: number }> {
  const context = await browser.newContext({
    ...{ viewport: screens.desktop, locale: "en-US", timezoneId: "UTC", colorScheme: "light" },
    ...{ reducedMotion: "reduce", serviceWorkers: "block", acceptDownloads: false },
  });
  try {
    await context.clock.pauseAt(MOMENT);
    await context.addInitScript(seedRandom);
    const page = await context.newPage();
    const quiet = watchRequests(page);
    const shot = { status: 0, isSteady: true, isCut: false, loads: 0 };
    page.on("domcontentloaded", () => shot.loads++);
    shot.status = (await page.goto(url, { timeout: LOAD_MS }))?.status() ?? 0;
    for (const screen of ["desktop", "phone"] as const) {
      await page.setViewportSize(screens[screen]);
      await settle(page, quiet, screen === "desktop" ? SECONDS_SHOWN : 1);
      const { png, isSteady } = await steadyPicture(page);
      shot.isSteady &&= isSteady;
      // A PNG's height stands at this place in its header.
      shot.isCut ||= png.readUInt32BE(20) >= TALLEST;
      await writeFile(fileFor(screen), png);
    }
    return shot;
  } finally {
    await context.close();
  }
}

/** Photographs a page at each width. A dev server reloads a page whose packages it has only now found, so that gets another visit. */
export async function photograph(browser: Browser, url: string, fileFor: (screen: Screen) => string): Promise<Shot> {
  const first = await visit(browser, url, fileFor).catch(() => null);
  if (first?.loads === 1) return first;
  return visit(browser, url, fileFor).catch((error) => ({ trouble: messageOf(error).split("\n")[0] ?? "" }));
}
