import { refuseField } from "@/lib/core/refusal";
import type { ImportRow } from "./row";
import { checkItems } from "./size";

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
        row: { place: `line ${index + 1}`, title, status: mark.trim() ? "done" : undefined },
        indent: indent.length,
        lines: [],
      };
      checkItems(tasks.push(open));
    } else if (open && (line.trim() === "" || line.search(/\S/) > open.indent)) open.lines.push(line);
    else open = undefined;
  }
  if (tasks.length === 0) refuseField("file", 'It holds no task. Start each one\'s line with "- [ ]".');
  return tasks.map(({ row, lines }) => {
    const margin = lines.reduce((least, line) => (line.trim() ? Math.min(least, line.search(/\S/)) : least), Infinity);
    return { ...row, body: lines.map((line) => line.slice(margin).trimEnd()).join("\n") };
  });
}
