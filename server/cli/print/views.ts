import { costText } from "@/lib/model/amounts";
import type { Page } from "@/lib/model/fields";
import type { Picture } from "@/lib/model/preview";
import type { OperationName, OutputOf } from "@/lib/operations";
import type { AgentView, CardView, EventView, GateView, GoalView, Verdict } from "@/lib/operations/replies";
import { indent, lines, outline, table } from "@/server/cli/client/terminal";
import type { Verb } from "../verbs/verb";
import { diffLines, pullLines, reviewLines } from "./delivery";
import { dashboardLines, findingLines, loopLines, memoryLines } from "./loops";
import { queueLines } from "./queue";

const cardTable = (cards: CardView[]): string =>
  table(cards.map(({ key, kind, column, grade, title, next }) => [key, kind, grade ?? column, title, next]));

function briefCard({ key, kind, title, column, grade, next, lease, role, reason }: CardView): string {
  const until = lease?.expiresAt ? `, until ${lease.expiresAt}` : "";
  // A refused result is no error: the card is in Ready again, and only its reason says so.
  const state = {
    column,
    grade,
    next,
    outcome: role && reason,
    lease: lease && `${lease.holder}, fence ${lease.fence}${until}`,
  };
  return lines(`${key} (${role?.name ?? kind}) ${title}`, indent(outline(state)));
}

function verdictLines({ outcome, summary, rows }: Verdict): string {
  const shown = rows.map(({ name, status, detail, runs }) => {
    const output = status === "passed" ? "" : (runs.at(-1)?.output.trimEnd() ?? "");
    return lines(`${name.padEnd(7)}${status.padEnd(13)}${detail}`, indent(indent(output)));
  });
  return lines(`${outcome}. ${summary}`, ...shown);
}

function pictureLine({ page, phone, ...desktop }: Picture): string {
  const { changed, before, after, difference } = phone.changed && !desktop.changed ? phone : desktop;
  return changed
    ? lines(`${page} changed`, indent(outline({ before, after, difference })))
    : `${page} is the same: ${after}`;
}

function raceLines({ ending, entries }: NonNullable<CardView["race"]>): string {
  const agentOf = (key: string): string => entries.find(({ card }) => card === key)?.agent ?? key;
  const rows = entries.map(({ card, agent, stage, standing }) => [
    ...[card, agent, stage],
    standing?.against
      .map(({ testsOf, passed, total }) => `${passed} of ${total} of ${agentOf(testsOf)}'s tests`)
      .join(", ") ?? "",
    standing ? `${standing.lines} lines` : "",
  ]);
  return lines(ending, table(rows));
}

function wholeCard(card: CardView): string {
  const { body, reason, check, dependsOn, gates, summary, rootCause, giveUpReport } = card;
  const details = {
    body,
    asked: card.asked.map(({ by, question, answer, why }) => `${by}: ${question}\n${answer ?? why}`),
    attachments: card.attachments.map(({ name }) => name),
    plan: card.plan?.approvedBy ? card.plan.text : null,
    reason: card.role ? null : reason,
    labels: card.labels.join(", ") || null,
    check,
    dependsOn,
    gates,
    failures: card.failures || null,
    summary,
    rootCause,
    evidence: card.evidence.map(({ kind, stale, text }) => `[${kind}${stale ? ", stale" : ""}] ${text}`),
    race: card.race && raceLines(card.race),
    verdict: card.verdict && verdictLines(card.verdict),
    pictures: card.verdict?.pictures?.map(pictureLine),
    result: card.result,
    giveUpReport,
    pullRequest: card.pullRequest && `${card.pullRequest.url} (${card.pullRequest.state})`,
  };
  return lines(briefCard(card), indent(outline(details)));
}

function gateLines(gate: GateView): string {
  const { key, kind, status, askedBy, question, context, recommendation, answer } = gate;
  const options = gate.options.map(({ id, label, consequence }) =>
    [id, label !== id && `(${label})`, consequence && `- ${consequence}`].filter(Boolean).join(" "),
  );
  const blocks = status === "open" ? (gate.blocksGoal ? gate.goal : gate.cards.join(", ")) : null;
  const details = outline({
    question,
    delivers: reviewLines(gate) || null,
    context,
    options,
    recommendation,
    blocks,
    answer,
  });
  return lines(`${key} (${kind}, ${status}) asked by ${askedBy}`, indent(details));
}

