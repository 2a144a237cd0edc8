import { z } from "zod";
import { refuseField } from "@/lib/core/refusal";
import { messageOf } from "@/lib/core/text";
import type { ImportRow } from "./row";
import { checkItems } from "./size";

const word = z.union([z.string(), z.number()]).transform(String).nullish().catch(null);
const label = z.union([z.string(), z.object({ name: z.string() }).transform(({ name }) => name)]);

/** As `gh issue list --json` and GitHub's API give an issue. */
const issueSchema = z.object({
  title: word,
  body: word,
  description: word,
  number: word,
  url: word,
  html_url: word,
  state: word,
  status: word,
  priority: word,
  labels: z.array(label).catch([]),
  pull_request: z.unknown().optional(),
});

function itemsOf(text: string): unknown[] {
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (error) {
    refuseField(
      "file",
      `It is not valid JSON. Save the output of \`gh issue list --json number,title,body,url,labels\`. ${messageOf(error)}`,
    );
  }
  if (Array.isArray(value)) return value.flat();
  const lists = Object.entries(value ?? {}).filter(([name, list]) => name !== "labels" && Array.isArray(list));
  return lists.length === 1 && !("title" in Object(value)) ? (lists[0]?.[1] as unknown[]) : [value];
}

export function readJson(text: string): ImportRow[] {
  const items = itemsOf(text);
  checkItems(items.length);
  return items.map((item, index) => {
    const fields = Object.entries(Object(item)).map(([name, value]) => [name.toLowerCase(), value]);
    const issue = issueSchema.parse(Object.fromEntries(fields));
    return {
      place: `item ${index + 1}`,
      title: issue.title ?? "",
      body: issue.body ?? issue.description ?? undefined,
      id: issue.number ?? undefined,
      link: issue.html_url ?? issue.url ?? undefined,
      status: issue.pull_request ? "pull request" : (issue.state ?? issue.status ?? undefined),
      priority: issue.priority ?? undefined,
      tags: issue.labels,
    };
  });
}
