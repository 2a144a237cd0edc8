import { createHmac } from "node:crypto";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { eventually } from "../support/client";
import { takeTurn, useServer } from "../support/fixture";
import { agentThatWrites, calculator, git, makeRepository } from "../support/repository";
import { mayWrite, writableFolder } from "../support/temporary";

const app = useServer();

test("an agent's probe waits for approval, costs nothing while unchanged, and wakes the card on a change", async () => {
  const folder = writableFolder("probe");
  writeFileSync(join(folder, "status"), "pending");
  writeFileSync(join(folder, "runs"), "");
  const { goal, key } = await app.goal({ sandbox: mayWrite() }, "Wait for the build");
  const monitor = { type: "monitor", command: `printf x >> ${folder}/runs; cat ${folder}/status`, everySeconds: 1 };
  const { gates } = await takeTurn(await app.server.addAgent("watcher"), key, monitor);
  expect(await app.owner.get(`/gates/${gates[0]}`)).toMatchObject({
    kind: "permission",
    context: expect.stringContaining(monitor.command),
  });
  expect(readFileSync(join(folder, "runs"), "utf8")).toBe("");
  await app.owner.post(`/gates/${gates[0]}/answer`, { option: "approve" });

  await app.owner.card(key, ({ evidence }) => evidence.length === 1);
  const { seq } = await app.owner.get(`/goals/${goal.key}`);
  await eventually(() => readFileSync(join(folder, "runs"), "utf8").length >= 3);
  expect(await app.owner.get(`/goals/${goal.key}`)).toMatchObject({ seq, spend: { turns: 1 } });
  writeFileSync(join(folder, "status"), "green");
  await app.owner.card(key, "ready");
  expect((await app.owner.get(`/cards/${key}/packet`)).evidence.at(-1)).toMatch(/observed.*changed\n(green)?/s);
});

test("an experiment goal: improvements land, the others are charted and closed, and a long command survives a restart", async () => {
  const model = (slope) => ({ "model.js": `export const predict = (x) => ${slope} * x;\n` });
  const score =
    'import { predict } from "./model.js";\nconsole.log([1, 2, 3].reduce((error, x) => error + (predict(x) - 3 * x) ** 2, 0));\n';
  const repo = makeRepository({ "package.json": '{ "type": "module" }', "score.js": score, ...model(1) });
  const checks = { metric: { command: "node score.js", direction: "min", margin: 0.5 } };
  const slopes = [2, 7, 2.01];
  const cards = slopes.map((slope) => ({ title: `Slope ${slope}`, kind: "experiment" }));
  const { goal, keys } = await app.goal(
    { workspace: { repo }, checks, agentCommands: "allow", sandbox: mayWrite() },
    ...cards,
    {
      title: "Train",
      kind: "experiment",
    },
  );
  for (const [index, slope] of slopes.entries()) {
    await app.server.addAgent(`tuner${index}`, agentThatWrites(model(slope)));
    await app.owner.post(`/cards/${keys[index]}/claim`, { agent: `tuner${index}` });
    await app.owner.card(keys[index], index === 0 ? "done" : "dropped");
  }

  const folder = writableFolder("training");
  const run = `echo started >> ${folder}/starts; until [ -e ${folder}/go ]; do sleep 0.1; done; echo 3 > slope.txt; echo best slope 3`;
  const train = agentThatWrites(
    {},
    { summary: "Training.", continuation: { type: "monitor", run, outputs: ["slope.txt"] } },
  );
  await app.server.addAgent(
    "trainer",
    `if grep -q 'best slope 3'; then ${agentThatWrites(model(3))}; else ${train}; fi`,
  );
  writeFileSync(join(folder, "starts"), "");
  await app.owner.post(`/cards/${keys[3]}/claim`, { agent: "trainer" });
  await eventually(() => readFileSync(join(folder, "starts"), "utf8"));
  app.server = await app.server.restart("SIGKILL");
  writeFileSync(join(folder, "go"), "");
  const { evidence } = await app.owner.card(keys[3], "ready");
  expect([evidence.at(-1).exitCode, readFileSync(join(folder, "starts"), "utf8")]).toEqual([0, "started\n"]);
  expect(readFileSync(join(/Kept slope.txt in (.+)/.exec(evidence.at(-1).output)[1], "slope.txt"), "utf8")).toBe("3\n");
  await app.owner.post(`/cards/${keys[3]}/claim`, { agent: "trainer" });
  await app.owner.card(keys[3], "done");

  const { items } = await app.owner.get(`/goals/${goal.key}/experiments`);
  expect(items.map(({ value, landed }) => [Math.round(value), landed])).toEqual([
    [14, true],
    [224, false],
    [14, false],
    [0, true],
  ]);
  expect(git(repo, "show", `${goal.branch}:model.js`)).toContain("3 * x");
  await eventually(
    () => app.owner.get(`/goals/${goal.key}/efficiency`),
    ({ solved, total }) => solved === 2 && total === 2,
  );
});

