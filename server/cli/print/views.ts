import type { Page } from "@/lib/model/fields";
import type { OperationName, OutputOf } from "@/lib/operations";
import type { EventView } from "@/lib/views/history";
import type { Verb } from "../verbs/verb";
import { indent, lines, outline } from "./layout";
import { dashboardLines, findingLines, loopLines, memoryLines } from "./loops";
import { agentTable, briefCard, cardTable, gateLines, goalLines, wholeCard } from "./resources";

const page =
  <Item>(view: (items: Item[]) => string, whenEmpty = "There are none.") =>
  ({ items, nextCursor }: Page<Item>): string =>
    lines(items.length > 0 ? view(items) : whenEmpty, nextCursor && `For more, add --cursor ${nextCursor}`);

const events = page((items: EventView[]) =>
  lines(...items.map(({ at, actor, card, text }) => lines(`${at} ${actor} ${card ?? ""}`.trim(), indent(text)))),
);

function claim({
  decision,
  reason,
  retryAfterSeconds,
  card,
  workspace,
  packet,
}: Partial<OutputOf<"claimNext">>): string {
  return lines(
    decision && `${decision}: ${reason}`,
    retryAfterSeconds !== undefined && `Ask again in ${retryAfterSeconds} s.`,
    card && briefCard(card),
    indent(outline({ worktree: workspace?.path, conflicts: workspace?.conflicts, packet })),
  );
}

const views: { [Name in OperationName]?: (reply: OutputOf<Name>) => string } = {
  next: claim,
  claim,
  claimNext: claim,
  getCard: wholeCard,
  getGoal: outline,
  listCards: page(cardTable),
  listGates: page((gates) => gates.map(gateLines).join("\n\n"), "There are no such questions."),
  listGoals: page((goals) => goals.map(goalLines).join("\n\n")),
  listAgents: page(agentTable),
  listEvents: events,
  cardHistory: events,
  getBoard: ({ columns }) =>
    lines(...columns.map(({ name, count, cards }) => lines(`${name} (${count})`, indent(cardTable(cards))))),
  getLoop: (view) => loopLines(view),
  listFindings: page((findings) => findings.map(findingLines).join("\n\n")),
  getFinding: findingLines,
  fileFinding: findingLines,
  listMemories: page((memories) => memories.map(memoryLines).join("\n\n")),
  addMemory: memoryLines,
  editMemory: memoryLines,
  removeMemory: memoryLines,
  getDashboard: dashboardLines,
  listCardsBehind: page(cardTable),
  exportEfficiency: ({ content }) => content.trimEnd(),
  readArtifact: ({ text }) => text,
};

const resourceViews = { card: briefCard, gate: gateLines, goal: goalLines };

const anyReply = (reply: object): string => ("items" in reply ? page(outline)(reply as Page<unknown>) : outline(reply));

/** A reply that has no view of its own is printed as an outline. */
export function viewOf({ operation, reply }: Verb): (reply: unknown) => string {
  return (views[operation] ?? (reply ? resourceViews[reply] : anyReply)) as (reply: unknown) => string;
}
