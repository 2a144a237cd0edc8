import { limits } from "@/lib/core/limits";
import { clip } from "@/lib/core/text";
import { listed, say } from "@/lib/messages/message";
import { refuseField } from "@/lib/messages/refusal";
import { checkItems, columnOf, type Entry, NAMED_IN_NOTE, type Reading } from "./entry";

const listItem = /^(\s*)(?:[-*+]|\d+[.)])(?:\s*\[([\sxX]?)\](?![([])|\s)\s*(.*)$/;
const columns = ["Title", "Description", "Status", "Part of"].map(columnOf);

interface Item {
  line: number;
  indent: number;
  title: string;
}

interface Task extends Item, Pick<Entry, "under" | "part"> {
  done: boolean;
  parent?: Item;
  body: string[];
}

function entryOf({ line, title, done, parent, body, under, part }: Task): Entry {
  const margin = body.reduce((least, text) => (text.trim() ? Math.min(least, text.search(/\S/)) : least), Infinity);
  const description = body.map((text) => text.slice(margin).trimEnd()).join("\n");
  const cells = [title, description, done ? "done" : "", clip(parent?.title ?? "", limits.line)];
  return { place: say("importing.line", { index: line }), columns, cells, under, part };
}

/** Each task is a card. What is indented under one is its body, but for other tasks. */
export function readMarkdown(text: string): Reading {
  const tasks: Task[] = [];
  const unread: string[] = [];
  const parents: Item[] = [];
  let open: Task | undefined;
  let under: string | undefined;
  let lastProse = 0;
  let fenced = false;
  for (const [index, row] of text.replaceAll("\t", "    ").split("\n").entries()) {
    const [, bullet, mark, title = ""] = (!fenced && listItem.exec(row)) || [];
    const heading = !fenced && /^#{1,6} +(.*)/.exec(row)?.[1];
    if (/^\s*(```|~~~)/.test(row)) fenced = !fenced;
    const item = { line: index + 1, indent: row.search(/\S/), title };
    if (mark === undefined && (item.indent < 0 || (open && item.indent > open.indent))) {
      open?.body.push(row);
      continue;
    }
    while ((parents.at(-1)?.indent ?? -1) >= item.indent) parents.pop();
    const parent = parents.at(-1);
    if (bullet !== undefined) parents.push(item);
    if (mark !== undefined) {
      open = { ...item, done: mark.trim() !== "", parent, body: [], under, part: `${lastProse} ${parent?.line}` };
      checkItems(tasks.push(open));
      continue;
    }
    [open, lastProse] = [undefined, item.line];
    if (heading) under = clip(heading.trim(), limits.line);
    else if (/[\p{L}\p{N}]/u.test(row)) unread.push(String(item.line));
  }
  if (tasks.length === 0) refuseField("file", say("importing.noTask"));
  const notes = unread.length > 0 ? [say("importing.unreadLines", { lines: listed(unread, NAMED_IN_NOTE) })] : [];
  return { entries: tasks.map(entryOf), notes };
}
