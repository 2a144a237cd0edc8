import { createHmac } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { afterAll, beforeAll, expect, test } from "vitest";
import { exported, load } from "../data/support";
import { eventually } from "../support/client";
import { takeTurn, useServer } from "../support/fixture";

const app = useServer();
const heard = [];
const receiver = createServer(async (request, response) => {
  const body = await text(request);
  heard.push({ ...JSON.parse(body), body, path: request.url, headers: request.headers });
  response.end();
});
beforeAll(() => once(receiver.listen(0, "127.0.0.1"), "listening"));
afterAll(() => void receiver.close());

const hook = (path: string, more = {}) =>
  app.owner.post("/webhooks", { url: `http://127.0.0.1:${receiver.address().port}${path}`, ...more });
const heardAt = (path: string) => heard.filter((notice) => notice.path === path);
const hears = (path: string, gate: string) =>
  eventually(() => heardAt(path).find((notice) => notice.gate === gate), Boolean, 4000);

test("an edit of a webhook keeps its address, its secret and its routes, unless it names them", async () => {
  const [{ goal }, { goal: other }] = [await app.goal({ objective: "Routed" }), await app.goal({ objective: "Aside" })];
  const { id, secret } = await hook("/routed", { goals: [goal.key] });
  const edited = await app.owner.patch(`/webhooks/${id}`, { kinds: ["permission"] });
  expect(edited).toMatchObject({ goals: [goal.key], kinds: ["permission"], shape: "json" });
  expect(JSON.stringify(edited)).not.toMatch(new RegExp(`/routed|${secret}`));
  expect((await app.owner.request("PATCH", `/webhooks/${id}`, { goals: ["NONE"] })).body.field).toBe("goals");

  const ask = async ({ key }, kind) => (await app.owner.post(`/goals/${key}/gate`, { question: `${kind}?`, kind })).key;
  await ask(other, "permission");
  await ask(goal, "judgment");
  const gate = await ask(goal, "permission");
  const { url, body, headers } = await hears("/routed", gate);
  expect(url).toBe(`${app.server.url}/inbox/${gate}`);
  const signature = createHmac("sha256", secret).update(`${headers["loopboard-timestamp"]}.${body}`).digest("hex");
  expect([headers["loopboard-signature"], heardAt("/routed").length]).toEqual([`sha256=${signature}`, 1]);
});

test("a loaded goal's question sends a webhook, and its cards and roles pass to the agents here", async () => {
  const [here, gone] = [await app.server.addAgent("here"), await app.server.addAgent("gone", undefined, ["gpu"])];
  const cards = ["Handed", { title: "Needy", needs: ["gpu"] }, "Asks"];
  const { goal, keys } = await app.goal(
    { objective: "Moving", roles: { planner: { agent: "gone", prompt: "Plan." } } },
    ...cards,
  );
  await takeTurn(here, keys[0], { type: "handoff", to: "gone", note: "Yours." });
  await takeTurn(gone, keys[2], { type: "ask", question: "Which?" });
  const archive = await exported(app.server, goal.key);
  await app.owner.request("DELETE", "/agents/gone");
  await hook("/loaded");

  const { gate } = await load(app.server, archive, { key: "MOVED" });
  await hears("/loaded", gate);
  await app.owner.post(`/gates/${gate}/answer`, { option: "resume" });
  await hears("/loaded", "MOVED-Q1");
  await here.post("/cards/MOVED-1/claim");
  expect((await app.owner.get("/goals/MOVED")).roles).toEqual({ planner: { prompt: "Plan." } });

  // What a card needs is a person's to waive.
  expect((await here.refused("/cards/MOVED-2/claim")).code).toBe("not_eligible");
  expect((await app.owner.get("/goals/MOVED/hand-over")).changes).toEqual([expect.stringMatching(/gpu.*MOVED-2/)]);
  await app.owner.post("/goals/MOVED/hand-over", { agent: "here" });
  await here.post("/cards/MOVED-2/claim");
});

test("the sample is worked by a real agent once it is loaded, or handed over", async () => {
  const agent = await app.server.addAgent("real");
  const { key } = await app.owner.post("/sample");
  const { gate } = await load(app.server, await exported(app.server, key), { key: "COPY" });
  await app.owner.post(`/gates/${gate}/answer`, { option: "resume" });
  await agent.post("/cards/COPY-1/claim");
  await app.owner.post(`/goals/${key}/hand-over`);
  await agent.post(`/cards/${key}-1/claim`);
});
