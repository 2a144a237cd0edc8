import { execFileSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { beforeAll, expect, test } from "vitest";
import { operationNames } from "@/lib/operations";
import { JOBS_PATH, jobCalls } from "@/lib/tasks/protocol";
import { gatherCallers, probeOf, wrongCells } from "../doors/caller-table";
import { badInputs, schemaOf } from "../doors/generated-input";
import { exchange, overHttp, rpc } from "../doors/wire";
import { eventually } from "../support/client";
import { useServer } from "../support/fixture";
import { databaseFor } from "../support/postgres";
import { commitFiles, git } from "../support/repository";
import { everythingStored } from "../support/team";
import { temporaryFolder } from "../support/temporary";
import { bareRemote, notesGoal, ownRepository, refsOf, takeAsMock, transcriptOf } from "../workers/support";

const app = useServer({ env: { NODE_OPTIONS: "--max-old-space-size=256" } });
const remote = bareRemote();
let cast, job, card, goal, code;

const send = (call, body, token = job.token) =>
  exchange(app.server.url, token, { method: "POST", url: `${JOBS_PATH}/${job.id}/${call}`, body });
const beat = () => send("beat", JSON.stringify({ worker: "mock", begun: true, usage: null, output: [] }));

// This file plays the worker, on one turn that stays open until the last test.
beforeAll(async () => {
  cast = await gatherCallers(app.server);
  const databaseUrl = await databaseFor(app.server.dataDir);
  await app.server.addAgent("remote", "true");
  ({ key: card, goal } = await notesGoal(app.server, remote.url, 2));
  ({ job, code } = await takeAsMock(app.server, databaseUrl, card, "remote"));
  const timer = setInterval(() => beat().catch(() => {}), 500);
  return () => clearInterval(timer);
});

test("a job's routes refuse every other kind of caller, and its token works nowhere else", async () => {
  const codeOf = async (call, caller) => (await send(call, "{}", cast.tokens[caller])).code;
  expect(
    await wrongCells([...Object.keys(jobCalls), `hand-in?worker=mock&card=${card}`], codeOf, () => "unauthenticated"),
  ).toEqual([]);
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

test("a job may fetch what its task needs, and nothing else", async () => {
  const { tip } = await app.owner.get(`/goals/${goal.key}`);
  expect(code).toMatchObject({ refs: { [`refs/shared/${tip}`]: tip }, lfs: [] });
  const ask = (fields) => send("fetch", JSON.stringify({ worker: "mock", refs: [], lfs: [], haves: [], ...fields }));
  for (const name of ["refs/heads/main", tip, "constructor", "--all"])
    expect(await ask({ refs: [name] })).toMatchObject({ code: "invalid", field: "refs" });
  expect(await ask({ lfs: ["a".repeat(64)] })).toMatchObject({ code: "invalid", field: "lfs" });
  expect(await ask({ worker: "other" })).toMatchObject({ code: "unauthenticated" });
});

/** A clone with one commit of work, and packs of its objects. */
function workIn() {
  const repo = temporaryFolder("work");
  git(repo, "clone", "-q", remote.url, ".");
  const start = git(repo, "rev-parse", "HEAD");
  const work = commitFiles(repo, { draft: "draft\n" });
  const run = (input, ...args) => execFileSync("git", args, { cwd: repo, input });
  const pack = (label = {}, { objects = [work, `${work}^{tree}`, `${work}:draft`], lfs = [], files = "" } = {}) => {
    const made = { start, work, late: [], asides: [], submodules: [], left: null, ...label };
    const header = Buffer.from(JSON.stringify({ shallow: [start], lfs, label: made }));
    const length = Buffer.alloc(4);
    length.writeUInt32BE(header.length);
    const objectPack = run(`${git(repo, "rev-parse", ...objects)}\n`, "pack-objects", "-q", "--stdout");
    return Buffer.concat([length, header, Buffer.from(files), objectPack]);
  };
  return { repo, start, work, run, pack };
}

const handIn = (body, sender = `worker=mock&card=${card}`) => send(`hand-in?${sender}`, body);

test("a hand-in that is damaged, incomplete or another's is refused, and writes no ref", async () => {
  const own = ownRepository(app.server, goal.branch);
  const before = refsOf(own);
  const { repo, work, run, pack } = workIn();
  const tree = git(repo, "rev-parse", "HEAD^{tree}");
  const unsigned = run(`tree ${tree}\n\nNo author\n`, "hash-object", "-w", "-t", "commit", "--literally", "--stdin");
  const odd = unsigned.toString().trim();
  const held = (item) => ({ left: { folder: "/work", heldBack: [{ path: "a", why: "secret", ...item }] } });
  const faults = [
    ["", "cut short"],
    ["{}", "cut short"],
    ["no pack at all", "not a pack"],
    [pack({}, { objects: [work] }), "Git does not accept"],
    [pack().subarray(0, -30), "Git does not accept"],
    [pack({ work: odd }, { objects: [odd, tree, `${work}:draft`] }), "Git does not accept"],
    [pack({ work: tree }), "has no such commit"],
    [pack({ asides: ["1".repeat(40)] }), "has no such commit"],
    [pack(held({ commit: "1".repeat(40) })), "has no such commit"],
    [pack(held({ commit: "--all" })), "left.heldBack.0.commit"],
    [pack({ work: "main" }), "work"],
    [pack({ refs: { "refs/heads/main": work } }), "refs"],
    [pack({ submodules: [work] }), "moves no submodule"],
    [pack({}, { lfs: [{ id: "a".repeat(64), bytes: 3 }], files: "abc" }), "does not match its hash"],
    [pack({}, { lfs: [{ id: "a".repeat(64), bytes: 1e9 }] }), "cut short"],
    [pack({}, { lfs: [{ id: "../config", bytes: 0 }] }), "lfs.0.id"],
  ];
  for (const [body, words] of faults)
    expect(await handIn(body)).toMatchObject({ code: "invalid", detail: expect.stringContaining(words) });
  expect(await handIn(pack(), "worker=mock")).toMatchObject({ code: "invalid", field: "card" });
  expect(await handIn(pack(), `worker=mock&card=${goal.key}-2`)).toMatchObject({ code: "forbidden" });
  expect(await handIn(pack(), `worker=other&card=${card}`)).toMatchObject({ code: "unauthenticated" });
  const url = `${JOBS_PATH}/${job.id}/hand-in?worker=mock&card=${card}`;
  const headers = { "content-length": "1000000001", connection: "close" };
  expect(await exchange(app.server.url, job.token, { method: "POST", url, headers })).toMatchObject({ status: 413 });
  expect(refsOf(own)).toBe(before);
  expect(readdirSync(own).filter((name) => /tmp|shallow/.test(name))).toEqual([]);
});

test("once its job has ended, a token hands in that one turn, once, and does nothing else", async () => {
  const { repo, start, work, pack } = workIn();
  await send("report", JSON.stringify({ worker: "mock", report: { type: "left" } }));
  await eventually(async () => (await app.owner.get(`/cards/${card}`)).lease?.fence === 2);
  const fetching = JSON.stringify({ worker: "mock", refs: Object.keys(code.refs), lfs: [], haves: [] });
  expect(await send("fetch", fetching)).toMatchObject({ status: 401 });
  for (const sender of [`worker=other&card=${card}`, `worker=mock&card=${goal.key}-2`, "worker=mock&card=NONE-1"])
    expect(await handIn(pack(), sender)).toMatchObject({ status: 401 });

  expect(await handIn(pack())).toMatchObject({ status: 200 });
  const later = commitFiles(repo, { draft: "later\n" });
  const objects = [later, `${later}^{tree}`, `${later}:draft`];
  expect(await handIn(pack({ work: later }, { objects }))).toMatchObject({ status: 200 });
  const own = ownRepository(app.server, goal.branch);
  const refs = ["starts", "turns"].map((kind) => git(own, "rev-parse", `refs/${goal.branch}/${kind}/${card}/1`));
  expect(refs).toEqual([start, work]);
  expect(() => git(own, "cat-file", "-e", later)).toThrow();
  expect(git(own, "rev-parse", "--is-shallow-repository")).toBe("false");
});
