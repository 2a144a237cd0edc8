import { execSync } from "node:child_process";
import { describe, expect, test } from "vitest";
import { eventually } from "../support/client";
import { useServer } from "../support/fixture";
import { agentThatWrites, calculator, commitFiles, git, writeFiles } from "../support/repository";
import { checks, clonedProject, driver, FIXED, GO_ON, heldBy, KEY } from "./support";

const app = useServer();
const goalOn = driver(() => app.server);
const mend = agentThatWrites(calculator.fix, calculator.done);
const withSetUp = (setup) => ({ checks: { ...checks, setup } });

describe.concurrent("an agent that", () => {
  test("moves tracked files which would be held back as new ones lands them all", async () => {
    const files = {
      "model.bin": "x".repeat(6e6),
      ".env.test": "MODE=test\n",
      "kept.log": "x\n",
      "node_modules/a.js": "a\n",
    };
    const { repo } = clonedProject(
      Object.fromEntries(Object.entries(files).map(([name, text]) => [`old/${name}`, text])),
    );
    commitFiles(repo, { ".gitignore": "*.log\n" });
    const { goal, fix } = await goalOn(repo);
    expect(await fix("mv old new; mv new/model.bin new/weights.bin")).toMatchObject({ grade: "proven", heldBack: [] });
    expect(git(repo, "ls-tree", "-r", "--name-only", `${goal.branch}:new`).split("\n")).toEqual([
      ".env.test",
      "kept.log",
      "node_modules/a.js",
      "weights.bin",
    ]);
  });

  test.for(["git checkout -q main", "git bisect start HEAD main~2", "git checkout -q -b other main"])(
    "ends after %s keeps the card's earlier work",
    async (command) => {
      const { repo } = clonedProject();
      for (const text of ["1", "2"]) commitFiles(repo, { "count.txt": text });
      const { file, turn, landed } = await goalOn(repo);
      const key = await file();
      await turn(key, `echo precious > NOTES.md; ${GO_ON}`);
      expect(await turn(key, `${command}; ${mend}`)).toMatchObject({ grade: "proven", heldBack: [] });
      expect(landed()).toEqual(["NOTES.md", ...FIXED]);
    },
  );

  test("resets the card's earlier work away can still get it back", async () => {
    const { file, turn } = await goalOn(clonedProject().repo);
    const key = await file();
    await turn(key, `echo precious > NOTES.md; ${GO_ON}`);
    const { heldBack } = await turn(key, `git reset -q --hard main; ${GO_ON}`);
    expect(heldBack).toMatchObject([{ why: "aside" }]);
    expect((await turn(key, `test -e NOTES.md || git show ${heldBack[0].path}:NOTES.md; ${GO_ON}`)).said).toContain(
      "precious",
    );
  });

  test("amends the user's last commit meets no conflict", async () => {
    const { repo } = clonedProject({ "src/add.js": "export const add = (a) => a;\n" });
    commitFiles(repo, { "src/add.js": calculator.files["src/add.js"] });
    const { file, turn } = await goalOn(repo);
    expect((await turn(await file(), `${mend}; git add -A; git commit -q --amend --no-edit`)).grade).toBe("proven");
  });

  test.for([
    ["makes its repository anew", "rm -rf .git; git init -q; git add -A"],
    ["stashes what set-up made", "git stash -uq; git stash pop -q"],
    ["touches files that are older than their attributes", "touch run.bat old.png"],
  ])("%s lands only its own edits", async ([, command]) => {
    const { repo } = clonedProject({
      "sample.log": "x\n",
      "run.bat": "a\r\nb\r\n",
      "old.png": "picture",
      "yarn.lock": "1\n",
    });
    writeFiles(repo, { ".gitignore": "*.log\n", ".gitattributes": "*.bat text eol=crlf\n*.png filter=lfs -text\n" });
    git(repo, "add", ".gitignore", ".gitattributes");
    git(repo, "commit", "-qm", "Rules");
    const { fix, landed } = await goalOn(repo, withSetUp("echo 2 > yarn.lock; echo made > made.txt"));
    expect([(await fix(command)).grade, landed()]).toEqual(["proven", FIXED]);
  });

  test("cleans its folder has its dependencies again in the next turn", async () => {
    const { repo } = clonedProject({ ".gitignore": "node_modules\n" });
    const { file, turn } = await goalOn(repo, withSetUp("mkdir -p node_modules; echo installed > node_modules/a.js"));
    const key = await file();
    await turn(key, `git clean -fdxq; ${GO_ON}`);
    expect((await turn(key, `cat node_modules/a.js; ${GO_ON}`)).said).toContain("installed");
  });

  test("adds a dependency lands the lockfile that set-up then writes", async () => {
    const manifest = (dependencies) => JSON.stringify({ name: "sums", type: "module", dependencies });
    const install = "npm install --offline --no-audit --no-fund";
    const { repo } = clonedProject({
      "package.json": manifest({}),
      ".gitignore": "node_modules\n",
      "dep/package.json": '{"name":"dep","version":"1.0.0"}',
    });
    execSync(install, { cwd: repo });
    commitFiles(repo, {});
    const { file, turn } = await goalOn(repo, withSetUp(install));
    const key = await file();
    await turn(key, `echo '${manifest({ dep: "file:./dep" })}' > package.json; ${GO_ON}`);
    expect((await turn(key, mend)).verdict.files).toEqual(["package-lock.json", "package.json", ...FIXED]);
  });
});

