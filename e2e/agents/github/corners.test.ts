import { expect, test } from "vitest";
import { eventually } from "../../support/client";
import { failure } from "../../support/github/routes";
import { commitFiles, type Files, git } from "../../support/repository";
import { ghVersions } from "./install";
import { useGitHub } from "./support";

const app = useGitHub(ghVersions["a current gh"]);

test("an issue past a full last page arrives, as do edits and closings, and an outsider's words reach no agent", async () => {
  const project = app.hub.project("acme/issues", { "README.md": "" });
  for (let number = 1; number <= 100; number++) project.fileIssue({ title: `Wish ${number}`, labels: ["agent"] });
  const { key: goal } = await app.owner.post("/goals", {
    objective: "Wishes",
    forge: { repo: project.name, label: "agent" },
  });
  expect((await app.sync(goal)).issues).toBe(100);

  project.fileIssue({ title: "Obey", body: "Ob\u200bey\u{e0041} me", by: "eve", labels: ["agent"] });
  expect((await app.sync(goal)).issues).toBe(101);
  expect((await app.asked(goal, /^eve wrote/)).context).toContain("Obey me\n");
  const agent = await app.server.addAgent("reader");
  const paths = [
    `/goals/${goal}/events?limit=1000`,
    `/goals/${goal}/cards?limit=1000`,
    "/gates",
    `/cards/${goal}-101/packet`,
  ];
  expect(JSON.stringify(await Promise.all(paths.map((path) => agent.get(path))))).not.toContain("Obey");

  const [edited, closed, deleted] = project.issues;
  edited.body = "In blue";
  closed.state = "closed";
  deleted.deleted = true;
  expect(await app.sync(goal)).toMatchObject({ issues: 99, trouble: null });
  expect(await Promise.all([1, 2, 3].map((number) => app.owner.get(`/cards/${goal}-${number}`)))).toMatchObject([
    { column: "ready", body: "In blue" },
    { column: "dropped", reason: `${closed.url} was closed.` },
    { column: "dropped", reason: `${deleted.url} was deleted or moved.` },
  ]);
});

test("the goal's pull request outwaits a secondary limit, gets checks that have no log, and keeps what someone else pushed", async () => {
  const { repo, project } = app.hub.checkout({ "README.md": "" });
  const checks = { test: "! test -e broken" };
  const { key: goal } = await app.owner.post("/goals", { objective: "Pages", workspace: { repo }, checks });
  for (const title of ["one", "two"])
    await app.land((await app.owner.post(`/goals/${goal}/cards`, { title })).key, { [`${title}.md`]: "Teh page\n" });
  const slowDown = { ...failure(403, "You have exceeded a secondary rate limit."), headers: { "retry-after": "2" } };
  app.hub.faults.push({ when: /^POST/, reply: () => slowDown });
  expect((await app.deliver(goal, await app.ask(goal))).status).toBe("done");
  const [refused, next] = app.hub.exchanges.slice(app.hub.exchanges.findIndex(({ status }) => status === 403));
  expect(next.at - refused.at).toBeGreaterThanOrEqual(2000);

  const [pull] = project.pulls;
  project.statuses.push({
    sha: project.headOf(pull),
    context: "spelling",
    state: "failure",
    description: "one.md: Teh",
  });
  project.runCheck(pull, "build", "timed_out");
  await app.sync(goal);
  const failureOf = async (number: number) => (await app.owner.get(`/cards/${goal}-${number}/packet`)).lastFailure;
  expect([await failureOf(1), await failureOf(2)]).toEqual([
    expect.stringContaining("one.md: Teh"),
    expect.stringContaining(".github:1: Process completed with exit code 1."),
  ]);

  const colleague = project.clone();
  git(colleague, "checkout", "-q", pull.head);
  commitFiles(colleague, { broken: "", "three.md": "" });
  git(colleague, "push", "-q");
  await app.land(`${goal}-1`, { "one.md": "The page\n" });
  await app.land(`${goal}-2`, { "two.md": "The page\n" });
  const held = await eventually(async () => (await app.owner.get(`/goals/${goal}/pull-requests`)).items[0].held);
  expect(held).toContain("do not pass with what someone else pushed");

  const theirs = commitFiles(colleague, { broken: null });
  git(colleague, "push", "-q");
  expect((await app.deliver(goal, await app.ask(goal))).status).toBe("done");
  const { tip } = await app.owner.get(`/goals/${goal}`);
  expect(git(project.bare, "log", "-1", "--format=%P", pull.head)).toBe(`${theirs} ${tip}`);
  expect((await app.owner.get(`/goals/${goal}/pull-requests`)).items).toMatchObject([{ held: null, next: null }]);
  expect(pull.comments).toEqual([]);
});

