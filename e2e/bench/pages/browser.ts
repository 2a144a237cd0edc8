import { type Browser, type BrowserContextOptions, chromium, type Page } from "@playwright/test";
import { findBrowser } from "../../../scripts/setup/browser.js";
import type { TestServer } from "../../support/server";

export async function launch(): Promise<Browser> {
  return chromium.launch({ executablePath: await findBrowser() });
}

/** A page with an empty cache, signed in to the server. */
export async function signedIn(browser: Browser, server: TestServer, options?: BrowserContextOptions): Promise<Page> {
  const page = await browser.newPage({ baseURL: server.url, viewport: { width: 1440, height: 900 }, ...options });
  await page.goto(`${server.signInLink}&next=/api/v1/health`);
  return page;
}
