import { once } from "node:events";
import { existsSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { io } from "socket.io-client";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { startCluster } from "../../scripts/setup/postgres.js";
import { cli } from "../doors/support";
import { clientOf, eventually } from "../support/client";
import { query, temporaryDatabase } from "../support/postgres";
import { agentThatWrites, calculator, makeRepository } from "../support/repository";
import { ownerToken, startServer } from "../support/server";
import { mayWrite, writableFolder } from "../support/temporary";
import { startBalancer } from "./balancer";

// A cluster of its own, since it is restarted.
let cluster;
beforeAll(async () => {
  cluster = await startCluster();
});
afterAll(() => cluster.remove());

async function pair({ shareFolder = false } = {}) {
  const env = { LOOPBOARD_DATABASE_URL: await temporaryDatabase(cluster.url) };
  const active = await startServer({ env });
  const standby = await startServer({ env, standby: true, dataDir: shareFolder ? active.dataDir : undefined });
  const balancer = await startBalancer(() => [active.url, standby.url]);
  onTestFinished(async () => {
    balancer.close();
    await Promise.all([active.stop(), standby.stop()]);
  });
  return { active, standby, env, url: balancer.url, owner: clientOf(balancer.url, ownerToken) };
}

/** Eight clients file cards, each repeating a request with its key until it is answered. */
async function underLoad(owner, fault) {
  const goal = await owner.post("/goals", { objective: "Carry on" });
  const acknowledged = new Map();
  let ending = false;
  const writers = Array.from({ length: 8 }, async (_, writer) => {
    for (let count = 0; !ending; ) {
      const title = `${writer}/${count}`;
      const reply = await owner
        .request("POST", `/goals/${goal.key}/cards`, { title }, { "idempotency-key": title })
        .catch(() => null);
      if (reply?.status === 201) acknowledged.set(reply.body.key, title) && count++;
      else await sleep(50);
    }
  });
  await eventually(() => acknowledged.size > 50);
  await fault(goal);
  const before = acknowledged.size;
  await eventually(() => acknowledged.size > before + 50);
  ending = true;
  await Promise.all(writers);
  const stored = new Map();
  for (let cursor = "0"; cursor; ) {
    const page = await owner.get(`/goals/${goal.key}/cards?limit=1000&cursor=${cursor}`);
    for (const card of page.items) stored.set(card.key, card.title);
    cursor = page.nextCursor;
  }
  // A request whose answer was lost may have been stored, once.
  expect([...acknowledged].filter(([key, title]) => stored.get(key) !== title)).toEqual([]);
  expect(new Set(stored.values()).size).toBe(stored.size);
}

test("a standby answers 503 until the active server is killed, and then nothing acknowledged is lost", async () => {
  const { active, standby, owner, url } = await pair();
  expect(await standby.owner.request("GET", "/health")).toMatchObject({ status: 503, body: { code: "unavailable" } });
  expect((await standby.owner.request("POST", "/goals", { objective: "No" })).status).toBe(503);
  const socket = io(url, { auth: { token: ownerToken }, transports: ["websocket"] });
  onTestFinished(() => void socket.close());

  await underLoad(owner, async (goal) => {
    await socket.emitWithAck("watch", goal.key);
    await active.stop("SIGKILL");
    const reconnected = once(socket, "connect");
    const filed = await cli({ LOOPBOARD_URL: url, LOOPBOARD_TOKEN: ownerToken })([
      "create-card",
      goal.key,
      "--title",
      "By CLI",
    ]);
    expect(filed).toMatchObject({ exitCode: 0, stderr: "" });
    await reconnected;
    expect(await socket.emitWithAck("watch", goal.key)).toBeGreaterThan(50);
  });
  expect((await standby.owner.get("/health")).status).toBe("ok");
});

test.each(["fast", "immediate"])(
  "when PostgreSQL restarts (%s), the active server exits and none is lost",
  async (mode) => {
    const { active, owner } = await pair();
    await underLoad(owner, async () => {
      const exited = once(active.process, "exit");
      await cluster.restart(mode);
      expect(await exited).toEqual([1, null]);
    });
    expect(active.output()).toContain("the database's lock was lost");
  },
);

test("a server that loses its lock in mid-turn ends the turn, and the standby takes the card to proven", async () => {
  const { active, standby, owner, env } = await pair({ shareFolder: true });
  const first = `${writableFolder("turn")}/first`;
  await active.addAgent("steady", `if mkdir ${first}; then sleep 600; fi; ${agentThatWrites(calculator.fix)}`);
  const workspace = { repo: makeRepository(calculator.files) };
  const goal = await owner.post("/goals", {
    objective: "Sums",
    workspace,
    checks: calculator.checks,
    autopilot: true,
    sandbox: mayWrite(),
  });
  const { key } = await owner.post(`/goals/${goal.key}/cards`, { title: "add subtracts" });
  await eventually(() => existsSync(first));

  const holder = "SELECT pid FROM pg_locks WHERE locktype = 'advisory' AND granted";
  await query(env.LOOPBOARD_DATABASE_URL, `SELECT pg_terminate_backend(pid) FROM (${holder}) held`);
  await eventually(() => standby.output().includes("Sign in:"));
  expect(await owner.card(key, "done")).toMatchObject({ grade: "proven", failures: 0 });
  expect(active.process.exitCode).toBe(1);
});

test.each([
  ["mysql://localhost/board", /LOOPBOARD_DATABASE_URL: must look like postgresql:/],
  ["absent", /Cannot open the database 127\.0\.0\.1:\d+\/absent: database "absent" does not exist/],
])("the URL %s stops the start with its cause", async (name, cause) => {
  await expect(startServer({ env: { LOOPBOARD_DATABASE_URL: new URL(name, cluster.url).href } })).rejects.toThrow(
    cause,
  );
});
