// Shoots every page at 1440 and 390 px, in both themes and languages, with a contact sheet of each page's eight:
//   npm run build && node scripts/run-ts.js e2e/bench/screenshots.ts [PAGE...]
import { mkdtempSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, type Page } from "@playwright/test";
import { startServer } from "../support/server";
import { launch, signedIn } from "./pages/browser";
import { type Scene, scenes } from "./pages/scenes";
import { seed } from "./pages/seed";

const locales = ["en", "zh-CN"];
const themes = ["light", "dark"] as const;
const sizes = [
  { width: 1440, height: 900 },
  { width: 390, height: 800 },
];

const wanted = process.argv.slice(2);
const folder = mkdtempSync(join(tmpdir(), "loopboard-screenshots-"));
const english = new Set<string>();

async function settled(page: Page): Promise<void> {
  await page.waitForLoadState("networkidle");
  await expect(page.locator("[role=status] .animate-spin, button .animate-spin")).toHaveCount(0, { timeout: 30_000 });
}

/** Runs of English words outside code. On a Chinese page they should all be a person's or an agent's. */
function englishIn(): string[] {
  const texts = [...document.querySelectorAll("body :not(script, pre, code, code *, textarea)")].flatMap((element) =>
    [...element.childNodes].filter((node) => node instanceof Text).map((node) => node.data.trim()),
  );
  return texts.filter((text) => /[A-Za-z]{2,} [a-z]{2,}|^[A-Z][a-z]+$/.test(text));
}

async function shoot(name: string, { address, act }: Scene, page: Page, locale: string): Promise<void> {
  await page.setViewportSize(sizes[0]);
  await page.goto(address);
  await settled(page);
  await act?.(page);
  await settled(page);
  if (locale !== "en") for (const text of await page.evaluate(englishIn)) english.add(text);
  for (const size of sizes) {
    await page.setViewportSize(size);
    for (const colorScheme of themes) {
      await page.emulateMedia({ colorScheme });
      await page.screenshot({ path: join(folder, `${name}-${size.width}-${locale}-${colorScheme}.png`) });
    }
    const width = await page.evaluate(() => document.documentElement.scrollWidth);
    if (width > size.width) console.log(`${name}, ${locale}: ${width} px wide on a screen of ${size.width}`);
  }
}

async function contactSheet(name: string, page: Page): Promise<void> {
  const images = sizes.flatMap(({ width }) =>
    themes.flatMap((theme) =>
      locales.map((locale) => `<img src="${name}-${width}-${locale}-${theme}.png" width="${Math.min(width, 990)}">`),
    ),
  );
  const file = join(folder, "sheet.html");
  writeFileSync(file, `<body style="margin:0;background:#888;display:flex;flex-wrap:wrap;gap:8px">${images.join("")}`);
  await page.setViewportSize({ width: 1990, height: 2060 });
  await page.goto(pathToFileURL(file).href);
  await page.screenshot({ path: join(folder, `sheet-${name}.png`) });
}

const server = await startServer();
const browser = await launch();
try {
  const pages = await Promise.all(
    locales.map((locale) => signedIn(browser, server, { locale, reducedMotion: "reduce" })),
  );
  const blank = await browser.newPage();
  async function take(name: string, scene: Scene): Promise<void> {
    if (wanted.length > 0 && !wanted.includes(name)) return;
    await Promise.all(pages.map((page, index) => shoot(name, scene, page, locales[index])));
    await contactSheet(name, blank);
  }
  await take("welcome", { address: "/" });
  await seed(server);
  const { token } = await server.owner.post("/invitations", { name: "lin" });
  await take("invitation", { address: `/invitation?token=${token}` });
  for (const [name, scene] of Object.entries(scenes)) await take(name, scene);
} finally {
  await browser.close();
  await server.stop();
  writeFileSync(join(folder, "english-on-chinese-pages.txt"), `${[...english].join("\n")}\n`);
  console.log(folder);
}
