import Papa from "papaparse";
import { z } from "zod";
import { limits } from "@/lib/core/limits";
import { listed, type Phrase, say } from "@/lib/messages/message";
import { refuseField } from "@/lib/messages/refusal";
import { strings } from "@/lib/model/fields";
import { cellsOf, fieldHeadings, isTitle } from "./columns";
import { checkItems, checkSeparators, columnOf, type Entry, headingOf, NAMED_IN_NOTE, type Reading } from "./entry";

const HEADER_WITHIN = 20;
const HEADER_CHARACTERS = 200_000;
const totals = /^((grand|sub)?totals?|sum|合计|总计|小计)$/;

interface Header {
  delimiter: string;
  index: number;
  names: string[];
  headings: string[];
}

/** The row, and the delimiter, that give the most known headings. A lone "Task" below it is a cell, not a header. */
function findHeader(text: string, delimiters: string[]): Header | undefined {
  const candidates = delimiters.flatMap((delimiter) =>
    Papa.parse<string[]>(text.slice(0, HEADER_CHARACTERS), { delimiter, preview: HEADER_WITHIN }).data.map(
      (names, index) => ({ delimiter, index, names, headings: names.map(headingOf) }),
    ),
  );
  const score = ({ headings }: Header): number => new Set(headings.filter((name) => fieldHeadings.has(name))).size;
  const titled = ({ headings }: Header): number => Number(headings.some(isTitle));
  const [best] = candidates.sort((a, b) => score(b) - score(a) || titled(b) - titled(a) || a.index - b.index);
  return best && titled(best) ? best : undefined;
}

const refuseUntitled = (): never => refuseField("file", say("importing.noTitleColumn", { within: HEADER_WITHIN }));

const isTotal = (entry: Entry): boolean =>
  totals.test(headingOf(entry.cells[0] ?? "")) && !cellsOf(entry).some(({ use }) => use === "body" || use === "status");

/** Adds a table's rows to what has been read. */
function readTable({ entries, notes }: Reading, text: string, header: Header, sheet?: string): void {
  const { delimiter, names, headings } = header;
  const columns = names.map((name, at) => columnOf(name.trim() || `Column ${at + 1}`));
  const placeOf = (index: number): Phrase =>
    sheet ? say("importing.rowOfSheet", { sheet, index }) : say("importing.row", { index });
  let index = 0;
  Papa.parse<string[]>(text, {
    delimiter,
    // Row by row, so that neither blank rows nor surplus ones are all held at once.
    fastMode: false,
    step({ data: cells, errors }) {
      index++;
      if (errors.some(({ type }) => type === "Quotes")) refuseField("file", say("importing.openQuote", { index }));
      if (cells.every((cell) => cell.trim() === "")) return;
      if (index <= header.index) return void notes.push(say("importing.aboveHeader", { place: placeOf(index) }));
      if (headings.every((heading, at) => headingOf(cells[at] ?? "") === heading)) return;
      if (cells.slice(names.length).some((cell) => cell.trim() !== "")) {
        refuseField("file", say("importing.extraCells", { index, delimiter }));
      }
      const entry: Entry = { place: placeOf(index), columns, cells, under: sheet, part: sheet };
      checkItems(entries.push(isTotal(entry) ? { ...entry, leftOut: say("importing.totals") } : entry));
    },
  });
}

export function readCsv(text: string): Reading {
  const reading: Reading = { entries: [], notes: [] };
  readTable(reading, text, findHeader(text, [",", ";", "\t", "|"]) ?? refuseUntitled());
  return reading;
}

/** A workbook once it is unpacked. */
export const workbookSchema = z.strictObject({
  sheets: z.array(z.strictObject({ name: z.string(), hidden: z.boolean(), csv: z.string() })).max(limits.list),
  valueless: strings.describe("The addresses of cells with an error, or with a formula that has no saved result."),
  links: z.number().describe("How many cells have a link behind their text."),
});
export type Workbook = z.output<typeof workbookSchema>;

export function readWorkbook({ sheets, valueless, links }: Workbook): Reading {
  checkSeparators(sheets.map(({ csv }) => csv).join("\n"));
  const reading: Reading = { entries: [], notes: [] };
  const tables = sheets.flatMap(({ name: sheet, hidden, csv }) => {
    const header = !hidden && findHeader(csv, [","]);
    if (!header && csv)
      reading.notes.push(say(hidden ? "importing.hiddenSheet" : "importing.untitledSheet", { sheet }));
    return header ? { sheet, csv, header } : [];
  });
  if (tables.length === 0) refuseUntitled();
  for (const { sheet, csv, header } of tables) readTable(reading, csv, header, tables.length > 1 ? sheet : undefined);
  if (valueless.length > 0) reading.notes.push(say("importing.valueless", { cells: listed(valueless, NAMED_IN_NOTE) }));
  if (links > 0) reading.notes.push(say("importing.cellLinks", { count: links }));
  return reading;
}
