import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { networkInterfaces } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { temporaryFolder } from "@/server/execution/git/testing";
import { treeOf } from "@/server/execution/git/trees";
import { withChecker } from "./checker";
import { Slots } from "./slots";
import { counter, never, testGoal } from "./testing";

process.env.LOOPBOARD_CHECKS_AT_ONCE = "2";

async function project(checks, policy = {}) {
  const goal = await testGoal({ name: "base" }, checks);
  const job = { ...goal.job, policy: { ...goal.job.policy, ...policy } };
  const commits = new Map();
  /** Runs a check on a tree whose file `name` says so. */
  return async (name, { command = checks.test, signal = never, rerun = false } = {}) => {
    if (!commits.has(name)) commits.set(name, goal.commit({ name }));
    const commit = commits.get(name);
    const target = { side: "candidate", commit, tree: await treeOf(job.workspace.gitDir, commit) };
    return withChecker(goal.host, { ...job, rerun }, signal, (checker) => checker.run(target, command));
  };
}

/** Stands for a database. It counts its clients, and how many it ever had at once. */
async function service(...address) {
  const seen = { clients: 0, most: 0, open: 0 };
  const server = createServer((socket) => {
    seen.clients++;
    seen.most = Math.max(seen.most, ++seen.open);
    socket.on("error", () => {});
    setTimeout(() => {
      seen.open--;
      socket.end("row");
    }, 200);
  }).listen(...address);
  await once(server, "listening");
  onTestFinished(() => void server.close());
  return { seen, port: server.address().port };
}

const node = (script) => `node -e '${script}'`;
const query = (address, onError = "process.exit(1)") =>
  node(
    `net.connect(${JSON.stringify(address)}).on("data", (row) => console.log("got " + row)).on("error", () => ${onError})`,
  );
const untilCount = ({ path }, count) => `until [ $(wc -c < '${path}') -ge ${count} ]; do sleep 0.05; done`;

test.each([
  ["at once", "true"],
  ["after asking whether it is up", query({ port: 39_417, host: "127.0.0.1" }, "0")],
])("suites that listen on one fixed port %s run side by side, each with its own files", async (_, first) => {
  const listening = counter();
  // Each holds the port until the other has it too.
  const suite = `${first}; ${node(`net.createServer().listen(39417, "127.0.0.1", () => {
    child_process.execSync(process.env.BOTH); process.exit(); })`)} && cat name && grep -q good name`;
  const both = `${listening.tick}; ${untilCount(listening, 2)}`;
  const run = await project({ test: `export BOTH=$(cat <<'END'\n${both}\nEND\n); ${suite}`, timeoutSeconds: 60 });
  const runs = await Promise.all([run("good"), run("good too")]);
  expect(runs.map(({ ok, output }) => [ok, output])).toEqual([
    [true, "good"],
    [true, "good too"],
  ]);
  const bad = await run("bad");
  expect([bad.ok, bad.output]).toEqual([false, "bad"]);
});

const ownAddress = Object.values(networkInterfaces())
  .flat()
  .find(({ internal, family }) => !internal && family === "IPv4")?.address;

test.each([
  ["fails without the machine's database", "127.0.0.1", "process.exit(1)"],
  ["quietly skips without it", "127.0.0.1", "0"],
  ["waits for it for ever", "127.0.0.1", "setInterval(() => {}, 1000)"],
  ["quietly skips without a host beyond loopback", ownAddress ?? "127.0.0.2", "0"],
])("a suite that %s gets it, and takes turns", async (_, host, onError) => {
  const { seen, port } = await service(0, host);
  const run = await project({ test: query({ port, host }, onError) });
  const runs = await Promise.all([run("a"), run("b")]);
  expect(runs.map(({ ok, output }) => [ok, output])).toEqual(Array(2).fill([true, "got row\n"]));
  expect(seen).toMatchObject({ clients: 2, most: 1 });
});

