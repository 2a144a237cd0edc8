import { expect, onTestFinished, test } from "vitest";
import { cli, goalWithBug } from "../doors/support";
import { clientOf } from "../support/client";
import { temporaryDatabase } from "../support/postgres";
import { agentThatWrites, calculator } from "../support/repository";
import { startServer } from "../support/server";

test("one command moves an embedded install to PostgreSQL, whole", async () => {
  const [embedded, shared] = [{ LOOPBOARD_DATABASE_URL: "" }, { LOOPBOARD_DATABASE_URL: await temporaryDatabase() }];
  const before = await startServer({ env: { ...embedded, LOOPBOARD_OWNER_TOKEN: "" } });
  const { dataDir } = before;
  const { goal, card } = await goalWithBug(before);
  const agent = await before.addAgent("fixer", agentThatWrites(calculator.fix, calculator.done));
  await before.owner.post(`/cards/${card}/claim`, { agent: "fixer" });
  const { verdict } = await before.owner.card(card, "done");
  await before.owner.post("/memories", { text: "看板 😀 'quoted' ?" });
  const titles = Array.from({ length: 2500 }, (_, index) => `- [ ] Card ${index}`).join("\n");
  await before.owner.post(`/goals/${goal}/import?filename=list.md`, titles);
  const fileOnce = (client) =>
    client.request("POST", `/goals/${goal}/cards`, { title: "Once" }, { "idempotency-key": "k" });
  const filed = await fileOnce(agent);
  const paths = [
    `/goals/${goal}/board`,
    `/goals/${goal}/events?limit=1000`,
    `/goals/${goal}/events?order=desc`,
    "/agents",
    "/memories",
    `/artifacts/${verdict.diffArtifact}`,
  ];
  const everything = ({ owner }) => Promise.all(paths.map((path) => owner.get(path)));
  const seen = await everything(before);

  const signInPage = async ({ url }) => (await fetch(`${url}/sign-in?token=${before.owner.token}`)).text();
  const storesToken = await signInPage(before);

  const tried = await startServer({ env: { ...shared, LOOPBOARD_OWNER_TOKEN: "" } });
  await tried.stop();
  await expect(startServer({ dataDir: tried.dataDir, env: embedded })).rejects.toThrow("Set LOOPBOARD_DATABASE_URL");

  const move = () => cli(shared)(["move-to-postgres", "--data", dataDir]);
  expect((await move()).stderr).toContain("Another Loopboard");
  await before.stop();
  await expect(startServer({ dataDir, env: shared })).rejects.toThrow("loopboard move-to-postgres");
  expect(await move()).toMatchObject({ exitCode: 0, stdout: expect.stringMatching(/^Moved \d{4} events, 1 agent/) });
  expect((await move()).stderr).toContain("already on PostgreSQL");
  await expect(startServer({ dataDir, env: embedded })).rejects.toThrow("is on PostgreSQL");

  const after = await startServer({ dataDir, env: { ...shared, LOOPBOARD_OWNER_TOKEN: "" } });
  onTestFinished(() => after.stop());
  expect(await everything(after)).toEqual(seen);
  // The same token under the same key, so browsers stay signed in.
  expect(await signInPage(after)).toBe(storesToken);
  expect((await clientOf(after.url, tried.owner.token).request("GET", "/me")).status).toBe(401);
  expect(await fileOnce(clientOf(after.url, agent.token))).toEqual(filed);

  await after.stop();
  const other = await startServer({ env: embedded });
  await other.stop();
  expect((await cli(shared)(["move-to-postgres", "--data", other.dataDir])).stderr).toContain("already holds");
});
