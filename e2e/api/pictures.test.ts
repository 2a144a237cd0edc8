import { readFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { PNG } from "pngjs";
import { expect, test } from "vitest";
import { exported, load } from "../data/support";
import { eventually } from "../support/client";
import { useServer } from "../support/fixture";
import { processesWith } from "../support/processes";
import { bin, ownerToken, startServer } from "../support/server";
import { finishWith, makeSite } from "../support/site";
import { temporaryFolder } from "../support/temporary";

const app = useServer();

/** Two frames, one red and one blue. */
const gif =
  "R0lGODlhAQABAPAAAP8AAAAA/yH/C05FVFNDQVBFMi4wAwEAAAAh+QQAAgAAACwAAAAAAQABAAACAkQBACH5BAACAAAALAAAAAABAAEAAAICTAEAOw==";

const restless = `<!doctype html><style>
  @font-face { font-family: Late; src: url(font.woff2); font-display: swap }
  @font-face { font-family: Lucky; src: url(font.woff2?again); font-display: optional }
  @keyframes spin { to { rotate: 1turn } } @keyframes fade { from { opacity: 0 } }
  h1 { font-family: Late; animation: fade 20s } h2 { font-family: Lucky }
  i { display: block; width: 40px; height: 40px; background: teal; animation: spin 0.7s linear infinite }
</style>
<h1>Never still</h1><h2>By luck</h2><i></i><input autofocus><p id="clock"></p><p id="late"></p><b id="moved">Moved</b>
<img width="30" src="data:image/gif;base64,${gif}"><canvas id="canvas" height="30"></canvas>
<svg height="30"><circle r="9" cy="15"><animate attributeName="cx" to="200" dur="1.3s" repeatCount="indefinite"/></circle></svg>
<script>
  setInterval(() => { clock.textContent = new Date().toISOString() + Math.random(); }, 70);
  fetch("data.json").then((reply) => reply.text()).then((text) => { late.textContent = text; });
  moved.animate({ opacity: [0, 1] }, { duration: 900, iterations: Infinity });
  requestAnimationFrame(function draw(now) {
    canvas.width = 300;
    canvas.getContext("2d").fillRect(now % 280, 0, 20, 20);
    requestAnimationFrame(draw);
  });
</script>`;

const checks = { test: "true" };
const rowOf = ({ verdict }) => verdict.rows.find(({ name }) => name === "pictures");
const judged = (key: string, owner = app.owner) => owner.card(key, ({ column }) => ["done", "gated"].includes(column));

async function picture(id: string) {
  const reply = await fetch(`${app.server.url}/api/v1/pictures/${id}`, {
    headers: { authorization: `Bearer ${ownerToken}` },
  });
  expect(reply.headers.get("content-type")).toBe("image/png");
  return PNG.sync.read(Buffer.from(await reply.arrayBuffer()));
}
const corner = async (id: string) => [...(await picture(id)).data.subarray(0, 3)];

test("pictures of an unchanged page are equal 20 times in 20, with animations and web fonts on it", async () => {
  const { repo, mark, preview } = makeSite({ "index.html": restless, "data.json": '"Came late"' });
  const pages = Array.from({ length: 20 }, (_, visit) => `/?visit=${visit}`);
  const chore = { title: "Write a README", kind: "chore" };
  const { key } = await app.goal({ workspace: { repo }, checks, preview: { ...preview, pages } }, chore);
  await finishWith(await app.server.addAgent("scribe"), key, { "README.md": "A site.\n" });
  await eventually(
    () => app.owner.get(`/cards/${key}`),
    ({ verdict }) => verdict,
    300_000,
  );

  const card = await judged(key);
  expect(rowOf(card).detail).toBe("20 pages look the same, on a desktop and on a phone.");
  expect(card.grade).toBe("checked");
  expect(card.verdict.limits.join()).not.toContain("stood still");
  const { pictures } = card.verdict;
  expect(pictures.map(({ page, changed }) => [page, changed])).toEqual(pages.map((page) => [page, false]));
  // A picture is named by its bytes.
  expect(new Set(pictures.flatMap(({ before, after }) => [before, after])).size).toBe(1);
  expect(new Set((await picture(pictures[0].after)).data).size).toBeGreaterThan(50);
  expect(processesWith(mark)).toEqual([]);
}, 360_000);

test("a chore that changes a picture asks a person, who sees it again at the merge. An agent cannot supply one", async () => {
  const page = '<link rel="stylesheet" href="style.css">';
  const files = { "index.html": page, "about.html": "About", "style.css": "html { background: #fff }" };
  const { repo, preview } = makeSite(files);
  const settings = { workspace: { repo }, checks, preview: { ...preview, pages: ["/", "/about.html"] } };
  const { goal, key } = await app.goal(settings, { title: "Tidy the styles", kind: "chore" });
  const agent = await app.server.addAgent("tidier");
  const forged = {
    fence: 1,
    summary: "Same.",
    continuation: { type: "done" },
    pictures: [{ page: "/", changed: false }],
  };
  expect((await agent.refused(`/cards/${key}/writeback`, forged)).code).toBe("invalid");
  await finishWith(agent, key, { "style.css": "html { background: #fafafa }" }, { result: forged });

  const card = await judged(key);
  expect(rowOf(card)).toMatchObject({ status: "needs_person", detail: expect.stringMatching(/look different: \/$/) });
  const [home, about] = card.verdict.pictures;
  expect([home.changed, home.phone.changed, about.changed]).toEqual([true, true, false]);
  expect(await Promise.all([home.before, home.after, home.difference].map(corner))).toEqual([
    [255, 255, 255],
    [250, 250, 250],
    [255, 0, 0],
  ]);
  expect((await picture(home.phone.after)).width).toBe(390);

  const file = join(temporaryFolder("picture"), "after.png");
  const env = { LOOPBOARD_URL: app.server.url, LOOPBOARD_TOKEN: ownerToken };
  expect((await execa("node", [bin, "card", key], { env })).stdout).toContain(home.after);
  await execa("node", [bin, "save-picture", home.after, file], { env });
  expect(readFileSync(file, "base64")).toBe((await app.owner.get(`/artifacts/${home.after}`)).text);

  await app.owner.post(`/gates/${card.gates[0]}/answer`, { option: "accept" });
  expect((await app.owner.card(key, "done")).grade).toBe("accepted");
  const merge = await app.owner.post(`/goals/${goal.key}/merge`);
  expect(merge.review.cards[0].pictures).toEqual(card.verdict.pictures);

  await load(app.server, await exported(app.server, goal.key), { key: "COPY" });
  const [copied] = (await app.owner.get("/cards/COPY-1")).verdict.pictures;
  const [original] = (await app.owner.get(`/cards/${key}`)).verdict.pictures;
  expect(copied.after).toMatch(/^COPY\./);
  expect(await corner(copied.after)).toEqual(await corner(original.after));
});

test("with no browser, the verdict says so and gives the command to install one", async () => {
  const server = await startServer({ env: { LOOPBOARD_BROWSER: "no-such-browser" } });
  const { repo, preview } = makeSite();
  const goal = await server.owner.post("/goals", { objective: "Site", workspace: { repo }, checks, preview });
  const { key } = await server.owner.post(`/goals/${goal.key}/cards`, { title: "Write a README", kind: "chore" });
  await finishWith(await server.addAgent("scribe"), key, { "README.md": "A site.\n" });
  const card = await judged(key, server.owner);
  expect([rowOf(card).status, card.verdict.pictures]).toEqual(["skipped", []]);
  expect(card.verdict.limits.join()).toMatch(/no browser.*npx playwright-core@[\d.]+ install/);
  await server.stop();
});
