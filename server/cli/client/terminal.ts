import { stripVTControlCharacters } from "node:util";
import { clip } from "@/lib/core/text";
import type { Problem, RefusalCode } from "@/lib/messages/refusal";
import type { ClientOptions } from "./connection";

/** Control characters, and those that reorder a line: with them, an agent's text could pass for something else. */
const unprintable = /(?![\n\t])[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu;

export const printable = (text: string): string => stripVTControlCharacters(text).replace(unprintable, "");

const escaped = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;

/** JSON loses nothing: there, such characters are escaped. */
export function print<Value>(value: Value, { json }: { json?: boolean }, view: (value: Value) => string): void {
  console.log(json ? JSON.stringify(value, null, 2).replace(unprintable, escaped) : printable(view(value)));
}

export type Say = (text: string) => void;

/** With --json, standard output holds the result alone. */
export function sayFor({ json }: ClientOptions): Say {
  return (text) => (json ? console.error : console.log)(printable(text));
}

export const exitCodes = {
  failed: 1,
  usage: 2,
  refused: 3,
  unauthenticated: 4,
  unreachable: 5,
  inconclusive: 5,
  wait: 10,
  ask: 11,
  stop: 12,
  interrupted: 130,
} as const;

export const decisionHelp = `\nThe exit code is 0 for run, ${exitCodes.wait} for wait, ${exitCodes.ask} for ask and ${exitCodes.stop} for stop.`;

const byRefusal: Partial<Record<RefusalCode, number>> = {
  internal: exitCodes.failed,
  invalid: exitCodes.usage,
  unauthenticated: exitCodes.unauthenticated,
  unavailable: exitCodes.unreachable,
};

export const exitCodeOfProblem = ({ code }: Problem): number => byRefusal[code] ?? exitCodes.refused;

export function exitCodeOfReply({ decision, ok }: { decision?: string; ok?: boolean }): number {
  if (decision === "wait" || decision === "ask" || decision === "stop") return exitCodes[decision];
  return ok === false ? exitCodes.failed : 0;
}

const CELL_WIDTH = 70;

export const indent = (text: string): string => text.replace(/^(?=.)/gm, "  ");

export const lines = (...parts: (string | false | null | undefined)[]): string => parts.filter(Boolean).join("\n");

export function table(rows: unknown[][]): string {
  const cell = (value: unknown): string => clip(printable(String(value ?? "")).replace(/\s+/g, " "), CELL_WIDTH);
  const cells = rows.map((row) => row.map(cell));
  const widths = (cells[0] ?? []).map((_, column) => Math.max(...cells.map((row) => row[column]?.length ?? 0)));
  const line = (row: string[]): string => row.map((text, column) => text.padEnd(widths[column] ?? 0)).join("  ");
  return cells.map((row) => line(row).trimEnd()).join("\n");
}

/** Any value as indented lines, without its empty fields. */
export function outline(value: unknown): string {
  if (value === null || value === undefined) return "";
  if (typeof value !== "object") return String(value).trimEnd();
  if (Array.isArray(value)) return lines(...value.map((item) => `- ${indent(outline(item)).trimStart()}`));
  const fields = Object.entries(value).map(([name, field]) => {
    const text = outline(field);
    const ownLines = typeof field === "object" || text.includes("\n");
    return text && (ownLines ? `${name}:\n${indent(text)}` : `${name}: ${text}`);
  });
  return lines(...fields);
}
