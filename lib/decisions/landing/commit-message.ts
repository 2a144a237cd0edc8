import { clip } from "@/lib/core/text";
import { shareable } from "@/lib/decisions/cards/sharing";
import { english } from "@/lib/messages/render";
import type { Card } from "@/lib/model/card";

const WIDTH = 72;
const PARAGRAPH_CHARS = 1000;

const oneLine = (text: string): string => text.replace(/\s+/g, " ").trim();

/** A line that starts with `#` or `---` would be lost when a person rewords the commit, or mails it. */
function wrapped(text: string): string {
  const lines = [""];
  for (const word of text.split(" ")) {
    const line = lines.pop() ?? "";
    if (line && line.length + word.length >= WIDTH) lines.push(line, word);
    else lines.push(line ? `${line} ${word}` : word);
  }
  return lines.map((line) => line.replace(/^(?=#|---)/, " ")).join("\n");
}

/** What was asked, why it was so, and what was done. `withheld` is text that must not be published. */
export function commitMessage(card: Card, withheld: string[]): string {
  const { key } = card;
  const { title, body, link } = card.statement;
  const { rootCause, summary } = card.work;
  const { workedBy } = card.turns;
  const hidden = [...card.work.privateTexts, ...withheld].sort((a, b) => b.length - a.length);
  const why = rootCause && `${rootCause.whys.join(" ")} ${rootCause.rule}`;
  const paragraphs = [body, why, summary].flatMap((text) => (text ? oneLine(shareable(text, hidden)) || [] : []));
  const agents = [...new Set(workedBy.map(({ agent }) => agent))];
  const trailers = [link && `Link: ${link}`, `Loopboard-Card: ${key}`, ...agents.map((name) => `Assisted-by: ${name}`)];
  return [
    `${key}: ${oneLine(english(title))}`,
    ...[...new Set(paragraphs)].map((text) => wrapped(clip(text, PARAGRAPH_CHARS))),
    trailers.flatMap((line) => (line ? oneLine(line) : [])).join("\n"),
  ].join("\n\n");
}
