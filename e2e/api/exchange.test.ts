import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { eventually } from "../support/client";
import { useServer } from "../support/fixture";
import { calculator, commitFiles, git, makeRepository, writeFiles } from "../support/repository";
import { bin } from "../support/server";
import { temporaryFolder } from "../support/temporary";

const app = useServer();

async function upload(goal, filename, body) {
  const headers = { authorization: `Bearer ${app.owner.token}` };
  return (
    await fetch(`${app.server.url}/api/v1/goals/${goal.key}/import?filename=${filename}`, {
      method: "POST",
      headers,
      body,
    })
  ).json();
}

const cards = [
  { title: "修复登录, again", body: "Line one\nLine two", kind: "fix", priority: 1 },
  { title: "Write docs", body: "", kind: "task", priority: 2 },
];
const csv =
  'Title,Description,Type,Priority,Status\n"修复登录, again","Line one\nLine two",Bug,High,To Do\nWrite docs,,Task,,\nOld,,,,Done\n';
const json = JSON.stringify([
  { title: cards[0].title, body: "Line one\r\nLine two", labels: [{ name: "bug" }], priority: "high" },
  { title: "Write docs", body: null },
  { title: "Old", state: "CLOSED" },
]);

test.each([
  ["clean.csv", csv],
  ["windows.CSV", `\ufeff${csv.replaceAll("\n", "\r\n")}`],
  ["semicolons.csv", csv.replace(/,(?! )/g, ";")],
  ["tabs.tsv", csv.replace(/,(?! )/g, "\t")],
  ["titled.csv", `Tasks for May,,,,\n\n${csv.replace("Title", " SUMMARY ").replace("Write", ",,,,\n\nWrite")}`],
  ["fenced.csv", `\`\`\`csv\n${csv}\`\`\`\n`],
  ["fenced.json", `\`\`\`json\n${json}\n\`\`\``],
  ["numbers.csv", csv.replace("High", "1.0")],
  ["issues.json", `\ufeff${json}`],
])("%s gives the same cards, and importing it twice adds nothing", async (filename, body) => {
  const { goal } = await app.goal();
  expect(await upload(goal, filename, body)).toMatchObject({ created: cards, skipped: [{ title: "Old" }] });
  expect((await upload(goal, filename, body)).created).toEqual([]);
});

test("a numbered row is known again after its description changes, but not under another title", async () => {
  const { goal } = await app.goal();
  await upload(goal, "a.csv", "ID,Title,Description\n101,Tax rounding,First\n");
  expect(await upload(goal, "a.csv", "ID,Title,Description\n101,Tax rounding,Second\n101,Coupons,\n")).toMatchObject({
    created: [{ title: "Coupons" }],
    skipped: [{ title: "Tax rounding" }],
  });
});

test("a spreadsheet's row of totals is no card", async () => {
  const { goal } = await app.goal();
  expect(await upload(goal, "sheet.csv", "Task,Hours\nTotal the bills,2\nTotal:,2\n")).toMatchObject({
    created: [{ title: "Total the bills" }],
    skipped: [{ place: "row 3", reason: "It is a row of totals." }],
  });
});

test("a Markdown task list gives a card for each open task", async () => {
  const { goal } = await app.goal();
  const text =
    "# Plan\r\n\r\n- [ ] First\r\n  why\r\n* [x] Old\r\n- [a link](x)\r\n```\r\n- [ ] example\r\n```\r\n1. [ ] 第二\r\n";
  expect(await upload(goal, "plan.md", text)).toMatchObject({
    created: [
      { title: "First", body: "why" },
      { title: "第二", body: "" },
    ],
    skipped: [{ place: "line 5" }],
  });
});

test.each([
  ["a.csv", "Owner,Due\nAda,May\n", "no title column"],
  ["a.csv", "Issue key,Issue Type,Status\nA-1,Task,Open\nA-2,Bug,Open\n", "no title column"],
  ["a.csv", 'Title\nFine\n"Open\nNext\n', "Row 3"],
  ["a.csv", "Title,Priority\nFine,High\nOne, two,Low\n", "Row 3 has more cells"],
  ["a.csv", Buffer.from("Title\ncafé\n", "latin1"), "UTF-8"],
  ["a.xlsx", "PK", "damaged"],
  ["a.json", "[{", "not valid JSON"],
])("a failed import names the cause and adds nothing: %s %#", async (filename, body, cause) => {
  const { goal } = await app.goal();
  expect(await upload(goal, filename, body)).toMatchObject({ status: 400, detail: expect.stringContaining(cause) });
  expect((await app.owner.get(`/goals/${goal.key}/cards`)).items).toEqual([]);
});

