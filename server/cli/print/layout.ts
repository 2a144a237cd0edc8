import { clip } from "@/lib/core/text";
import { printable } from "@/server/cli/client/terminal";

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
