import { createHash } from "node:crypto";
import { once } from "node:events";
import { realpathSync } from "node:fs";
import { createServer } from "node:http";
import { clientOf } from "../support/client";
import { expect, sharedTest as test } from "./support";

const signInHeading = (page) => page.getByRole("heading", { name: "Sign in to Loopboard" });
const statusOf = async (server, token) => (await clientOf(server.url, token).request("GET", "/me")).status;
const tokenIn = (page) => page.evaluate(() => localStorage.getItem(document.documentElement.dataset.tokenKey));

/** Opens another server of this host name, as an agent's dev server would be, and returns all that it could learn. */
async function visitNeighbour(page) {
  const received = [];
  const neighbour = createServer((request, response) => {
    received.push({ ...request.headers, url: request.url });
    response.setHeader("content-type", "text/html").end("<h1>Preview</h1>");
  });
  await once(neighbour.listen(0, "127.0.0.1"), "listening");
  await page.evaluate((url) => location.assign(url), `http://127.0.0.1:${neighbour.address().port}/`);
  await expect(page.getByRole("heading", { name: "Preview" })).toBeVisible();
  const stored = await page.evaluate(() => JSON.stringify([localStorage, sessionStorage, window.name]));
  neighbour.close().closeAllConnections();
  return { cookie: received[0].cookie ?? "", everything: JSON.stringify(received) + stored };
}

async function replay(server, goal, { cookie, everything }) {
  const headers = { cookie, origin: server.url, "sec-fetch-site": "same-origin" };
  const send = (path, init) => fetch(server.url + path, { ...init, headers: { ...headers, ...init?.headers } });
  const replies = [
    await send(`/api/v1/goals/${goal}`),
    await send(`/api/v1/goals/${goal}/archive`),
    await send("/sign-in", { method: "POST" }),
    await send("/", { method: "POST", body: '["","whoami",{}]' }),
  ];
  expect(replies.map(({ status }) => status)).toEqual([401, 401, 401, 401]);
  for (const word of new Set(everything.match(/[\w-]{8,}/g))) expect(await statusOf(server, word)).toBe(401);
  for (const extra of [{}, { rsc: "1" }]) {
    expect(await (await send(`/goals/${goal}`, { headers: extra })).text()).not.toMatch(/A private matter|lbo_/);
  }
}

/** As release 0.1.0 signed a browser in. */
function oldCookie(server, value) {
  const install = JSON.stringify([realpathSync(server.dataDir)]);
  const name = `loopboard_${createHash("sha256").update(install).digest("hex").slice(0, 8)}`;
  return { name, value, url: server.url, httpOnly: true, sameSite: "Lax" };
}

async function joined(server, name) {
  const { token } = await server.owner.post("/invitations", { name });
  return (await clientOf(server.url, token).post("/invitation")).token;
}

test("what another server on this host name gets from the browser is worth nothing", async ({ page, server }) => {
  const { key } = await server.owner.post("/goals", { objective: "A private matter" });
  await page.goto(`${server.signInLink}&next=/goals/${key}`);
  await expect(page.getByRole("heading", { name: "A private matter" })).toBeVisible();
  await page.getByRole("button", { name: "Dark theme" }).click();
  await expect(page.locator("html")).toHaveCSS("color-scheme", "dark");
  const seen = await visitNeighbour(page);
  expect(seen.cookie).toBe("loopboard-theme=dark");
  await replay(server, key, seen);
});

test("an invited browser of 0.1.0 is moved over once, and its cookie's token ends", async ({ browser, server }) => {
  const { key } = await server.owner.post("/goals", { objective: "A private matter" });
  const token = await joined(server, "Mei");
  const context = await browser.newContext();
  await context.addCookies([oldCookie(server, token)]);
  const [page, tab] = [await context.newPage(), await context.newPage()];
  const before = await visitNeighbour(page);
  expect(before.cookie).toContain(token);

  await Promise.all([page, tab].map((one) => one.goto(`${server.url}/goals/${key}`)));
  for (const one of [page, tab]) await expect(one.getByTitle("Signed in as Mei")).toBeVisible();
  expect(await context.cookies()).toEqual([]);
  await replay(server, key, before);
  await page.reload();
  await expect(page.getByRole("heading", { name: "A private matter" })).toBeVisible();
  await context.close();
});

