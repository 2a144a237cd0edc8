import { listed, say } from "@/lib/messages/message";
import { phraseOf, refuseField } from "@/lib/messages/refusal";
import { type Column, checkItems, columnOf, type Entry, type Reading } from "./entry";

type Fields = Record<string, unknown>;

const isFields = (value: unknown): value is Fields =>
  typeof value === "object" && value !== null && !Array.isArray(value);
const fieldsOf = (value: unknown): Fields => (isFields(value) ? value : {});
const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);

const DEEPEST = 20;
const itemLists = ["issues", "cards", "tasks", "items", "nodes", "data"];

/** The items, and the other lists beside them. An API's reply may wrap them, as in `data.issues.nodes`. */
function findItems(value: unknown, depth = 0): { items: unknown[]; beside: Fields } {
  if (Array.isArray(value)) return { items: value.flat(), beside: {} };
  const fields = fieldsOf(value);
  const lists = Object.keys(fields).filter((name) => name !== "labels" && Array.isArray(fields[name]));
  const name = itemLists.find((each) => fields[each] instanceof Object) ?? (lists.length === 1 ? lists[0] : undefined);
  if (name === undefined || "title" in fields || depth > DEEPEST) return { items: [value], beside: {} };
  const { [name]: inner, ...beside } = fields;
  return { items: findItems(inner, depth + 1).items, beside };
}

/** A label, a person or a state goes by its name. Jira gives rich text as a tree, whose blocks become lines. */
function textOf(value: unknown, depth = 0): string {
  if (value === null || value === undefined || depth > DEEPEST) return "";
  if (typeof value !== "object") return String(value);
  const all = (list: unknown): string[] => listOf(list).map((item) => textOf(item, depth + 1));
  if (Array.isArray(value)) return all(value).filter(Boolean).join(", ");
  const {
    type,
    content,
    attrs,
    body,
    text,
    name,
    displayName,
    login,
    title,
    key,
    value: choice,
    nodes,
  } = fieldsOf(value);
  if (type === "hardBreak") return "\n";
  if (Array.isArray(content)) return all(content).join(type === "paragraph" || type === "heading" ? "" : "\n");
  const inline = fieldsOf(attrs).text ?? fieldsOf(attrs).url;
  return textOf(body || text || displayName || name || login || title || key || choice || nodes || inline, depth + 1);
}

/** Trello keeps a card's list and checklists beside the cards. */
function trelloParts({ lists, checklists }: Fields): (card: Fields) => Fields {
  const listsById = new Map(listOf(lists).map((list) => [fieldsOf(list).id, fieldsOf(list)]));
  const steps = new Map<unknown, string>();
  for (const { idCard, checkItems: items } of listOf(checklists).map(fieldsOf)) {
    const lines = listOf(items).map(
      (item) => `- [${fieldsOf(item).state === "complete" ? "x" : " "}] ${textOf(item)}\n`,
    );
    steps.set(idCard, (steps.get(idCard) ?? "") + lines.join(""));
  }
  return ({ id, idList }) => {
    const list = idList ? listsById.get(idList) : undefined;
    return { "List name": list?.name, Archived: list?.closed || undefined, Checklist: id && steps.get(id) };
  };
}

function parse(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    return refuseField("file", say("importing.notJson", { cause: phraseOf(error) }));
  }
}

const isFilled = (value: unknown): value is object => value instanceof Object && Object.keys(value).length > 0;

export function readJson(text: string): Reading {
  const { items, beside } = findItems(parse(text));
  checkItems(items.length);
  const partsOf = trelloParts(beside);
  const joinedIn = items.some((item) => fieldsOf(item).idList) ? ["lists", "checklists"] : [];
  const unread = new Set(Object.keys(beside).filter((name) => isFilled(beside[name]) && !joinedIn.includes(name)));
  const layouts = new Map<string, Column[]>();

  const entries = items.map(fieldsOf).map((item, index): Entry => {
    // Jira nests an issue's own fields in `fields`, and a GitHub project in `content`.
    const nest = ["fields", "content"].find((name) => isFields(item[name])) ?? "";
    const { [nest]: inner, ...outer } = item;
    const all = {
      ...partsOf(item),
      ...fieldsOf(inner),
      ...outer,
      ...(Boolean(item.pull_request) && { state: "pull request" }),
    };
    const fields = Object.entries(all).filter(([, value]) => value !== null && value !== undefined);
    const cells = fields.map(([name, value]) => {
      const cell = textOf(value);
      if (!cell && isFilled(value)) unread.add(name);
      return cell;
    });
    const names = fields.map(([name]) => name);
    const columns = layouts.get(names.join("\n")) ?? names.map(columnOf);
    layouts.set(names.join("\n"), columns);
    return { place: say("importing.item", { index: index + 1 }), columns, cells };
  });
  return {
    entries,
    notes: unread.size > 0 ? [say("importing.unreadFields", { names: listed([...unread], 200) })] : [],
  };
}
