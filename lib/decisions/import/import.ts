import { z } from "zod";
import { clip, normalised } from "@/lib/core/text";
import { checkNewCards, fileCard } from "@/lib/decisions/cards/create";
import type { NewCard } from "@/lib/events/card";
import type { Decision } from "@/lib/events/log";
import { refuseField } from "@/lib/messages/refusal";
import { limits, webUrl } from "@/lib/model/fields";
import { cardInputSchema } from "@/lib/model/inputs";
import type { Context, GoalState } from "@/lib/model/state";
import { checkSeparators, type ImportRow, readCsv, readJson, readMarkdown } from "./readers";

export const skippedSchema = z.array(z.object({ place: z.string(), title: z.string(), reason: z.string() }));

const readers = new Map([
  ["csv", readCsv],
  ["tsv", readCsv],
  ["json", readJson],
  ["md", readMarkdown],
  ["markdown", readMarkdown],
]);

const closed =
  /^(done|closed|completed?|resolved|cancell?ed|duplicate|merged|won't (do|fix)|pull request|已?完成|已(关闭|取消|解决))$/;
const priorities = [
  /^(p?0|urgent|highest|blocker|critical|紧急|最高)$/,
  /^(p?1|high|major|高)$/,
  /^(p?2|medium|normal|中)$/,
  /^(p?3|low|minor|低)$/,
  /^(p?4|lowest|trivial|最低)$/,
];

function cardOf({ title, body, id, link, priority = "", tags = [] }: ImportRow): NewCard {
  // A spreadsheet may save 1 as 1.0 or 1,00.
  const number = /^\s*\d/.test(priority) ? Number(priority.replace(",", ".")) : Number.NaN;
  const rank = priorities.findIndex((names, index) => index === number || names.test(normalised(priority)));
  const oneLine = title.replace(/\s+/g, " ").trim().normalize("NFC");
  const url = webUrl.safeParse(link).data;
  return {
    title: clip(oneLine, limits.line),
    body: [oneLine.length > limits.line && oneLine, body?.trim().replace(/\r\n?/g, "\n").normalize("NFC")]
      .filter(Boolean)
      .join("\n\n"),
    kind: tags.some((tag) => /^(bug|fix|defect|缺陷|故障)$/.test(normalised(tag))) ? "fix" : "task",
    priority: rank < 0 ? 2 : rank,
    link: url,
    // Another file may use the same bare number, so that needs its title too.
    source:
      url ??
      normalised(id && /\p{L}/u.test(id) ? id : `${oneLine}\n${id?.trim() ? `#${id.trim()}` : (body ?? "")}`).slice(
        0,
        600,
      ),
  };
}

/** A file copied from a chat keeps the code fence around it. Its first line stays, so that rows keep their numbers. */
function unfenced(text: string): string {
  const [first = "", ...rest] = text.trimEnd().split("\n");
  const fences = rest.filter((line) => line.startsWith("```"));
  const wrapped = /^```\w*\s*$/.test(first) && fences.length === 1 && rest.at(-1) === "```";
  return wrapped ? ["", ...rest.slice(0, -1)].join("\n") : text;
}

export interface ImportPlan {
  cards: NewCard[];
  skipped: z.output<typeof skippedSchema>;
}

/** It refuses the whole file or none of it, so a failed import adds nothing. */
export function planImport(state: GoalState, filename: string, content: string): ImportPlan {
  const read =
    readers.get(filename.split(".").at(-1)?.toLowerCase() ?? "") ??
    refuseField("filename", "Give a .csv, .tsv, .json or .md file. Save a spreadsheet as CSV UTF-8.");
  if (content.includes("\0"))
    refuseField("file", "It is not UTF-8 text. Save it as UTF-8, or from a spreadsheet as CSV UTF-8.");
  checkSeparators(content);
  const rows = read(unfenced(content.replace(/\r\n?/g, "\n")));
  const filed = new Map(state.cards.all.map((card) => [card.source, `It was imported before, as ${card.key}.`]));
  const plan: ImportPlan = { cards: [], skipped: [] };
  for (const row of rows) {
    const card = cardOf(row);
    const { source = null, ...fields } = card;
    const [issue] = cardInputSchema.safeParse(fields).error?.issues ?? [];
    const over = closed.test(normalised(row.status ?? ""))
      ? `It is marked "${normalised(row.status ?? "")}".`
      : undefined;
    const reason =
      row.leftOut ?? (issue && `Its ${issue.path.join(".")}: ${issue.message}.`) ?? over ?? filed.get(source);
    if (reason) plan.skipped.push({ place: row.place, title: card.title, reason });
    else plan.cards.push(card);
    if (!reason) filed.set(source, `It repeats ${row.place}.`);
  }
  checkNewCards(state, plan.cards);
  return plan;
}

export function* fileImported(state: GoalState, cards: NewCard[], context: Context): Decision<string[]> {
  const keys: string[] = [];
  for (const card of cards) keys.push((yield* fileCard(state, card, context)).key);
  return keys;
}