test("an amendment shows what it affects, and an accepted card's stale proof asks a person", async () => {
  const criteria = [{ text: "It is short" }, { text: "It is kind" }];
  const { goal, keys } = await app.goal(
    { criteria },
    { title: "Trim", criterion: "C1" },
    { title: "Soften", criterion: "C2" },
    { title: "Cut", criterion: "C1" },
  );
  const { gates } = await takeTurn(await app.server.addAgent("editor"), keys[0], { type: "done" });
  await app.owner.post(`/gates/${gates[0]}/answer`, { option: "accept" });
  const { seq } = await app.owner.get(`/goals/${goal.key}`);

  const amendment = { criteria: [{ id: "C1", text: "It is under a page" }, criteria[1]] };
  const preview = await app.owner.post(`/goals/${goal.key}/amendments/preview`, amendment);
  expect(preview.affected.map(({ key }) => key)).toEqual([keys[0], keys[2]]);
  await app.owner.post(`/goals/${goal.key}/amendments`, { ...amendment, cards: { [keys[2]]: "cancel" } });
  expect(await app.owner.get(`/goals/${goal.key}/overview?since=${seq}`)).toMatchObject({
    sameGoal: { revisions: [{ revision: 1 }, { revision: 2, changed: ["criteria"] }] },
    proof: { stale: { count: 1 }, accepted: { count: 0 } },
    news: { dropped: 1, asked: 1 },
  });
  expect(await app.owner.get(`/goals/${goal.key}/replay?seq=${seq}`)).toMatchObject({
    goal: { revision: 1 },
    figures: { solved: 1, total: 3 },
  });
});

test("expired evidence makes proof stale, and the server refreshes it with no turn", async () => {
  const { goal, key } = await app.goal(
    { workspace: { repo: makeRepository(calculator.files) }, checks: calculator.quickChecks },
    "Mend add",
  );
  const evidence = [{ text: "The service is up", expiresAt: new Date().toISOString() }];
  await app.server.addAgent("dated", agentThatWrites(calculator.fix, { ...calculator.done, evidence }));
  await app.owner.post(`/cards/${key}/claim`, { agent: "dated" });
  await eventually(
    () => app.owner.get(`/cards/${key}/events`),
    ({ items }) => items.some(({ type }) => type === "proof.checked"),
  );
  expect(await app.owner.get(`/cards/${key}`)).toMatchObject({
    stale: null,
    evidence: expect.arrayContaining([expect.objectContaining({ kind: "claimed", stale: true })]),
  });
  expect((await app.owner.get(`/goals/${goal.key}`)).spend.turns).toBe(1);
});

test("each webhook hears of a gate once, signed, after a retry, with nothing private", async () => {
  const heard = [];
  const receiver = createServer(async (request, response) => {
    const first = !heard.some(({ path }) => path === request.url);
    heard.push({ path: request.url, headers: request.headers, body: await text(request) });
    response.writeHead(first && request.url !== "/feishu" ? 503 : 200).end(JSON.stringify({ code: first ? 9499 : 0 }));
  });
  await once(receiver.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => receiver.close().closeAllConnections());
  const secrets = {};
  for (const shape of ["json", "slack", "feishu"]) {
    secrets[`/${shape}`] = (
      await app.owner.post("/webhooks", { url: `http://127.0.0.1:${receiver.address().port}/${shape}`, shape })
    ).secret;
  }
  const { goal, key } = await app.goal({}, "Bill");
  const ask = {
    type: "ask",
    question: "<!channel> Is Acme owes 40k in /home/ada/bills.csv right?",
    context: "For the board only",
  };
  await takeTurn(await app.server.addAgent("biller"), key, ask, {
    evidence: [{ text: "Acme owes 40k", private: true }, ...Array(20).fill({ text: "Later evidence" })],
  });
  const notified = async () =>
    (await app.owner.get(`/goals/${goal.key}/events`)).items.filter(({ type }) => type === "gate.notified");
  await eventually(notified, (events) => events.length === 3);
  app.server = await app.server.restart("SIGKILL");
  const [hook] = (await app.owner.get("/webhooks")).items;
  expect((await app.owner.post(`/webhooks/${hook.id}/test`)).ok).toBe(true);

  expect(heard).toHaveLength(7);
  for (const { path, headers, body } of heard.slice(0, 6)) {
    const signature = createHmac("sha256", secrets[path])
      .update(`${headers["loopboard-timestamp"]}.${body}`)
      .digest("hex");
    expect(headers["loopboard-signature"]).toBe(`sha256=${signature}`);
    expect(body).toContain("Is [private] in [local path] right?");
    expect(body).not.toContain("board only");
  }
  const slack = JSON.parse(heard.find(({ path }) => path === "/slack").body);
  expect(slack.blocks.filter((block) => block.text.text.includes("<!channel>"))).toMatchObject([
    { text: { type: "plain_text" } },
  ]);
});
