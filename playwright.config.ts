import { defineConfig } from "@playwright/test";
import { findBrowser } from "./scripts/setup/browser.js";

export default defineConfig({
  testDir: "e2e/browser",
  testMatch: "*.spec.ts",
  globalSetup: "./e2e/support/global-browser.ts",
  // A test often waits for a turn or a check, so there is one more than a small machine has cores.
  workers: 3,
  fullyParallel: true,
  retries: 0,
  forbidOnly: Boolean(process.env.CI),
  reporter: "list",
  // Real turns and checks run behind the page: the bounds only catch a hang.
  timeout: 180_000,
  expect: { timeout: 30_000 },
  use: {
    browserName: "chromium",
    viewport: { width: 1600, height: 1000 },
    actionTimeout: 30_000,
    // A click waits for its target to stop moving.
    contextOptions: { reducedMotion: "reduce" },
    screenshot: "only-on-failure",
    launchOptions: { executablePath: await findBrowser() },
  },
});
