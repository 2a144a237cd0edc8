import { z } from "zod";
import { limits } from "@/lib/core/limits";
import { clip, normalised } from "@/lib/core/text";
import { checkNewCards } from "@/lib/decisions/cards/create";
import type { NewCard } from "@/lib/events/card";
import { listed, type Phrase, say } from "@/lib/messages/message";
import { refuseField } from "@/lib/messages/refusal";
import { english } from "@/lib/messages/render";
import type { Card } from "@/lib/model/card";
import { phrase } from "@/lib/model/fields";
import { cardInputSchema } from "@/lib/model/inputs";
import { problemWith } from "@/lib/model/parse";
import type { GoalState } from "@/lib/model/state";
import { type Cell, cellsOf, endOf, kindOf, labelsOf, priorityOf, valueFor } from "./columns";
import { checkCharacters, checkSeparators, type Entry, type Reading } from "./entry";
import { cardsOfRows, digestOf, type Identity, identityOf, sourceOf } from "./identity";
import { readJson } from "./json";
import { readMarkdown } from "./markdown";
import { readCsv, readWorkbook, type Workbook } from "./table";

export const leftOutSchema = z.object({
  skipped: z.array(z.object({ place: phrase, title: phrase, reason: phrase })),
  notes: z.array(phrase).describe("What became of each column, and what else of the file is in no card."),
});

const readers = new Map([
  ["csv", readCsv],
  ["tsv", readCsv],
  // What Excel calls Unicode Text.
  ["txt", readCsv],
  ["json", readJson],
  ["md", readMarkdown],
  ["markdown", readMarkdown],
]);

export const formatOf = (filename: string): string => filename.trim().split(".").at(-1)?.toLowerCase() ?? "";

export function readerOf(filename: string): (text: string) => Reading {
  return readers.get(formatOf(filename)) ?? refuseField("filename", say("importing.unknownFormat"));
}

/** A file copied from a chat keeps the code fence around it. Its first line stays, so that rows keep their numbers. */
function unfenced(text: string): string {
  const [first = "", ...rest] = text.trimEnd().split("\n");
  const fences = rest.filter((line) => line.startsWith("```"));
  const wrapped = /^```\w*\s*$/.test(first) && fences.length === 1 && rest.at(-1) === "```";
  return wrapped ? ["", ...rest.slice(0, -1)].join("\n") : text;
}

function read(filename: string, content: string | Workbook): Reading {
  if (typeof content !== "string") return readWorkbook(content);
  const reader = readerOf(filename);
  if (content.includes("\0")) refuseField("file", say("input.notUtf8"));
  checkSeparators(content);
  return reader(unfenced(content.replace(/\r\n?/g, "\n")));
}

const titleOf = (cells: Cell[]): string => (valueFor(cells, "title") ?? "").replace(/\s+/g, " ").normalize("NFC");

const labelled = ({ name, value }: Pick<Cell, "name" | "value">): string =>
  `**${name}:**${value.includes("\n") ? "\n" : " "}${value}`;

const paragraphsOf = (...parts: (string | false | undefined)[]): string =>
  parts.filter(Boolean).join("\n\n").replace(/\r\n?/g, "\n").normalize("NFC");

/** Other columns follow the description, as far as they fit. The description itself is never cut. */
function cardOf(cells: Cell[], under?: string): { card: NewCard; isCut: boolean } {
  const title = titleOf(cells);
  const own = paragraphsOf(title.length > limits.line && title, valueFor(cells, "body"));
  const extras = cells.flatMap((cell) => (cell.use === "extra" ? labelled(cell) : [])).join("\n\n");
  const whole = paragraphsOf(own, extras, under && labelled({ name: "Under", value: under }));
  const card: NewCard = {
    title: clip(title, limits.line),
    body: own.length > limits.text ? own : clip(whole, limits.text),
    kind: kindOf(cells),
    priority: priorityOf(valueFor(cells, "priority") ?? "") ?? 2,
    link: valueFor(cells, "link"),
    labels: labelsOf(cells),
  };
  return { card, isCut: whole.length > limits.text };
}

