import Papa from "papaparse";
import { z } from "zod";
import { limits } from "@/lib/core/limits";
import { type Phrase, say } from "@/lib/messages/message";
import { phraseOf, refuse, refuseField } from "@/lib/messages/refusal";

/** One item of a file, as its format gives it. */
export interface ImportRow {
  /** Where it is, for a message: "row 4". */
  place: Phrase;
  title: string;
  body?: string;
  /** Its key in the tracker that it came from. */
  id?: string;
  link?: string;
  status?: string;
  priority?: string;
  /** Its type and labels. */
  tags?: string[];
  /** Why it is no item at all. */
  leftOut?: Phrase;
}

const separators = new Set([..."\n\r,;\t|[{"].map((character) => character.charCodeAt(0)));

/** Parsed, a line, cell or value takes some fifty times its one byte, so they are counted first. */
export function checkSeparators(text: string): void {
  let count = 0;
  for (let at = 0; at < text.length; at++) {
    if (!separators.has(text.charCodeAt(at)) || ++count <= limits.importSeparators) continue;
    refuse("too_large", say("importing.tooManyCells", { importSeparators: limits.importSeparators }));
  }
}

/** Each reader calls it as it goes, so that a file with too many items is never held whole. */
export function checkItems(count: number): void {
  if (count > limits.importRows) refuse("too_large", say("importing.tooManyItems", { importRows: limits.importRows }));
}

/** The names that Jira, Linear, GitHub and spreadsheets give each column, the best first. */
const headings = {
  title: ["title", "summary", "标题", "概要", "摘要", "task", "taskname", "name", "subject", "任务", "名称"],
  body: ["description", "body", "details", "notes", "描述", "说明"],
  id: ["issuekey", "key", "id", "identifier", "number", "编号"],
  link: ["url", "link", "htmlurl", "链接"],
  status: ["statuscategory", "status", "state", "状态"],
  priority: ["priority", "优先级"],
  tags: ["issuetype", "type", "kind", "labels", "label", "类型", "标签"],
};
type Field = keyof typeof headings;

const HEADER_WITHIN = 20;
const HEADER_CHARACTERS = 200_000;
const delimiters = [",", ";", "\t", "|"];
const totals = /^((grand|sub)?totals?|sum|合计|总计|小计)$/;
const known = new Set(Object.values(headings).flat());

const headingOf = (cell: string): string =>
  cell
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, "");

interface Header {
  delimiter: string;
  index: number;
  names: string[];
}

/** The row, and the delimiter, that give the most known headings. A lone "Task" below it is a cell, not a header. */
function findHeader(text: string): Header {
  const candidates = delimiters.flatMap((delimiter) =>
    Papa.parse<string[]>(text, { delimiter, preview: HEADER_WITHIN }).data.map((row, index) => ({
      delimiter,
      index,
      names: row.map(headingOf),
    })),
  );
  const score = ({ names }: Header): number => new Set(names.filter((name) => known.has(name))).size;
  const titled = ({ names }: Header): number => Number(names.some((name) => headings.title.includes(name)));
  const [best] = candidates.sort((a, b) => score(b) - score(a) || titled(b) - titled(a) || a.index - b.index);
  if (best && titled(best)) return best;
  return refuseField("file", say("importing.noTitleColumn", { within: HEADER_WITHIN }));
}

