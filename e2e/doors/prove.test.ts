import { readdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { describe, expect, onTestFinished, test } from "vitest";
import { parse } from "yaml";
import { calculator, commitFiles, git, makeRepository, testFile, writeFiles } from "../support/repository";
import { bin, projectRoot, startServer } from "../support/server";
import { temporaryFolder } from "../support/temporary";
import { cli } from "./support";

const { PATH } = process.env;
const ownSetup = { "loopboard.json": JSON.stringify({ checks: calculator.quickChecks }) };
const project = (files = {}) => makeRepository({ ...calculator.files, ...ownSetup, ...files });

async function prove(cwd, args = [], env = {}) {
  return cli({ PATH, ...env })(["prove", "--base", "main", ...args], { cwd });
}

const everyFile = (folder) =>
  readdirSync(folder, { recursive: true }).map((path) => [path, statSync(join(folder, path)).ctimeMs]);

test("it proves work that is committed, staged or neither, against the merge base, and leaves no trace", async () => {
  const repo = project({ "old.txt": "old\n" });
  git(repo, "branch", "work");
  commitFiles(repo, { "later.txt": "Not the work's.\n" });
  git(repo, "checkout", "-q", "work");
  commitFiles(repo, { "notes 说明.md": "Sums.\n" });
  git(repo, "mv", "old.txt", "new.txt");
  writeFiles(repo, { ...calculator.fix, "node_modules/left/index.js": "", ".env": "MODE=local\n" });
  const [before, TMPDIR] = [everyFile(repo), temporaryFolder("tmp")];

  const { stdout, exitCode } = await prove(join(repo, "src"), ["--kind", "fix", "--json"], { TMPDIR });
  const verdict = JSON.parse(stdout);
  expect(verdict).toMatchObject({
    outcome: "passed",
    sandboxed: true,
    base: git(repo, "rev-parse", "main^"),
    files: ["new.txt", "notes 说明.md", "old.txt", "src/add.js", "test/sum.test.js"],
    provingTests: ["adds two numbers"],
    heldBack: [{ path: ".env", why: "env" }],
  });
  expect(verdict.rows.find(({ name }) => name === "cause").status).toBe("skipped");
  expect(exitCode).toBe(0);
  expect(everyFile(repo)).toEqual(before);
  expect(readdirSync(TMPDIR)).toEqual([]);
});

test("work cannot choose its own checks", async () => {
  const repo = project();
  const lenient = { "loopboard.json": '{"checks":{"test":"true"}}' };
  writeFiles(repo, { ...calculator.falseFix, ...lenient });
  const failed = await prove(repo);
  expect(failed).toMatchObject({
    exitCode: 1,
    stdout: expect.stringMatching(/^Failed\.\n.*"adds two numbers".*-1 !== 5/s),
  });
  writeFiles(repo, calculator.fix);
  const asked = await prove(repo);
  expect(asked).toMatchObject({ exitCode: 11, stdout: expect.stringContaining('checks run: "loopboard.json"') });
});

test("a document is checked as a chore, and as a task it is pointed there", async () => {
  const repo = project();
  writeFiles(repo, { "README.md": "Sums.\n" });
  expect(await prove(repo)).toMatchObject({ exitCode: 11, stdout: expect.stringContaining("--kind chore") });
  expect(await prove(repo, ["--kind", "chore"])).toMatchObject({
    exitCode: 0,
    stdout: expect.stringMatching(/^Checked/),
  });
});

test("checks that cannot run do not blame the work", async () => {
  const repo = project({ "loopboard.json": '{"checks":{"test":"no-such-runner"}}' });
  writeFiles(repo, calculator.fix);
  expect(await prove(repo)).toMatchObject({ exitCode: 5, stdout: expect.stringContaining("was not found") });
});

test("wrong input names its cause", async () => {
  const repo = project();
  const shallow = temporaryFolder("shallow");
  git(repo, "checkout", "-qb", "work");
  git(shallow, "clone", "-q", "--depth=1", `file://${repo}`, ".");
  for (const [cwd, args, cause] of [
    [temporaryFolder("plain"), [], "Run this in a git checkout"],
    [repo, ["--base", "mian"], '"mian" names no commit'],
    [repo, ["--kind", "monitor"], "Allowed choices"],
    [repo, ["--summary", join(repo, "no/such/file")], "--summary"],
    [shallow, [], "fetch-depth: 0"],
    [project({ "loopboard.json": "{" }), [], "loopboard.json on the base cannot be used"],
    [project({ "loopboard.json": '{"checks":{"tests":"true"}}' }), [], "checks.tests"],
  ]) {
    expect(await prove(cwd, args)).toMatchObject({ exitCode: 2, stderr: expect.stringContaining(cause) });
  }
});

test("a goal's set-up uses the file too", async () => {
  const server = await startServer();
  onTestFinished(() => server.stop());
  const workspace = { repo: project() };
  expect((await server.owner.post("/setup/suggest", { workspace })).checks).toEqual(calculator.quickChecks);
  const create = (more) => server.owner.post("/goals", { objective: "Sums", workspace, ...more });
  expect((await create()).checks).toEqual(calculator.quickChecks);
  expect((await create({ checks: { test: "true" } })).checks).toEqual({ test: "true" });
});

test("the GitHub Action writes the verdict to the summary, where a test's text stays text", async () => {
  const repo = project();
  const name = "``` <img src=x> ::error::";
  writeFiles(repo, { "test/odd.test.js": testFile(name, 'assert.fail("\\n````\\n# Proven");') });
  const files = temporaryFolder("runner");
  const [GITHUB_STEP_SUMMARY, GITHUB_OUTPUT] = [join(files, "summary"), join(files, "output")];
  const { run } = parse(readFileSync(join(projectRoot, "action.yml"), "utf8")).runs.steps.at(-1);
  const env = { GITHUB_ACTION_PATH: projectRoot, GITHUB_STEP_SUMMARY, GITHUB_OUTPUT, BASE: "main", KIND: "task" };
  const { stdout, exitCode } = await execa("bash", ["-eo", "pipefail", "-c", run], { cwd: repo, env, reject: false });

  expect(exitCode).toBe(1);
  expect(stdout).toMatch(/^::stop-commands::(\S+)\n.*::error::.*\n::\1::$/s);
  expect(readFileSync(GITHUB_OUTPUT, "utf8")).toBe("exit-code=1\n");
  const [, fence, text] = /^### Loopboard: Failed\n\n(`+)text\n(.*)\n\1\n$/s.exec(
    readFileSync(GITHUB_STEP_SUMMARY, "utf8"),
  );
  expect(text).toContain(name);
  expect(text).not.toContain(fence);
});

