import { limits } from "@/lib/core/limits";
import { clip } from "@/lib/core/text";
import { type Phrase, say } from "@/lib/messages/message";
import { refuse } from "@/lib/messages/refusal";

export interface Column {
  /** As the file has it. */
  name: string;
  /** Its letters and digits in lower case, by which it is recognised. */
  heading: string;
}

/** One item of a file, whatever its format. */
export interface Entry {
  /** Where it is, for a message: "row 4". */
  place: Phrase;
  columns: Column[];
  cells: string[];
  /** The heading or the sheet that it stands under. */
  under?: string;
  /** Equal entries repeat each other only within one part of a file. */
  part?: string;
  /** Why it is no item at all. */
  leftOut?: Phrase;
}

export interface Reading {
  entries: Entry[];
  /** What of the file is in no entry. */
  notes: Phrase[];
}

export const headingOf = (cell: string): string =>
  cell
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, "");

export const columnOf = (name: string): Column => ({
  name: clip(name.replace(/\s+/g, " ").trim(), 80).replace(/[:：]$/, ""),
  heading: headingOf(name),
});

const separators = new Set([..."\n\r,;\t|[{"].map((character) => character.charCodeAt(0)));

export function checkCells(count: number): void {
  const { importSeparators } = limits;
  if (count > importSeparators) refuse("too_large", say("importing.tooManyCells", { importSeparators }));
}

/** Parsed, a line, cell or value takes some fifty times its one byte, so they are counted first. */
export function checkSeparators(text: string): void {
  let count = 0;
  for (let at = 0; at < text.length; at++) if (separators.has(text.charCodeAt(at))) checkCells(++count);
}

/** Each reader calls it as it goes, so that a file with too many items is never held whole. */
export function checkItems(count: number): void {
  if (count > limits.importRows) refuse("too_large", say("importing.tooManyItems", { importRows: limits.importRows }));
}

/** A heading, or a workbook's shared text, is stored once and may stand in every row. */
export function checkCharacters(count: number): void {
  if (count > limits.importBytes) refuse("too_large", say("importing.tooMuchText", { most: limits.importBytes }));
}

/** The first few of a list for a note, and how many more there are. */
export const NAMED_IN_NOTE = 20;