export function goalLines({ key, status, autopilot, objective, counts, spend, quota, branch }: GoalView): string {
  const filled = Object.entries(counts).filter(([, count]) => count > 0);
  const cards = filled.map(([column, count]) => `${count} ${column}`).join(", ") || "none";
  const cost = spend.costUsd === null ? "" : `, ${costText(spend)} reported`;
  const spent = `${spend.turns} of ${quota.turns} turns${cost}`;
  return lines(
    `${key} (${status}${autopilot ? ", autopilot" : ""})`,
    indent(outline({ objective, cards, spent, branch })),
  );
}

const agentTable = (agents: AgentView[]): string =>
  table(
    agents.map(({ name, runnerLabel, state, cards, passed, failed, detail }) => [
      name,
      runnerLabel ?? "claims by itself",
      [state, ...cards].join(" "),
      `${passed} passed, ${failed} failed`,
      detail,
    ]),
  );

const page =
  <Item>(view: (items: Item[]) => string, whenEmpty = "There are none.") =>
  ({ items, nextCursor }: Page<Item>): string =>
    lines(items.length > 0 ? view(items) : whenEmpty, nextCursor && `For more, add --cursor ${nextCursor}`);

const events = page((items: EventView[]) =>
  lines(...items.map(({ at, actor, card, text }) => lines(`${at} ${actor} ${card ?? ""}`.trim(), indent(text)))),
);

function claim(reply: Partial<OutputOf<"claimNext">>): string {
  const { decision, reason, retryAfterSeconds, card, workspace, packet } = reply;
  return lines(
    decision && `${decision}: ${reason}`,
    retryAfterSeconds !== undefined && `Ask again in ${retryAfterSeconds} s.`,
    card && briefCard(card),
    indent(outline({ worktree: workspace?.path, conflicts: workspace?.conflicts, packet })),
  );
}

const previewLines = ({ status, url, detail, log }: OutputOf<"getPreview">): string =>
  lines(url ? `${status} at ${url}` : status, detail, indent(log.trimEnd()));

function scheduleLines(schedule: OutputOf<"createSchedule">): string {
  const { id, card, cron, timeZone, everySeconds, standing, lastCard } = schedule;
  const timing = cron ? `${cron} (${timeZone})` : `every ${everySeconds} s`;
  return lines(`${id}  ${card.title}`, indent(lines(`${timing}. ${standing}`, lastCard && `Last filed: ${lastCard}`)));
}

const views: { [Name in OperationName]?: (reply: OutputOf<Name>) => string } = {
  next: claim,
  claim,
  claimNext: claim,
  getCard: wholeCard,
  getGoal: outline,
  amendGoal: (goal) => lines(goalLines(goal), ...goal.amended.map(({ key, outcome }) => `${key}: ${outcome}`)),
  listCards: page(cardTable),
  listGates: page((gates) => gates.map(gateLines).join("\n\n"), "There are no such questions."),
  listGoals: page((goals) => goals.map(goalLines).join("\n\n")),
  listAgents: page(agentTable),
  listEvents: events,
  cardHistory: events,
  getBoard: ({ columns }) =>
    lines(...columns.map(({ name, count, cards }) => lines(`${name} (${count})`, indent(cardTable(cards))))),
  getQueue: queueLines,
  listSchedules: page((schedules) => schedules.map(scheduleLines).join("\n\n"), "This goal has no schedule."),
  createSchedule: scheduleLines,
  editSchedule: scheduleLines,
  removeSchedule: ({ id, card }) => `Removed ${id}: ${card.title}`,
  getLoop: loopLines,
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
  startPreview: ({ url }) => url ?? "",
  getPreview: previewLines,
  stopPreview: ({ card }) => `The preview of ${card} is stopped.`,
  getDiff: diffLines,
  getCardDiff: diffLines,
  listLabels: page((labels) => table(labels.map(({ name, cards }) => [name, String(cards)]))),
  listPullRequests: page((pulls) => pulls.map(pullLines).join("\n\n")),
  readArtifact: ({ text }) => text,
};

const resourceViews = { card: briefCard, gate: gateLines, goal: goalLines };

const anyReply = (reply: object): string => ("items" in reply ? page(outline)(reply as Page<unknown>) : outline(reply));

/** A reply that has no view of its own is printed as an outline. */
export function viewOf({ operation, reply }: Verb): (reply: unknown) => string {
  return (views[operation] ?? (reply ? resourceViews[reply] : anyReply)) as (reply: unknown) => string;
}

/** A check a line: how it went, its name, and what was found. */
export const checkLines = (findings: { status: string; name: string; detail: string }[]): string => {
  const width = Math.max(...findings.map(({ name }) => name.length)) + 2;
  return findings.map(({ status, name, detail }) => `${status.padEnd(9)}${name.padEnd(width)}${detail}`).join("\n");
};