test("suites that reach a database by its socket take turns too", async () => {
  const path = join(temporaryFolder(), "db");
  const { seen } = await service(path);
  const run = await project({ test: query({ path }, "0") }, { write: [path] });
  expect((await Promise.all([run("a"), run("b")])).map(({ output }) => output)).toEqual(Array(2).fill("got row\n"));
  expect(seen).toMatchObject({ clients: 2, most: 1 });
});

test("a new test that needs the machine's database gets it, though the suite has passed without", async () => {
  const { port } = await service(0, "127.0.0.1");
  const run = await project({ test: `grep -q old name || ${query({ port, host: "127.0.0.1" })}` });
  expect((await run("old")).ok).toBe(true);
  expect((await run("new")).output).toBe("got row\n");
});

test.runIf(ownAddress)("a suite that only passes with the machine's interfaces keeps passing", async () => {
  const run = await project({ test: node("process.exit(Object.keys(os.networkInterfaces()).length > 1 ? 0 : 1)") });
  expect((await run("a")).ok).toBe(true);
});

test("jobs that want the same run share it, and it outlives the one that started it", async () => {
  const [runs, gate] = [counter(), counter()];
  const run = await project({ test: `${runs.tick}; until [ -e '${gate.path}' ]; do sleep 0.05; done` });
  const starter = new AbortController();
  const [first, ...others] = [run("a", { signal: starter.signal }), run("a"), run("a")];
  await vi.waitFor(() => expect(runs.count()).toBe(1), 60_000);
  starter.abort();
  await expect(first).rejects.toThrow("aborted");
  writeFileSync(gate.path, "");
  expect((await Promise.all(others)).map(({ ok }) => ok)).toEqual([true, true]);
  expect(runs.count()).toBe(1);
});

test("a check whose test runs out of its own time beside another is run again alone", async () => {
  const started = counter();
  const slowed = `echo "Error: Test timed out in 5000ms."; exit 1`;
  const command = `${started.tick}; ${untilCount(started, 2)}; grep -q quick name || [ $(wc -c < '${started.path}') -gt 2 ] || { ${slowed}; }`;
  const run = await project({});
  const runs = await Promise.all([run("quick", { command }), run("slow", { command })]);
  expect([runs.map(({ ok }) => ok), started.count()]).toEqual([[true, true], 3]);
});

test("each slot installs for itself, and a second look reinstalls in all", async () => {
  const [installs, started] = [counter(), counter()];
  const setup = `${installs.tick}; mkdir node_modules; pwd > node_modules/home`;
  const run = await project({ setup });
  const pair = (count, names) => {
    const command = `${started.tick}; ${untilCount(started, count)}; test "$(cat node_modules/home)" = "$(pwd)"`;
    return Promise.all(names.map(async (name) => (await run(name, { command })).ok));
  };
  expect([await pair(2, ["a", "b"]), await pair(4, ["c", "d"])].flat()).toEqual(Array(4).fill(true));
  expect(installs.count()).toBe(2);
  await run("e", { command: "true", rerun: true });
  await pair(6, ["f", "g"]);
  expect(installs.count()).toBe(4);
});

test("the oldest job goes first, one run has the machine's network, and one that must be alone is not passed", async () => {
  const slots = new Slots(3);
  const running = new Map();
  const ask = (name, rank, terms = {}) =>
    slots.use({ rank, signal: never, ...terms }, () => new Promise((end) => running.set(name, end)));
  const after = async (...names) => {
    for (const name of names) {
      running.get(name)();
      running.delete(name);
    }
    await new Promise(setImmediate);
    return [...running.keys()].join(" ");
  };
  ask("turn", 1, { takesTurn: true });
  ask("next-turn", 2, { takesTurn: true });
  ask("apart", 3);
  ask("alone", 5, { alone: true });
  ask("late", 6);
  expect(await after()).toBe("turn apart");
  expect(await after("turn")).toBe("apart next-turn");
  expect(await after("apart", "next-turn")).toBe("alone");
  expect(await after("alone")).toBe("late");
});
