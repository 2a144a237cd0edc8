import type { CardView } from "@/lib/model/card";
import type { GateView } from "@/lib/model/gate";
import type { Verdict } from "@/lib/model/verdict";
import type { AgentView } from "@/lib/views/agent";
import type { GoalView } from "@/lib/views/goal";
import { indent, lines, outline, table } from "./layout";

export const cardTable = (cards: CardView[]): string =>
  table(cards.map(({ key, kind, column, grade, title, next }) => [key, kind, grade ?? column, title, next]));

export function briefCard({ key, kind, title, column, grade, next, lease, role, reason }: CardView): string {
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

export function wholeCard(card: CardView): string {
  const { body, reason, check, dependsOn, gates, summary, rootCause, giveUpReport } = card;
  const details = {
    ...{
      body,
      reason: card.role ? null : reason,
      check,
      dependsOn,
      gates,
      failures: card.failures || null,
      summary,
      rootCause,
    },
    evidence: card.evidence.map(({ kind, stale, text }) => `[${kind}${stale ? ", stale" : ""}] ${text}`),
    verdict: card.verdict && verdictLines(card.verdict),
    result: card.result,
    giveUpReport,
  };
  return lines(briefCard(card), indent(outline(details)));
}

export function gateLines(gate: GateView): string {
  const { key, kind, status, askedBy, question, context, recommendation, answer } = gate;
  const options = gate.options.map(({ id, label, consequence }) =>
    [id, label !== id && `(${label})`, consequence && `- ${consequence}`].filter(Boolean).join(" "),
  );
  const blocks = status === "open" ? (gate.blocksGoal ? gate.goal : gate.cards.join(", ")) : null;
  const details = outline({ question, context, options, recommendation, blocks, answer });
  return lines(`${key} (${kind}, ${status}) asked by ${askedBy}`, indent(details));
}

export function goalLines({ key, status, autopilot, objective, counts, spend, quota, branch }: GoalView): string {
  const filled = Object.entries(counts).filter(([, count]) => count > 0);
  const cards = filled.map(([column, count]) => `${count} ${column}`).join(", ") || "none";
  const cost = spend.costUsd === null ? "" : `, $${spend.costUsd.toFixed(2)} reported`;
  const spent = `${spend.turns} of ${quota.turns} turns${cost}`;
  return lines(
    `${key} (${status}${autopilot ? ", autopilot" : ""})`,
    indent(outline({ objective, cards, spent, branch })),
  );
}

export const agentTable = (agents: AgentView[]): string =>
  table(
    agents.map(({ name, runnerLabel, state, cards, passed, failed, detail }) => [
      name,
      runnerLabel ?? "claims by itself",
      [state, ...cards].join(" "),
      `${passed} passed, ${failed} failed`,
      detail,
    ]),
  );
