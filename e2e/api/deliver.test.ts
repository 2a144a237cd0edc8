import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { eventually } from "../support/client";
import { useServer } from "../support/fixture";
import { GitHub } from "../support/github/server";
import { calculator, commitFiles, git, makeRepository, writeFiles } from "../support/repository";
import { temporaryFolder } from "../support/temporary";

const hub = new GitHub();
const app = useServer({ env: { ...hub.env, REGISTRY_TOKEN: "a-registry-secret" } });

let workers = 0;
async function land(key, files, writeback) {
  const agent = await app.server.addAgent(`worker${++workers}`);
  const { lease, workspace } = await agent.post(`/cards/${key}/claim`);
  writeFiles(workspace.path, files);
  await agent.post(`/cards/${key}/writeback`, { fence: lease.fence, ...calculator.done, ...writeback });
  const { gates } = await app.owner.card(key, ({ column }) => column === "done" || column === "gated");
  if (gates[0]) await app.owner.post(`/gates/${gates[0]}/answer`, { option: "accept" });
  return app.owner.card(key, "done");
}

const ask = (goal, input) => app.owner.post(`/goals/${goal.key}/deliveries`, input);
const refused = async (goal, input) => (await app.owner.refused(`/goals/${goal.key}/deliveries`, input)).detail;
const approve = (gate) => app.owner.post(`/gates/${gate.key}/answer`, { option: "approve" });
const statusOf = async (gate) => (await app.owner.get(`/gates/${gate.key}`)).status;
const outcome = (goal) =>
  eventually(
    async () => (await app.owner.get(`/goals/${goal.key}`)).delivery,
    ({ status }) => status !== "running",
  );
async function deliver(goal, input) {
  await approve(await ask(goal, input));
  return outcome(goal);
}