function whyNoCard(entry: Entry, cells: Cell[], card: NewCard): Phrase | undefined {
  if (entry.leftOut) return entry.leftOut;
  const problem = !cardInputSchema.safeParse(card).success && problemWith(cardInputSchema, card)?.detail;
  if (problem) return say("importing.invalid", { problem });
  const end = endOf(cells);
  if (end?.use === "status") return say("importing.closed", { status: normalised(clip(end.value, 80)) });
  return end && say("importing.ended", { column: end.name, value: clip(end.value, 80) });
}

interface Row {
  entry: Entry;
  card: NewCard;
  isCut: boolean;
  identity: Identity;
  /** Why it is left out. */
  reason?: Phrase;
}

/** The titles that stand under more than one heading or sheet, whose cards therefore say which. */
function spreadTitles(entries: Entry[]): Set<string> {
  const [firstUnder, spread] = [new Map<string, string | undefined>(), new Set<string>()];
  for (const entry of entries.some(({ under }) => under) ? entries : []) {
    const title = titleOf(cellsOf(entry));
    if (!firstUnder.has(title)) firstUnder.set(title, entry.under);
    if (firstUnder.get(title) !== entry.under) spread.add(title);
  }
  return spread;
}

function rowsOf(entries: Entry[], isJson: boolean): Row[] {
  const spread = spreadTitles(entries);
  const firstAt = new Map<string, Phrase>();
  let characters = 0;
  return entries.map((entry) => {
    const cells = cellsOf(entry);
    const title = titleOf(cells);
    const { card, isCut } = cardOf(cells, spread.has(title) ? entry.under : undefined);
    characters += card.body?.length ?? 0;
    checkCharacters(characters);
    const identity = identityOf(entry, cells, title, isJson);
    const values = digestOf(cells.map(({ heading, value }) => `${heading}\t${value}`).join("\n"));
    const whole = [card.title, values, identity.isTracked || entry.part].join("\n");
    const place = firstAt.get(whole);
    if (!place) firstAt.set(whole, entry.place);
    const reason = whyNoCard(entry, cells, card) ?? (place && say("importing.repeats", { place }));
    return { entry, card, isCut, identity, reason };
  });
}

function importedBefore({ card: { title } }: Row, { key: card, statement }: Card): Phrase {
  return statement.title === title
    ? say("importing.importedBefore", { card })
    : say("importing.importedAs", { card, title: statement.title });
}

const topics = ["extra", "key", "status", "kind", "labels", "bookkeeping", "open", "priority", "cut"] as const;
type Topic = (typeof topics)[number];

/** Names every column whose values do not show on a card as they were written. */
function notesOn(rows: Row[]): Phrase[] {
  const named = new Map(topics.map((topic) => [topic as string, new Set<string>()]));
  const add = (topic: Topic | Cell["use"], name: string): unknown => named.get(topic)?.add(clip(name, 80));
  for (const { entry, card, isCut } of rows) {
    if (isCut) add("cut", english(card.title));
    for (const { use, name, value } of cellsOf(entry)) {
      if (use === "status") add("open", value);
      if (use !== "priority") add(use === "ending" ? "status" : use, name);
      else if (priorityOf(value) === undefined) add("priority", `${name}: ${value}`);
    }
  }
  return topics.flatMap((topic) => {
    const names = [...(named.get(topic) ?? [])];
    return names.length > 0 ? say(`importing.note.${topic}`, { names: listed(names, limits.list) }) : [];
  });
}

export interface ImportPlan extends z.output<typeof leftOutSchema> {
  cards: NewCard[];
}

/** It refuses the whole file or none of it, so a failed import adds nothing. */
export function planImport(state: GoalState, filename: string, content: string | Workbook): ImportPlan {
  const { entries, notes } = read(filename, content);
  const rows = rowsOf(entries, formatOf(filename) === "json");
  const identities = (some: Row[]): Identity[] => some.map(({ identity }) => identity);
  const known = cardsOfRows(identities(rows.filter(({ reason }) => !reason)), identities(rows), state.cards.all);
  for (const row of rows) {
    const card = known.get(row.identity);
    if (card) row.reason = importedBefore(row, card);
  }
  const added = rows.filter(({ reason }) => !reason);
  const cards = added.map(({ card, identity }) => ({ ...card, source: sourceOf(identity) }));
  checkNewCards(state, cards);
  const skipped = rows.flatMap(({ entry: { place }, card: { title }, reason }) =>
    reason ? { place, title, reason } : [],
  );
  return { cards, skipped, notes: [...notes, ...notesOn(added)] };
}