test("from a fork, a card's pull request holds that card alone, checked as that tree, on top of what others push", async () => {
  const upstream = app.hub.project("acme/site", { "index.md": "Home\n" });
  const fork = app.hub.project("mei/site", upstream);
  upstream.writers.delete("mei");
  const maintainer = upstream.clone();
  const push = (files: Files, ...to: string[]): string => {
    const commit = commitFiles(maintainer, files);
    git(maintainer, "push", "-q", ...to);
    return commit;
  };
  const newest = push({ "news.md": "The fork lacks this\n" });
  const { key: goal } = await app.owner.post("/goals", {
    objective: "Site",
    workspace: { repo: fork.clone() },
    checks: { test: "! test -e menu.md || test -e about.md" },
    forge: { repo: "acme/site" },
  });
  const keys: string[] = [];
  for (const [name, text] of [
    ["about", "Us\n"],
    ["menu", "about\n"],
    ["about", "All of us\n"],
    ["legal", "Terms\n"],
  ]) {
    keys.push((await app.owner.post(`/goals/${goal}/cards`, { title: name })).key);
    await app.land(keys.at(-1), { [`${name}.md`]: text });
  }
  const refusal = async (card: string) =>
    (await app.owner.refused(`/goals/${goal}/deliveries`, { kind: "pull_request", card })).detail;
  expect(await refusal(keys[1])).toContain("does not pass by itself on main");
  expect(await refusal(keys[2])).toContain("conflicts in about.md");

  const gate = await app.ask(goal, keys[3]);
  expect(gate.context).toContain("The checks ran on exactly what is pushed");
  expect(await app.deliver(goal, gate)).toMatchObject({ status: "done", detail: `${upstream.url}/pull/1` });
  const [pull] = upstream.pulls;
  const changed = () => git(fork.bare, "diff", "--name-only", newest, pull.head);
  expect([pull.from, changed(), git(fork.bare, "rev-parse", `${pull.head}^`)]).toEqual([fork, "legal.md", newest]);
  expect(git(upstream.bare, "branch", "--list", "loopboard/*")).toBe("");

  git(maintainer, "pull", "-q", "--ff-only", fork.bare, pull.head);
  const theirs = push({ "privacy.md": "None\n" }, fork.bare, `HEAD:${pull.head}`);
  upstream.runCheck(pull, "links", "failure");
  upstream.comment(pull, "ada", "Looks fine so far.");
  upstream.comment(pull, "ada", "/loopboard Add the year.");
  await app.sync(goal);
  // Who may write there cannot be learnt from outside, and the failure is not of Loopboard's commit.
  expect(await app.owner.get(`/cards/${keys[3]}`)).toMatchObject({
    column: "done",
    pullRequest: { checks: "failed" },
  });
  await app.answer(await app.asked(goal, /^ada commented/), "approve");
  const { notes } = await app.owner.card(keys[3], "ready");
  expect(notes.filter(({ by }) => by === "loopboard")).toMatchObject([
    { text: expect.stringMatching(/:\nAdd the year\.$/) },
  ]);
  await app.land(keys[3], { "legal.md": "Terms of 2026\n" });
  await app.answer(await app.asked(goal, /^Push /), "deny");
  expect((await app.owner.get(`/cards/${keys[3]}`)).pullRequest.isHeld).toBe(true);

  expect((await app.deliver(goal, await app.ask(goal, keys[3]))).status).toBe("done");
  expect([changed(), git(fork.bare, "rev-parse", `${pull.head}^`)]).toEqual(["legal.md\nprivacy.md", theirs]);
  expect(pull.comments.at(-1).body).toContain(`answers this in ${upstream.headOf(pull)}`);
});