describe("the stop hook", () => {
  const programs = temporaryFolder("bin");
  symlinkSync(bin, join(programs, "loopboard"));

  function session(cwd, variables = {}) {
    const env = { PATH: `${programs}:${PATH}`, HOME: temporaryFolder("home"), ...variables };
    return async (hook_event_name) => {
      const input = JSON.stringify({ hook_event_name, session_id: "one", cwd });
      const { stdout } = await execa("sh", [join(projectRoot, "plugin/hooks/prove.sh")], {
        env,
        extendEnv: false,
        input,
      });
      return stdout ? JSON.parse(stdout) : null;
    };
  }

  test("sends failing work back three times at most, also once it is committed", async () => {
    const repo = project({ "loopboard.json": '{"checks":{"test":"test ! -e broken"}}' });
    const hook = session(repo);
    await hook("UserPromptSubmit");
    const answers = [];
    for (const attempt of "1234") {
      commitFiles(repo, { broken: attempt });
      answers.push(await hook("Stop"));
    }
    expect(answers.map(({ decision }) => decision)).toEqual(["block", "block", "block", undefined]);
    expect(answers[3].systemMessage).toMatch(/^Loopboard: Failed/);
  });

  test("asks once for a test of an untested change", async () => {
    const repo = project();
    const hook = session(repo);
    await hook("UserPromptSubmit");
    const untested = (rate) => ({ "src/tax.js": `export function tax(sum) {\n  return sum * ${rate};\n}\n` });
    writeFiles(repo, { ...calculator.fix, ...untested(0.2) });
    expect(await hook("Stop")).toMatchObject({ decision: "block", reason: expect.stringContaining("src/tax.js") });
    writeFiles(repo, untested(0.25));
    expect(await hook("Stop")).toEqual({ systemMessage: expect.stringContaining("a person has to decide") });
  });

  test("lets an agent stop that stands by its work, and tells the person", async () => {
    const repo = project({ "loopboard.json": '{"checks":{"test":"test ! -e broken"}}' });
    const hook = session(repo);
    await hook("UserPromptSubmit");
    writeFiles(repo, { broken: "" });
    expect(await hook("Stop")).toMatchObject({ decision: "block" });
    expect(await hook("Stop")).toEqual({ systemMessage: expect.stringMatching(/^Loopboard: Failed/) });
    // The next answer changes nothing, so the broken checkout is not its doing.
    await hook("UserPromptSubmit");
    expect(await hook("Stop")).toBeNull();
  });

  test("says nothing of a switch of branch, outside a repository, or in a turn of the board's", async () => {
    const repo = project();
    git(repo, "checkout", "-qb", "theirs");
    writeFiles(repo, calculator.falseFix);
    git(repo, "add", "-A");
    const identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"];
    const env = { GIT_COMMITTER_DATE: "2020-01-01T00:00:00Z" };
    await execa("git", [...identity, "commit", "-qm", "Theirs"], { cwd: repo, env });
    git(repo, "checkout", "-q", "main");
    const [switching, outside] = [session(repo), session(temporaryFolder("plain"))];
    const dispatched = session(repo, { LOOPBOARD_CARD: "G-1" });
    for (const hook of [switching, outside, dispatched]) expect(await hook("UserPromptSubmit")).toBeNull();
    git(repo, "checkout", "-q", "theirs");
    for (const hook of [switching, outside]) expect(await hook("Stop")).toBeNull();
    writeFiles(repo, { "more.txt": "" });
    expect(await dispatched("Stop")).toBeNull();
  });
});
