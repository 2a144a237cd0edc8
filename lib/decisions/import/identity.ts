import { limits } from "@/lib/core/limits";
import { clip, normalised } from "@/lib/core/text";
import { english } from "@/lib/messages/render";
import type { Card } from "@/lib/model/card";
import { webUrl } from "@/lib/model/fields";
import { type Cell, valueFor } from "./columns";
import type { Entry } from "./entry";

/** How a row is known again. Its card keeps `ref` and `marks` as its source, beside the title that it came with. */
export interface Identity {
  /** Its key or link, or nothing. */
  ref: string;
  /** A tracker gave it that, so it lasts through a change of title. */
  isTracked: boolean;
  title: string;
  /** A digest of each other cell, by a digest of its heading. */
  marks: Map<string, string>;
  /** The source that 0.1.0 gave its card. */
  earlier: string;
}

/** FNV-1a. Two texts are compared by it only where their rows have the same title. */
export function digestOf(text: string): string {
  let hash = 0x811c9dc5;
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
  return (hash >>> 0).toString(36);
}

const trackerKey = /^([a-z][a-z\d_]+-\d+|[\da-f-]{12,40})$/i;
const trackerLink = /\/(issues?|browse|tickets?|work_items)\/([a-z][a-z\d_]*-)?\d+(\/[\w%-]*)?$/i;
const MOST_MARKS = 40;

function earlierSource({ columns, cells }: Entry, title: string, isJson: boolean): string {
  const first = (headings: string): string | undefined =>
    cells[
      headings
        .split(" ")
        .map((name) => columns.findIndex(({ heading }) => heading === name))
        .find((at) => at >= 0) ?? -1
    ]?.trim();
  const id = first(isJson ? "number" : "issuekey key id identifier number 编号");
  const body = first(isJson ? "body description" : "description body details notes 描述 说明") ?? "";
  const url = webUrl.safeParse(first(isJson ? "htmlurl url" : "url link htmlurl 链接")).data;
  return url ?? normalised(id && /\p{L}/u.test(id) ? id : `${title}\n${id ? `#${id}` : body}`).slice(0, 600);
}

export function identityOf(entry: Entry, cells: Cell[], title: string, isJson: boolean): Identity {
  const [key = "", link = ""] = [valueFor(cells, "key"), valueFor(cells, "link")];
  const ownLink = trackerLink.test(link) && (!key || link.endsWith(`/${key}`));
  const isTracked = ownLink || trackerKey.test(key);
  const marks = new Map<string, string>();
  const mark = (heading: string, value: string): void => {
    const name = digestOf(heading);
    if (marks.size < MOST_MARKS) marks.set(name, digestOf((marks.get(name) ?? "") + normalised(value)));
  };
  // With a key, the other cells may change. Without one, they are all that tells two rows of one title apart.
  if (!key && !ownLink) {
    mark("body", `${title}\n${valueFor(cells, "body") ?? ""}`);
    if (entry.under) mark("under", entry.under);
    for (const { use, heading, value } of cells) if (use === "extra") mark(heading, value);
  }
  const ref = normalised(ownLink ? link : key || link).slice(0, 600);
  return {
    ref,
    isTracked,
    title: normalised(clip(title, limits.line)),
    marks,
    earlier: earlierSource(entry, title, isJson),
  };
}

/** Only a source of 0.1.0 has no line break. */
export const sourceOf = ({ ref, marks }: Identity): string => `${ref}\n${[...marks].sort().join(" ")}`;

/** A column that only one of them has, such as one that was added since, tells nothing. */
function agrees({ marks }: Identity, { statement: { source } }: Card): boolean {
  const stored = source?.split("\n")[1]?.split(" ") ?? [];
  return stored.map((pair) => pair.split(",")).every(([name = "", value]) => (marks.get(name) ?? value) === value);
}

function groupBy<Item>(items: Iterable<Item>, keyOf: (item: Item) => string): Map<string, Set<Item>> {
  const groups = new Map<string, Set<Item>>();
  for (const item of items) {
    const key = keyOf(item);
    groups.set(key, (groups.get(key) ?? new Set()).add(item));
  }
  return groups;
}

/** Bounds the search among thousands of cards of one title, none of which is the same in every cell. */
const MOST_COMPARED = 200;

const refOf = ({ statement: { source } }: Card): string => source?.replace(/\n.*/s, "\n") ?? "";
const refsOf = ({ ref, earlier }: Identity): string[] => [`${ref}\n`, earlier];
const titleOf = ({ statement }: Card): string => normalised(english(statement.importedTitle ?? statement.title));

/**
 * The card that each row was imported as. A card stands for one row at most, and the closest matches are made first.
 * `all` has the file's finished rows too.
 */
export function cardsOfRows(rows: Identity[], all: Identity[], cards: readonly Card[]): Map<Identity, Card> {
  const imported = cards.filter(({ statement }) => statement.source);
  const [found, free] = [new Map<Identity, Card>(), new Set(imported)];
  const match = (keyOf: (card: Card) => string, keysOf: (row: Identity) => string[], fits = agrees): void => {
    const groups = groupBy(free, keyOf);
    const take = (row: Identity, group = new Set<Card>()): void => {
      let compared = 0;
      for (const card of group) {
        if (found.has(row) || ++compared > MOST_COMPARED) return;
        if (!fits(row, card)) continue;
        found.set(row, card);
        for (const set of [group, free]) set.delete(card);
      }
    };
    for (const row of rows) for (const key of keysOf(row)) take(row, groups.get(key));
  };
  match(
    (card) => `${card.statement.source}\t${titleOf(card)}`,
    (row) => [`${sourceOf(row)}\t${row.title}`],
  );
  match(
    (card) => `${refOf(card)}\t${titleOf(card)}`,
    (row) => refsOf(row).map((ref) => `${ref}\t${row.title}`),
  );
  // A key that two rows or two cards share names neither.
  const [rowsByRef, cardsByRef] = [groupBy(all, ({ ref }) => ref), groupBy(imported, refOf)];
  match(
    refOf,
    (row) => (row.isTracked && rowsByRef.get(row.ref)?.size === 1 ? refsOf(row) : []),
    (_, card) => cardsByRef.get(refOf(card))?.size === 1,
  );
  return found;
}
