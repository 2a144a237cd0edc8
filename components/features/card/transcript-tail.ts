import { tryJson } from "@/lib/core/json";
import type { TurnEvent, Usage } from "@/lib/model/agent";
import type { OutputOf } from "@/lib/operations";

/** All that the page holds of a transcript, however long it grows. */
export const WINDOW = 120_000;

export interface Tail {
  /** Whole JSON lines, and perhaps the start of one that is still being written. */
  text: string;
  /** How many lines have left the window, which keeps each entry's key steady. */
  dropped: number;
  /** Something comes before `text`. */
  cut: boolean;
  nextOffset: number;
}

export function extend(tail: Tail | undefined, range: OutputOf<"readArtifact">): Tail {
  const { nextOffset } = range;
  if (tail?.nextOffset !== range.offset) return { text: range.text, dropped: 0, cut: range.offset > 0, nextOffset };
  const all = tail.text + range.text;
  const start = all.length > WINDOW ? all.indexOf("\n", all.length - WINDOW) + 1 : 0;
  const dropped = tail.dropped + all.slice(0, start).split("\n").length - 1;
  return { text: all.slice(start), dropped, cut: tail.cut || start > 0, nextOffset };
}

export type Entry = { key: number } & (
  | Extract<TurnEvent, { text: string }>
  | { type: "tool"; id: string; name: string; input: string; output?: string; failed?: boolean }
);

/** A server that was killed in mid-write leaves a broken line, which is shown as it is. */
const eventOf = (text: string): TurnEvent => (tryJson(text) as TurnEvent | undefined) ?? { type: "output", text };

/** Joins the pieces of running text, and puts each tool's result with its call. */
export function entriesOf(text: string, firstKey = 0): { entries: Entry[]; usage: Usage | null } {
  const entries: Entry[] = [];
  let usage: Usage | null = null;
  for (const [index, line] of text.split("\n").slice(0, -1).entries()) {
    const event = eventOf(line);
    const key = firstKey + index;
    const last = entries.at(-1);
    if (event.type === "usage") usage = event.usage;
    else if (event.type === "tool_call") entries.push({ ...event, type: "tool", key });
    else if (event.type === "tool_result") {
      const result = { output: event.output, failed: event.failed };
      const call = entries.findLast((entry) => entry.type === "tool" && entry.id === event.id);
      if (call) Object.assign(call, result);
      else entries.push({ type: "tool", key, id: event.id, name: "Result", input: "", ...result });
    } else if (last?.type === event.type && last.type !== "notice") last.text += event.text;
    else entries.push({ ...event, key });
  }
  return { entries, usage };
}

/** A tool's input as a person reads it: its fields by name, and not as JSON. */
export function fieldsOf(input: string): [name: string, value: string][] {
  try {
    const flatten = (value: unknown, name: string): [string, string][] =>
      value !== null && typeof value === "object"
        ? Object.entries(value).flatMap(([field, inner]) => flatten(inner, name ? `${name}.${field}` : field))
        : [[name, String(value)]];
    return flatten(JSON.parse(input), "");
  } catch {
    return input ? [["", input]] : [];
  }
}
