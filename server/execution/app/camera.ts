// A program of its own, dist/camera.js, so that the server holds neither a browser's driver nor decoded pictures.

import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import pLimit from "p-limit";
import pixelmatch from "pixelmatch";
import type { Browser } from "playwright-core";
import { PNG } from "pngjs";
import { messageOf } from "@/lib/core/text";
import type { Screen } from "@/lib/model/preview";
import type { Shot } from "@/lib/oracle/pictured";
import { photograph } from "./photograph";

export interface CameraJobs {
  /** Writes `N-desktop.png` and `N-phone.png` for each address. */
  shoot: { input: { browsers: string[]; urls: string[]; folder: string }; result: Shot[] | { noBrowser: string } };
  /** Marks in the third file where two differ, and says how far down that starts. Null where they do not. */
  compare: { input: { before: string; after: string; difference: string }; result: number | null };
}

const PAGES_AT_ONCE = 2;
/** Just above what rounding can do to a colour. */
const THRESHOLD = 0.005;

const flags = [
  ...["--disable-gpu", "--disable-lcd-text", "--font-render-hinting=none", "--disable-partial-raster"],
  ...["--disable-skia-runtime-opts", "--disable-checker-imaging", "--disable-image-animation-resync"],
  // Animated images stay on their first frame.
  "--blink-settings=imageAnimationPolicy=2",
];

async function shoot({ browsers, urls, folder }: CameraJobs["shoot"]["input"]): Promise<CameraJobs["shoot"]["result"]> {
  const { chromium } = await import("playwright-core");
  // Not the caches that checks write to.
  const own = process.env.TMPDIR ?? folder;
  const env = { ...process.env, HOME: own, XDG_CACHE_HOME: own, XDG_CONFIG_HOME: own, XDG_DATA_HOME: own };
  let noBrowser = "";
  for (const executablePath of browsers) {
    const browser: Browser | string = await chromium.launch({ executablePath, args: flags, env }).catch(messageOf);
    if (typeof browser === "string") {
      noBrowser = `${executablePath}: ${/\[err\] (.*)/.exec(browser)?.[1] ?? browser.split("\n")[0]}`;
      continue;
    }
    const limit = pLimit(PAGES_AT_ONCE);
    const shots = urls.map((url, at) =>
      limit(photograph, browser, url, (screen: Screen) => join(folder, `${at}-${screen}.png`)),
    );
    return Promise.all(shots).finally(() => browser.close());
  }
  return { noBrowser };
}

async function differ({ before, after, difference }: CameraJobs["compare"]["input"]): Promise<number | null> {
  const [one, other] = [PNG.sync.read(await readFile(before)), PNG.sync.read(await readFile(after))];
  const size = { width: Math.max(one.width, other.width), height: Math.max(one.height, other.height) };
  const padded = (picture: PNG): Buffer => {
    const whole = new PNG(size);
    PNG.bitblt(picture, whole, 0, 0, picture.width, picture.height, 0, 0);
    return whole.data;
  };
  const marked = new PNG(size);
  const options = { threshold: THRESHOLD, includeAA: true, alpha: 0.25 };
  const pixels = pixelmatch(padded(one), padded(other), marked.data, size.width, size.height, options);
  await writeFile(difference, PNG.sync.write(marked));
  // All else in it is grey.
  const first = marked.data.findIndex((red, at, all) => at % 4 === 0 && red !== all[at + 1]);
  return pixels > 0 ? Number((first / marked.data.length).toFixed(3)) : null;
}

const input = await json(process.stdin);
const result = await (process.argv[2] === "shoot"
  ? shoot(input as CameraJobs["shoot"]["input"])
  : differ(input as CameraJobs["compare"]["input"]));
console.log(JSON.stringify(result));