export function readCsv(text: string): ImportRow[] {
  const { delimiter, index: headerAt, names } = findHeader(text.slice(0, HEADER_CHARACTERS));
  const columnOf = (field: Field): number => names.indexOf(headings[field].find((name) => names.includes(name)) ?? "?");

  const rowOf = (cells: string[], index: number): ImportRow | null => {
    const repeatsHeader = cells.every((cell, column) => headingOf(cell) === names[column]);
    if (index <= headerAt || repeatsHeader || cells.every((cell) => cell.trim() === "")) return null;
    if (cells.slice(names.length).some((cell) => cell.trim() !== "")) {
      refuseField("file", say("importing.extraCells", { index: index + 1, delimiter }));
    }
    const cell = (field: Field): string | undefined => cells[columnOf(field)]?.trim() || undefined;
    const tags = cells
      .filter((_, column) => headings.tags.includes(names[column] ?? ""))
      .flatMap((list) => list.split(/[,;]/));
    const [body, id, link, status, priority] = (["body", "id", "link", "status", "priority"] as const).map(cell);
    const title = cell("title") ?? "";
    const sums = totals.test(headingOf(cells[0] ?? "")) && !body && !status;
    const leftOut = sums ? say("importing.totals") : undefined;
    const place = say("importing.row", { index: index + 1 });
    return { place, title, body, id, link, status, priority, tags, leftOut };
  };

  const rows: ImportRow[] = [];
  let seen = 0;
  Papa.parse<string[]>(text, {
    delimiter,
    // Row by row, so that neither blank rows nor surplus ones are all held at once.
    fastMode: false,
    step({ data, errors }) {
      const index = seen++;
      if (errors.some((error) => error.type === "Quotes"))
        refuseField("file", say("importing.openQuote", { index: index + 1 }));
      const row = rowOf(data, index);
      if (row) checkItems(rows.push(row));
    },
  });
  return rows;
}

const word = z.union([z.string(), z.number()]).transform(String).nullish().catch(null);
const label = z.union([z.string(), z.object({ name: z.string() }).transform(({ name }) => name)]);

/** As `gh issue list --json` and GitHub's API give an issue. */
const issueSchema = z.object({
  title: word,
  body: word,
  description: word,
  number: word,
  url: word,
  html_url: word,
  state: word,
  status: word,
  priority: word,
  labels: z.array(label).catch([]),
  pull_request: z.unknown().optional(),
});

function itemsOf(text: string): unknown[] {
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (error) {
    refuseField("file", say("importing.notJson", { cause: phraseOf(error) }));
  }
  if (Array.isArray(value)) return value.flat();
  const lists = Object.entries(value ?? {}).filter(([name, list]) => name !== "labels" && Array.isArray(list));
  return lists.length === 1 && !("title" in Object(value)) ? (lists[0]?.[1] as unknown[]) : [value];
}

export function readJson(text: string): ImportRow[] {
  const items = itemsOf(text);
  checkItems(items.length);
  return items.map((item, index) => {
    const fields = Object.entries(Object(item)).map(([name, value]) => [name.toLowerCase(), value]);
    const issue = issueSchema.parse(Object.fromEntries(fields));
    return {
      place: say("importing.item", { index: index + 1 }),
      title: issue.title ?? "",
      body: issue.body ?? issue.description ?? undefined,
      id: issue.number ?? undefined,
      link: issue.html_url ?? issue.url ?? undefined,
      status: issue.pull_request ? "pull request" : (issue.state ?? issue.status ?? undefined),
      priority: issue.priority ?? undefined,
      tags: issue.labels,
    };
  });
}

const task = /^(\s*)(?:[-*+]|\d+[.)])\s*\[([\sxX]?)\](?![([])\s*(.*)$/;

/** Each task is a card. What is indented under one is its body. */
export function readMarkdown(text: string): ImportRow[] {
  const tasks: { row: ImportRow; indent: number; lines: string[] }[] = [];
  let open: (typeof tasks)[number] | undefined;
  let fenced = false;
  for (const [index, line] of text.replaceAll("\t", "    ").split("\n").entries()) {
    const [, indent, mark = "", title = ""] = (!fenced && task.exec(line)) || [];
    if (/^\s*(```|~~~)/.test(line)) fenced = !fenced;
    if (indent !== undefined) {
      open = {
        row: { place: say("importing.line", { index: index + 1 }), title, status: mark.trim() ? "done" : undefined },
        indent: indent.length,
        lines: [],
      };
      checkItems(tasks.push(open));
    } else if (open && (line.trim() === "" || line.search(/\S/) > open.indent)) open.lines.push(line);
    else open = undefined;
  }
  if (tasks.length === 0) refuseField("file", say("importing.noTask"));
  return tasks.map(({ row, lines }) => {
    const margin = lines.reduce((least, line) => (line.trim() ? Math.min(least, line.search(/\S/)) : least), Infinity);
    return { ...row, body: lines.map((line) => line.slice(margin).trimEnd()).join("\n") };
  });
}
