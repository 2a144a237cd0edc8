import { describe, expect, test } from "vitest";
import { owner } from "@/lib/core/actor";
import { CARD, call, created, given } from "@/lib/decisions/testing";
import { rendered } from "@/lib/messages/render";
import { planImport } from "./import";

const importing = (filename, content) => call(owner, "importCards", { filename, content });
const cards = (...wanted) => wanted.map((card) => ["card.created", typeof card === "string" ? { title: card } : card]);
const notesOf = (filename, content) => rendered(planImport(given().state, filename, content)).notes?.join("\n");

function addsOnce(filename, content, ...wanted) {
  const board = given();
  board.when(importing(filename, content)).yields(...cards(...wanted));
  board.when(importing(filename, content)).yields();
}

test.each([
  ["Chore", "chore"],
  ["type: documentation", "chore"],
  ["ui, refactor", "chore"],
  ["docs, bug", "fix"],
  ["docs, enhancement", "task"],
  ["docs-site", "task"],
])("a row labelled %j becomes a %s", (labels, kind) => {
  addsOnce("a.csv", `Title,Labels\nTax,"${labels}"`, { title: "Tax", kind });
});

test.each([
  ["a.csv", "Title,Labels,Labels,Type\nTax,ui,good first issue,Story"],
  ["a.csv", 'Title,Tags\nTax,"ui; UI, good first issue"'],
  ["a.csv", 'Card Name,Labels\nTax,"ui (sky_dark), good first issue (green)"'],
  ["a.json", '[{"title":"Tax","labels":[{"name":"ui","color":"fff"},{"name":"good first issue"}]}]'],
])("labels are kept: %s %#", (filename, content) => {
  addsOnce(filename, content, { labels: ["ui", "good first issue"] });
  expect(notesOf(filename, content)).toContain("Kept as labels");
});

describe("finished work stays out", () => {
  test.each([
    ["a resolution", "Issue key,Summary,Status,Resolution\nAB-1,Open one,Review,Unresolved\nAB-2,Over,Live,Won't Do"],
    ["a date of resolving", "Summary,Status,Resolved\nOpen one,Review,\nOver,Live,02/May/26 9:00 AM"],
    [
      "dates of ending",
      "Title,Completed At,Canceled,Archived\nOpen one,,,\nA,2026-05-02,,\nB,,5/2/26,\nC,,,May 2, 2026".replace(
        "May 2, 2026",
        '"May 2, 2026"',
      ),
    ],
    ["decorated words", "Title,Status\nOpen one,Not done\nA,✔️ Done\nB,FIXED\nC,Won’t fix\nD,5 - Closed\nE,已上线"],
    ["a tick", "Name,Done\nOpen one,No\nA,Yes\nB,✓\nC,TRUE"],
    ["a date, though not a share or a reopened item", "Title,State,Completed\nOpen one,Reopened,2026-05-02\nA,,100%"],
  ])("by %s", (_, content) => addsOnce("a.csv", content, "Open one"));

  test("a share that is done, a screen's resolution and a deadline end nothing", () =>
    addsOnce("a.csv", "Title,Completed,Resolution,完成时间\nBlur,50%,1920x1080,2026-05-02", {
      body: "**Completed:** 50%\n\n**Resolution:** 1920x1080\n\n**完成时间:** 2026-05-02",
    }));
});

