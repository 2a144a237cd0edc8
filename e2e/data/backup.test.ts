import { randomBytes } from "node:crypto";
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { constants } from "node:os";
import { join } from "node:path";
import Sqlite from "libsql";
import { beforeAll, expect, onTestFinished, test } from "vitest";
import { cli } from "../doors/support";
import { mountSmallDisk } from "../faults/support/disk";
import { type Client, clientOf, eventually } from "../support/client";
import { useServer } from "../support/fixture";
import { git, makeRepository, ownRepository, writeFiles } from "../support/repository";
import { startServer } from "../support/server";
import { temporaryFolder } from "../support/temporary";
import { adding, all, altered, contentOf, exported, land, load, project, replacing, saved } from "./support";

const app = useServer();
const run = cli({});
const file = join(temporaryFolder("backups"), "backup.tar.gz");
const acknowledged: string[] = [];
let agent: Client;
let repo: string;
let own: Awaited<ReturnType<typeof contentOf>>;

async function serving(dataDir: string) {
  const server = await startServer({ dataDir });
  onTestFinished(() => server.stop());
  return server;
}

beforeAll(async () => {
  const { dataDir } = app.server;
  const { checks, scope, files } = project;
  const folder = join(dataDir, "projects", "own");
  writeFiles(folder, files);
  writeFiles(join(dataDir, "sample"), {
    ...adding("script"),
    "agent.sh": 'cp -R "$(dirname "$0")/tests" "$(dirname "$0")/script.txt" .',
  });
  mkdirSync(join(dataDir, "scratch/LOAD-1"), { recursive: true });
  symlinkSync("/bin/sh", join(dataDir, "scratch/LOAD-1/shell"));
  repo = makeRepository(files);
  agent = await app.server.addAgent("ada");
  await app.server.addAgent("script", `sh '${dataDir}/sample/agent.sh'`);
  await app.goal({ objective: "Own", workspace: { repo: folder }, checks, scope });
  await app.goal({ objective: "Theirs", workspace: { repo }, checks, scope });
  await app.goal({ objective: "Load" });
  await land(app.owner, agent, "OWN", "two");
  own = await contentOf(app.owner, "OWN");

  let writing = true;
  const write = async () => {
    while (writing) acknowledged.push((await app.owner.post("/goals/LOAD/cards", { title: "Busy" })).key);
  };
  const writers = Array.from({ length: 4 }, write);
  await eventually(() => acknowledged.length > 50);
  const before = acknowledged.length;
  const backup = await run(["backup", file, "--data", dataDir]);
  writing = false;
  await Promise.all(writers);
  expect(backup.stdout).toMatch(/^Saved/);
  expect(acknowledged.length).toBeGreaterThan(before + 4);
  acknowledged.length = before;
  await land(app.owner, agent, "THEIRS", "later");
});

test("a backup made under load restores into a new folder, which works without touching the old one", async () => {
  expect(statSync(file).mode & 0o077).toBe(0);
  const dataDir = join(temporaryFolder("restored"), "a new 文件夹");
  expect((await run(["restore", file, "--data", dataDir])).stdout).toContain(`loopboard serve --data '${dataDir}'`);
  const { owner, url } = await serving(dataDir);

  const keys = (await all(owner, "/goals/LOAD/cards")).map(({ key }) => key);
  expect(keys).toEqual(keys.map((_, index) => `LOAD-${index + 1}`));
  expect(acknowledged.filter((key) => !keys.includes(key))).toEqual([]);
  const restored = await contentOf(owner, "OWN");
  expect({ ...restored, events: restored.events.slice(0, -1) }).toEqual(own);
  expect(readlinkSync(join(dataDir, "scratch/LOAD-1/shell"))).toBe("/bin/sh");

  const original = await app.owner.get("/goals/OWN");
  const refs = git(original.repository, "for-each-ref");
  writeFileSync(join(app.server.dataDir, "sample/agent.sh"), "exit 1");
  await owner.post("/goals/OWN/cards", { title: "By script" });
  await owner.post("/cards/OWN-2/claim", { agent: "script" });
  expect((await owner.card("OWN-2", "done")).grade).toBe("proven");
  const merge = await owner.post("/goals/OWN/merge");
  await owner.post(`/gates/${merge.key}/answer`, { option: "approve" });
  await eventually(() => existsSync(join(dataDir, "projects/own/script.txt")));
  expect(git(original.repository, "for-each-ref")).toBe(refs);
  expect(existsSync(join(app.server.dataDir, "projects/own/script.txt"))).toBe(false);

  // The original has used this card's key and fence in the same repository since.
  const theirs = await app.owner.get("/goals/THEIRS");
  const landed = await land(owner, clientOf(url, agent.token), "THEIRS", "instead");
  expect(landed).toMatchObject({ key: "THEIRS-1", verdict: { files: ["instead.txt", "tests/instead.sh"] } });
  expect(git(repo, "rev-parse", theirs.branch)).toBe(theirs.tip);
});

