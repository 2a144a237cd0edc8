import { setTimeout as sleep } from "node:timers/promises";
import { type Board, emptyInstall, residentMb, restart, turn } from "./boards";
import { watchers } from "./screen";
import { median, megabytes, ratioRow } from "./timing";
import { wire } from "./wire";

/** Steady work on a fixed set of cards, with pages, reads and sockets, so that only history grows. */
export async function soak(board: Board, minutes: number): Promise<void> {
  await restart(board);
  const { server, goal, url, agentToken } = board;
  const [agent, owner] = [wire(url, agentToken), wire(url, server.owner.token)];
  const { items } = await server.owner.get(`/goals/${goal}/cards?column=ready&limit=200`);
  let sockets = await watchers(board, 10);
  const samples: number[] = [];
  let steps = 0;
  for (const end = Date.now() + minutes * 60_000; Date.now() < end; await sleep(40)) {
    const type = Math.floor(steps / items.length) % 8 === 0 ? "done" : "continue";
    const { key } = items[steps++ % items.length];
    const { gates } = JSON.parse(String(await turn(agent, key, type, `Step ${steps} holds.`)));
    if (gates[0]) await owner.post(`/gates/${gates[0]}/answer`, { option: "reject" });
    await agent.raw("GET", `/goals/${goal}/next`);
    if (steps % 10 === 0) await owner.raw("GET", `/goals/${goal}/board`);
    if (steps % 10 === 5) await owner.raw("GET", `/cards/${key}/events`);
    if (steps % 50) continue;
    await (await fetch(`${url}/goals/${goal}`)).text();
    for (const socket of sockets) socket.close();
    sockets = await watchers(board, 10);
    samples.push(residentMb(server));
  }
  for (const open of [...sockets, agent, owner]) open.close();
  const size = Math.ceil(samples.length / 4);
  const quarters = [0, 1, 2, 3].map((quarter) => median(samples.slice(quarter * size, (quarter + 1) * size)));
  const [peak, [, second = 0, , last = 0]] = [Math.max(...samples), quarters];
  const measure = `Memory in the last quarter of a ${minutes}-minute soak of ${steps} turns`;
  ratioRow(measure, [last, second], "the second quarter", 1.05, megabytes);
  ratioRow("Its peak", [peak, (await emptyInstall()).residentMb], "no goal", 3, megabytes);
}
