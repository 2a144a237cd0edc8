import { beforeAll, expect, test } from "vitest";
import { operationNames } from "@/lib/operations";
import { JOBS_PATH, jobCalls } from "@/lib/workers/protocol";
import { gatherCallers, probeOf, wrongCells } from "../doors/caller-table";
import { badInputs, schemaOf } from "../doors/generated-input";
import { exchange, overHttp, rpc } from "../doors/wire";
import { eventually } from "../support/client";
import { useServer } from "../support/fixture";
import { databaseFor, query } from "../support/postgres";
import { everythingStored } from "../support/team";
import { bareRemote, notesGoal, pretendWorker, transcriptOf } from "../workers/support";

const app = useServer({ env: { NODE_OPTIONS: "--max-old-space-size=256" } });
let cast, job, card;

const send = (call, body, token = job.token) =>
  exchange(app.server.url, token, { method: "POST", url: `${JOBS_PATH}/${job.id}/${call}`, body });
const beat = () => send("beat", JSON.stringify({ worker: "mock", begun: true, usage: null, output: [] }));

// This file plays the worker, on one turn that stays open throughout.
beforeAll(async () => {
  cast = await gatherCallers(app.server);
  const databaseUrl = await databaseFor(app.server.dataDir);
  await app.server.addAgent("remote", "true");
  ({ key: card } = await notesGoal(app.server, bareRemote().url, 1));
  await pretendWorker(databaseUrl, []);
  await eventually(async () => (await app.owner.get("/workers")).items.length);
  await app.owner.post(`/cards/${card}/claim`, { agent: "remote" });
  const [{ id, data }] = await eventually(
    () => query(databaseUrl, "SELECT id, data FROM loopboard_queue.job"),
    (rows) => rows.length,
  );
  job = { id, token: data.token };
  await send("start", JSON.stringify({ worker: "mock", holds: [] }));
  await beat();
  const timer = setInterval(() => beat().catch(() => {}), 500);
  return () => clearInterval(timer);
});

test("a job's routes refuse every other kind of caller, and its token works nowhere else", async () => {
  const codeOf = async (call, caller) => (await send(call, "{}", cast.tokens[caller])).code;
  expect(await wrongCells(Object.keys(jobCalls), codeOf, () => "unauthenticated")).toEqual([]);
  for (const name of operationNames) {
    const { code } = await overHttp(app.server.url, job.token, name, probeOf(name, cast.goal));
    expect([name, code]).toEqual([name, "unauthenticated"]);
  }
  expect(await rpc(app.server.url, job.token, "tools/list", {})).toMatchObject({ status: 401 });
});

test("every fault in every field of a job's routes is refused by name, and the job goes on", async () => {
  const before = await everythingStored(app.owner);
  const wrong = [];
  for (const [call, { body }] of Object.entries(jobCalls)) {
    const cases = badInputs(schemaOf(body), { known: { worker: "mock" }, seed: 8, isText: () => false }).filter(
      // Programs print these, and a worker passes on what they print.
      ({ fault }) => fault !== "NUL" && fault !== "a lone surrogate",
    );
    for (const { fault, field, input } of [...cases, { fault: "no object", field: "body", input: [] }]) {
      const { code, detail } = await send(call, JSON.stringify(input));
      if (code !== "invalid" || !detail.includes(field)) wrong.push(`${call}, ${field}, ${fault}: ${code} ${detail}`);
    }
  }
  expect(wrong).toEqual([]);
  expect(await send("beat", Buffer.alloc(32_000_001, " "))).toMatchObject({ status: 413 });
  expect(await everythingStored(app.owner)).toEqual(before);
  expect(await transcriptOf(app.server, card)).toBe("");
  expect(await beat()).toMatchObject({ status: 200, stop: null });
});
