import { buffer } from "node:stream/consumers";
import { getBOMEncoding } from "@exodus/bytes/encoding-lite.js";
import { zipSync } from "fflate";
import Papa from "papaparse";
import readXlsxFile from "read-excel-file/universal";
import { decode, Parser } from "saxen";
import { fromBufferPromise } from "yauzl";
import { limits } from "@/lib/core/limits";
import { clip, messageOf } from "@/lib/core/text";
import { checkCells, checkCharacters } from "@/lib/decisions/import/entry";
import { formatOf, readerOf } from "@/lib/decisions/import/import";
import type { Workbook } from "@/lib/decisions/import/table";
import { say } from "@/lib/messages/message";
import { isRefusal, refuse, refuseField } from "@/lib/messages/refusal";

const MOST_PARTS = 2000;
const MOST_VALUELESS = 5000;

const refuseLarge = (): never =>
  refuse("too_large", say("importing.workbookTooLarge", { bytes: limits.workbookBytes, sheets: limits.list }));

/** A part's size is counted before it is inflated, and yauzl stops one that outgrows the size that it states. */
async function unpack(bytes: Buffer): Promise<Record<string, Buffer>> {
  const zip = await fromBufferPromise(bytes);
  if (zip.entryCount > MOST_PARTS) refuseLarge();
  const parts: Record<string, Buffer> = {};
  let size = 0;
  for await (const entry of zip.eachEntry()) {
    if (!/\.xml(\.rels)?$/.test(entry.fileName)) continue;
    size += entry.uncompressedSize;
    if (size > limits.workbookBytes) refuseLarge();
    parts[entry.fileName] = await buffer(await zip.openReadStreamPromise(entry));
  }
  return parts;
}

interface Survey extends Omit<Workbook, "sheets"> {
  hidden: Set<string>;
  elements: number;
  cells: number;
}

const unprefixed = (name: string): string => name.slice(name.indexOf(":") + 1);
const columnNumber = (letters: string): number =>
  [...letters].reduce((number, letter) => number * 26 + letter.charCodeAt(0) - 64, 0);

/**
 * Finds what the reader passes over in silence. That also fills the whole rectangle up to a sheet's last value, so
 * the rectangle is measured first.
 */
function survey(found: Survey, xml: string): void {
  let [rows, filledRows, columns, address] = [0, 0, 0, ""];
  let [isError, isText] = [false, false];
  const attribute = (all: Record<string, string>, wanted: string): string =>
    decode(Object.entries(all).findLast(([name]) => unprefixed(name) === wanted)?.[1] ?? "");
  let awaited = "";
  const settle = (): void => {
    if (awaited && found.valueless.length < MOST_VALUELESS) found.valueless.push(awaited);
    awaited = "";
  };
  let tag = "";
  const parser = new Parser();
  parser.on("openTag", (name, attributes) => {
    checkCells(++found.elements);
    tag = unprefixed(name);
    if (tag === "row") rows = Math.max(rows + 1, Number(attribute(attributes(), "r")) || 0);
    else if (tag === "hyperlink") found.links++;
    else if (tag === "sheet" && /hidden/i.test(attribute(attributes(), "state"))) {
      found.hidden.add(attribute(attributes(), "name"));
    } else if (tag === "c") {
      settle();
      const all = attributes();
      const type = attribute(all, "t");
      [address, isError, isText] = [attribute(all, "r"), type === "e", type === "str"];
      if (isError) awaited = address;
    } else if (tag === "f" && rows > 0) awaited = address;
    else if ((tag === "v" || tag === "is") && rows > 0) {
      const [, letters = "", row = ""] = /^([A-Z]{1,3})(\d+)$/.exec(address) ?? refuseDamaged(address);
      [columns, filledRows] = [Math.max(columns, columnNumber(letters)), Math.max(filledRows, rows, Number(row))];
      // A formula may well give an empty text.
      if (isText) awaited = "";
    }
  });
  parser.on("text", () => {
    if (tag === "v" && !isError) awaited = "";
  });
  parser.parse(xml);
  settle();
  found.cells += Math.max(rows, filledRows * columns);
  checkCells(found.cells);
}

function refuseDamaged(cause: string): never {
  return refuseField("file", say("importing.notAWorkbook", { cause: clip(cause, 200) }));
}

/** To the 15 digits that a spreadsheet shows. A longer whole number is an id, and keeps all of its own. */
const parseNumber = (text: string): string =>
  /^\d+$/.test(text) ? text : String(Number(Number(text).toPrecision(15)));

/** A date has no time zone in a workbook, and a time of day is a date on the first day of its calendar. */
function textOf(value: unknown): string {
  if (!(value instanceof Date)) return String(value ?? "");
  const [day = "", time = ""] = new Date(Math.round(value.getTime() / 1000) * 1000).toISOString().split(/[T.]/);
  const clock = time.replace(/:00$/, "");
  if (day === "1899-12-30" || day === "1904-01-01") return clock;
  return clock === "00:00" ? day : `${day} ${clock}`;
}

async function workbookOf(bytes: Buffer): Promise<Workbook> {
  const parts = await unpack(bytes);
  const found: Survey = { hidden: new Set(), valueless: [], links: 0, elements: 0, cells: 0 };
  for (const part of Object.values(parts)) survey(found, part.toString());
  // Packed anew, so that the reader sees nothing but what was measured.
  const read = await readXlsxFile(zipSync(parts, { level: 0 }).buffer as ArrayBuffer, { parseNumber });
  if (read.length > limits.list) refuseLarge();
  let characters = 0;
  const counted = (value: unknown): string => {
    const text = textOf(value);
    characters += text.length + 1;
    checkCharacters(characters);
    return text.includes("\0") ? refuseDamaged("NUL") : text;
  };
  // A sheet that is a chart has no data.
  const sheets = read.map(({ sheet: name, data = [] }) => {
    const rows = data.map((cells) => cells.map(counted));
    return { name, hidden: found.hidden.has(name), csv: Papa.unparse(rows, { newline: "\n" }) };
  });
  return { sheets, valueless: found.valueless, links: found.links };
}

/** What the bytes of a file to import hold. */
export async function contentOf(filename: string, bytes: Buffer): Promise<string | Workbook> {
  if (formatOf(filename) === "xlsx") {
    return workbookOf(bytes).catch((error) =>
      isRefusal(error) ? Promise.reject(error) : refuseDamaged(messageOf(error)),
    );
  }
  try {
    return new TextDecoder(getBOMEncoding(bytes) ?? "utf-8", { fatal: true }).decode(bytes);
  } catch {
    // Of a file that is not text, its format is the likelier cause.
    readerOf(filename);
    return refuseField("file", say("input.notUtf8"));
  }
}
