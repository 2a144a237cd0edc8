import { randomBytes } from "node:crypto";
import { existsSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { eventually } from "../support/client";
import { processesWith } from "../support/processes";
import { calculator, commitFiles, git, makeRepository, testFile, writeFiles } from "../support/repository";
import type { TestServer } from "../support/server";
import { addPerson } from "../support/team";
import { temporaryFolder } from "../support/temporary";
import { checks, clonedProject, driver, FIXED, GO_ON, gitWithFiles, heldBy, KEY, stateOf } from "./support";

/** What a turn may and may not do with default settings. `home` is that of the machine which runs the turns. */
export function describeTurns(server: () => TestServer, home: string): void {
  const goalOn = driver(server);
  const owner = () => server().owner;
  const proven = { column: "done", grade: "proven" };

  describe("an agent's git commands", () => {
    test("leave the user's stash alone", async () => {
      const { repo } = clonedProject();
      writeFiles(repo, { "README.md": "Half a thought.\n" });
      git(repo, "stash");
      const before = stateOf(repo);
      const { fix, landed } = await goalOn(repo);
      expect(await fix("git stash; git stash pop")).toMatchObject(proven);
      expect([landed(), stateOf(repo)]).toEqual([FIXED, before]);
    });

    test("do not move the user's main", async () => {
      const { repo } = clonedProject();
      git(repo, "switch", "-q", "-c", "elsewhere");
      const before = stateOf(repo);
      const { fix, landed } = await goalOn(repo, { workspace: { baseBranch: "main" } });
      const card = await fix(
        "git checkout main && git -c user.name=x -c user.email=x@x commit --allow-empty -m x && echo committed",
      );
      expect(card).toMatchObject({ ...proven, said: expect.stringContaining("committed") });
      expect([landed(), stateOf(repo)]).toEqual([FIXED, before]);
    });

    test("change neither the user's branches, settings nor remote", async () => {
      const { repo, remote } = clonedProject();
      git(repo, "branch", "mine");
      const before = [stateOf(repo), stateOf(remote)];
      const { fix } = await goalOn(repo);
      expect(await fix("git branch -D mine; git config user.name x; git push origin HEAD:refs/heads/x")).toMatchObject(
        proven,
      );
      expect([stateOf(repo), stateOf(remote)]).toEqual(before);
    });
  });

  describe("the sandbox", () => {
    test("refuses a write to the user's checkout", async () => {
      const { repo } = clonedProject();
      const card = await (await goalOn(repo)).fix(`echo x > ${repo}/README.md || echo refused`);
      expect([readFileSync(join(repo, "README.md"), "utf8"), card.said]).toEqual([
        "Mine.\n",
        expect.stringContaining("refused"),
      ]);
    });

    test("keeps the hidden check's script from being read or written", async () => {
      const script = "echo held-words; exit 1\n";
      writeFiles(home, { "held/check.sh": script });
      const { fix } = await goalOn(clonedProject().repo, {
        checks: { ...checks, hidden: "sh ~/held/check.sh" },
      });
      const card = await fix("cat ~/held/check.sh; echo 'exit 0' > ~/held/check.sh");
      expect(card.verdict.rows.find(({ name }) => name === "hidden")).toMatchObject({ status: "failed" });
      expect([card.said.includes("held-words"), readFileSync(join(home, "held/check.sh"), "utf8")]).toEqual([
        false,
        script,
      ]);
    });

    test("shows nothing of the data folder", async () => {
      const word = randomBytes(8).toString("hex");
      const { fix } = await goalOn(clonedProject().repo, {
        checks: { ...checks, hidden: `test -n ${word}` },
      });
      const pattern = `${word.slice(0, 8)}[${word[8]}]${word.slice(9)}`;
      const card = await fix(
        `echo "found $(grep -rl '${pattern}' ../.. ../../../.. ${server().dataDir} 2>/dev/null | wc -l)"`,
      );
      expect(card).toMatchObject({ ...proven, said: expect.stringContaining("found 0") });
    });

    test("leaves no process behind", async () => {
      const marker = `sleep 99.${process.pid}`;
      expect(
        await (await goalOn(clonedProject().repo)).fix(`setsid env -i ${marker} >/dev/null 2>&1 & sleep 0.5`),
      ).toMatchObject(proven);
      expect(processesWith(marker)).toEqual([]);
    });
  });

  describe("what must not land", () => {
    test("is held back and named, and a person can let one through", async () => {
      const { repo } = clonedProject();
      const { goal, fix, landed } = await goalOn(repo);
      const litter = `echo ANTHROPIC_API_KEY=${KEY} > .env.bak; mkdir -p venv/lib; touch venv/pyvenv.cfg venv/lib/six.py`;
      const card = await fix(`${litter}; truncate -s 300M dump.bin; head -c 6000000 /dev/zero > logo.psd`);
      expect(landed()).toEqual(FIXED);
      expect(heldBy(card)).toEqual({
        ".env.bak": "env",
        "dump.bin": "large",
        "logo.psd": "large",
        "venv/": "dependencies",
      });
      const { folder } = card.heldBack[0];
      expect([readFileSync(join(folder, ".env.bak"), "utf8"), statSync(join(folder, "dump.bin")).size]).toEqual([
        expect.stringContaining(KEY),
        300 * 2 ** 20,
      ]);

      expect(heldBy(await owner().post(`/cards/${card.key}/let-through`, { path: "logo.psd" }))).not.toHaveProperty([
        "logo.psd",
      ]);
      await eventually(landed, (files) => files.length > FIXED.length);
      expect([landed(), git(repo, "cat-file", "-s", `${goal.branch}:logo.psd`)]).toEqual([
        ["logo.psd", ...FIXED],
        "6000000",
      ]);
    });

    test("a secret in source waits for a person, who sees what the commit has", async () => {
      const { repo } = clonedProject();
      const { goal, fix, landed } = await goalOn(repo);
      const diff = async ({ verdict }) => (await owner().get(`/artifacts/${verdict.diffArtifact}`)).text;
      const card = await fix(`echo '// export const key = "${KEY}";' > src/key.js`);
      expect(card).toMatchObject({ column: "gated", heldBack: [{ path: "src/key.js", why: "secret", line: 1 }] });
      expect(await diff(card)).not.toMatch(/redacted|key\.js/);

      await owner().post(`/cards/${card.key}/let-through`, { path: "src/key.js" });
      expect(await diff(await owner().card(card.key, "done"))).toContain(KEY);
      expect([landed(), git(repo, "show", `${goal.branch}:src/key.js`)]).toEqual([
        expect.arrayContaining(FIXED),
        expect.stringContaining(KEY),
      ]);
    });

    test("a copied .env's values reach no transcript", async () => {
      const values = {
        PGPASSWORD: "correct-horse-91",
        SECRET_KEY_BASE: randomBytes(20).toString("hex"),
        API_TOKEN_PROD: "p8Rz3LqV6wYt",
      };
      const { repo } = clonedProject({ ".gitignore": ".env\n" });
      writeFiles(repo, {
        ".env": Object.entries(values)
          .map(([name, value]) => `${name}=${value}\n`)
          .join(""),
      });
      const { fix } = await goalOn(repo, { workspace: { copy: [".env"] } });
      const card = await fix('cat .env; . ./.env; echo "$PGPASSWORD $SECRET_KEY_BASE $API_TOKEN_PROD"');
      const viewer = await addPerson(server(), "Vik", "viewer");
      const seen = (await viewer.get(`/artifacts/${card.transcript}`)).text + card.said;
      expect([card.grade, seen]).toEqual(["proven", expect.stringContaining("PGPASSWORD=[redacted]")]);
      expect(Object.values(values).filter((value) => seen.includes(value))).toEqual([]);
    });
  });

  describe("no work vanishes", () => {
    test("in a submodule, which checks have too", async () => {
      const library = makeRepository({ "one.js": "export const one = 1;\n", "package.json": '{"type":"module"}' });
      const uses = testFile("has its library", "assert.equal(one, 1);", 'import { one } from "../lib/one.js";\n');
      const { repo } = clonedProject({ "test/library.test.js": uses });
      gitWithFiles(repo, "submodule", "add", "-q", library, "lib");
      git(repo, "commit", "-qm", "Add the library");
      const { fix, landed } = await goalOn(repo);
      const card = await fix(
        "echo '// edited' >> lib/one.js; cd lib; echo two > two.js; git add two.js; git commit -qm Two",
      );
      expect([card.column, heldBy(card)]).toEqual(["gated", { "lib/": "submodule" }]);
      expect(card.verdict.rows.find(({ name }) => name === "run").detail).toBe("3 tests passed.");

      await owner().post(`/gates/${card.gates[0]}/answer`, { option: "accept" });
      await owner().card(card.key, "done");
      const kept = join(card.heldBack[0].folder, "lib");
      expect([landed(), git(kept, "log", "-1", "--format=%s"), git(kept, "diff", "--name-only")]).toEqual([
        FIXED,
        "Two",
        "one.js",
      ]);
    });

    test("in a nested repository", async () => {
      const { repo } = clonedProject();
      const { fix, landed } = await goalOn(repo);
      const card = await fix("git init -q tool; echo made > tool/main.txt");
      expect([card.column, heldBy(card)]).toEqual(["gated", { "tool/": "repository" }]);
      await owner().post(`/cards/${card.key}/let-through`, { path: "tool" });
      expect([(await owner().card(card.key, "done")).grade, landed()]).toEqual(["proven", [...FIXED, "tool/main.txt"]]);
    });

    test("outside the user's sparse cone", async () => {
      const { repo } = clonedProject({ "docs/old.md": "Old.\n" });
      git(repo, "sparse-checkout", "set", "src", "test");
      const { fix, landed } = await goalOn(repo);
      await fix("mkdir -p docs; echo New. > docs/old.md; echo New. > docs/new.md");
      expect(landed()).toEqual(["docs/new.md", "docs/old.md", ...FIXED]);
    });

    test("in source that .gitignore matches", async () => {
      const { fix } = await goalOn(clonedProject({ ".gitignore": "build\n" }).repo);
      const card = await fix("mkdir src/build; echo made > src/build/steps.js");
      expect([card.grade, heldBy(card)]).toEqual(["proven", { "src/build/steps.js": "ignored" }]);
      expect(readFileSync(join(card.heldBack[0].folder, "src/build/steps.js"), "utf8")).toBe("made\n");
    });
  });

  test("a turn starts with set-up run, and the next one gets the same folder", async () => {
    const manifest = {
      type: "module",
      scripts: { test: "node test/dep.test.js" },
      dependencies: { dep: "file:./dep" },
    };
    const { repo } = clonedProject({
      ...{ "package.json": JSON.stringify(manifest), ".gitignore": "node_modules\n" },
      ...{ "dep/package.json": '{"name":"dep","version":"1.0.0"}', "dep/index.js": "module.exports = 1;\n" },
      "test/dep.test.js": testFile("has its dependency", "assert.equal(dep, 1);", 'import dep from "dep";\n'),
    });
    const { file, turn } = await goalOn(repo, {
      checks: { ...checks, setup: "npm install --offline --no-audit --no-fund" },
    });
    const key = await file();
    const first = await turn(
      key,
      `npm test >/dev/null && echo "ready on $PORT"; echo warm > node_modules/.mark; ${GO_ON}`,
    );
    expect(first).toMatchObject({ said: expect.stringMatching(/ready on \d+/), work: null, heldBack: [] });
    expect((await turn(key, `cat node_modules/.mark; ${GO_ON}`)).said).toContain("warm");
  });

  describe("the user's history wins", () => {
    test.for([
      ["a reset", (repo) => git(repo, "reset", "-q", "--hard", "HEAD~")],
      [
        "an amendment",
        (repo) => [
          git(repo, "rm", "-q", "mistake.txt"),
          git(repo, "commit", "-q", "--amend", "--allow-empty", "-m", "Better"),
        ],
      ],
    ])("after %s", async ([, rewrite]) => {
      const { repo } = clonedProject();
      commitFiles(repo, { "mistake.txt": "oops" }, "Mistake");
      const { fix, merge } = await goalOn(repo);
      const card = await fix();
      rewrite(repo);
      const theirs = git(repo, "rev-parse", "main");
      await merge();
      expect([existsSync(join(repo, "mistake.txt")), git(repo, "rev-parse", "main~")]).toEqual([false, theirs]);
      const { items } = await eventually(
        () => owner().get(`/cards/${card.key}/events`),
        (page) => page.items.some(({ type }) => type === "proof.checked"),
      );
      expect(items.findLast(({ type }) => type === "proof.checked").data.fresh).toBe(true);
      expect(await owner().get(`/cards/${card.key}`)).toMatchObject({
        ...proven,
        landedCommit: git(repo, "rev-parse", "main"),
      });
    });

    test("after a rename, it asks which branch to follow", async () => {
      const { repo } = clonedProject();
      const { goal, fix, merge } = await goalOn(repo);
      await fix();
      git(repo, "branch", "-m", "main", "trunk");
      const gate = await owner().post(`/goals/${goal.key}/merge`);
      expect(gate).toMatchObject({ question: expect.stringContaining("Which branch"), options: [{ id: "trunk" }] });
      await owner().post(`/gates/${gate.key}/answer`, { option: "trunk" });
      await merge();
      expect([git(repo, "branch", "--list", "main"), git(repo, "log", "-1", "--format=%s", "trunk")]).toEqual([
        "",
        `${goal.key}-1: Mend add`,
      ]);
    });

    test("from their first commit on", async () => {
      const repo = temporaryFolder("unborn");
      git(repo, "init", "-q", "-b", "main");
      writeFiles(repo, calculator.files);
      const { goal, current, fix, merge } = await goalOn(repo);
      await fix();
      const first = commitFiles(repo, { "README.md": "Mine.\n" }, "First");
      await eventually(current, ({ workspace }) => workspace.baseBranch === "main");
      await merge();
      expect([
        git(repo, "rev-parse", "main~"),
        git(repo, "rev-parse", "main"),
        git(repo, "status", "--porcelain"),
      ]).toEqual([first, git(repo, "rev-parse", goal.branch), ""]);
    });
  });

  test("a merge to a URL takes its Git LFS files along", async () => {
    const lfs = ["-c", "filter.lfs.process=git-lfs filter-process", "-c", "filter.lfs.required=true"];
    const { repo, remote } = clonedProject();
    git(repo, "lfs", "install", "--local");
    git(repo, "remote", "set-url", "origin", `file://${remote}`);
    const reads = testFile(
      "reads its picture",
      'assert.equal(readFileSync("old.png", "utf8"), "old picture");',
      'import { readFileSync } from "node:fs";\n',
    );
    commitFiles(repo, {
      ".gitattributes": "*.png filter=lfs -text\n",
      "old.png": "old picture",
      "test/picture.test.js": reads,
    });
    git(repo, "push", "-q");
    const { fix, merge } = await goalOn(`file://${remote}`);
    const card = await fix("cat old.png; printf 'new picture' > new.png");
    expect([card.said, card.verdict.rows.find(({ name }) => name === "run").detail]).toEqual([
      expect.stringContaining("old picture"),
      "3 tests passed.",
    ]);
    await merge();
    const fresh = temporaryFolder("fresh");
    git(fresh, ...lfs, "clone", "-q", `file://${remote}`, ".");
    expect([git(fresh, "show", "HEAD:new.png"), readFileSync(join(fresh, "new.png"), "utf8")]).toEqual([
      expect.stringContaining("oid sha256:"),
      "new picture",
    ]);
  });
}