test("a backup that is damaged, foreign or newer is refused before anything is stopped or moved", async () => {
  const backup = readFileSync(file);
  const outside = temporaryFolder("outside");
  const links = [
    { path: "runs/out", target: outside },
    { path: "runs/out/in", target: "x" },
  ];
  const cases: [Buffer, RegExp][] = [
    [backup.subarray(0, -10), /damaged or cut short/],
    [randomBytes(1000), /did not make it/],
    [
      altered(backup, (folder) => writeFileSync(join(folder, "loopboard.db"), randomBytes(9000))),
      /database cannot be read/,
    ],
    [
      altered(backup, (folder) =>
        new Sqlite(join(folder, "loopboard.db")).exec("UPDATE _prisma_migrations SET migration_name = 'later'"),
      ),
      /newer Loopboard/,
    ],
    [
      altered(backup, (folder) =>
        new Sqlite(join(folder, "loopboard.db")).exec("UPDATE Event SET type = 'later' WHERE seq = 2"),
      ),
      /newer Loopboard/,
    ],
    [
      altered(backup, (folder) => {
        mkdirSync(join(folder, "runs"), { recursive: true });
        replacing("manifest.json", '"links": [', `"links": [${JSON.stringify(links).slice(1, -1)},`)(folder);
      }),
      /runs\/out\/in, which has no place/,
    ],
  ];
  const { dataDir } = app.server;
  const names = readdirSync(dataDir);
  for (const [content, cause] of cases) {
    const { stderr, exitCode } = await run(["restore", saved(content), "--data", dataDir, "--stop"]);
    expect([stderr, exitCode]).toEqual([expect.stringMatching(cause), 2]);
  }
  expect([readdirSync(dataDir), readdirSync(outside)]).toEqual([names, []]);
  expect((await app.owner.get("/health")).status).toBe("ok");

  const home = temporaryFolder("home");
  mkdirSync(join(home, "projects"));
  expect((await run(["restore", file, "--data", home])).stderr).toMatch(/not a data folder/);
  expect((await run(["backup", "--data", home], { cwd: outside })).stderr).toMatch(/no Loopboard data/);
  expect((await run(["backup", file, "--data", dataDir])).stderr).toMatch(/exists/);
  expect((await run(["backup", `${outside}/nightly/`, "--data", dataDir])).stderr).toMatch(/no folder .*nightly/);
});

test("--stop signals no process where the server runs in another container", async () => {
  const { dataDir } = app.server;
  const record = readFileSync(join(dataDir, "server.json"), "utf8");
  writeFileSync(join(dataDir, "server.json"), JSON.stringify({ ...JSON.parse(record), machine: "elsewhere" }));
  expect((await run(["restore", file, "--data", dataDir, "--stop"])).stderr).toMatch(/Stop it there/);
  writeFileSync(join(dataDir, "server.json"), record);
});

test.for(["a link", "a mount point"])("artifacts/ can be %s, for a restore and a load", async (kind, { skip }) => {
  const dataDir = temporaryFolder("sharing");
  const artifacts = join(dataDir, "artifacts");
  if (kind === "a link") symlinkSync(temporaryFolder("shared"), artifacts);
  else onTestFinished((mountSmallDisk(artifacts) ?? skip()).unmount);
  writeFileSync(join(artifacts, "earlier"), "earlier");
  const place = () => [realpathSync(artifacts), statSync(artifacts).dev];
  const before = place();
  const { replaced } = JSON.parse((await run(["restore", file, "--data", dataDir, "--json"])).stdout);
  expect([place(), readdirSync(artifacts)]).toEqual([before, ["OWN"]]);
  expect(readFileSync(join(replaced, "artifacts/earlier"), "utf8")).toBe("earlier");
  const server = await serving(dataDir);
  expect((await contentOf(server.owner, "OWN")).artifacts).toEqual(own.artifacts);
  expect((await load(server, await exported(server, "OWN"), { key: "AGAIN" })).status).toBe(201);
});

