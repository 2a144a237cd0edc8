import { once } from "node:events";
import { existsSync, rmSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { execa } from "execa";
import { describe, expect, test } from "vitest";
import { eventually } from "../support/client";
import { useServer } from "../support/fixture";
import { processesWith } from "../support/processes";
import { makeRepository, writeFiles } from "../support/repository";
import { bin, ownerToken, startServer } from "../support/server";
import { makeSite, onLoopback } from "../support/site";
import { addPerson } from "../support/team";

/** Asks this machine for the address, whatever its name, as a proxy or a browser would. */
function open(url: string, headers = {}, port = new URL(url).port) {
  const { host, pathname, search } = new URL(url);
  return request({
    host: "127.0.0.1",
    port,
    path: pathname + search,
    headers: { host, ...headers },
    agent: false,
  }).end();
}

async function ask(url: string, headers = {}, port?: string) {
  const [reply] = await once(open(url, headers, port), "response");
  return { status: reply.statusCode, headers: reply.headers, body: await text(reply) };
}

const gone = (mark: string) => eventually(() => processesWith(mark).length === 0);

async function siteCard(owner, fields = {}) {
  const { repo, mark, preview } = makeSite();
  const goal = await owner.post("/goals", { objective: "Site", workspace: { repo }, preview, ...fields });
  const { key } = await owner.post(`/goals/${goal.key}/cards`, { title: "Restyle it" });
  return { goal, key, repo, mark, path: `/cards/${key}/preview` };
}

describe("on one machine", () => {
  const app = useServer();

  test("a preview serves the card's folder as it is edited, in the sandbox, and ends with the card", async () => {
    const { owner } = app;
    const { key, repo, mark, path } = await siteCard(owner);
    const { url, urls } = await owner.post(path);
    expect(await (await fetch(url)).text()).toContain("On the base");
    expect(new URL(url).hostname).not.toBe(new URL(app.server.url).hostname);
    expect((await owner.post(path)).url).toBe(url);

    // It moves from a stand-in to the card's own folder, at the same address.
    const { workspace } = await (await app.server.addAgent("stylist")).post(`/cards/${key}/claim`);
    writeFiles(workspace.path, { "index.html": "<h1>Being edited</h1>" });
    await eventually(async () => (await ask(url)).body.includes("Being edited"));
    const named = await ask(urls[0]);
    expect([named.body, named.headers["x-frame-options"]]).toEqual(["<h1>Being edited</h1>", undefined]);
    expect(await owner.get(path)).toMatchObject({
      status: "running",
      log: expect.stringContaining("Serving the site"),
    });

    expect((await ask(`${url}write`, { path: join(repo, "escaped") })).body).not.toBe("written");
    expect(existsSync(join(repo, "escaped"))).toBe(false);
    expect((await ask(`${url}away`)).headers.location).toBe("/there");

    const [, socket] = await once(
      open(`${urls[0]}socket.io/`, { connection: "upgrade", upgrade: "websocket" }),
      "upgrade",
    );
    socket.write("hello");
    expect(String((await once(socket, "data"))[0])).toBe("hello");

    await owner.post(`/cards/${key}/move`, { column: "dropped", reason: "Not wanted." });
    await Promise.all([
      gone(mark),
      once(
        socket.on("error", () => {}),
        "close",
      ),
    ]);
    await expect(fetch(url)).rejects.toThrow();
    expect((await ask(urls[0])).status).toBe(404);
    expect((await owner.refused(path)).detail).toContain("is closed");
  });

  test("what an app writes is not the card's work, and the app follows what its agent adds and deletes", async () => {
    const { key, path } = await siteCard(app.owner);
    const agent = await app.server.addAgent("writer");
    const { workspace, lease } = await agent.post(`/cards/${key}/claim`);
    const { url } = await app.owner.post(path);
    for (const file of ["orders.json", "font.woff2"])
      expect((await ask(`${url}write`, { path: file })).body).toBe("written");

    const installed = "node_modules/new/lib/index.css";
    writeFiles(workspace.path, { "pages/cart.html": "Cart", [installed]: "p {}" });
    rmSync(join(workspace.path, "index.html"));
    const statuses = () => Promise.all(["", "pages/cart.html", installed].map((page) => ask(url + page)));
    await eventually(async () => (await statuses()).map(({ status }) => status).join() === "404,200,200");
    expect((await ask(`${url}orders.json`)).body).toBe("x");

    await agent.post(`/cards/${key}/release`, { fence: lease.fence });
    const { files } = await app.owner.get(`/cards/${key}/diff`);
    expect(files.map(({ path }) => path)).toEqual(["index.html", "pages/cart.html"]);
    expect((await ask(`${url}write`, { path: join(workspace.path, "orders.json") })).body).not.toBe("written");
  });

  test("an app neither gets nor sets the board's cookies, and no other site can call it", async () => {
    const { mark, path } = await siteCard(app.owner);
    const { url } = await app.owner.post(path);
    const { body, headers } = await ask(`${url}echo`, {
      cookie: "loopboard_abc=token; cart=3; loopboard-theme=dark",
      authorization: `Bearer ${ownerToken}`,
    });
    expect(body).not.toContain(ownerToken);
    expect(JSON.parse(body).cookie).toBe("cart=3");
    expect(headers["set-cookie"]).toEqual(["theirs=1", "theirs=1; SameSite=None; Secure; Partitioned"]);
    const foreign = [{ origin: "http://other.example" }, { host: "other.example" }, { "sec-fetch-site": "cross-site" }];
    for (const given of foreign) expect((await ask(url, given)).status).toBe(403);

    const env = { LOOPBOARD_URL: app.server.url, LOOPBOARD_TOKEN: ownerToken };
    const cli = async (verb) => (await execa("node", [bin, verb, path.split("/")[2]], { env })).stdout;
    expect(await cli("preview")).toContain(`running at ${url}`);
    await cli("stop-preview");
    expect(processesWith(mark)).toEqual([]);
  });

  test("a command that fails is refused with its log, and a goal with none says so", async () => {
    const { goal, path } = await siteCard(app.owner, { preview: { command: "echo No such script; exit 3" } });
    expect((await app.owner.refused(path)).detail).toMatch(/exit code 3.*No such script$/s);
    expect((await app.owner.get(path)).status).toBe("failed");
    await app.owner.patch(`/goals/${goal.key}`, { preview: null });
    expect((await app.owner.refused(path)).detail).toContain("no preview command");
    const preview = { command: "true", pages: ["//other.example"] };
    expect((await app.owner.refused("/goals", { objective: "Bad", preview })).field).toBe("preview.pages.0");
  });

  test("loopboard.json gives a goal its preview, and a suggested one waits for a person", async () => {
    const preview = { command: "make serve", pages: ["/cart"] };
    const own = { repo: makeRepository({ "loopboard.json": JSON.stringify({ preview }) }) };
    expect((await app.goal({ workspace: own, checks: { test: "true" } })).goal.preview).toEqual(preview);
    expect((await app.goal({ workspace: own, preview: null })).goal.preview).toBeUndefined();
    const workspace = { repo: makeRepository({ "package.json": '{"scripts":{"dev":"vite"}}' }) };
    expect((await app.owner.post("/setup/suggest", { workspace })).preview.command).toContain("npm run dev");
    expect((await app.goal({ workspace })).goal.preview).toBeUndefined();
  });
});

test("behind a proxy a preview needs a key, which ends with its holder's token, and an idle one stops", async () => {
  const env = { LOOPBOARD_PUBLIC_URL: "https://board.localhost", LOOPBOARD_PREVIEW_IDLE_SECONDS: "8" };
  const server = onLoopback(
    await startServer({ env: { ...env, LOOPBOARD_PREVIEW_URL: "https://board.localhost:8443" } }),
  );
  const { port } = new URL(server.url);
  const { mark, path } = await siteCard(server.owner);
  const { url } = await (await addPerson(server, "Mei", "member")).post(path);
  const { origin, search } = new URL(url);
  expect(origin).toBe("https://board.localhost:8443");

  for (const address of [origin, `${origin}/?loopboard_preview=guess`])
    expect((await ask(address, {}, port)).status).toBe(403);
  const { headers } = await ask(`${origin}/echo${search}&a=1`, { accept: "text/html" }, port);
  expect(headers.location).toBe("/echo?a=1");
  const [cookie] = headers["set-cookie"][0].split(";");
  const echoed = JSON.parse((await ask(`${origin}/echo`, { cookie }, port)).body);
  expect([echoed.url, echoed.cookie]).toEqual(["/echo", undefined]);
  expect((await ask(`${origin}/api/v1/health`, { cookie }, port)).body).toBe("Not here");
  await server.owner.request("DELETE", "/people/Mei");
  expect((await ask(origin, { cookie }, port)).status).toBe(403);

  await gone(mark);
  expect(await server.owner.get(path)).toMatchObject({ status: "stopped", detail: expect.stringContaining("nobody") });
  await server.stop();
});

test("beyond loopback with no proxy, a preview has a port of its own, and its key opens no other", async () => {
  const server = onLoopback(
    await startServer({ host: "0.0.0.0", env: { LOOPBOARD_PUBLIC_URL: "http://board.localhost" } }),
  );
  const [one, other] = [await siteCard(server.owner), await siteCard(server.owner)];
  const [url, otherUrl] = [
    new URL((await server.owner.post(one.path)).url),
    new URL((await server.owner.post(other.path)).url),
  ];
  expect(url.hostname).toBe("board.localhost");
  expect((await ask(url.href)).body).toContain("On the base");
  for (const address of [url.origin, otherUrl.origin + url.search]) expect((await ask(address)).status).toBe(403);
  await server.stop();
  expect([one, other].flatMap(({ mark }) => processesWith(mark))).toEqual([]);
});

test.each(["on", "off"])("no preview outlives a killed server, with the sandbox %s", async (sandbox) => {
  const server = await startServer({ env: { LOOPBOARD_SANDBOX: sandbox } });
  const { mark, path } = await siteCard(server.owner);
  await server.owner.post(path);
  expect(processesWith(mark)).not.toEqual([]);
  await server.stop("SIGKILL");
  await gone(mark);
});