test("the command line imports a file", async () => {
  const { goal } = await app.goal();
  const cwd = temporaryFolder("files");
  writeFiles(cwd, { "tasks.csv": csv });
  const env = { LOOPBOARD_URL: app.server.url, LOOPBOARD_TOKEN: app.owner.token, HOME: cwd };
  const printed = execFileSync(process.execPath, [bin, "import-cards", goal.key, "tasks.csv", "--json"], {
    cwd,
    env,
    encoding: "utf8",
  });
  expect(JSON.parse(printed).created).toMatchObject(cards);
});

let workers = 0;
async function landFix(repo, alsoDo = (_path) => {}) {
  const { goal, key } = await app.goal({ workspace: { repo }, checks: calculator.quickChecks }, "Mend add");
  const agent = await app.server.addAgent(`mender${++workers}`);
  const { lease, workspace } = await agent.post(`/cards/${key}/claim`);
  writeFiles(workspace.path, calculator.fix);
  alsoDo(workspace.path);
  await agent.post(`/cards/${key}/writeback`, { fence: lease.fence, ...calculator.done });
  await app.owner.card(key, "done");
  const merge = async () => {
    await app.owner.post(`/gates/${(await app.owner.post(`/goals/${goal.key}/merge`)).key}/answer`, {
      option: "approve",
    });
    return (
      await eventually(
        () => app.owner.get(`/goals/${goal.key}`),
        ({ delivery }) => delivery.status !== "running",
      )
    ).delivery;
  };
  return { goal, key, merge };
}

test.each(["repository", "plain folder"])("delivering to a %s never loses uncommitted changes", async (kind) => {
  const repo = kind === "repository" ? makeRepository(calculator.files) : temporaryFolder("plain");
  writeFiles(repo, calculator.files);
  const { merge } = await landFix(repo);
  const read = (file) => readFileSync(join(repo, file), "utf8");
  writeFiles(repo, { "src/add.js": "// mine\n", "notes.txt": "mine" });
  expect(await merge()).toMatchObject({ status: "failed", detail: expect.stringContaining("src/add.js") });
  expect(read("src/add.js")).toBe("// mine\n");
  writeFiles(repo, calculator.files);
  expect((await merge()).status).toBe("done");
  expect([read("src/add.js"), read("notes.txt")]).toEqual([calculator.fix["src/add.js"], "mine"]);
});

test.each(["repository", "plain folder"])(
  "delivering to a %s never overwrites a file that git ignores",
  async (kind) => {
    const files = { ...calculator.files, ".gitignore": "local.json\n", "local.json": "mine" };
    const repo = kind === "repository" ? makeRepository(files) : temporaryFolder("plain");
    writeFiles(repo, files);
    const { merge } = await landFix(repo, (path) => {
      writeFiles(path, { "local.json": "theirs" });
      git(path, "add", "-f", "local.json");
    });
    expect(await merge()).toMatchObject({ status: "failed", detail: expect.stringContaining("local.json") });
    expect(readFileSync(join(repo, "local.json"), "utf8")).toBe("mine");
  },
);

test("a merge into a branch that has moved on takes in its commits first", async () => {
  const repo = makeRepository(calculator.files);
  const { goal, merge } = await landFix(repo);
  await app.owner.patch(`/goals/${goal.key}`, { status: "paused" });
  commitFiles(repo, { "notes.txt": "mine" });
  expect(await merge()).toMatchObject({ status: "done" });
  expect(["notes.txt", "src/add.js"].map((file) => readFileSync(join(repo, file), "utf8"))).toEqual([
    "mine",
    calculator.fix["src/add.js"],
  ]);
});

test("delivering to a git URL pushes, and the question is void once the commit has changed", async () => {
  const remote = temporaryFolder("remote");
  git(remote, "clone", "-q", "--bare", makeRepository(calculator.files), ".");
  const { goal, key, merge } = await landFix(`file://${remote}`);
  const { commit } = await merge();
  expect(git(remote, "rev-parse", "main")).toBe(commit);

  const other = await landFix(makeRepository(calculator.files));
  const gate = await app.owner.post(`/goals/${other.goal.key}/merge`);
  await app.owner.post(`/cards/${other.key}/move`, { column: "ready", reason: "No.", revert: true });
  await eventually(
    () => app.owner.get(`/gates/${gate.key}`),
    ({ status }) => status === "withdrawn",
  );
  expect((await app.owner.refused(`/goals/${goal.key}/merge`)).detail).toContain("already have");
  expect((await app.owner.get(`/cards/${key}`)).column).toBe("done");
});
