import { randomBytes } from "node:crypto";
import {
  existsSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  symlinkSync,
  truncateSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { gunzipSync, gzipSync } from "node:zlib";
import { beforeAll, expect, onTestFinished, test } from "vitest";
import { cli } from "../doors/support";
import { type Client, eventually, type Json } from "../support/client";
import { useServer } from "../support/fixture";
import { commitFiles, git, makeRepository, ownRepository, writeFiles } from "../support/repository";
import { ownerToken, startServer } from "../support/server";
import { mayWrite, temporaryFolder, writableFolder } from "../support/temporary";
import { adding, all, altered, contentOf, exported, land, load, project, replacing, unpacked, work } from "./support";

const first = useServer();
const second = useServer({ env: { LOOPBOARD_LOAD_MB: "2" } });
let here: Client;
let there: Client;
let repo: string;
let archive: Buffer;
let before: Json;

beforeAll(async () => {
  [here, there] = [await first.server.addAgent("ada"), await second.server.addAgent("ada")];
  repo = makeRepository(project.files);
  const checks = { ...project.checks, hidden: "echo Held out" };
  await first.goal({ objective: "Words", workspace: { repo }, checks, scope: project.scope });
  await land(first.owner, here, "WORDS", "two");
  await first.owner.post("/goals/WORDS/cards", { title: "Half done\u2028in 中文", check: "echo WORDS-1" });
  await work(here, "WORDS-2", { "half.txt": "half\n" }, "continue", {
    evidence: [{ text: "A secret", private: true }],
  });
  await first.owner.post("/cards/WORDS-2/gate", { question: "Is WORDS-1 enough?", options: ["yes", "no"] });
  await first.owner.post("/goals/WORDS/cards", { title: "Later", dependsOn: ["WORDS-2"] });
  await first.owner.patch("/goals/WORDS", { status: "paused" });
  before = await contentOf(first.owner, "WORDS");
  const refs = git(repo, "for-each-ref");
  archive = await exported(first.server, "WORDS");
  expect(git(repo, "for-each-ref")).toBe(refs);
});

const resume = ({ gate }: Json) => second.owner.post(`/gates/${gate}/answer`, { option: "resume" });
const state = async () => ({
  goals: await second.owner.get("/goals"),
  files: ["artifacts", "repositories", "transfers"].flatMap((name) => {
    const folder = join(second.server.dataDir, name);
    return existsSync(folder) ? readdirSync(folder) : [];
  }),
});

test("a file that is cut short, foreign, newer, too large or out of bounds names the cause and adds nothing", async () => {
  const flipped = Buffer.from(archive);
  flipped[flipped.length - 6] ^= 1;
  const outside = (folder: string) => {
    writeFileSync(join(folder, "../escaped"), "x");
    return ["artifacts/WORDS/../../../escaped"];
  };
  const cases: [Buffer, RegExp][] = [
    [archive.subarray(0, archive.length / 2), /damaged or cut short/],
    [archive.subarray(0, -4), /damaged or cut short/],
    [gzipSync(gunzipSync(archive).subarray(0, 5000)), /damaged or cut short/],
    [Buffer.alloc(0), /damaged or cut short/],
    [flipped, /damaged or cut short/],
    [Buffer.from("Title\nA card\n"), /did not make it/],
    [gzipSync(randomBytes(5000)), /did not make it/],
    [gzipSync(archive), /did not make it/],
    [altered(archive, replacing("manifest.json", "loopboard-goal", "loopboard-backup")), /loopboard restore/],
    [altered(archive, replacing("manifest.json", '"version": 1', '"version": 2')), /newer Loopboard/],
    [altered(archive, replacing("events.jsonl", "card.created", "card.teleported")), /newer Loopboard/],
    [altered(archive, replacing("events.jsonl", /[^\n]+\n$/, "")), /log is not the one/],
    [altered(archive, replacing("events.jsonl", /WORDS-3/g, "../WORDS-3")), /out of place/],
    [altered(archive, replacing("events.jsonl", /"work":"\w+"/g, '"work":"--output=x"')), /not a commit/],
    [altered(archive, (folder) => truncateSync(join(folder, "repository.bundle"), 900)), /damaged.*Git said/s],
    [altered(archive, outside), /escaped, which has no place/],
    [altered(archive, (folder) => symlinkSync(repo, join(folder, "artifacts/WORDS/WORDS.check.link"))), /no place/],
    [altered(archive, (folder) => writeFileSync(join(folder, "memories.json"), Buffer.alloc(3e6))), /over 2 MB/],
    [randomBytes(2.1e6), /over 2 MB.*LOOPBOARD_LOAD_MB/],
  ];
  const empty = await state();
  for (const [file, cause] of cases) {
    const { status, detail } = await load(second.server, file);
    expect(detail).toMatch(cause);
    expect(status).toBe(/MB/.test(detail) ? 413 : 400);
  }
  const stranger = makeRepository({ "other.txt": "other\n" });
  expect(await load(second.server, archive, { repo: stranger })).toMatchObject({
    field: "repo",
    detail: expect.stringMatching(/shares no commit/),
  });
  expect(git(stranger, "for-each-ref", "--format=%(refname)")).toBe("refs/heads/main");
  expect(await load(second.server, archive, { repo: join(stranger, "nowhere") })).toMatchObject({ field: "repo" });
  expect((await load(second.server, archive, {}, there.token)).status).toBe(403);
  expect((await load(second.server, archive, {}, "wrong")).status).toBe(401);
  expect((await here.request("GET", "/goals/WORDS/archive")).status).toBe(403);
  expect(await state()).toEqual(empty);
});

test.each([
  ["a field of the wrong type", '"title":"Later"', '"title":7', /Event \d+ \(card\.created\).*title: /],
  ["a missing field", /("type":"lease.granted".*?)"fence":1,?/, "$1", /Event \d+ \(lease\.granted\).*fence: /],
  ["an unknown column", '"to":"done"', '"to":"limbo"', /Event \d+ \(card\.moved\).*to: /],
])("an event with %s is refused by its number and field, and adds nothing", async (_, from, to, cause) => {
  const empty = await state();
  const refusal = await load(second.server, altered(archive, replacing("events.jsonl", from, to)));
  expect(refusal).toMatchObject({ status: 400, field: "file", detail: expect.stringMatching(cause) });
  expect(await state()).toEqual(empty);
});

test("another install shows the same board, history, proof, diff and efficiency, and lands a further card", async () => {
  for (const token of [ownerToken, here.token]) expect(gunzipSync(archive).includes(token)).toBe(false);
  const loaded = await load(second.server, archive);
  expect(loaded).toMatchObject({ status: 201, added: true, goal: { key: "WORDS", status: "paused" } });
  second.server = await second.server.restart("SIGKILL");

  const after = await contentOf(second.owner, "WORDS");
  expect({ ...after, events: after.events.slice(0, before.events.length) }).toEqual(before);
  expect(after.events.slice(before.events.length).map(({ type }) => type)).toEqual(["goal.loaded", "gate.opened"]);
  expect(after.artifacts.map(({ text }) => text).join()).toMatch(/\+\+\+ b\/two.txt/);
  const turns = (folder: string) => git(folder, "for-each-ref", "refs/loopboard/*/turns/**");
  const original = ownRepository(first.server, await first.owner.get("/goals/WORDS"));
  expect(turns(ownRepository(second.server, loaded.goal))).toBe(turns(original));
  expect(turns(original).split("\n")).toHaveLength(2);

  expect((await second.owner.get(`/gates/${loaded.gate}`)).context).toContain("echo Held out");
  const toAgents = await Promise.all(
    [`/gates/${loaded.gate}`, "/gates", "/goals/WORDS/events"].map((path) => there.get(path)),
  );
  expect(toAgents.map((reply) => JSON.stringify(reply).includes("Held out"))).toEqual([false, false, false]);

  const once = await state();
  expect(await load(second.server, archive)).toMatchObject({ status: 200, added: false, goal: { key: "WORDS" } });
  expect(await state()).toEqual(once);

  await second.owner.post(`/gates/${loaded.gate}/answer`, { option: "deny" });
  expect(await second.owner.patch("/goals/WORDS", { status: "active" })).toMatchObject({ status: "paused" });
  const asked = (await second.owner.get("/gates?goal=WORDS&status=open")).items.find(
    ({ kind }) => kind === "permission",
  );
  expect(asked).toMatchObject({ needsOption: true, context: expect.stringContaining("echo Held out") });
  await resume({ gate: asked.key });
  expect(await land(second.owner, there, "WORDS", "three")).toMatchObject({ key: "WORDS-4", grade: "proven" });
  const merge = await second.owner.post("/goals/WORDS/merge");
  await second.owner.post(`/gates/${merge.key}/answer`, { option: "approve" });
  await eventually(
    () => second.owner.get("/goals/WORDS"),
    ({ undelivered }) => !undelivered,
  );
  expect(git(loaded.goal.repository, "ls-tree", "--name-only", "main")).toMatch(/three.txt\ntwo.txt/);
});

test("the command line loads it under another key into a clone, and leaves commands and the checkout as they were", async () => {
  const clone = temporaryFolder("clone");
  git(clone, "clone", "-q", "--no-local", "--single-branch", repo, ".");
  const cwd = temporaryFolder("cwd");
  const run = ({ url }: Json, ...args: string[]) =>
    cli({ LOOPBOARD_URL: url, LOOPBOARD_TOKEN: ownerToken })(args, { cwd });
  expect((await run(first.server, "export-goal", "words", "words.tgz")).stdout).toMatch(/Saved .*private evidence/);
  expect((await run(first.server, "export-goal", "words", "words.tgz")).stderr).toMatch(/exists/);
  expect((await run(first.server, "export-goal", "nothing")).stderr).toMatch(/no goal NOTHING/);
  const loading = await run(second.server, "load-goal", "words.tgz", "--key", "copy", "--repo", clone);
  expect(loading.stdout).toMatch(/Loaded WORDS as COPY, paused.*loopboard answer COPY-Q2 resume/s);

  const { cards, artifacts, efficiency } = await contentOf(second.owner, "COPY");
  const renamed = JSON.stringify(before.cards).replace(/(?<!echo |Is )\bWORDS\b/g, "COPY");
  expect(cards).toEqual(JSON.parse(renamed));
  expect(artifacts.map(({ text }) => text)).toEqual(before.artifacts.map(({ text }) => text));
  expect(efficiency).toEqual(before.efficiency);

  await resume({ gate: "COPY-Q2" });
  await second.owner.post("/gates/COPY-Q1/answer", { option: "no" });
  const { workspace } = await there.post("/cards/COPY-2/claim");
  expect(readFileSync(join(workspace.path, "half.txt"), "utf8")).toBe("half\n");
  expect(git(clone, "status", "--porcelain") + git(clone, "rev-parse", "main")).toBe(git(repo, "rev-parse", "main"));
});

test("a busy goal whose key is taken arrives at rest, and runs nothing until a person has seen its commands", async () => {
  const ran = join(writableFolder("ran"), "ran");
  const open = `${ran}-open`;
  const mark = (what: string) => `echo ${what} >> ${ran}; until [ -e ${open} ]; do sleep 0.1; done`;
  const lines = () => (existsSync(ran) ? readFileSync(ran, "utf8").trim().split("\n").sort() : []);
  const origin = makeRepository(project.files);
  commitFiles(origin, { "more.txt": "more\n" });
  const shallow = temporaryFolder("shallow");
  git(shallow, "clone", "-q", "--depth=1", `file://${origin}`, ".");
  const fields = {
    objective: "Busy",
    workspace: { repo: shallow },
    checks: { ...project.checks, lint: mark("lint") },
    sandbox: mayWrite(),
    scope: project.scope,
  };
  await first.goal(fields, "Checked", "Held", "Long", { title: "Sly", check: "true \u001b]0;; false\u0007" });
  await work(here, "BUSY-1", adding("two"));
  const { lease } = await here.post("/cards/BUSY-2/claim");
  await first.owner.post("/cards/BUSY-3/monitor", { run: mark("long") });
  await eventually(lines, ({ length }) => length === 2);
  const busy = await exported(first.server, "BUSY");
  await first.owner.patch("/goals/BUSY", { status: "stopped", endLongCommands: true });
  await first.owner.post("/cards/BUSY-1/move", { column: "backlog" });
  rmSync(ran);

  await second.goal({ objective: "Busy with other things" }, "Mine");
  expect(await load(second.server, busy, { key: "BUSY" })).toMatchObject({ status: 400, field: "key" });
  const loaded = await load(second.server, busy);
  expect(loaded).toMatchObject({ from: "BUSY", goal: { key: "BUSY2", status: "paused" } });
  expect(await load(second.server, busy)).toMatchObject({ added: false, goal: { key: "BUSY2" } });
  expect((await all(second.owner, "/goals/BUSY/cards")).map(({ title }) => title)).toEqual(["Mine"]);
  expect(await second.owner.get("/cards/BUSY2-2")).toMatchObject({ column: "ready", lease: null });
  expect((await there.refused("/cards/BUSY2-2/heartbeat", { fence: lease.fence })).code).toBe("stale_fence");
  const { context } = await second.owner.get(`/gates/${loaded.gate}`);
  expect(context).not.toContain("timeoutSeconds");
  for (const command of [mark("lint"), mark("long"), project.checks.test, "\\u{1b}]0;; false"])
    expect(context).toContain(command);

  const resuming = await second.owner.request("PATCH", "/goals/BUSY2", { status: "active" });
  expect(resuming.body).toMatchObject({ code: "gated", detail: expect.stringContaining(loaded.gate) });
  expect((await second.owner.refused(`/gates/${loaded.gate}/answer`, { text: "Fine" })).field).toBe("option");
  // By the time another goal's card has landed, the scheduler has had every chance.
  await land(second.owner, there, "WORDS", "four");
  expect(lines()).toEqual([]);

  writeFileSync(open, "");
  await second.owner.patch("/goals/BUSY2", { sandbox: mayWrite() });
  await resume(loaded);
  expect((await second.owner.card("BUSY2-1", "done")).grade).toBe("proven");
  await second.owner.card("BUSY2-3", "ready");
  expect(lines()).toContain("long");
});

test("what people wrote stays as written under another key", async () => {
  const card = { title: "Decode UTF-8", body: "new TextDecoder('UTF-16')" };
  await first.goal({ objective: "UTF handling" }, card);
  await first.owner.post("/cards/UTF-1/comments", { text: "Not UTF-32" });
  await first.owner.post("/cards/UTF-1/gate", { question: "And UTF-7?", options: ["UTF-7 too", "no"] });
  await load(second.server, await exported(first.server, "UTF"), { key: "CODEC" });
  expect(await second.owner.get("/cards/CODEC-1")).toMatchObject(card);
  const history = JSON.stringify(await all(second.owner, "/goals/CODEC/events"));
  expect([history.includes("Not UTF-32"), history.match(/CODEC-([2-9]|\d\d)/)]).toEqual([true, null]);
});

test("an export leaves out the password in a repository's URL", async () => {
  const url = "https://me:hunter2-hunter2@git.invalid/words.git";
  const home = temporaryFolder("home");
  writeFileSync(join(home, ".gitconfig"), `[url "${repo}"]\ninsteadOf = ${url}\n`);
  const server = await startServer({ env: { HOME: home } });
  onTestFinished(() => server.stop());
  const { key } = await server.owner.post("/goals", { objective: "Remote", workspace: { repo: url } });
  const log = readFileSync(join(unpacked(await exported(server, key)), "events.jsonl"), "utf8");
  expect([log.includes("hunter2"), log.includes("https://git.invalid/words.git")]).toEqual([false, true]);
});

test("a partial clone's export fetches what it lacks, or says how to", async () => {
  const origin = makeRepository({ "old.txt": "first\n" });
  commitFiles(origin, { "old.txt": "second\n" });
  git(origin, "config", "uploadpack.allowFilter", "true");
  const partial = temporaryFolder("partial");
  git(partial, "clone", "-q", "--filter=blob:none", `file://${origin}`, ".");
  const { goal } = await first.goal({ objective: "Partial", workspace: { repo: partial } });
  renameSync(origin, `${origin}-away`);
  await expect(exported(first.server, goal.key)).rejects.toThrow("git fetch --refetch --no-filter");
  renameSync(`${origin}-away`, origin);
  expect((await load(second.server, await exported(first.server, goal.key))).status).toBe(201);
});

test("a plain folder's goal loads only into a copy of that folder", async () => {
  const [folder, copy] = [temporaryFolder("folder"), temporaryFolder("copy")];
  writeFiles(folder, project.files);
  const { goal } = await first.goal({ objective: "Folder", workspace: { repo: folder } });
  const file = await exported(first.server, goal.key);
  expect((await load(second.server, file, { repo: copy })).detail).toContain("none of this goal's files");
  writeFiles(copy, project.files);
  expect((await load(second.server, file, { repo: copy })).status).toBe(201);
});

test("a goal's memories come along, and so does a goal with no workspace", async () => {
  await first.goal({ objective: "Plain" }, "Think");
  const memory = {
    id: "PLAIN-1.1",
    kind: "worked",
    text: "Small steps",
    goal: "PLAIN",
    card: "PLAIN-1",
    by: "ada",
    at: "2026-01-01",
  };
  const others = { ...memory, id: "WORDS-1.1", goal: "WORDS" };
  const plain = altered(await exported(first.server, "PLAIN"), (folder) =>
    writeFileSync(join(folder, "memories.json"), JSON.stringify([memory, others])),
  );
  await load(second.server, plain, { key: "IDEA" });
  const carried = { ...memory, id: "IDEA-1.1", goal: "IDEA", card: "IDEA-1" };
  expect(await all(second.owner, "/memories")).toEqual([carried]);
  const again = unpacked(await exported(second.server, "IDEA"));
  expect(JSON.parse(readFileSync(join(again, "memories.json"), "utf8"))).toEqual([carried]);
});

test("a card's folder is its worktree while it is held, and otherwise a copy of its work", async () => {
  const [done, gated] = [
    await first.owner.post("/cards/WORDS-1/folder"),
    await first.owner.post("/cards/WORDS-2/folder"),
  ];
  expect(done.commit).toBe(before.cards[0].landedCommit);
  expect(readFileSync(join(done.path, "two.txt"), "utf8")).toBe("two\n");
  expect(readFileSync(join(gated.path, "half.txt"), "utf8")).toBe("half\n");
  writeFileSync(join(done.path, "two.txt"), "my note\n");
  expect(await first.owner.post("/cards/WORDS-1/folder")).toEqual(done);
  expect(git(done.path, "status", "--porcelain")).toBe("M two.txt");
  expect(await second.owner.post("/cards/COPY-2/folder")).toEqual({
    path: (await there.get("/cards/COPY-2/worktree")).path,
    commit: null,
  });
  expect((await first.owner.refused("/cards/PLAIN-1/folder")).detail).toMatch(/no repository/);
});

test("every turn's transcript comes along, under the goal's new key", async () => {
  const { goal, key } = await first.goal({ objective: "Turns" }, "Ask twice");
  const ask = JSON.stringify({ summary: "Unsure.", continuation: { type: "ask", question: "Which?" } });
  await first.server.addAgent("asker", `echo "Turn $LOOPBOARD_FENCE"; echo '${ask}' > "$LOOPBOARD_WRITEBACK"`);
  await first.owner.post(`/cards/${key}/claim`, { agent: "asker" });
  await first.owner.post(`/gates/${(await first.owner.card(key, "gated")).gates[0]}/answer`, { text: "Either." });
  await first.owner.card(key, "gated");
  await load(first.server, await exported(first.server, goal.key), { key: "COPY" });
  const { items } = await first.owner.get("/cards/COPY-1/transcripts");
  const texts = await Promise.all(
    items.map(async ({ artifact }) => (await first.owner.get(`/artifacts/${artifact}`)).text),
  );
  expect(texts).toEqual([expect.stringContaining("Turn 1"), expect.stringContaining("Turn 2")]);
});
