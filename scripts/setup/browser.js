import { existsSync } from "node:fs";
import { aptInstall } from "./apt.js";
import { ensureDependencies } from "./dependencies.js";
import { attemptTool, SetupError, say } from "./shell.js";

// The headless shell comes last, so that a benchmark times the browser that people use.
const chromiumNames = [
  "chromium",
  "chromium-browser",
  "google-chrome-stable",
  "google-chrome",
  "chromium-headless-shell",
];

/**
 * The Chromium that the browser tests use: one on PATH, else Playwright's own.
 * @returns {Promise<string | undefined>}
 */
export async function findBrowser() {
  // Not static imports: on a fresh clone, this file loads before any package is installed.
  const { default: which } = await import("which");
  const onPath = chromiumNames.map((name) => which.sync(name, { nothrow: true })).find(Boolean);
  if (onPath) return onPath;
  const downloaded = (await import("@playwright/test")).chromium.executablePath();
  return existsSync(downloaded) ? downloaded : undefined;
}

/** Installs a Chromium when there is none: Playwright's download, else the system's package. */
export async function ensureBrowser() {
  await ensureDependencies();
  if (await findBrowser()) return;
  if (!(await download())) await installSystemPackage();
  if (await findBrowser()) return;
  throw new SetupError(
    `no browser could be installed. Install Chromium so that one of these is on PATH: ${chromiumNames.join(", ")}.`,
  );
}

async function download() {
  say("downloading Playwright's Chromium");
  if (!(await attemptTool("@playwright/test/cli.js", ["install", "--no-shell", "chromium"]))) return false;
  // A bare Linux lacks the libraries that the download needs. Only root can add them without being asked.
  if (process.getuid?.() === 0) await attemptTool("@playwright/test/cli.js", ["install-deps", "chromium"]);
  return true;
}

async function installSystemPackage() {
  say("the download failed; installing the system's Chromium with apt-get");
  await aptInstall("chromium");
}