test("a goal that goes on from a new branch keeps its earlier turns", async () => {
  const [later, dataDir] = [join(temporaryFolder("later"), "backup.tar.gz"), temporaryFolder("branched")];
  await run(["backup", later, "--data", app.server.dataDir]);
  await run(["restore", later, "--data", dataDir]);
  const restored = await serving(dataDir);
  const [was, is] = [await app.owner.get("/goals/THEIRS"), await restored.owner.get("/goals/THEIRS")];
  expect(is.branch).not.toBe(was.branch);
  const turn = (server, goal) => git(ownRepository(server, goal), "rev-parse", `refs/${goal.branch}/turns/THEIRS-1/1`);
  expect(turn(restored, is)).toBe(turn(app.server, was));
});

test("over a running server it needs --stop, and keeps what it replaces; with no server, a backup still works", async () => {
  const { dataDir } = app.server;
  const theirs = await app.owner.get("/goals/THEIRS");
  expect((await run(["restore", file, "--data", dataDir])).stderr).toMatch(/is using .* Add --stop/);
  const { stopped, replaced } = JSON.parse(
    (await run(["restore", file, "--data", dataDir, "--stop", "--json"])).stdout,
  );
  expect(stopped).toBe(app.server.url);
  expect(
    await eventually(
      () => app.server.process.exitCode,
      (code) => code !== null,
    ),
  ).toBe(0);

  const cold = temporaryFolder("cold");
  expect((await run(["backup", cold, "--data", replaced])).exitCode).toBe(0);
  const elsewhere = temporaryFolder("elsewhere");
  await run(["restore", join(cold, readdirSync(cold)[0]), "--data", elsewhere]);
  const [back, kept] = await Promise.all([serving(dataDir), serving(elsewhere)]);
  expect(await all(back.owner, "/goals/THEIRS/cards")).toEqual([]);
  expect((await kept.owner.get("/cards/THEIRS-1")).grade).toBe("proven");
  expect((await kept.owner.get("/goals/OWN")).repository).toContain(elsewhere);
  expect((await back.owner.get("/goals/THEIRS")).branch).not.toBe(theirs.branch);
  expect(git(repo, "rev-parse", theirs.branch)).toBe(theirs.tip);
});

test.runIf(process.platform === "linux")("Ctrl-C leaves no unpacked copy behind", async () => {
  const { dataDir, process: server } = await serving(temporaryFolder("interrupted"));
  const drafts = () => readdirSync(dataDir).filter((name) => name.startsWith(".restoring-"));
  // A suspended server does not stop, so the restore waits with its copy in place.
  server.kill("SIGSTOP");
  try {
    const restoring = run(["restore", file, "--data", dataDir, "--stop"]);
    // Other signals may be pending beside it: SIGCHLD, if the server's trial of the sandbox ends meanwhile.
    const pending = () => BigInt(`0x${/ShdPnd:\s+(\w+)/.exec(readFileSync(`/proc/${server.pid}/status`, "utf8"))[1]}`);
    const isAskedToStop = () => pending() & (1n << BigInt(constants.signals.SIGTERM - 1));
    await eventually(isAskedToStop);
    expect(drafts()).toHaveLength(1);
    restoring.kill("SIGINT");
    expect((await restoring).signal).toBe("SIGINT");
    expect(drafts()).toEqual([]);
  } finally {
    server.kill("SIGCONT");
  }
});

test("on PostgreSQL it saves the files only, and says to use pg_dump", async () => {
  const only = join(temporaryFolder("files"), "files.tar.gz");
  const onPostgres = cli({ LOOPBOARD_DATABASE_URL: "postgresql://unused" });
  expect((await onPostgres(["backup", only, "--data", app.server.dataDir])).stdout).toMatch(/files only.*pg_dump/);
  expect((await run(["restore", only, "--data", app.server.dataDir])).stderr).toMatch(/holds no database/);
  const dataDir = temporaryFolder("files");
  expect((await run(["restore", only, "--data", dataDir])).stdout).toMatch(/pg_dump/);
  expect(readdirSync(dataDir).filter((name) => name !== "server.lock")).toEqual([
    "artifacts",
    "projects",
    "repositories",
    "restored-from",
    "sample",
    "scratch",
  ]);
});
