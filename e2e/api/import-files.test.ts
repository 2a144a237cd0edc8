import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { useServer } from "../support/fixture";
import { bin } from "../support/server";
import { temporaryFolder } from "../support/temporary";
import { dateCell, workbook } from "../support/workbook";

const app = useServer();

async function upload(goal, filename, body, route = "import") {
  const url = `${app.server.url}/api/v1/goals/${goal.key}/${route}?filename=${filename}`;
  return (await fetch(url, { method: "POST", headers: { authorization: `Bearer ${app.owner.token}` }, body })).json();
}

const rows = [
  ["Title", "Description", "Status", "Area"],
  ["Crêpes 菜单", "Two\nlines", "Open", "Menu"],
  ["Old", "", "Done", ""],
  ["Tip jar", "", "", ""],
];
const clean = [
  { title: "Crêpes 菜单", body: expect.stringMatching(/^Two\nlines\n\n\*\*area:\*\* Menu$/i) },
  { title: "Tip jar", body: "" },
];
const utf16 = (text) => Buffer.from(`\ufeff${text}`, "utf16le");
const encodings = [(text) => text, (text) => `\ufeff${text}`, utf16, (text) => utf16(text).swap16()];
const layouts = [
  rows,
  [rows[0].map((name) => name.toUpperCase()), rows[1], ["Old", "", "DONE", ""], rows[3]],
  [["Tasks for May"], [], rows[0], ["", "", "", ""], rows[1], [], ...rows.slice(2), []],
];
const textOf = (table, separator) =>
  table.map((cells) => cells.map((cell) => (cell.includes("\n") ? `"${cell}"` : cell)).join(separator)).join("\r\n");

test("every separator, marked encoding and layout gives the clean result, and is known again", async () => {
  const files = layouts.flatMap((table) => [
    ...[...",;\t|"].flatMap((separator) => encodings.map((encode) => ["a.CSV", encode(textOf(table, separator))])),
    ["unicode-text.txt", utf16(textOf(table, "\t"))],
    ["a.xlsx", workbook({ Tasks: table })],
  ]);
  const { goal: first } = await app.goal();
  await upload(first, ...files[0]);
  for (const file of files) {
    expect(await upload((await app.goal()).goal, ...file)).toMatchObject({
      created: clean,
      skipped: [{ title: "Old" }],
    });
    expect((await upload(first, ...file)).created).toEqual([]);
  }
});

test.each([
  ["a.md", "- [ ] Crêpes 菜单"],
  ["a.json", '[{"TITLE":"Crêpes 菜单"}]'],
])("%s may have a byte-order mark too", async (filename, text) => {
  const { goal } = await app.goal();
  for (const encode of encodings) {
    expect((await upload(goal, filename, encode(text), "import/preview")).cards).toMatchObject([
      { title: "Crêpes 菜单" },
    ]);
  }
});

test("a workbook's sheets, dates, numbers and formulas come out right, or are mentioned", async () => {
  const file = workbook({
    Cover: [["Plans for the shop"]],
    May: [
      ["Task", "Due", "At", "Cost", "Order", "Sum", "Broken", "Unsaved"],
      [
        "Tidy",
        dateCell("2026-05-02"),
        dateCell("2026-05-02T09:30:00Z"),
        0.1 + 0.2,
        { xml: "><v>12070000000000012</v>" },
        { xml: "><f>D2*10</f><v>3</v>" },
        { xml: 't="e"><f>1/0</f><v>#DIV/0!</v>' },
        { xml: "><f>D2</f>" },
      ],
    ],
    Chart: "",
    June: [["Task"], ["Tidy"], []],
    _Lists: [["Name"], ["Mei"]],
  });
  const { goal } = await app.goal();
  const { created, notes } = await upload(goal, "plan.xlsx", file);
  expect(created.map(({ body }) => body.replaceAll("*", "").split("\n\n"))).toEqual([
    ["Due: 2026-05-02", "At: 2026-05-02 09:30", "Cost: 0.3", "Order: 12070000000000012", "Sum: 3", "Under: May"],
    ["Under: June"],
  ]);
  for (const named of ["Cover", "_Lists", "G2, H2"]) expect(notes.join("\n")).toContain(named);
  expect((await upload(goal, "plan.xlsx", file)).created).toEqual([]);
});

/** A sheet of two million spaces, whose size in the archive's directory is as given. */
function bomb(statedSize) {
  const file = workbook({ Big: " ".repeat(2e6) });
  file.writeUInt32LE(statedSize, file.lastIndexOf("xl/worksheets/sheet0.xml") - 46 + 24);
  return file;
}
const oneCell = (at, row) => `<sheetData><row r="${row}"><c r="${at}${row}"><v>1</v></c></row></sheetData>`;

test.each([
  ["unpacks to too much", "a.xlsx", () => bomb(4e9), "40000000 bytes"],
  ["hides how much it unpacks to", "a.xlsx", () => bomb(100), "damaged"],
  ["has one cell far away", "a.xlsx", () => workbook({ Far: oneCell("XFD", 1_000_000) }), "cells"],
  ["has a row past any sheet's end", "a.xlsx", () => workbook({ Far: oneCell("A", 1e9) }), "cells"],
  [
    "repeats one long text",
    "a.xlsx",
    () => workbook({ A: [["x".repeat(1e6)], ...Array(30).fill([{ xml: 't="s"><v>0</v>' }])] }),
    "characters",
  ],
  ["has no title column", "a.xlsx", () => workbook({ A: [["Who"], ["Mei"]] }), "no title column"],
  ["is cut short", "a.xlsx", () => workbook({ A: rows }).subarray(0, 300), "damaged"],
  ["is of the old kind", "a.xls", () => Buffer.from("d0cf11e0a1b11ae1", "hex"), ".xlsx"],
  ["is a workbook under another name", "a.csv", () => workbook({ A: rows }), "UTF-8"],
  ["is UTF-16 with no mark", "a.csv", () => Buffer.from("Title\nA", "utf16le"), "UTF-8"],
])("a file that %s is refused with the cause", async (_, filename, content, cause) => {
  const { goal } = await app.goal();
  expect((await upload(goal, filename, content())).detail).toContain(cause);
});

test("the command line sends a file's bytes", async () => {
  const cwd = temporaryFolder("files");
  const env = { LOOPBOARD_URL: app.server.url, LOOPBOARD_TOKEN: app.owner.token, HOME: cwd };
  for (const [name, bytes] of [
    ["a.xlsx", workbook({ Tasks: rows })],
    ["a.csv", utf16(textOf(rows, "\t"))],
  ]) {
    writeFileSync(join(cwd, name), bytes);
    const { goal } = await app.goal();
    const printed = execFileSync(process.execPath, [bin, "import-cards", goal.key, name, "--json"], { cwd, env });
    expect(JSON.parse(printed).created).toMatchObject(clean);
  }
});
