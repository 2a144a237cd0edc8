import { stripVTControlCharacters } from "node:util";

/** Control characters, and those that reorder a line: with them, an agent's text could pass for something else. */
const unprintable = /(?![\n\t])[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu;

export const printable = (text: string): string => stripVTControlCharacters(text).replace(unprintable, "");

const escaped = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;

/** JSON loses nothing: there, such characters are escaped. */
export function print<Value>(value: Value, { json }: { json?: boolean }, view: (value: Value) => string): void {
  console.log(json ? JSON.stringify(value, null, 2).replace(unprintable, escaped) : printable(view(value)));
}
