import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { failure } from "@/e2e/support/github/routes";
import { GitHub as Hub } from "@/e2e/support/github/server";
import { HOST, ME } from "@/e2e/support/github/world";
import { GitHub } from "./github";

const hub = new Hub();
const project = hub.project("acme/calc", { "README.md": "" });
const forge = new GitHub({ host: HOST, name: project.name }, (text) => text, new AbortController().signal);
const openPull = () => project.openPull({ by: ME, from: project, head: "main", base: "main" });
const mark = "<!-- loopboard answers comment/1 -->";
const reply = { id: "comment/1", text: "Done." };

beforeAll(() => {
  for (const name of Object.keys(process.env)) vi.stubEnv(name, undefined);
  for (const [name, value] of Object.entries(hub.env)) vi.stubEnv(name, value);
});
afterAll(() => {
  vi.unstubAllEnvs();
  expect(hub.violations).toEqual([]);
});

test("someone else's copy of a reply's mark does not stop the reply, which is posted once", async () => {
  const pull = openPull();
  project.comment(pull, "eve", mark);
  await forge.reply(pull.number, reply);
  await forge.reply(pull.number, reply);
  expect(pull.comments.map(({ by }) => by)).toEqual(["eve", ME]);
});

test("a reviewer who quotes the mark is heard, and Loopboard's own reply is not", async () => {
  const pull = openPull();
  for (const by of [ME, "ada"]) project.review(pull, by, "COMMENTED", "", { path: "a.js", body: `Not so. ${mark}` });
  expect((await forge.pullRequest(pull.number)).remarks.map(({ by }) => by)).toEqual(["ada"]);
});

test.for([
  ["eve", 2],
  ["deploy[bot]", 1],
])("with an app's token, which has no user, a mark by %s leaves %i comments", async ([by, count]) => {
  const pull = openPull();
  project.comment(pull, by, mark);
  hub.faults.splice(0, 1, {
    when: /^GET \/user$/,
    reply: () => failure(403, "Resource not accessible by integration"),
  });
  await forge.reply(pull.number, reply);
  expect(pull.comments).toHaveLength(count);
});

test("an issue keeps its id at a new address", async () => {
  const issue = project.fileIssue({ title: "Sums" });
  issue.url = `https://${HOST}/newco/sums/issues/${issue.number}`;
  expect(await forge.issue(issue.number)).toMatchObject({ id: `${HOST}/${issue.id}`, url: issue.url });
});
