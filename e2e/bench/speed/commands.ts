import { execFileSync } from "node:child_process";
import { bin } from "../../support/server";
import {
  type Board,
  CLIENTS,
  cycle,
  emptyInstall,
  fillGoal,
  residentMb,
  restart,
  startBoard,
  startFloor,
  type Target,
  together,
} from "./boards";
import { median, megabytes, NODE_START, ratioRow, row, sideBySide, startNode, timed, upTo } from "./timing";
import { wire } from "./wire";

/** The compiler's work is over before anything is timed. */
async function warm({ server, agentToken }: Board): Promise<void> {
  await fillGoal(server, agentToken, upTo(1500));
}

async function compare(
  blocks: number,
  targets: Target[],
  work: (client: ReturnType<typeof wire>, goal: string) => unknown,
) {
  const clients = targets.map(({ url, agentToken }) => wire(url, agentToken));
  const works = targets.map(
    ({ goal }, index) =>
      () =>
        work(clients[index] as never, goal),
  );
  const medians = await sideBySide(upTo(blocks), 20, ...works);
  for (const client of clients) client.close();
  return medians;
}

async function rateOf(target: Target): Promise<number> {
  const cycles = upTo(1500);
  return (cycles * 3000) / (await timed(() => together(target, cycles, (agent) => cycle(agent, target.goal))));
}

export async function againstFloor(env?: Record<string, string>): Promise<void> {
  const [floor, board] = [await startFloor(), await startBoard(1000, 0, { env })];
  await Promise.all([warm(board), rateOf(floor)]);

  const [lister, bare] = [wire(board.url, board.agentToken), wire(floor.url)];
  const list = (): Promise<Buffer> => lister.raw("GET", `/goals/${board.goal}/cards?limit=1000`);
  await bare.raw("PUT", "/", JSON.parse(String(await list())));
  const lists = await sideBySide(upTo(10), 10, list, () => bare.raw("GET", "/"));
  for (const client of [lister, bare]) client.close();
  ratioRow(
    "Create, claim and write back, one client, 1,000 cards",
    await compare(20, [board, floor], cycle),
    "floor",
    3,
  );

  const rates: [number[], number[]] = [[], []];
  for (let round = 0; round < upTo(5); round++) {
    rates[0].push(await rateOf(await fillGoal(board.server, board.agentToken, 1000)));
    rates[1].push(await rateOf(floor));
  }
  const [ours = 0, theirs = 0] = rates.map(median).map(Math.round);
  const result = `${ours}, ${(ours / theirs).toFixed(2)} ×`;
  row(`Commands a second, ${CLIENTS} clients`, result, `floor: ${theirs}`, "at least 0.75 ×", ours >= 0.75 * theirs);
  ratioRow("List 1,000 cards", lists, "floor", 2);
  floor.stop();
  await board.server.stop();
}

/** The command cycle here and in another built checkout, which take turns. */
export async function againstCheckout(checkout: string): Promise<void> {
  // Two servers of one build differ by up to a twentieth, and the first to start is the slowest. So there are four of each.
  const isOurs = [true, false, false, true, false, true, true, false];
  const boards: Board[] = [];
  for (const ours of isOurs) boards.push(await startBoard(1000, 0, ours ? {} : { checkout }));
  for (const board of boards) await warm(board);
  const ofEach = (times: number[]): number[] =>
    [true, false].map((ours) => times.reduce((sum, time, at) => sum + (isOurs[at] === ours ? time / 4 : 0), 0));
  const alone = ofEach(await compare(40, boards, cycle));
  ratioRow("Create, claim and write back, one client, 1,000 cards", alone, checkout, 1);

  const cycles = 200;
  const bursts = boards.map((board) => () => together(board, cycles, (agent) => cycle(agent, board.goal)));
  const times = ofEach(await sideBySide(9, 1, ...bursts));
  const [ours = 0, theirs = 0] = times.map((time) => Math.round((cycles * 3000) / time));
  const result = `${ours}, ${(ours / theirs).toFixed(2)} ×`;
  row(`Commands a second, ${CLIENTS} clients`, result, `${checkout}: ${theirs}`, "at least 1 ×", ours >= theirs);
  for (const { server } of boards) await server.stop();
}

export async function commandLine(): Promise<void> {
  const { server, goal, url, agentToken } = await startBoard(1000);
  const env = { LOOPBOARD_URL: url, LOOPBOARD_TOKEN: agentToken };
  const next = (): unknown => execFileSync(process.execPath, [bin, "next", goal], { env: env as never });
  ratioRow("`loopboard next`", await sideBySide(upTo(20), 2, next, startNode), NODE_START, 3);
  await server.stop();
}

const LARGE = Number(process.env.CARDS ?? 10_000);
const ofLarge = (perCard = 1): string => (LARGE * perCard).toLocaleString("en");

/** Each card has nine turns behind it, and so over a hundred events. */
export async function startLargeBoard(): Promise<Board> {
  const board = await startBoard(LARGE, 9);
  const { seq } = await board.server.owner.get(`/goals/${board.goal}/board?limit=1`);
  if (seq < LARGE * 100) throw new Error(`The large board has only ${seq} events.`);
  return board;
}

export async function atScale(large: Board): Promise<void> {
  const resident = residentMb(large.server);
  const starts = [await timed(() => restart(large, "SIGKILL"))];
  await large.server.stop();
  starts.push(await timed(() => restart(large)));
  const empty = await emptyInstall();
  const small = await startBoard(LARGE / 10, 9);
  await Promise.all([warm(small), warm(large)]);

  const sizes = [large, small];
  const get = (path: string) => compare(20, sizes, (client, goal) => client.raw("GET", `/goals/${goal}/${path}`));
  const tenth = `${ofLarge(0.1)} cards`;
  ratioRow(`\`next\` at ${ofLarge()} cards and ${ofLarge(100)} events`, await get("next"), tenth, 1.5);
  ratioRow("The board's first page, likewise", await get("board"), tenth, 1.5);
  ratioRow("Create, claim and write back, likewise", await compare(20, sizes, cycle), tenth, 1.5);
  const [killed = 0, clean = 0] = starts;
  ratioRow(`Start, with ${ofLarge(100)} events, after a kill`, [killed, empty.startMs], "no goal", 5);
  ratioRow("The same, after a clean stop", [clean, empty.startMs], "no goal", 5);
  ratioRow(
    `Memory at ${ofLarge()} cards, after writing them all`,
    [resident, empty.residentMb],
    "no goal",
    3,
    megabytes,
  );
  await small.server.stop();
}