test("a pasted token of 0.1.0 is moved over as it is, and a dead one is cleared", async ({ browser, server }) => {
  await server.owner.post("/goals", { objective: "Still here" });
  const page = await browser.newPage();
  await page.context().addCookies([oldCookie(server, "lbo_revoked")]);
  await page.goto(server.url);
  await expect(signInHeading(page)).toBeVisible();
  expect(await page.context().cookies()).toEqual([]);

  await page.context().addCookies([oldCookie(server, server.owner.token)]);
  await page.reload();
  await expect(page.getByRole("navigation", { name: "Main" }).getByRole("link", { name: "Still here" })).toBeVisible();
  expect([await page.context().cookies(), await statusOf(server, server.owner.token)]).toEqual([[], 200]);
  await page.close();
});

test("before its scripts arrive, a page shows the frame only to someone who is signed in", async ({ page, server }) => {
  await page.route("**/_next/**/*.js", (route) => route.abort());
  await page.goto(server.url);
  await expect(page.getByRole("link", { name: "Inbox" })).toBeVisible();
  await expect(signInHeading(page)).toHaveCount(0);
  await page.evaluate(() => localStorage.clear());
  await page.reload();
  await expect(page.getByRole("link", { name: "Inbox" })).toBeHidden();
});

test("tabs share one sign-in: a new one keeps what is typed, and signing out ends it in all", async ({
  page,
  server,
}) => {
  const first = await joined(server, "Noor");
  const link = await server.owner.post("/people/Noor/links");
  const { token: second } = await clientOf(server.url, link.token).post("/invitation");
  await page.goto(`/sign-in?token=${first}&next=/goals/new`);
  await expect(page.getByTitle("Signed in as Noor")).toBeVisible();
  await page.getByLabel("Objective").fill("Half a thought");
  const tab = await page.context().newPage();
  await tab.goto(`${server.url}/sign-in?token=${second}&next=/people`);
  expect(await tokenIn(page)).toBe(second);

  // The first tab's socket is ended with its token, and comes back with the new one.
  const { items } = await clientOf(server.url, first).get("/tokens");
  await server.owner.request("DELETE", `/tokens/${items.find(({ current }) => current).id}`);
  await server.owner.post("/goals", { objective: "Made meanwhile" });
  await expect(page.getByRole("link", { name: "Made meanwhile" })).toBeVisible();
  await expect(page.getByRole("status").filter({ hasText: "Offline" })).toHaveCount(0);
  await expect(page.getByLabel("Objective")).toHaveValue("Half a thought");

  await tab.getByRole("button", { name: "Sign out" }).click();
  await tab.getByRole("dialog").getByRole("button", { name: "Sign out" }).click();
  for (const one of [page, tab]) await expect(signInHeading(one)).toBeVisible();
  expect([await tokenIn(page), await statusOf(server, second)]).toEqual([null, 401]);
});

test("a write with a token that has ended asks to sign in again", async ({ browser, server }) => {
  const goal = await server.owner.post("/goals", { objective: "Outlive a token" });
  const page = await browser.newPage();
  await page.routeWebSocket(/socket/, () => {});
  await page.route(/socket\.io/, (route) => route.abort());
  await page.goto(server.url);
  const signInWith = (token) =>
    page.evaluate((given) => localStorage.setItem(document.documentElement.dataset.tokenKey, given), token);
  await signInWith(server.owner.token);
  await page.goto(`${server.url}/goals/${goal.key}`);
  await page.getByRole("button", { name: "New card" }).first().click();
  await page.getByRole("dialog").getByLabel("Title").fill("Typed before the end");
  await page.waitForLoadState("networkidle");
  await signInWith("lbo_revoked");
  await page.getByRole("button", { name: "Create card" }).click();
  await expect(signInHeading(page)).toBeVisible();
  await page.close();
});
