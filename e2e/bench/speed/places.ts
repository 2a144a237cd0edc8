import { execFileSync } from "node:child_process";
import { eventually, type Json } from "../../support/client";
import { commitFiles, makeRepository } from "../../support/repository";
import { startServer, type TestServer } from "../../support/server";
import { roomyQuota } from "./boards";
import { timeSandbox } from "./sandbox";
import { median, ms, NODE_START, quantile, ratioRow, row, sideBySide, startNode, timed } from "./timing";

const FILES = 5000;
const CARDS = 10;
const dependencies = { eslint: "9.17.0", express: "4.21.2", jest: "29.7.0", lodash: "4.17.21", typescript: "5.7.2" };

const output = (cwd: string, program: string, ...args: string[]): string =>
  execFileSync(program, args, { cwd, encoding: "utf8", maxBuffer: 2 ** 28 }).trim();

function largeProject(): string {
  const units = Array.from({ length: FILES }, (_, number) => [
    `src/part${number % 100}/unit${number}.js`,
    `// Unit ${number}.\n`.repeat(100),
  ]);
  const repo = makeRepository({
    ...Object.fromEntries(units),
    "package.json": JSON.stringify({ name: "large", dependencies }),
    ".gitignore": "node_modules\n",
    // The server has a home of its own, without this machine's npm settings.
    ".npmrc": `registry=${output(".", "npm", "config", "get", "registry")}\n`,
  });
  output(repo, "npm", "install", "--package-lock-only", "--no-audit", "--no-fund");
  commitFiles(repo, {}, "Lock");
  return repo;
}

const agent = `echo "began at $(date +%s%3N) in $PWD"; test -d node_modules/lodash || exit 1
echo "// Turn $LOOPBOARD_FENCE." >> src/part1/unit1.js
echo '{"summary":"Edited.","continuation":{"type":"continue"}}' > "$LOOPBOARD_WRITEBACK"`;

/** The milliseconds from asking for a turn to its agent's first line. */
async function takeTurn({ owner }: TestServer, key: string): Promise<{ waited: number; folder: string }> {
  for (const gate of (await owner.get("/gates?status=open")).items)
    await owner.post(`/gates/${gate.key}/answer`, { text: "Carry on." });
  const asked = Date.now();
  // After an answer the server may have started the turn already.
  await owner.request("POST", `/cards/${key}/claim`, { agent: "editor" });
  const card = await eventually(
    () => owner.get(`/cards/${key}`),
    ({ column, waitingOn }: Json) => column !== "running" && !waitingOn?.includes("being saved"),
    600_000,
  );
  if (card.summary !== "Edited." || card.failures > 0) throw new Error(`${key} did not take its turn: ${card.reason}`);
  const [, began, folder = ""] =
    /began at (\d+) in ([^\\"]+)/.exec((await owner.get(`/artifacts/${card.transcript}`)).text) ?? [];
  return { waited: Number(began) - asked, folder };
}

/** What cards' folders and the sandbox cost, in a large project with its dependencies installed. */
export async function places(turns: number): Promise<void> {
  const { bare, sandboxed } = await timeSandbox();
  const added = median(sandboxed) - median(bare);
  ratioRow("The sandbox adds to a command", [added, ...(await sideBySide(1, 20, startNode))], NODE_START, 3);

  const server = await startServer({ env: { NODE_EXTRA_CA_CERTS: process.env.NODE_EXTRA_CA_CERTS ?? "" } });
  await server.addAgent("editor", agent);
  const fields = { workspace: { repo: largeProject() }, checks: { setup: "npm ci" }, quota: roomyQuota };
  const goal = await server.owner.post("/goals", { objective: "Edit", ...fields });
  const keys: string[] = [];
  while (keys.length < CARDS)
    keys.push((await server.owner.post(`/goals/${goal.key}/cards`, { title: `Edit ${keys.length}` })).key);

  const megabytes = (): number => Number.parseInt(output(server.dataDir, "du", "-sk", "."), 10) / 1024;
  const taken: { waited: number; folder: string }[] = [];
  const floors: number[] = [];
  let afterFirst = 0;
  while (taken.length < turns) {
    taken.push(await takeTurn(server, keys[taken.length % CARDS] ?? ""));
    floors.push(await timed(startNode));
    if (taken.length === CARDS) afterFirst = megabytes();
  }
  const waits = taken.map(({ waited }) => waited);
  const [first = 0, others, next] = [waits[0], waits.slice(1, CARDS), waits.slice(CARDS)];
  const installed = output(taken[0]?.folder ?? "", "find", "node_modules", "-type", "f").split("\n").length;
  ratioRow(
    `A card's next turn starts, with ${FILES} files and ${installed} in node_modules, p95`,
    [next, floors].map((all) => quantile(all, 0.95)),
    `${NODE_START}, p95`,
    30,
  );
  console.log(
    `| Its median | ${ms(median(next))} | the goal's first turn: ${ms(first)}; another card's first: ${ms(median(others))} | | |`,
  );
  const ratio = megabytes() / afterFirst;
  row(
    `Disk after ${turns} turns on ${CARDS} cards`,
    `${megabytes().toFixed(0)} MB, ${ratio.toFixed(2)} ×`,
    `after ${CARDS} turns: ${afterFirst.toFixed(0)} MB`,
    "at most 1.1 ×",
    ratio <= 1.1,
  );
  await server.stop();
}
