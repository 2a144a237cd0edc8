import Papa from "papaparse";
import { refuseField } from "@/lib/core/refusal";
import type { ImportRow } from "./row";
import { checkItems } from "./size";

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
  return refuseField(
    "file",
    `Its first ${HEADER_WITHIN} rows name no title column. Head one column "Title" or "Summary".`,
  );
}

export function readCsv(text: string): ImportRow[] {
  const { delimiter, index: headerAt, names } = findHeader(text.slice(0, HEADER_CHARACTERS));
  const columnOf = (field: Field): number => names.indexOf(headings[field].find((name) => names.includes(name)) ?? "?");

  const rowOf = (cells: string[], index: number): ImportRow | null => {
    const repeatsHeader = cells.every((cell, column) => headingOf(cell) === names[column]);
    if (index <= headerAt || repeatsHeader || cells.every((cell) => cell.trim() === "")) return null;
    if (cells.slice(names.length).some((cell) => cell.trim() !== "")) {
      refuseField(
        "file",
        `Row ${index + 1} has more cells than the header. Put quotation marks around any cell that holds "${delimiter}".`,
      );
    }
    const cell = (field: Field): string | undefined => cells[columnOf(field)]?.trim() || undefined;
    const tags = cells
      .filter((_, column) => headings.tags.includes(names[column] ?? ""))
      .flatMap((list) => list.split(/[,;]/));
    const [body, id, link, status, priority] = (["body", "id", "link", "status", "priority"] as const).map(cell);
    const title = cell("title") ?? "";
    const sums = totals.test(headingOf(cells[0] ?? "")) && !body && !status;
    const leftOut = sums ? "It is a row of totals." : undefined;
    return { place: `row ${index + 1}`, title, body, id, link, status, priority, tags, leftOut };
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
        refuseField("file", `Row ${index + 1} has a quotation mark that is not closed or not doubled. Mend that cell.`);
      const row = rowOf(data, index);
      if (row) checkItems(rows.push(row));
    },
  });
  return rows;
}