describe("distinct rows are no repeats", () => {
  const long = "word ".repeat(200);
  test.each([
    ["a link", "a.csv", "Title,Link\nOne,https://example.com/plan\nTwo,https://example.com/plan"],
    ["an issue's link", "a.csv", "Title,URL\nOne,https://example.com/issues/4\nTwo,https://example.com/issues/4"],
    ["a key", "a.csv", "Key,Title\nAB-1,One\nAB-1,Two"],
    ["all but one column", "a.csv", "Title,Area\nAdd tests,Cart\nAdd tests,Receipt"],
    ["a long beginning", "a.csv", `Title,Description\nSame,${long}one\nSame,${long}two`],
    ["their words, under other headings", "a.md", "## Now\n- [ ] Tidy\n## Next\n- [ ] Tidy"],
    ["a title, in JSON", "a.json", '[{"title":"Tidy","id":1},{"title":"Tidy","id":2}]'],
  ])("two that share %s", (_, filename, content) => addsOnce(filename, content, {}, {}));

  test("a subtask says what it is part of", () =>
    addsOnce(
      "a.md",
      "- [ ] Menu\n  - [ ] Test it\n- [ ] Bill\n  - [ ] Test it",
      "Menu",
      { body: "**Part of:** Menu" },
      "Bill",
      { body: "**Part of:** Bill" },
    ));

  test.each([
    ["a.csv", "Title,Link\nOne,https://example.com/plan", "Title,Link\nTwo,https://example.com/plan"],
    ["a.csv", "ID,Title\nT-1,One", "ID,Title\nT-1,Two"],
    ["a.csv", "Title,Area\nAdd tests,Cart", "Title,Area\nAdd tests,Receipt"],
    ["a.md", "- [ ] A\n  - [ ] Test", "- [x] A\n  - [x] Test\n- [x] B\n  - [ ] Test"],
  ])("nor across files: %s %#", (filename, first, second) =>
    given(importing(filename, first))
      .when(importing(filename, second))
      .yields(...cards({})),
  );

  test("a row that is the same in every cell is one", () => addsOnce("a.csv", "Title,Area\nA,x\nA,x", "A"));
});

describe("a second import adds nothing", () => {
  test.each([
    ["a tracker's item was renamed", "Key,Title\nAB-1,One", "Key,Title\nAB-1,Renamed"],
    [
      "an issue was renamed",
      "Title,URL\nOne,https://example.com/issues/4",
      "Title,URL\nUno,https://example.com/issues/4",
    ],
    ["rows were sorted, and a column added", "Title,Area\nA,x\nA,y", "Title,Size,Area\nA,3,y\nA,5,x"],
  ])("after %s", (_, first, second) => given(importing("a.csv", first)).when(importing("a.csv", second)).yields());

  test.each([
    ["a.csv", "Key,Title\nAB-1,One", "ab-1"],
    ["a.csv", "Title,Description,Area\nOne,Why,Cart", "one why"],
    ["a.csv", "Task ID,Name,Notes\n1207000000000001,One,Why", "one why"],
    ["a.csv", "ID,Title\n7,One", "one #7"],
    ["a.json", '[{"id":901,"number":7,"title":"One"}]', "one #7"],
    ["a.md", "# Plan\n- [x] Top\n  - [ ] One", "one"],
  ])("to a card of 0.1.0, though it was renamed: %s %#", (filename, content, source) =>
    given(created(CARD, { title: "One", source }), call(owner, "editCard", { title: "Mine" }))
      .when(importing(filename, content))
      .yields(),
  );

  test("but the rows that 0.1.0 took for repeats", () => {
    const file = "Title,Link\nTwo,https://example.com/plan\nOne,https://example.com/plan";
    const board = given(created(CARD, { title: "One", source: "https://example.com/plan" }));
    board.when(importing("a.csv", file)).yields(...cards("Two"));
    board.when(importing("a.csv", file)).yields();
  });
});

