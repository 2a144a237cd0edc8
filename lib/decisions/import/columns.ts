import { labelsIn } from "@/lib/core/labels";
import { limits } from "@/lib/core/limits";
import { clip } from "@/lib/core/text";
import { webUrl } from "@/lib/model/fields";
import type { Column, Entry } from "./entry";

const words = (text: string): string[] => text.split(/\s+/);

/** The headings that trackers and spreadsheets give each field, the best first. */
const headings = {
  title: words(`title summary 标题 概要 摘要 task taskname name subject 任务 名称
    cardname issuetitle tasktitle 任务标题 任务名称 需求标题 需求名称 缺陷标题 主题 事项 任务描述`),
  body: words("description body details notes 描述 说明 carddescription desc 任务描述 需求描述 缺陷描述 详情 备注"),
  key: words("issuekey key identifier number id 编号 taskid cardid issueid 任务id 问题关键字"),
  link: words("htmlurl weburl url link 链接 cardurl shorturl"),
  priority: words("prioritylabel priority 优先级"),
  status: words("statuscategory status state 状态 状态类别 任务状态 完成状态 进展 sectioncolumn listname"),
  kind: words("issuetype type kind 类型 问题类型"),
  labels: words("labels label tags tag 标签"),
};
const single = ["title", "body", "key", "link", "priority"] as const;

export const isTitle = (heading: string): boolean => headings.title.includes(heading);
export const fieldHeadings = new Set(Object.values(headings).flat());

/** 完成时间 is not among them, since as often it is a deadline. */
const ending =
  /^((is|date)?(done|finished|completed?|resolved|closed|cancell?ed|archived)(at|on|date)?|resolution(date)?|duecomplete|解决结果|已解决|是否已?完成|已完成|实际完成(时间|日期))$/;

/** What a tracker keeps for itself, and which tells nobody what to do. */
const bookkeeping =
  /^((date)?(created|updated|(last)?(modified|edited|viewed|activity))(at|on|time|date|by)?|statuscategorychanged?(date)?|(创建|更新|修改)(时间|日期|人)|(issue|node|project|parent|assignee|reporter|creator|watchers|list|board|cycle)?id|id(board|list|short|labels|members\w*|checklists|attachmentcover)|(short|repository|labels|comments|events|timeline)?url|self|expand|shortlink|pos|locked|subscribed|authorassociation|(customfield)?rank|watchers|votes|project(key|type|lead|leadid|description|url)|workratio|σ\w+|uuid|timeinstatusminutes|started|triaged)$/;

const over = new Set(
  words(`done closed complete completed resolved fixed finished released shipped deployed merged archived canceled
    cancelled rejected declined abandoned obsolete duplicate invalid wontdo wontfix notplanned cannotreproduce
    pullrequest 完成 已完成 关闭 已关闭 已取消 已解决 已修复 已上线 已发布 已归档 已拒绝 已废弃`),
);

/** Whatever stands around the word, as in "5 - Closed" or with an emoji. */
const saysOver = (text: string): boolean => over.has(text.toLowerCase().replace(/\P{L}/gu, ""));

const ticked = /^(yes|y|true|x|1|100%|是|[✓✔✅☑√]\ufe0f?)$/iu;
// gh gives an open issue the year 1 as the date of its closing.
const unticked = /^(no|n|false|0|-|否|unresolved|未解决|0001-01-01.*)$/i;
const dated = /\b\d{1,4}[-/.年] ?\w{1,9}[-/.月] ?\d|\b[a-z]{3,9}\.? (\d\d?,? )?20\d\d\b|^\d{10,13}$/i;

export type Use = keyof typeof headings | "ending" | "bookkeeping" | "extra";

export interface Cell extends Column {
  use: Use;
  value: string;
}

const layouts = new WeakMap<Column[], Use[]>();

function layoutOf(columns: Column[]): Use[] {
  const uses = columns.map(({ heading }): Use => {
    if (headings.status.includes(heading)) return "status";
    if (headings.kind.includes(heading)) return "kind";
    if (headings.labels.includes(heading)) return "labels";
    return ending.test(heading) ? "ending" : bookkeeping.test(heading) ? "bookkeeping" : "extra";
  });
  const free = columns.map(({ heading }) => heading);
  for (const field of single) {
    const at = free.indexOf(headings[field].find((heading) => free.includes(heading)) ?? "?");
    if (at >= 0) [uses[at], free[at]] = [field, ""];
  }
  layouts.set(columns, uses);
  return uses;
}