test("a pull request carries the proof and closes the issue, and keeps what is private", async () => {
  const { repo, origin, project } = hub.checkout(calculator.files);
  const baseBranch = "it's;$(id)";
  git(repo, "checkout", "-qb", baseBranch);
  const title = "--draft `touch x` $(touch x) closes #1 for Ada's payroll in /home/ada/notes";
  const { goal, keys } = await app.goal(
    { workspace: { repo }, checks: { ...calculator.quickChecks, hidden: "test -f src/add.js # held out" } },
    { title, link: `${project.url}/issues/7` },
    { title: "Add a manual", link: "https://github.example/acme/site/issues/8" },
  );
  expect(await refused(goal, { kind: "pull_request" })).toContain(`has no branch ${baseBranch}`);
  git(repo, "push", "-q", "origin", baseBranch);
  expect(await refused(goal, { kind: "pull_request" })).toContain("Nothing has landed");
  const first = await land(keys[0], calculator.fix, { evidence: [{ text: "Ada's payroll", private: true }] });

  const gate = await ask(goal, { kind: "pull_request" });
  expect(gate).toMatchObject({ kind: "publish", blocksGoal: false });
  expect(gate.context).toContain(`$ git push origin ${first.landedCommit}:refs/heads/${goal.branch}`);
  expect(git(origin, "branch", "--list", "loopboard/*")).toBe("");
  await approve(gate);
  expect(await outcome(goal)).toMatchObject({ status: "done", detail: expect.stringMatching(/\/pull\/1$/) });
  const [{ body, base }] = project.pulls;
  expect([base, git(origin, "rev-parse", goal.branch)]).toEqual([baseBranch, first.landedCommit]);
  expect(gate.context).toContain(body);
  expect(body).toMatch(/^Fixes #7$[\s\S]*From red to green: adds two numbers/m);
  expect(body).toContain("`` --draft `touch x` $(touch x) closes #1 for [private] in [local path] ``");
  expect(body).not.toMatch(/payroll|held out|hidden: |\/tmp\//);
  expect((await app.owner.get(`/goals/${goal.key}`)).undelivered).toBe(true);

  const outdated = await ask(goal, { kind: "pull_request" });
  const ofCard = await ask(goal, { kind: "pull_request", card: keys[0] });
  const second = await land(keys[1], { "README.md": "# Sums\n" });
  expect([await statusOf(outdated), await statusOf(ofCard)]).toEqual(["withdrawn", "open"]);
  await approve(ofCard);
  await outcome(goal);
  expect(project.pulls[1]).toMatchObject({ title: expect.stringMatching(/^--draft `touch x` \$\(touch x\)/), body });
  expect(git(origin, "rev-parse", project.pulls[1].head)).toBe(first.landedCommit);

  expect((await deliver(goal, { kind: "pull_request" })).detail).toMatch(/\/pull\/1$/);
  expect(project.pulls[0].body).toContain("Fixes #7\nFixes acme/site#8");
  expect(git(origin, "rev-parse", goal.branch)).toBe(second.landedCommit);
  expect(git(repo, "status", "--porcelain")).toBe("");

  const alone = await ask(goal, { kind: "pull_request", card: keys[1] });
  expect(alone.review.cards).toMatchObject([{ key: keys[1] }]);
  expect((await app.owner.get(`/gates/${alone.key}/diff`)).files).toMatchObject([{ path: "README.md" }]);
  await app.owner.post(`/cards/${keys[1]}/move`, { column: "ready", reason: "Too short." });
  expect(await statusOf(alone)).toBe("withdrawn");
});

test("what cannot be delivered is refused with its cause", async () => {
  const { goal, key } = await app.goal({ workspace: { repo: makeRepository(calculator.files) } }, "Open");
  expect(await refused(goal, { kind: "pull_request" })).toContain("no remote named origin");
  expect(await refused(goal, { kind: "pull_request", card: key })).toContain("has landed no work");
  expect(await refused(goal, { kind: "deploy" })).toContain("no deploy command");
  expect(await refused((await app.goal()).goal, { kind: "release" })).toContain("no repository");
});

test("a release runs on the approved commit, and its question is void once the commit or the command changes", async () => {
  const { repo, origin } = hub.checkout(calculator.files);
  const command =
    'git tag v1 && git push -q origin v1 && cat src/add.js && echo "$REGISTRY_TOKEN<$LOOPBOARD_OWNER_TOKEN>"';
  const { goal } = await app.goal({ workspace: { repo }, release: { command }, deploy: { command: "true" } });
  const [release, deploy] = [await ask(goal, { kind: "release" }), await ask(goal, { kind: "deploy" })];
  expect([release.kind, deploy.kind]).toEqual(["publish", "production"]);
  expect(release.context).toBe(`In a clean checkout of ${goal.tip}:\n$ ${command}`);

  await app.owner.patch(`/goals/${goal.key}`, { deploy: { command: "echo No room >&2; exit 3" } });
  expect([await statusOf(release), await statusOf(deploy)]).toEqual(["open", "withdrawn"]);
  const commit = commitFiles(repo, { "notes.txt": "More" });
  await eventually(async () => (await statusOf(release)) === "withdrawn");
  expect((await app.owner.refused(`/gates/${release.key}/answer`, { option: "approve" })).detail).toContain(
    "withdrawn",
  );

  writeFiles(repo, { "src/add.js": "// mine\n" });
  const detail = `${calculator.files["src/add.js"]}[redacted]<>`;
  expect(await deliver(goal, { kind: "release" })).toMatchObject({ status: "done", commit, detail });
  expect(git(origin, "rev-parse", "v1")).toBe(commit);
  expect(git(repo, "worktree", "list").split("\n")).toHaveLength(1);
  expect(await deliver(goal, { kind: "deploy" })).toMatchObject({
    status: "failed",
    detail: "No room\n\nIt exited with code 3.",
  });
  const agent = await app.server.addAgent("reader");
  const seen = [await agent.get(`/goals/${goal.key}`), await agent.get(`/goals/${goal.key}/events`)];
  expect(JSON.stringify(seen)).not.toContain("exited with code");
  expect((await agent.refused(`/goals/${goal.key}/deliveries`, { kind: "deploy" })).code).toBe("forbidden");
});

test.each(["SIGKILL", "SIGTERM"] as const)("a deploy that %s cuts short runs again only when asked", async (signal) => {
  const runs = join(temporaryFolder("deploy"), "runs");
  const command = `echo run >> ${runs}; [ $(wc -l < ${runs}) -gt 1 ] || sleep 600`;
  const workspace = { repo: makeRepository(calculator.files) };
  const { goal } = await app.goal({ workspace, deploy: { command }, release: { command: "true" } });
  const other = await ask(goal, { kind: "release" });
  await approve(await ask(goal, { kind: "deploy" }));
  await eventually(() => existsSync(runs) && readFileSync(runs, "utf8"));
  expect(await statusOf(other)).toBe("withdrawn");
  expect(await refused(goal, { kind: "release" })).toContain("A deploy is under way");

  app.server = await app.server.restart(signal);
  expect(await outcome(goal)).toMatchObject({ status: "failed", detail: expect.stringContaining("was not run again") });
  expect(readFileSync(runs, "utf8")).toBe("run\n");
  expect((await deliver(goal, { kind: "deploy" })).status).toBe("done");
});

test("GitHub's issues become cards with their links, once", async () => {
  const { goal } = await app.goal();
  const project = hub.project("acme/issues", calculator.files);
  const { url } = project.fileIssue({ title: "Sums are wrong", body: "2 + 3", labels: ["bug"] });
  project.fileIssue({ title: "Add a manual" });
  const issues = `/goals/${goal.key}/issues`;
  async function importIssues(input) {
    const { filename, content } = await app.owner.post(issues, { repo: project.name, ...input });
    return (await app.owner.post(`/goals/${goal.key}/import?filename=${filename}`, content)).created;
  }
  expect(await importIssues({ label: "bug" })).toMatchObject([{ kind: "fix", body: "2 + 3", link: url }]);
  expect(await importIssues({})).toMatchObject([{ title: "Add a manual" }]);
  for (const repo of ["--web", "acme/..", "acme/calc?x=1"])
    expect((await app.owner.refused(issues, { repo })).detail).toContain("as owner/name");
  expect((await app.owner.refused(issues, { repo: "acme/none" })).detail).toContain("404: Not Found\nCheck the name");
  expect((await app.owner.refused(issues, { repo: "other.example/acme/calc" })).detail).toContain("not signed in");
  expect(hub.violations).toEqual([]);
  expect((await app.owner.refused(issues, {})).field).toBe("repo");
});

test("a merge's diff is whole or of one file, tells a rename from a new file, and ends with its question", async () => {
  const repo = makeRepository(calculator.files);
  const { goal, key } = await app.goal({ workspace: { repo } }, "Move add");
  await land(key, {
    "src/add.js": null,
    "src/加 法.js": calculator.files["src/add.js"],
    "logo.png": "\0\n",
    notes: "1\n",
  });
  const gate = await app.owner.post(`/goals/${goal.key}/merge`);
  expect(gate.review.cards).toMatchObject([{ key, title: "Move add", grade: "accepted" }]);
  const diff = `/gates/${gate.key}/diff`;
  const renamed = { path: "src/加 法.js", added: 0, removed: 0 };
  expect((await app.owner.get(diff)).files).toEqual([
    { path: "logo.png", added: 0, removed: 0 },
    { path: "notes", added: 1, removed: 0 },
    renamed,
  ]);
  expect(await app.owner.get(`${diff}?path=${encodeURIComponent(renamed.path)}`)).toMatchObject({
    files: [renamed],
    text: expect.stringContaining("rename from src/add.js"),
  });
  await app.owner.post(`/gates/${gate.key}/answer`, { option: "deny" });
  expect((await app.owner.request("GET", diff)).body.detail).toContain("not an open question");
});
