// Stores a data folder and a user's repository as a crash left them, with held cards, their edits and an open question.
import { existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { create } from "tar";
import { eventually } from "../support/client";
import { commitFiles, git, writeFiles } from "../support/repository";
import { startServer } from "../support/server";
import { temporaryFolder } from "../support/temporary";
import { movePaths, storedAt, storedFiles, storedFolder } from "./stored";
import { adding, land, project, work } from "./support";

const [version = ""] = process.argv.slice(2);
const root = temporaryFolder("live");
const [repo, dataDir] = [join(root, "repo"), join(root, "data")];
mkdirSync(repo);
git(repo, "init", "-q", "--template=", "-b", "main");
commitFiles(repo, { ...project.files, ".gitignore": ".env\n" }, "Start");
writeFiles(repo, { ".env": "MODE=test\n" });

const server = await startServer({ dataDir });
const { owner } = server;
const agent = await server.addAgent("ada");
const { checks, scope } = project;
await owner.post("/goals", {
  objective: "Live",
  workspace: { repo, copy: [".env"] },
  checks,
  scope,
  quota: { concurrency: 5 },
});
const file = async (title: string): Promise<string> => (await owner.post("/goals/LIVE/cards", { title })).key;

await land(owner, agent, "LIVE", "landed");

const asked = await file("Waits for acceptance");
await work(agent, asked, { "notes.txt": "notes\n" });
await owner.card(asked, "gated");

await work(agent, await file("Has saved work"), { "saved.txt": "saved\n" }, "continue");

const outside = await agent.post(`/cards/${await file("Held by an outside agent")}/claim`);
commitFiles(outside.workspace.path, { "committed.txt": "committed\n" });
writeFiles(outside.workspace.path, { "staged.txt": "staged\n" });
git(outside.workspace.path, "add", "staged.txt");
writeFiles(outside.workspace.path, { "outside.txt": "outside\n" });

const personal = await owner.post(`/cards/${await file("Held by a person")}/claim`);
writeFiles(personal.workspace.path, adding("personal"));

const finish = 'echo "grep -q begun begun.txt" > tests/begun.sh';
await server.addAgent("script", `if [ -e begun.txt ]; then ${finish}; else echo begun > begun.txt; sleep 20; fi`);
const dispatched = await owner.post(`/cards/${await file("In mid-turn")}/claim`, { agent: "script" });
await eventually(() => existsSync(join(dispatched.workspace.path, "begun.txt")));
await server.stop("SIGKILL");

writeFileSync(join(root, "held.json"), JSON.stringify({ token: agent.token, outside: outside.workspace.path }));
for (const name of ["checks", "server.json", "server.lock"])
  rmSync(join(dataDir, name), { recursive: true, force: true });
movePaths(root, root, storedAt);
create(
  { file: join(storedFolder, version, storedFiles.live), cwd: root, gzip: true, sync: true, portable: true },
  readdirSync(root),
);
