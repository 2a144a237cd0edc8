import { shellWord } from "@/lib/core/shell";
import { costText, perDollarText, tokensText } from "@/lib/model/amounts";
import type { Memory } from "@/lib/model/documents";
import type { OutputOf } from "@/lib/operations";
import type { Finding, GoalView } from "@/lib/operations/replies";
import type { Dashboard } from "@/lib/views/dashboard";
import { indent, lines, outline, table } from "@/server/cli/client/terminal";

type LoopView = OutputOf<"getLoop">;

const paragraphs = (...parts: (string | false | null | undefined)[]): string => parts.filter(Boolean).join("\n\n");
const section = (title: string, body: string | null): string | null => body && `${title}\n${indent(body)}`;
const bullets = (items: string[]): string => lines(...items.map((item) => `- ${indent(item).trimStart()}`));
const tick = (holds: boolean): string => (holds ? "[x]" : "[ ]");

function criterionLine({ id, text, holds, by, unusable }: LoopView["criteria"][number]): string {
  return `${tick(holds === true)} ${id} ${text} (${unusable ? "its check could not run" : (by ?? "not checked")})`;
}

export function loopLines(view: LoopView): string {
  const { loop, round, plan, writeUp, report, alerts, checklist, sleepingLenses } = view;
  const checked = section("Criteria, and who checked them", lines(...view.criteria.map(criterionLine)));
  if (!loop) return paragraphs("This goal runs under no loop.", checked);
  const steps = plan.map(({ key, column, title, dependsOn }) => [
    ...[key, column, title],
    dependsOn.length > 0 ? `after ${dependsOn.join(", ")}` : "",
  ]);
  const ticks = checklist.map(({ line, ticked, missing }) =>
    lines(`${tick(ticked)} ${line}`, missing && indent(missing)),
  );
  return paragraphs(
    loop.ending
      ? `Ended in round ${round}. ${loop.ending.summary}`
      : `The ${loop.kind} loop, round ${round}: ${loop.phase}.`,
    section("Missing", bullets(loop.ending?.missing ?? [])),
    section("Cards", table(steps)),
    checked,
    section("Checklist", lines(...ticks)),
    section("Sleeping lenses", sleepingLenses.join(", ")),
    section("Write-up", writeUp),
    section("Report", report),
    section("Alerts", bullets(alerts)),
  );
}

function resultLines({ key, branch, repository }: GoalView): string | null {
  if (!branch || !repository) return null;
  // A plain folder or a URL gets a bare repository in the data folder.
  const command = repository.endsWith(".git")
    ? ["git", "clone", "--branch", branch, repository, key.toLowerCase()]
    : ["git", "-C", repository, "merge", branch];
  return `What landed is on the branch ${branch}. Your own files are unchanged. To take it:\n  ${command.map(shellWord).join(" ")}`;
}

export function outcomeLines({ goal, ...view }: LoopView & { goal: GoalView }): string {
  return `\n${paragraphs(`${goal.key} is ${goal.status}.`, view.loop && loopLines(view), resultLines(goal))}`;
}

export function findingLines({ id, status, title, location, repro, quote, card, reason }: Finding): string {
  return lines(`${id} (${status}) ${title}`, indent(outline({ location, repro, quote, card, reason })));
}

export function memoryLines({ id, kind, text, by, goal }: Memory): string {
  return lines(`${id} (${kind}) by ${by}${goal ? ` in ${goal}` : ""}`, indent(text));
}

const figure = (value: number | null): string => String(value ?? "-");

export function dashboardLines(dashboard: Dashboard): string {
  const { level, rounds, index, solved, total, falseGreens, findingsDiscarded, ladderSteps } = dashboard;
  const each = dashboard.perSolvedCard;
  const byRound = dashboard.reports.map((report) => [
    ...[report.round, ...[report.level, report.claimedLevel, report.plainLoopLevel, report.index].map(figure)],
    ...[report.turns, tokensText(report), costText(report)],
  ]);
  const byAgent = dashboard.agents.map((agent) => [
    ...[agent.name, agent.passed, agent.failed, agent.turns, tokensText(agent)],
    costText(agent),
  ]);
  const byKind = dashboard.byKind.map((record) => [
    ...[record.agent, record.kind, `${record.wins} of ${record.races}`, record.verified, costText(record)],
    perDollarText(record),
  ]);
  return paragraphs(
    lines(
      `Level ${figure(level)}, rounds ${rounds}, index ${figure(index)}. ${solved} of ${total} solved.`,
      `False greens stopped: ${falseGreens}. Findings discarded: ${findingsDiscarded}. Ladder steps: ${ladderSteps}.`,
      solved > 0 &&
        `For each solved card: ${figure(each.turns)} turns, ${tokensText(each)} tokens, cost ${costText(each)}.`,
    ),
    table([["Round", "Verified", "Claimed", "Plain loop", "Index", "Turns", "Tokens", "Cost"], ...byRound]),
    byAgent.length > 0 && table([["Agent", "Passed", "Failed", "Turns", "Tokens", "Cost"], ...byAgent]),
    byKind.length > 0 && table([["Agent", "Kind", "Races won", "Verified", "Cost", "Per dollar"], ...byKind]),
  );
}