describe("nothing is dropped unmentioned", () => {
  test("other columns go in the description", () =>
    addsOnce("a.csv", "Title,Description,Done when,Notes,Link,\nA,Why,It adds up,Ask Mei,see wiki,stray", {
      body: "Why\n\n**Done when:** It adds up\n\n**Notes:** Ask Mei\n\n**Link:** see wiki\n\n**Column 6:** stray",
    }));

  test("each column with a value is named", () => {
    const names = ["Key", "Status", "Priority", "Labels", "Created", "Estimate"];
    const notes = notesOf("a.csv", `Title,${names}\nA,AB-1,Parked,Someday,ui,2026-05-02,3`);
    for (const name of [...names, "Parked", "Someday"]) expect(notes).toContain(name);
  });

  test("so are lines that are no task, and lists that are not read", () => {
    expect(notesOf("a.md", "# Plan\n- [ ] A\n- a plain item\n- [?] odd")).toContain("3, 4");
    expect(notesOf("a.json", '{"issues":[{"title":"A","shape":{"x":1}}],"epics":[{"title":"B"}]}')).toMatch(
      /epics[\s\S]*shape/,
    );
  });

  test("columns that do not fit are cut, and the card says so", () => {
    const content = `Title,Log\nA,${"x".repeat(70_000)}`;
    addsOnce("a.csv", content, { body: expect.stringMatching(/x…$/) });
    expect(notesOf("a.csv", content)).toContain("cut short");
  });
});

test.each([
  [
    "jira.csv",
    "Summary,Issue key,Issue id,Issue Type,Status,Priority,Resolution,Created,Resolved,Labels,Labels,Description,Status Category,Project key\n" +
      "Tax,AB-1,10001,Bug,Fixed,High,,02/May/26 9:00 AM,,ui,web,Why,In Progress,AB\nOld,AB-2,10002,Task,Live,Low,,,,,,,Done",
  ],
  [
    "jira.json",
    JSON.stringify({
      issues: [
        {
          id: "10001",
          key: "AB-1",
          fields: {
            summary: "Tax",
            description: { type: "doc", content: [{ type: "paragraph", content: [{ type: "text", text: "Why" }] }] },
            issuetype: { name: "Bug" },
            priority: { name: "High" },
          },
        },
        { key: "AB-2", fields: { summary: "Old", status: { name: "Live" }, resolution: { name: "Done" } } },
      ],
    }),
  ],
  [
    "linear.csv",
    "ID,Title,Description,Status,Priority,Labels,Created,Completed,Canceled,Archived\n" +
      "ENG-1,Tax,Why,Todo,High,Bug,2026-05-01,,,\nENG-2,Old,,Backlog,No priority,,,,,Sat May 02 2026 09:00:00 GMT+0000",
  ],
  [
    "asana.csv",
    "Task ID,Created At,Completed At,Last Modified,Name,Tags,Notes,Priority\n" +
      "1207000000000001,2026-05-01,,2026-05-01,Tax,bug,Why,High\n1207000000000002,2026-05-01,2026-05-02,,Old,,,",
  ],
  [
    "trello.csv",
    "Card ID,Card Name,Card URL,Card Description,Labels,List Name,Archived,Priority\n" +
      "a1,Tax,https://trello.com/c/Ab1,Why,Bug (red),,false,High\na2,Old,,,,Done,false,\na3,Gone,,,,Doing,true,",
  ],
  [
    "trello.json",
    JSON.stringify({
      name: "Shop",
      actions: [{ type: "createCard" }],
      lists: [{ id: "l2", name: "Done 🎉" }],
      cards: [
        { id: "a1", name: "Tax", desc: "Why", closed: false, labels: [{ name: "Bug" }], priority: "High" },
        { id: "a2", name: "Old", closed: false, idList: "l2" },
        { id: "a3", name: "Gone", closed: true },
      ],
    }),
  ],
  [
    "github-project.json",
    JSON.stringify({
      items: [
        { title: "Tax", content: { title: "Tax", body: "Why", number: 1 }, labels: ["type: bug"], priority: "P1" },
        { title: "Old", status: "Done" },
      ],
    }),
  ],
  [
    "notion.csv",
    "\ufeffTask name,Status,Priority,Tags,Description\nTax,Not started,🔥 High,🐞 Bug,Why\nOld,Archived,,,",
  ],
  ["feishu.csv", "任务标题,任务描述,完成状态,优先级,类型\nTax,Why,未完成,P1 - 高,缺陷\nOld,,已完成,,"],
])("an export in the shape of %s gives its one open bug", (filename, content) =>
  addsOnce(filename, content, { title: "Tax", body: "Why", kind: "fix", priority: 1 }),
);