describe.concurrent("a secret", () => {
  test("in a file that the proof needs waits for a person, and is no failure", async () => {
    const { fix, openGates } = await goalOn(clonedProject().repo);
    const path = "test/sum.test.js";
    const card = await fix("true", { ...calculator.fix, [path]: `// ${KEY}\n${calculator.fix[path]}` });
    expect([card.column, card.failures, (await openGates())[0].context]).toEqual([
      "gated",
      0,
      expect.stringContaining(`${path}:1`),
    ]);
    await app.owner.post(`/cards/${card.key}/let-through`, { path });
    expect((await app.owner.card(card.key, "done")).grade).toBe("proven");
  });

  test("is found in Git LFS and in a large file, and a file to be encrypted does not land plain", async () => {
    const attributes = "*.ipynb filter=lfs -text\n*.secret filter=crypt\n*.txt filter=unused\n";
    const { repo } = clonedProject({ ".gitattributes": attributes, "data.csv": "x,y\n".repeat(1.5e6) });
    git(repo, "config", "filter.crypt.clean", "tr a-z n-za-m");
    const card = await (await goalOn(repo)).fix(
      `echo ${KEY} | tee demo.ipynb >> data.csv; echo plain | tee a.secret > a.txt`,
    );
    expect([card.column, heldBy(card)]).toEqual([
      "gated",
      { "data.csv": "secret", "demo.ipynb": "secret", "a.secret": "filtered" },
    ]);
  });

  test("does not come along in a folder that is let through after its card has landed", async () => {
    const { repo } = clonedProject({ ".gitignore": "build\n.env\n" });
    writeFiles(repo, { ".env": "PGPASSWORD=p8Rz3LqV6wYt9911\n" });
    const { fix, landed } = await goalOn(repo, { workspace: { copy: [".env"] } });
    const { key } = await fix(`mkdir build; echo a | tee build/a > build/b; echo ${KEY} > build/key; cp .env build`);
    expect(heldBy(await app.owner.post(`/cards/${key}/let-through`, { path: "build" }))).toEqual({
      "build/.env": "env",
      "build/key": "secret",
    });
    expect(await eventually(landed, ({ length }) => length > FIXED.length)).toEqual(["build/a", "build/b", ...FIXED]);
    await app.owner.post(`/cards/${key}/let-through`, { path: "build/key" });
    await eventually(landed, (files) => files.includes("build/key"));
    expect(landed()).not.toContain("build/.env");
  });
});

describe.concurrent("a user who", () => {
  test.for([
    ["amends", (branch) => `git merge -q ${branch}; git rm -q junk.txt; git commit -q --amend --no-edit`],
    [
      "squashes",
      (branch) => `git merge -q --squash ${branch}; git commit -q --no-edit; git rm -q junk.txt; git commit -qm Tidy`,
    ],
  ])("merges by hand and %s does not get back what they removed", async ([, commands]) => {
    const { repo } = clonedProject();
    const { goal, fix, merge } = await goalOn(repo);
    await fix("echo junk > junk.txt");
    await app.owner.patch(`/goals/${goal.key}`, { status: "paused" });
    for (const name of ["name", "email"]) git(repo, "config", `user.${name}`, "test@example.com");
    execSync(commands(goal.branch), { cwd: repo, stdio: "ignore" });
    await app.owner.patch(`/goals/${goal.key}`, { status: "active" });
    await fix("true", { "more.txt": "more\n" }, { kind: "task", check: "test -e more.txt" });
    await merge();
    expect(git(repo, "diff", "--name-only", "origin/main", "main").split("\n")).toEqual(["more.txt", ...FIXED]);
  });

  test("takes back a conflicting commit is not left with a card to merge it", async () => {
    const { repo } = clonedProject();
    const { goal, fix } = await goalOn(repo);
    await fix();
    commitFiles(repo, { "src/add.js": "export const add = (a, b) => b + a;\n" });
    await eventually(
      () => app.owner.get(`/goals/${goal.key}/cards`),
      ({ items }) => items.length === 2,
    );
    git(repo, "reset", "-q", "--hard", "HEAD~");
    expect((await app.owner.card(`${goal.key}-2`, "dropped")).dropKind).toBe("obsolete");
  });

  test("renames a tag sees the new name in a card", async () => {
    const { repo } = clonedProject();
    git(repo, "tag", "release");
    await goalOn(repo);
    git(repo, "tag", "-d", "release");
    git(repo, "tag", "release/1.0");
    expect((await (await goalOn(repo)).fix("git tag")).said).toMatch(/^release\/1.0\n/);
  });
});
