import { z } from "zod";
import { limits } from "@/lib/core/limits";
import { clip, normalised } from "@/lib/core/text";
import { checkNewCards } from "@/lib/decisions/cards/create";
import type { NewCard } from "@/lib/events/card";
import { say } from "@/lib/messages/message";
import { refuseField } from "@/lib/messages/refusal";
import { phrase, webUrl } from "@/lib/model/fields";
import { cardInputSchema } from "@/lib/model/inputs";
import { problemWith } from "@/lib/model/parse";
import type { GoalState } from "@/lib/model/state";
import { checkSeparators, type ImportRow, readCsv, readJson, readMarkdown } from "./readers";

export const skippedSchema = z.array(z.object({ place: phrase, title: phrase, reason: phrase }));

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
  // Another file may use the same bare number, so that needs its title too.
  const identity = id && /\p{L}/u.test(id) ? id : `${oneLine}\n${id?.trim() ? `#${id.trim()}` : (body ?? "")}`;
  return {
    title: clip(oneLine, limits.line),
    body: [oneLine.length > limits.line && oneLine, body?.trim().replace(/\r\n?/g, "\n").normalize("NFC")]
      .filter(Boolean)
      .join("\n\n"),
    kind: tags.some((tag) => /^(bug|fix|defect|缺陷|故障)$/.test(normalised(tag))) ? "fix" : "task",
    priority: rank < 0 ? 2 : rank,
    link: url,
    source: url ?? normalised(identity).slice(0, 600),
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
    refuseField("filename", say("importing.unknownFormat"));
  if (content.includes("\0")) refuseField("file", say("input.notUtf8"));
  checkSeparators(content);
  const rows = read(unfenced(content.replace(/\r\n?/g, "\n")));
  const filed = new Map(
    state.cards.all.map((card) => [card.statement.source, say("importing.importedBefore", { card: card.key })]),
  );
  const plan: ImportPlan = { cards: [], skipped: [] };
  for (const row of rows) {
    const card = cardOf(row);
    const { source = null, ...fields } = card;
    const problem = !cardInputSchema.safeParse(fields).success && problemWith(cardInputSchema, fields)?.detail;
    const status = normalised(row.status ?? "");
    const reason =
      row.leftOut ||
      (problem && say("importing.invalid", { problem })) ||
      (closed.test(status) && say("importing.closed", { status })) ||
      filed.get(source);
    if (reason) plan.skipped.push({ place: row.place, title: card.title, reason });
    else plan.cards.push(card);
    if (!reason) filed.set(source, say("importing.repeats", { place: row.place }));
  }
  checkNewCards(state, plan.cards);
  return plan;
}
