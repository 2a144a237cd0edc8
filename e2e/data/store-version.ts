// Stores a small install of this version, which every later one must open: npm run store-version
import assert from "node:assert/strict";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { gunzipSync, gzipSync } from "node:zlib";
import { version } from "@/server/base/package";
import { cli } from "../doors/support";
import { clientOf } from "../support/client";
import { writeFiles } from "../support/repository";
import { projectRoot, startServer, type TestServer } from "../support/server";
import { temporaryFolder } from "../support/temporary";
import { installContent, movePaths, storedAt, storedFiles, storedFolder } from "./stored";
import { adding, altered, exported, land, project, work } from "./support";

async function fill(server: TestServer): Promise<{ agent: string; person: string }> {
  const { owner, dataDir, url } = server;
  const repo = join(dataDir, "projects", "words");
  writeFiles(repo, project.files);
  writeFiles(join(dataDir, "sample", "files"), adding("scripted"));
  const agent = await server.addAgent("outside", undefined, ["words"]);
  await server.addAgent("scripted", `echo Working && cp -R ${dataDir}/sample/files/. .`);
  const invitation = await owner.post("/invitations", { name: "member", role: "member" });
  const person = clientOf(url, (await clientOf(url, invitation.token).post("/invitation")).token);

  const { checks, scope } = project;
  const terms = { objective: "Words", criteria: [{ text: "Each word has a file" }], scope };
  await owner.post("/goals", { ...terms, workspace: { repo }, checks: { ...checks, hidden: "echo Held out" } });
  const file = async (card: object) => (await owner.post("/goals/WORDS/cards", card)).key;
  await land(owner, agent, "WORDS", "two");
  const dispatched = await file({ title: "Add a word by script", criterion: "C1" });
  await owner.post(`/cards/${dispatched}/claim`, { agent: "scripted" });
  await owner.card(dispatched, "done");

  const failed = await file({ title: "加一个词", body: "With **Markdown**,\nand two lines.", priority: 1 });
  const told = { evidence: [{ text: "A private note", private: true }], usage: { inputTokens: 120, costUsd: 0.25 } };
  await work(agent, failed, { "tests/bad.sh": "exit 1\n" }, "done", told);
  await owner.card(failed, ({ failures }) => failures === 1);
  const answered = await owner.post(`/cards/${failed}/gate`, { question: "Try again?", options: ["yes", "no"] });
  await person.post(`/gates/${answered.key}/answer`, { option: "yes", text: "With a real test." });
  await owner.post(`/cards/${failed}/gate`, { question: "Which word?" });
  const watched = await file({ title: "Watch the words", kind: "monitor" });
  await owner.post(`/cards/${watched}/monitor`, { command: "cat words.txt", everySeconds: 3600 });
  await owner.card(watched, ({ evidence }) => evidence.length > 0);
  await owner.post(`/cards/${await file({ title: "Not needed" })}/move`, {
    column: "dropped",
    dropKind: "obsolete",
    reason: "Covered",
  });
  await file({ title: "After that", dependsOn: [failed], column: "backlog" });
  await owner.post("/goals/WORDS/rounds");

  await owner.post("/goals", { objective: "Plan" });
  await owner.post("/goals/PLAN/cards", { title: "Think" });
  await owner.post("/goals/PLAN/amendments", { constraints: ["No code"] });
  await owner.post("/memories", { kind: "worked", text: "One word at a time." });
  // It comes after the gates, so it is never called.
  await owner.post("/webhooks", { url: `${url}/webhook` });
  // Paused, so that no probe or timer adds to the log of whoever opens it.
  for (const goal of ["WORDS", "PLAN"]) await owner.patch(`/goals/${goal}`, { status: "paused" });
  return { agent: agent.token, person: person.token };
}

const scrubbed = (archive: Buffer, dataDir: string): Buffer =>
  altered(archive, (folder) => movePaths(folder, dataDir, storedAt));

const server = await startServer();
const { dataDir } = server;
const tokens = await fill(server);
const [content, goal] = [await installContent(server.owner), await exported(server, "WORDS")];
// Stopping writes the snapshots.
await server.stop();
const backup = join(temporaryFolder("backup"), "backup.tar.gz");
assert.equal((await cli({})(["backup", backup, "--data", dataDir])).stderr, "");

const made = {
  [storedFiles.backup]: scrubbed(readFileSync(backup), dataDir),
  [storedFiles.goal]: scrubbed(goal, dataDir),
  [storedFiles.expected]: gzipSync(JSON.stringify({ tokens, content }, null, 1).replaceAll(dataDir, storedAt)),
};
const folder = join(storedFolder, version);
mkdirSync(folder, { recursive: true });
for (const [name, bytes] of Object.entries(made)) {
  const local = [tmpdir(), homedir(), projectRoot, dirname(process.execPath)];
  assert.deepEqual(
    local.filter((path) => gunzipSync(bytes).includes(`${path}/`)),
    [],
    `${name} holds a path of this machine`,
  );
  writeFileSync(join(folder, name), bytes);
}
console.log(`Stored in ${folder}`);
