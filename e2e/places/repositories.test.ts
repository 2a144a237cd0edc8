import { execFileSync } from "node:child_process";
import { existsSync, lstatSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { cli } from "../doors/support";
import { eventually } from "../support/client";
import { useServer } from "../support/fixture";
import { GitHub } from "../support/github/server";
import { calculator, commitFiles, git, makeRepository, writeFiles } from "../support/repository";
import { startServer } from "../support/server";
import { temporaryFolder } from "../support/temporary";
import { checks, clonedProject, driver, FIXED, gitWithFiles, heldBy } from "./support";

const hub = new GitHub();
const app = useServer({ env: hub.env });
const goalOn = driver(() => app.server);
const proven = { column: "done", grade: "proven" };
const below = (folder, files) =>
  Object.fromEntries(Object.entries(files).map(([path, text]) => [`${folder}/${path}`, text]));
const writeBack = (continuation) =>
  `echo '${JSON.stringify({ summary: "Worked.", continuation })}' > "$LOOPBOARD_WRITEBACK"`;

describe.concurrent("repositories as people have them", () => {
  test("a package inside a monorepo is worked on and checked from its own folder", async () => {
    const manifest = '{"name":"calc","type":"module","scripts":{"test":"node --test"}}';
    const repo = makeRepository({
      ...below("packages/calc", { ...calculator.files, "package.json": manifest }),
      ...{ "package.json": '{"workspaces":["packages/*"]}', ".gitignore": "node_modules\n.env\n" },
      "packages/other/test/red.test.js": "throw new Error('Not this goal\\'s');\n",
    });
    const workspace = { repo: join(repo, "packages/calc"), copy: [".env"] };
    writeFiles(workspace.repo, { ".env": "MODE=test\n" });
    const suggested = await app.owner.post("/setup/suggest", { workspace });
    const { fix, landed, merge } = await goalOn(workspace.repo, {
      workspace,
      checks: suggested.checks,
      scope: { ...suggested.scope, protect: ["README.md"] },
    });
    const card = await fix("pwd; cat .env");
    expect(card).toMatchObject({ ...proven, said: expect.stringMatching(/packages\/calc\nMODE=test/) });
    expect([landed(), card.verdict.files]).toEqual(Array(2).fill(FIXED.map((path) => `packages/calc/${path}`)));

    const stray = await fix("echo x > ../other/note.txt; echo x > README.md", {}, { kind: "task" });
    expect(stray.verdict.rows[0].detail).toBe(
      `Outside the goal's folder: "../other/note.txt". Protected by the goal: "README.md".`,
    );
    await merge();
    expect(readFileSync(join(workspace.repo, "src/add.js"), "utf8")).toBe(calculator.fix["src/add.js"]);
  });

  test.for([
    ["shallow", "--depth=1"],
    ["partial", "--filter=blob:none"],
    ["treeless", "--filter=tree:0"],
  ])("a %s clone", async ([, flag]) => {
    const { repo: source, remote } = clonedProject();
    git(remote, "config", "uploadpack.allowFilter", "true");
    const publish = (text) => [commitFiles(source, { "README.md": text }), git(source, "push", "-q")];
    publish("Second.\n");
    const repo = temporaryFolder("clone");
    git(repo, "clone", "-q", flag, `file://${remote}`, ".");
    const { fix, merge } = await goalOn(repo);
    expect(await fix("git log -1 --format=%s && git status --short && echo works")).toMatchObject({
      ...proven,
      said: expect.stringContaining("Change files\nworks"),
    });
    for (const text of ["Third.\n", "Fourth.\n"]) publish(text);
    git(repo, "pull", "-q");
    await merge();
    expect(["README.md", "src/add.js"].map((path) => readFileSync(join(repo, path), "utf8"))).toEqual([
      "Fourth.\n",
      calculator.fix["src/add.js"],
    ]);
  });

  test("submodules that the user never checked out are fetched, nested ones too, and a new pointer can be let through", async () => {
    const inner = makeRepository({ "deep.txt": "deep\n" });
    const library = makeRepository({ "one.txt": "one\n" });
    const { repo: source } = clonedProject();
    for (const [parent, child, path] of [
      [library, inner, "inner"],
      [source, library, "lib"],
    ]) {
      gitWithFiles(parent, "submodule", "add", "-q", child, path);
      git(parent, "commit", "-qm", "Add a submodule");
    }
    const { goal, fix, current } = await goalOn(`file://${source}`, {
      checks: { ...checks, entry: "grep -q deep lib/inner/deep.txt" },
    });
    const card = await fix("git status --short; cd lib; echo two > one.txt; git commit -qam Two; git rev-parse HEAD");
    expect(heldBy(card)).toEqual({ "lib/": "submodule" });
    await app.owner.post(`/cards/${card.key}/let-through`, { path: "lib/" });
    expect(await app.owner.card(card.key, "done")).toMatchObject({ ...proven, heldBack: [] });
    expect(git((await current()).repository, "rev-parse", `${goal.branch}:lib`)).toBe(card.said.split("\n")[0]);
  });

  test("the user's own repository gets the LFS files of what lands", async () => {
    const repo = makeRepository(calculator.files);
    git(repo, "lfs", "install", "--local");
    commitFiles(repo, { ".gitattributes": "*.png filter=lfs -text\n", "old.png": "old picture" });
    const { fix, merge } = await goalOn(repo);
    expect((await fix("git status --short; cat old.png; printf 'new picture' > new.png")).said).toMatch(/^old picture/);
    await merge();
    expect([git(repo, "show", "HEAD:new.png"), readFileSync(join(repo, "new.png"), "utf8")]).toEqual([
      expect.stringContaining("oid sha256:"),
      "new picture",
    ]);
  });
});

describe.concurrent("a card's folder", () => {
  test("has no space in its path where the data folder has one", async ({ onTestFinished }) => {
    const server = await startServer({ dataDir: join(temporaryFolder("Library"), "Application Support") });
    onTestFinished(() => server.stop());
    const entry = 'case "$PWD" in *" "*) exit 1;; esac';
    const { fix } = await driver(() => server)(makeRepository(calculator.files), {
      checks: { ...checks, entry },
    });
    expect(await fix('echo "in $PWD."; git log -1 --format=%s')).toMatchObject({
      ...proven,
      said: expect.stringMatching(/^in \S+\.\nStart/),
    });
  });

  test("gets a copy of an earlier card's node_modules, and an outside agent's is ready too", async () => {
    const repo = makeRepository({ ...calculator.files, ".gitignore": "node_modules\n" });
    const setup = "mkdir -p node_modules/dep && od -An -N8 -tx1 /dev/urandom > node_modules/dep/index.js";
    const { file } = await goalOn(repo, { checks: { ...checks, setup } });
    const agent = await app.server.addAgent("outsider");
    const installed = async () =>
      join((await agent.post(`/cards/${await file()}/claim`)).workspace.path, "node_modules/dep/index.js");
    const first = await installed();
    const made = readFileSync(first, "utf8");
    writeFileSync(first, "patched by the first card");
    const second = await installed();
    expect([readFileSync(second, "utf8"), lstatSync(second).nlink]).toEqual([made, 1]);
  });

  test("whose set-up fails still gets its turn, which is told why", async () => {
    const { file, turn } = await goalOn(makeRepository(calculator.files), {
      checks: { setup: "echo No registry; false" },
    });
    const { said } = await turn(await file(), `grep -A2 'Set-up failed'; ${writeBack({ type: "continue" })}`);
    expect(said).toContain("## Set-up failed in this folder\nIts output ended with:\nNo registry");
  });

  test("cannot get a secret past the hold by naming a commit", async () => {
    const repo = makeRepository(calculator.files);
    const { file, landed } = await goalOn(repo);
    const [agent, key] = [await app.server.addAgent("namer"), await file()];
    const { workspace, lease } = await agent.post(`/cards/${key}/claim`);
    const commit = commitFiles(workspace.path, { ...calculator.fix, ".env": "A=1\n", "node_modules/x/index.js": "" });
    git(workspace.path, "reset", "-q", "--hard", "HEAD~");
    await agent.post(`/cards/${key}/writeback`, { fence: lease.fence, ...calculator.done, commit });
    expect([heldBy(await app.owner.card(key, "done")), landed()]).toEqual([
      { ".env": "env", "node_modules/": "dependencies" },
      FIXED,
    ]);
    expect((await agent.refused(`/cards/${key}/let-through`, { path: ".env" })).code).toBe("forbidden");
    await app.owner.post(`/cards/${key}/let-through`, { path: ".env" });
    await eventually(landed, (files) => files.includes(".env"));
    expect([heldBy(await app.owner.get(`/cards/${key}`)), landed()]).toEqual([
      { "node_modules/": "dependencies" },
      [".env", ...FIXED],
    ]);
  });
});

describe.concurrent("a rewritten history", () => {
  test("is not undone by work that was under way, or by work that had only been saved", async () => {
    const repo = makeRepository(calculator.files);
    commitFiles(repo, { "mistake.txt": "oops" }, "Mistake");
    const { file, turn, current, landed, merge } = await goalOn(repo);
    const [saved, held] = [await file({ kind: "task" }), await file()];
    await turn(saved, `echo note > note.txt; ${writeBack({ type: "continue" })}`);
    const agent = await app.server.addAgent("slow");
    const { workspace, lease } = await agent.post(`/cards/${held}/claim`);
    git(repo, "reset", "-q", "--hard", "HEAD~");
    await eventually(current, ({ tip }) => tip === git(repo, "rev-parse", "main"));

    writeFiles(workspace.path, calculator.fix);
    await agent.post(`/cards/${held}/writeback`, { fence: lease.fence, ...calculator.done });
    expect([(await app.owner.card(held, "done")).grade, landed()]).toEqual(["proven", FIXED]);
    expect((await turn(saved, `echo *.txt; ${writeBack({ type: "continue" })}`)).said).toBe("note.txt\n");
    await merge();
    expect(git(repo, "log", "--format=%s", "main")).not.toContain("Mistake");
  });

  test("sends a card back with its conflict, and keeps the others", async () => {
    const repo = makeRepository({ ...calculator.files, "notes.txt": "one\n" });
    commitFiles(repo, { "notes.txt": "two\n" }, "Second");
    const { fix, file, turn, landed } = await goalOn(repo);
    const clashing = await turn(
      await file({ kind: "task", check: "grep -q three notes.txt" }),
      "echo three >> notes.txt",
    );
    const other = await fix();
    writeFiles(repo, { "notes.txt": "deux\n" });
    git(repo, "commit", "-qa", "--amend", "--no-edit");
    expect(await app.owner.card(clashing.key, "ready")).toMatchObject({
      failures: 0,
      landedCommit: null,
      reason: expect.stringContaining("notes.txt"),
    });
    expect([landed(), (await app.owner.get(`/cards/${other.key}`)).column]).toEqual([FIXED, "done"]);
    const again = await turn(clashing.key, "grep -c '^<<<<<<<' notes.txt; printf 'deux\\nthree\\n' > notes.txt");
    expect(again).toMatchObject({ ...proven, said: "1\n" });
  });

  test("stops a merge that was approved before it was seen, and never brings back a card's commit that the user dropped", async () => {
    const repo = makeRepository(calculator.files);
    commitFiles(repo, { "mistake.txt": "oops" }, "Mistake");
    const { goal, fix, approve, merge, current } = await goalOn(repo);
    await fix();
    await app.owner.patch(`/goals/${goal.key}`, { status: "paused" });
    const gate = await app.owner.post(`/goals/${goal.key}/merge`);
    git(repo, "reset", "-q", "--hard", "HEAD~");
    expect(await approve(gate)).toMatchObject({
      status: "failed",
      detail: expect.stringContaining("has not taken in"),
    });
    await merge();
    expect(existsSync(join(repo, "mistake.txt"))).toBe(false);

    git(repo, "reset", "-q", "--hard", "HEAD~");
    expect((await app.owner.refused(`/goals/${goal.key}/merge`)).detail).toMatch(/Nothing has landed/);
    expect((await current()).tip).toBe(git(repo, "rev-parse", "main"));
  });

  test("replaces the commits of an open pull request", async () => {
    const { repo, origin } = hub.checkout(calculator.files);
    commitFiles(repo, { "mistake.txt": "oops" }, "Mistake");
    const { goal, fix, approve } = await goalOn(repo);
    await fix();
    const propose = async () =>
      approve(await app.owner.post(`/goals/${goal.key}/deliveries`, { kind: "pull_request" }));
    await propose();
    git(repo, "reset", "-q", "--hard", "HEAD~");
    expect((await propose()).status).toBe("done");
    expect(git(origin, "log", "--format=%s", goal.branch)).toBe(`${goal.key}-1: Mend add\nStart`);
  });
});

describe.concurrent("commits that a team can merge", () => {
  test("have the user's name and signature, the agent as a trailer, and a body that says why", async () => {
    const repo = makeRepository(calculator.files);
    const key = join(temporaryFolder("keys"), "signing");
    const settings = {
      "user.name": "Mei Lin",
      "user.email": "mei@example.com",
      "gpg.format": "ssh",
      "commit.gpgSign": "true",
      "user.signingKey": key,
    };
    for (const setting of Object.entries(settings)) git(repo, "config", ...setting);
    const { goal, fix } = await goalOn(repo);
    const card = await fix("true", calculator.fix, { body: "Totals are wrong.\n\nAssisted-by: nobody" });
    expect(card).toMatchObject({
      column: "gated",
      failures: 0,
      verdict: { summary: expect.stringContaining("could not be signed") },
    });

    execFileSync("ssh-keygen", ["-q", "-t", "ed25519", "-N", "", "-f", key]);
    await app.owner.post(`/gates/${card.gates[0]}/answer`, { option: "retry" });
    await app.owner.card(card.key, "done");
    writeFileSync(`${key}.allowed`, `mei@example.com ${readFileSync(`${key}.pub`, "utf8")}`);
    const show = (format) =>
      git(repo, "-c", `gpg.ssh.allowedSignersFile=${key}.allowed`, "log", "-1", `--format=${format}`, goal.branch);
    expect(show("%an <%ae>, %cn <%ce>, %G?")).toBe("Mei Lin <mei@example.com>, Mei Lin <mei@example.com>, G");
    expect(show("%(trailers)")).toBe(`Loopboard-Card: ${card.key}\nAssisted-by: ${card.lastAgent}`);
    expect(show("%b")).toMatch(/^Totals are wrong\..*\n\nIt subtracts\. add gives the sum\.\n\nadd now adds\./);
  });

  test("meet the user's pre-push scanner, and never one that an agent wrote", async () => {
    const { repo, origin } = hub.checkout({ ...calculator.files, ".hooks/README": "" });
    writeFileSync(join(repo, ".hooks/pre-push"), "#!/bin/sh\necho The scanner objects\ntest -e .git/content\n", {
      mode: 0o755,
    });
    commitFiles(repo, {});
    git(repo, "config", "core.hooksPath", ".hooks");
    const { goal, fix, approve } = await goalOn(repo);
    await fix("printf '#!/bin/sh\\nexit 0\\n' > .hooks/pre-push");
    const propose = async () =>
      approve(await app.owner.post(`/goals/${goal.key}/deliveries`, { kind: "pull_request" }));
    expect(await propose()).toMatchObject({ status: "failed", detail: expect.stringContaining("The scanner objects") });
    expect(git(origin, "branch", "--list", goal.branch)).toBe("");
    writeFiles(repo, { ".git/content": "" });
    expect((await propose()).status).toBe("done");
  });
});

test.concurrent("a backup holds the turns' commits", async ({ onTestFinished }) => {
  const original = await startServer();
  const { repo, remote } = clonedProject();
  const { goal, fix, file, turn } = await driver(() => original)(repo);
  await fix();
  const { key } = await turn(
    await file({ kind: "task" }),
    `echo draft > draft.txt; ${writeBack({ type: "continue" })}`,
  );
  await original.stop();
  const [backup, dataDir] = [join(temporaryFolder("backup"), "backup.tar.gz"), temporaryFolder("restored")];
  await cli({})(["backup", backup, "--data", original.dataDir]);
  await cli({})(["restore", backup, "--data", dataDir]);
  execFileSync("rm", ["-rf", original.dataDir, repo]);
  git(remote, "clone", "-q", ".", repo);

  const server = await startServer({ dataDir });
  onTestFinished(() => server.stop());
  const { workspace } = await (await server.addAgent("next")).post(`/cards/${key}/claim`);
  expect(readFileSync(join(workspace.path, "draft.txt"), "utf8")).toBe("draft\n");
  await eventually(() => git(repo, "branch", "--list", goal.branch));
  expect(git(repo, "diff", "--name-only", "main", goal.branch).split("\n")).toEqual(FIXED);
});
