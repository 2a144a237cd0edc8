import { startServer, type TestServer } from "../../support/server";
import { CLIENTS, cycle, residentMb, roomyQuota, together } from "./boards";
import { median, megabytes, ratioRow, timed, upTo } from "./timing";
import { wire } from "./wire";

const FEW = 20;
const CARDS_EACH = 5;
const STARTS = 5;

/** A stopped server whose goals have all been worked through and finished. None is archived. */
async function withFinishedGoals(count: number): Promise<TestServer> {
  const server = await startServer();
  const agentToken = (await server.addAgent("bench")).token;
  const owners = Array.from({ length: CLIENTS }, () => wire(server.url, server.owner.token));
  await together({ url: server.url, goal: "", agentToken }, count, async (agent, index, client) => {
    const [key, owner] = [`G${index}`, owners[client]];
    await owner.post("/goals", { key, objective: `Mend the shop's page number ${index}`, quota: roomyQuota });
    for (let card = 0; card < CARDS_EACH; card++) {
      const { gates } = JSON.parse(String(await cycle(agent, key)));
      await owner.post(`/gates/${gates[0]}/answer`, { option: "accept" });
    }
    await owner.raw("PATCH", `/goals/${key}`, { status: "finished" });
  });
  for (const owner of owners) owner.close();
  await server.stop();
  return server;
}

/** What every page reads, to the end. Returns how many goals are finished. */
async function readLists({ owner }: TestServer): Promise<number> {
  await Promise.all([owner.get("/gates?status=open"), owner.get("/agents")]);
  let finished = 0;
  for (let cursor = "0"; cursor; ) {
    const page = await owner.get(`/goals?limit=1000&cursor=${cursor}`);
    finished += page.items.filter(({ status }) => status === "finished").length;
    cursor = page.nextCursor;
  }
  return finished;
}

export async function manyGoals(many: number): Promise<void> {
  const sides = [];
  for (const count of [many, FEW]) sides.push({ count, server: await withFinishedGoals(count), starts: [], sizes: [] });
  for (let round = 0; round < upTo(STARTS); round++) {
    for (const side of sides) {
      side.starts.push(await timed(async () => (side.server = await side.server.restart())));
      if ((await readLists(side.server)) !== side.count) throw new Error("The list lacks some finished goals.");
      side.sizes.push(residentMb(side.server));
      await side.server.stop();
    }
  }
  const goals = `${many.toLocaleString("en")} finished goals`;
  ratioRow(
    `Start, with ${goals}`,
    sides.map(({ starts }) => median(starts)),
    `${FEW} goals`,
    1.5,
  );
  const sizes = sides.map((side) => median(side.sizes));
  ratioRow(`Memory, with ${goals} listed`, sizes, `${FEW} goals`, 1.5, megabytes);
}
