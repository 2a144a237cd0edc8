import { eventually } from "../../support/client";
import { temporaryDatabase } from "../../support/postgres";
import { startServer } from "../../support/server";
import { cycle, emptyInstall, startBoard, together } from "./boards";
import { ratioRow, timed } from "./timing";

/** From killing the active server under load to the first write that the standby acknowledges. */
export async function takeover(cluster: string): Promise<void> {
  const env = { LOOPBOARD_DATABASE_URL: await temporaryDatabase(cluster) };
  const board = await startBoard(10_000, 0, { env });
  const times: number[] = [];
  for (let kill = 0; kill < 5; kill++) {
    const standby = await startServer({ env, standby: true });
    let cycles = 0;
    const load = together(board, Infinity, (agent) => cycle(agent, board.goal).then(() => cycles++)).catch(() => {});
    await eventually(() => cycles > 300);
    const write = () => standby.owner.request("POST", `/goals/${board.goal}/cards`, { title: "After" });
    times.push(
      await timed(() => board.server.stop("SIGKILL").then(() => eventually(write, ({ status }) => status === 201))),
    );
    await load;
    Object.assign(board, { server: standby, url: standby.url });
  }
  await board.server.stop();
  const { startMs } = await emptyInstall();
  ratioRow(
    "A standby takes over 10,000 cards, slowest of 5",
    [Math.max(...times), startMs],
    "a start with no goal",
    15,
  );
}
