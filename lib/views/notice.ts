import { clip } from "@/lib/core/text";
import { shareable } from "@/lib/decisions/cards/sharing";
import type { Phrase } from "@/lib/messages/message";
import type { Shape } from "@/lib/model/documents";
import type { Gate } from "@/lib/model/gate";
import type { GoalState } from "@/lib/model/state";

/** All that leaves the machine when a person is needed. A gate's context and a card's evidence never do. */
export interface Notice {
  type: "gate.opened" | "test";
  gate: string;
  kind: string;
  question: string;
  options: string[];
  goal: { key: string; objective: string };
  card: { key: string; title: string } | null;
  url: string;
}

export function noticeOf(state: GoalState, gate: Gate, baseUrl: string): Notice {
  const cards = gate.cards.flatMap((key) => state.cards.get(key) ?? []);
  const privateTexts = cards.flatMap((card) => card.work.privateTexts);
  const share = (text: Phrase): string => shareable(text, privateTexts);
  const closed = gate.kind === "private_data";
  const [card] = cards;
  return {
    type: "gate.opened",
    gate: gate.key,
    kind: gate.kind,
    question: closed ? "A question about private data is waiting." : share(gate.question),
    options: closed ? [] : gate.options.map(({ label }) => share(label)),
    goal: { key: state.goal.key, objective: clip(share(state.goal.objective), 200) },
    card: card ? { key: card.key, title: share(card.statement.title) } : null,
    url: `${baseUrl}/inbox/${gate.key}`,
  };
}

export function testNotice(baseUrl: string): Notice {
  const question = "This is a test. Questions that need you will arrive here.";
  const goal = { key: "TEST", objective: "Check this webhook" };
  return {
    type: "test",
    gate: "TEST-Q1",
    kind: "judgment",
    question,
    options: [],
    goal,
    card: null,
    url: `${baseUrl}/inbox`,
  };
}

function linesOf({ question, options, goal, card }: Notice): string[] {
  const about = card ? `${card.key}: ${card.title}` : `${goal.key}: ${goal.objective}`;
  return [about, question, options.join(" / ")].filter(Boolean);
}

const TITLE = "Loopboard needs you";

/** Each chat shape uses only its plain-text elements, so a question cannot mention anyone or hide a link. */
export const shapes: Record<Shape, (notice: Notice) => object> = {
  json: (notice) => notice,
  slack: (notice) => ({
    text: `${TITLE}: ${notice.gate}`,
    blocks: [
      { type: "header", text: { type: "plain_text", text: TITLE } },
      { type: "section", text: { type: "plain_text", text: clip(linesOf(notice).join("\n"), 2900), emoji: false } },
      { type: "section", text: { type: "mrkdwn", text: `<${notice.url}|Answer ${notice.gate}>` } },
    ],
  }),
  feishu: (notice) => {
    const lines = linesOf(notice).map((text) => [{ tag: "text", text: text.replaceAll("<", "＜") }]);
    const link = [{ tag: "a", text: `Answer ${notice.gate}`, href: notice.url }];
    return { msg_type: "post", content: { post: { zh_cn: { title: TITLE, content: [...lines, link] } } } };
  },
};
