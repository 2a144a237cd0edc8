import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { eventually } from "../support/client";
import { useServer } from "../support/fixture";
import { git, makeRepository } from "../support/repository";

const app = useServer({ env: { LOOPBOARD_IDLE_SECONDS: "3" } });

async function metrics(): Promise<string> {
  const headers = { authorization: `Bearer ${app.owner.token}` };
  return (await fetch(`${app.server.url}/metrics`, { headers })).text();
}
const inMemory = async () => Number(/^loopboard_goals_in_memory (\d+)/m.exec(await metrics())[1]);
const untilInMemory = (count: number) => eventually(inMemory, (found) => found === count);
/** From the list, which wakes none. */
const listed = async (key: string) => (await app.owner.get("/goals")).items.find((goal) => goal.key === key);

test("lists are the same with their goals in memory, out of it, and after a kill, and any call brings one back", async () => {
  const agent = await app.server.addAgent("ada");
  for (const key of ["ONE", "TWO", "THREE"]) {
    await app.owner.post("/goals", {
      key,
      objective: key,
      checks: key === "TWO" ? { hidden: "sh secret.sh" } : undefined,
    });
    const card = await app.owner.post(`/goals/${key}/cards`, { title: "Write it" });
    const { lease } = await agent.post(`/cards/${card.key}/claim`);
    const said = { summary: "Written.", continuation: { type: "done" }, evidence: [{ text: "See it." }] };
    const { gates } = await agent.post(`/cards/${card.key}/writeback`, { fence: lease.fence, ...said });
    if (key !== "THREE") await app.owner.post(`/gates/${gates[0]}/answer`, { option: "accept" });
  }
  await app.owner.patch("/goals/ONE", { status: "finished" });
  const lists = async () => [
    ...(await Promise.all(["/goals", "/agents", "/gates?status=open"].map((path) => app.owner.get(path)))),
    await agent.get("/goals"),
    (await metrics()).match(/^loopboard_(goals|cards|open_gates)[{ ].*/gm),
  ];
  const [before, questions, board] = [
    await lists(),
    await app.owner.get("/gates"),
    await app.owner.get("/goals/ONE/board"),
  ];
  expect([JSON.stringify(before[0]), JSON.stringify(before[3])].map((text) => text.includes("secret.sh"))).toEqual([
    true,
    false,
  ]);

  // The third has a question open.
  await untilInMemory(1);
  expect(await lists()).toEqual(before);
  app.server = await app.server.restart("SIGKILL");
  expect([await lists(), await inMemory()]).toEqual([before, 1]);

  expect((await app.owner.request("POST", "/goals", { key: "ONE", objective: "Again" })).status).toBe(400);
  const newest = await app.owner.get("/gates?limit=1");
  expect([newest.items, newest.nextCursor, await inMemory()]).toEqual([questions.items.slice(0, 1), "1", 2]);
  expect(await app.owner.get("/gates")).toEqual(questions);

  app.server = await app.server.restart();
  expect(await inMemory()).toBe(1);
  const filed = await Promise.all(
    [1, 2, 3].map((title) => app.owner.post("/goals/TWO/cards", { title: `No. ${title}` })),
  );
  expect(filed.map(({ key }) => key).sort()).toEqual(["TWO-2", "TWO-3", "TWO-4"]);
  expect(await app.owner.get("/goals/ONE/board")).toEqual(board);
  await app.owner.patch("/goals/THREE", { status: "stopped" });
});

test("a timer and a commit of the user's each wake their goal, with nobody asking", async () => {
  const repo = makeRepository({ "a.txt": "a\n" });
  await app.owner.post("/goals", { key: "REPO", objective: "Follow", workspace: { repo } });
  await app.owner.post("/goals", { key: "WAIT", objective: "Wait" });
  const card = await app.owner.post("/goals/WAIT/cards", { title: "Later" });
  await app.owner.post(`/cards/${card.key}/monitor`, { until: new Date(Date.now() + 9000).toISOString() });
  app.server = await app.server.restart();
  await untilInMemory(0);

  writeFileSync(join(repo, "a.txt"), "b\n");
  git(repo, "commit", "-qam", "Mine");
  const head = git(repo, "rev-parse", "HEAD");
  await eventually(
    () => listed("REPO"),
    ({ tip }) => tip === head,
  );
  await eventually(
    () => listed("WAIT"),
    ({ counts }) => counts.ready === 1,
  );
});