const saysEnded = (value: string): boolean =>
  !unticked.test(value) && (ticked.test(value) || saysOver(value) || dated.test(value.slice(0, 100)));

/** The cells that hold something. One that is not what its heading promises is an extra, so it is not lost. */
export function cellsOf({ columns, cells }: Entry): Cell[] {
  const uses = layouts.get(columns) ?? layoutOf(columns);
  return cells.flatMap((text, at) => {
    const [value, column, use] = [text.trim(), columns[at], uses[at]];
    if (!value || !column || !use) return [];
    const misfit =
      (use === "link" && !webUrl.safeParse(value).success) ||
      (use === "ending" && !unticked.test(value) && !saysEnded(value));
    return { ...column, value, use: misfit ? "extra" : use };
  });
}

export const valueFor = (cells: Cell[], use: Use): string | undefined => cells.find((cell) => cell.use === use)?.value;

/** The cell that says that the item is finished. Jira's category knows better than a status's name. */
export function endOf(cells: Cell[]): Cell | undefined {
  const statuses = cells.filter(({ use }) => use === "status");
  if (statuses.some(({ value }) => /reopened|重新打开/i.test(value))) return undefined;
  const category = statuses.filter(({ heading }) => heading === "statuscategory" || heading === "状态类别");
  return (
    (category.length > 0 ? category : statuses).find(({ value }) => saysOver(value)) ??
    cells.find(({ use, value }) => use === "ending" && saysEnded(value))
  );
}

const priorities = [
  /^(p?0|urgent|highest|blocker|critical|紧急|最高)$/,
  /^(p?1|high|major|高)$/,
  /^(p?2|medium|normal|none|nopriority|中|普通)$/,
  /^(p?3|low|minor|低)$/,
  /^(p?4|lowest|trivial|最低)$/,
];

/** Undefined for a word that is not known. In "P1 - High", the word counts before the number. */
export function priorityOf(text: string): number | undefined {
  const plain = text.normalize("NFKC").toLowerCase();
  // A spreadsheet may save 1 as 1.0 or 1,00.
  const number = /^p?(\d)(?:[.,]0+)?(?![\d.,])/.exec(plain)?.[1] ?? "";
  return [plain.replace(/^p\d|\P{L}/gu, ""), number]
    .map((name) => priorities.findIndex((names) => names.test(name)))
    .find((rank) => rank >= 0);
}

/** As in "Bug", "kind/bug", or Trello's "Bug (red)". */
const label = (names: string): RegExp =>
  new RegExp(String.raw`^\P{L}{0,9}((type|kind)\P{L}+)?(${names})( \(\w+\))?\P{L}*$`, "iu");

/** The first that any label names decides, so what also changes behaviour is no chore. */
const kinds = [
  ["fix", label("bug|fix|defect|缺陷|故障")],
  ["task", label("feature|enhancement|story|功能|需求")],
  ["chore", label("chore|docs|documentation|refactor|refactoring|dependencies|文档|重构|杂务")],
] as const;

const itemsFor = (cells: Cell[], use: Use): string[] =>
  cells.flatMap((cell) => (cell.use === use ? cell.value.split(/[,;，、\n]/) : []));

const trelloColour = / \((green|yellow|orange|red|purple|blue|sky|lime|pink|black)(_light|_dark)?\)\s*$/;

/** A row is never left out over its labels, so they are cut to what a card takes. */
export function labelsOf(cells: Cell[]): string[] {
  const names = itemsFor(cells, "labels").map((name) => clip(name.trim(), limits.line).replace(trelloColour, ""));
  return labelsIn(names).slice(0, limits.list);
}

export function kindOf(cells: Cell[]): (typeof kinds)[number][0] {
  const labels = [...itemsFor(cells, "kind"), ...itemsFor(cells, "labels")];
  return kinds.find(([, names]) => labels.some((one) => names.test(one)))?.[0] ?? "task";
}
