import { ownerToken, startServer } from "../support/server";
import { makeSite, onLoopback } from "../support/site";
import { startTlsProxy } from "../support/tls-proxy";
import { expect, panel, sharedTest as test } from "./support";

async function siteCard({ owner }) {
  const { repo, preview } = makeSite();
  const goal = await owner.post("/goals", { objective: "Site", workspace: { repo }, preview });
  const { key } = await owner.post(`/goals/${goal.key}/cards`, { title: "Restyle it" });
  return { key, at: `/goals/${goal.key}?card=${key}` };
}

async function openPreview(page) {
  await panel(page).getByRole("button", { name: "Preview" }).click();
  const frame = page.locator("iframe").contentFrame();
  await expect(frame.getByRole("heading", { name: "On the base" })).toBeVisible();
  return frame.locator("body");
}

/** All that a previewed page can find out about the board. */
async function lookAround(app, board: string) {
  return app.evaluate(async (_, board) => {
    const failing = (attempt) =>
      Promise.resolve()
        .then(attempt)
        .catch(() => "refused");
    const socket = new WebSocket(`${board.replace("http", "ws")}/socket.io/?EIO=4&transport=websocket`);
    const opened = new Promise((resolve) =>
      Object.assign(socket, { onopen: () => resolve("open"), onerror: () => resolve("refused") }),
    );
    return {
      cookies: document.cookie,
      stored: Object.keys(localStorage),
      sent: (await (await fetch("/echo")).json()).cookie ?? "",
      parent: await failing(() => Object.keys(parent.localStorage)),
      api: await failing(async () => (await fetch(`${board}/api/v1/goals`, { credentials: "include" })).text()),
      trade: await failing(async () =>
        (await fetch(`${board}/sign-in`, { method: "POST", credentials: "include" })).text(),
      ),
      ownApi: await (await fetch("/api/v1/goals")).text(),
      socket: await opened,
    };
  }, board);
}

const nothing = {
  ...{ cookies: "", stored: [], sent: "", ownApi: "Not here" },
  ...{ parent: "refused", api: "refused", trade: "refused", socket: "refused" },
};

test("a previewed page gets nothing of the board's, and keeps cookies of its own", async ({ page, server }) => {
  const { at } = await siteCard(server);
  await page.goto(at);
  await page.getByRole("button", { name: "Dark theme" }).click();
  await expect(page.locator("html")).toHaveCSS("color-scheme", "dark");
  // A preview on a port of its own has the same cookies as the board's page.
  expect(await page.evaluate(() => document.cookie)).not.toContain("loopboard");
  expect(await page.context().cookies(server.url)).toMatchObject([{ name: "loopboard-theme", value: "dark" }]);
  const app = await openPreview(page);
  expect(await lookAround(app, server.url)).toEqual(nothing);
  expect(await app.evaluate(async () => (await (await fetch("/echo")).json()).cookie)).toBe("theirs=1");

  expect(await app.evaluate(() => innerWidth)).toBe(1280);
  await page.getByRole("button", { name: "Phone width" }).click();
  await expect.poll(() => app.evaluate(() => innerWidth)).toBe(390);
  await page.getByRole("button", { name: "Log", exact: true }).click();
  await expect(page.getByText("Serving the site")).toBeVisible();
  await page.getByRole("button", { name: "Stop the preview" }).click();
  await expect(page.getByText("A person stopped it.")).toBeVisible();
  await page.getByRole("button", { name: "Start it again" }).click();
  await expect(app).toContainText("On the base");
});

test("a preview works on a phone through a TLS proxy, and says what to set where it cannot be reached", async ({
  browser,
}) => {
  const proxy = await startTlsProxy();
  const server = onLoopback(await startServer({ env: { LOOPBOARD_PUBLIC_URL: proxy.url } }));
  proxy.upstream = Number(new URL(server.url).port);
  const context = await browser.newContext({
    ignoreHTTPSErrors: true,
    viewport: { width: 390, height: 844 },
    hasTouch: true,
  });
  try {
    const { at } = await siteCard(server);
    const page = await context.newPage();
    await page.goto(`${proxy.url}/sign-in?token=${ownerToken}&next=${encodeURIComponent(at)}`);
    const app = await openPreview(page);
    expect(await app.evaluate(() => location.href)).toMatch(/^https:\/\/site-1-\w+\.board\.localhost:\d+\/$/);
    expect(await lookAround(app, proxy.url)).toEqual(nothing);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);

    proxy.rewritesHost = true;
    await page.reload();
    await panel(page).getByRole("button", { name: "Preview" }).click();
    await expect(page.getByText("LOOPBOARD_PREVIEW_URL")).toBeVisible();
  } finally {
    await context.close();
    proxy.close();
    await server.stop();
  }
});
