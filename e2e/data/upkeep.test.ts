import { existsSync, readdirSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import Sqlite from "libsql";
import { expect, test } from "vitest";
import { type Client, eventually } from "../support/client";
import { useServer } from "../support/fixture";
import { makeRepository } from "../support/repository";
import { adding, land, project, work } from "./support";

const app = useServer({ env: { LOOPBOARD_KEEP_DAYS: "30", LOOPBOARD_KEEP_MB: "1" } });
let agent: Client;

const scrape = (token = app.owner.token) =>
  fetch(`${app.server.url}/metrics`, { headers: { authorization: `Bearer ${token}` } });

async function figures(): Promise<Record<string, number>> {
  const lines = (await (await scrape()).text()).split("\n").filter((line) => /^\w/.test(line));
  return Object.fromEntries(
    lines.map((line) => [line.replace(/^loopboard_| \S+$/g, ""), Number(line.split(" ").at(-1))]),
  );
}

test("/metrics counts from the start, and only a person may read it", async () => {
  agent = await app.server.addAgent("ada");
  const { checks, scope, files } = project;
  await app.goal(
    { objective: "Words", workspace: { repo: makeRepository(files) }, checks, scope },
    "Failing",
    "Dropped",
    "Held",
  );
  await land(app.owner, agent, "WORDS", "two");
  for (const card of ["WORDS-1", "WORDS-2"]) {
    await work(agent, card, { ...adding(card), "tests/bad.sh": "exit 1" });
    await app.owner.card(card, ({ failures }) => failures === 1);
  }
  await app.owner.post("/cards/WORDS-2/move", { column: "dropped", dropKind: "obsolete", reason: "Not needed" });
  await app.owner.post("/cards/WORDS-1/gate", { question: "Go on?" });
  const { lease } = await agent.post("/cards/WORDS-3/claim");
  await agent.refused("/cards/WORDS-3/claim");

  expect([(await scrape("wrong")).status, (await scrape(agent.token)).status]).toEqual([401, 403]);
  const first = await figures();
  expect(first).toMatchObject({
    'cards{column="done"}': 1,
    'cards{column="ready"}': 0,
    'goals{status="active"}': 1,
    open_gates: 1,
    leases: 1,
    sockets: 0,
    turns_total: 4,
    'verdicts_total{outcome="passed"}': 1,
    'verdicts_total{outcome="failed"}': 2,
    'events_total{type="card.created"}': 4,
    'refusals_total{code="already_claimed"}': 1,
    'refusals_total{code="unauthenticated"}': 1,
  });
  expect(first.process_resident_memory_bytes).toBeGreaterThan(1e7);

  await agent.post("/cards/WORDS-3/heartbeat", { fence: lease.fence });
  await app.owner.post("/goals/WORDS/cards", { title: "One more" });
  const second = await figures();
  expect(second).toMatchObject({ commits_total: first.commits_total + 1, commit_duration_seconds_count: 1 });
  expect(second.commit_seconds_total).toBeGreaterThan(first.commit_seconds_total);
});

test("retention removes old and surplus output, says so, and spares open cards, proof and a person's edits", async () => {
  const folder = join(app.server.dataDir, "artifacts/WORDS");
  const age = (path: string, days: number) => utimesSync(path, new Date(), new Date(Date.now() - days * 86_400_000));
  const shownBy = async (key: string) => [
    ...new Set(JSON.stringify(await app.owner.get(`/cards/${key}`)).match(/WORDS\.check\.[\w-]+/g)),
  ];
  const [open, dropped, proof] = await Promise.all(["WORDS-1", "WORDS-2", "WORDS-4"].map(shownBy));
  const transcripts = { open: "WORDS.private.turn-1-1", done: "WORDS.private.turn-4-1" };
  for (const id of Object.values(transcripts)) writeFileSync(join(folder, id), "Said\n");
  for (const id of readdirSync(folder)) age(join(folder, id), 31);
  for (const [name, days] of Object.entries({ older: 3, newer: 2, newest: 1 })) {
    writeFileSync(join(folder, `WORDS.check.${name}`), Buffer.alloc(400_000, "x"));
    age(join(folder, `WORDS.check.${name}`), days);
  }
  const copies = await Promise.all(
    ["WORDS-1", "WORDS-4"].map(async (key) => (await app.owner.post(`/cards/${key}/folder`)).path),
  );
  writeFileSync(join(copies[0], "notes.txt"), "Mine");
  for (const copy of copies) age(copy, 8);

  app.server = await app.server.restart();
  await eventually(() => !existsSync(copies[1]));
  expect(existsSync(join(copies[0], "notes.txt"))).toBe(true);
  const read = (id: string) => app.owner.request("GET", `/artifacts/${id}?length=1`);
  const kept = [...open, ...proof, transcripts.open, "WORDS.check.newer", "WORDS.check.newest"];
  const gone = [...dropped.filter((id) => !kept.includes(id)), transcripts.done, "WORDS.check.older"];
  expect([kept.length > 5, gone.length > 2]).toEqual([true, true]);
  for (const id of kept) expect([id, (await read(id)).status]).toEqual([id, 200]);
  for (const id of gone) {
    expect((await read(id)).body).toMatchObject({
      status: 410,
      code: "removed",
      detail: expect.stringMatching(/^Retention removed/),
    });
  }
  expect((await read("WORDS.check.never")).status).toBe(404);
  expect((await figures()).artifacts_removed_total).toBeGreaterThanOrEqual(gone.length);
});

test("an idempotency key is kept for 30 days, and is then free again", async () => {
  const file = (key: string) =>
    app.owner.request("POST", "/goals/WORDS/cards", { title: key }, { "idempotency-key": key });
  const first = { recent: await file("recent"), old: await file("old") };
  await app.server.stop();
  const database = new Sqlite(join(app.server.dataDir, "loopboard.db"));
  const age = database.prepare(`UPDATE "Idempotency" SET "at" = "at" - ? WHERE "key" = ?`);
  for (const [key, days] of Object.entries({ recent: 29, old: 31 })) age.run(days * 86_400_000, key);
  database.close();

  app.server = await app.server.restart();
  await eventually(async () => (await file("old")).body.key !== first.old.body.key);
  expect((await file("recent")).body).toEqual(first.recent.body);
});
