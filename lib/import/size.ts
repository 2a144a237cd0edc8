import { limits } from "@/lib/core/fields";
import { refuse } from "@/lib/core/refusal";

const separators = new Set([..."\n\r,;\t|[{"].map((character) => character.charCodeAt(0)));

/** Parsed, a line, cell or value takes some fifty times its one byte, so they are counted first. */
export function checkSeparators(text: string): void {
  let count = 0;
  for (let at = 0; at < text.length; at++) {
    if (!separators.has(text.charCodeAt(at)) || ++count <= limits.importSeparators) continue;
    refuse("too_large", `A file may hold ${limits.importSeparators} lines, cells and values. Split it.`);
  }
}

/** Each reader calls it as it goes, so that a file with too many items is never held whole. */
export function checkItems(count: number): void {
  if (count > limits.importRows) refuse("too_large", `A file may hold ${limits.importRows} items. Split it.`);
}
