import type { OutputOf } from "@/lib/operations";
import type { CardView, Finding, GateView, GoalView, Verdict } from "@/lib/operations/replies";
import type { Packet } from "@/lib/views/packet";

/** JSON without the fields that are null or empty. */
export function compactJson(reply: unknown): string {
  return JSON.stringify(reply, function (this: unknown, _, value) {
    const empty = value === null || value === "" || (Array.isArray(value) && value.length === 0);
    return empty && !Array.isArray(this) ? undefined : value;
  });
}

export function briefCard({ key, kind, title, column, next, grade, gates, lease, role, labels }: CardView): object {
  return { key, kind, role: role?.name, title, labels, column, next, grade, gates, lease };
}

/** The server cannot restart an outside agent with a message, so a heartbeat brings it the latest. */
export const cardWithMessages = (card: CardView): object => ({ ...briefCard(card), notes: card.notes.slice(-3) });

/** A refused result is no tool error, since the lease has ended all the same. So the reply opens with it. */
export function briefWriteback(card: CardView): object {
  const { role, continuation, column, reason } = card;
  if (!role || continuation?.type !== "done") return briefCard(card);
  if (column === "done") return { ...briefCard(card), reason };
  const whatNow =
    column === "gated"
      ? "That was the second refusal, so a person is asked. Leave this card."
      : "Your lease has ended. If the board started you, stop: the next turn repairs it. Otherwise claim this card " +
        "again, and write back a repaired `result` with the new fence.";
  return { resultRefused: reason, whatNow, ...briefCard(card) };
}

/** Output is kept only where it explains a row that did not pass. */
function briefVerdict({ outcome, summary, rows }: Verdict): object {
  return {
    outcome,
    summary,
    rows: rows.map(({ name, status, detail, runs }) => ({
      name,
      status,
      detail,
      output: status === "passed" ? null : runs.at(-1)?.output,
    })),
  };
}

export function cardWithVerdict(card: CardView): object {
  const { goal, body, reason, dependsOn, children, failures, summary, notes, verdict, giveUpReport } = card;
  const details = { goal, body, reason, dependsOn, children, failures, summary, notes, giveUpReport };
  const entries = card.race?.entries.map(({ card, agent, stage }) => ({ card, agent, stage }));
  const race = { entryFor: card.entrant && card.parent, entries };
  return { ...briefCard(card), ...details, ...race, verdict: verdict && briefVerdict(verdict) };
}

/** The packet holds all else that the card would say. */
export function briefClaim({ card, packet, ...rest }: Partial<OutputOf<"claimNext">>): object {
  return { ...rest, card: card && briefCard({ ...card, lease: null }), packet: packet && briefPacket(packet) };
}

/** The example is shown as the object that it is: shown as a string, it would be answered with one. */
export function briefPacket({ resultExample, planning, ...packet }: Packet): object {
  if (planning)
    return { howToEnd: "This turn only plans: follow `instructions`. No edit of yours is kept.", ...packet };
  if (!resultExample) return packet;
  const howToEnd =
    'This is a role card: follow `instructions`. No edit of yours is kept. Write back {"type":"done"} with a ' +
    "`result` object in the shape of `resultExample`.";
  return { howToEnd, ...packet, resultExample: JSON.parse(resultExample) };
}

export function briefAttachment({ name, type, bytes, text, cut, picture, url }: OutputOf<"readAttachment">): object {
  const isWhole = picture !== null || (text !== null && !cut);
  return { name, type, bytes, text, download: isWhole ? null : `GET ${url} on the board, with your token.` };
}

export function briefFinding({ id, status, reason, card }: Finding): object {
  return { id, status, reason, card };
}

export function briefGate({ key, status, question, options, cards }: GateView): object {
  return { key, status, question, options: options.map(({ id }) => id), cards };
}

export function briefGoal({ key, objective, status, counts, openGates }: GoalView): object {
  return { key, objective, status, counts, openGates };
}
