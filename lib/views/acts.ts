import { z } from "zod";
import { hasEnded } from "@/lib/core/columns";
import { limits } from "@/lib/core/limits";
import { refreshJob } from "@/lib/decisions/landing/freshness";
import { nextTrial } from "@/lib/decisions/roles/trials";
import type { Next } from "@/lib/decisions/scheduling/next";
import { cardObstacle, standingObstacle } from "@/lib/decisions/scheduling/obstacles";
import { bestAgent, hasReplacement, otherPeers, waitingOn } from "@/lib/decisions/scheduling/peers";
import { asSentence, type Phrase, say } from "@/lib/messages/message";
import { english } from "@/lib/messages/render";
import type { Card } from "@/lib/model/card";
import { maybeString, phrase } from "@/lib/model/fields";
import type { Context, GoalState } from "@/lib/model/state";
import { cardView } from "./card";

export const LISTED = limits.listed;

export const actSchema = z.object({
  who: phrase,
  kind: z.enum(["person", "agent", "server"]),
  card: maybeString,
  what: phrase,
  byServer: z.boolean().describe("The server worded `what`. Otherwise it is someone's title or question."),
  why: phrase,
});
type ActView = z.output<typeof actSchema>;
type Act = Omit<ActView, "byServer">;
type Who = Pick<Act, "who" | "kind">;

const theServer: Who = { who: say("overview.theServer"), kind: "server" };
const anyAgent: Who = { who: say("overview.anyAgent"), kind: "agent" };
const decider = ({ actor }: Context): Who => ({
  who: actor.role === "viewer" ? say("overview.aMember") : say("overview.you"),
  kind: "person",
});

function firstInLine(state: GoalState, card: Card, reason: Phrase, context: Context): Act {
  const agent = bestAgent(state, card, context.agents, context.now)?.name;
  const { title } = card.statement;
  const act = { card: card.key, why: reason };
  if (!agent) return { ...act, ...anyAgent, what: say("overview.mayClaim", { title }) };
  if (state.goal.autopilot) return { ...act, who: agent, kind: "agent", what: say("overview.starts", { title }) };
  const what = say("overview.moveToRunning", { title });
  return { ...act, ...decider(context), what, why: say("overview.autopilotOff", { reason }) };
}

function inFlight(state: GoalState, card: Card, context: Context): Act {
  const { key, title, lease, next } = cardView(state, card, context);
  if (!lease) return { ...theServer, card: key, what: title, why: asSentence(next) };
  const isOwn = lease.holderKind === "person" && lease.holder === context.actor.name;
  const who = isOwn ? say("overview.you") : lease.holder;
  return { who, kind: lease.holderKind, card: key, what: title, why: say("overview.holdsLease") };
}

/** Who has to act before a ready card can start. Null where that is whoever acts on another card, or on a question. */
function holderUp(state: GoalState, card: Card, context: Context): Who | null {
  const { agents, now } = context;
  if (state.goal.status !== "active") return decider(context);
  const own = cardObstacle(state, card, now);
  if (own) return own.until ? theServer : null;
  if (standingObstacle(state)) return state.openGates.size > 0 ? null : decider(context);
  if (card.turns.assignee) return { who: card.turns.assignee, kind: "agent" };
  if (card.statement.kind === "monitor" || otherPeers(state, card, "", agents).length === 0) return decider(context);
  if (hasReplacement(state, card, agents)) return anyAgent;
  return state.cards.in("running").length > 0 ? null : theServer;
}

/** One act for each reason for which cards wait. */
function waits(state: GoalState, context: Context): Act[] {
  const byReason = new Map<string, Who & { first: Card; why: Phrase; count: number }>();
  const note = (card: Card, who: Who | null, why: Phrase): void => {
    if (!who) return;
    const group = byReason.get(english(why)) ?? { ...who, first: card, why, count: 0 };
    byReason.set(english(why), { ...group, count: group.count + 1 });
  };
  for (const card of state.cards.in("ready")) {
    const why = state.goal.status === "paused" ? standingObstacle(state)?.waitingOn : waitingOn(state, card, context);
    if (why) note(card, holderUp(state, card, context), asSentence(why));
  }
  for (const card of state.cards.in("backlog")) note(card, decider(context), say("overview.parked"));
  return [...byReason.values()].map(({ first: { key, statement }, count, ...act }) => ({
    ...act,
    card: key,
    what: count > 1 ? say("overview.andMore", { title: statement.title, count: count - 1 }) : statement.title,
  }));
}

/** What the server does that is on no open card. */
function upkeep(state: GoalState): Act[] {
  const trial = nextTrial(state);
  const doing = [
    trial && { what: trial.command, why: say("overview.runsCommand") },
    state.queue.some(({ type }) => type !== "card") && { what: say("overview.updatesBranch"), why: "" },
    refreshJob(state) && { what: say("overview.refreshesProof"), why: "" },
  ];
  return doing.flatMap((act) => (act ? { ...theServer, card: null, ...act } : []));
}

function actsInOrder(state: GoalState, { card: first, reason }: Next, context: Context): Act[] {
  const asked = [...state.openGates].slice(0, LISTED).map(({ card, question, askedBy }) => ({
    ...decider(context),
    card,
    what: question,
    why: say("overview.askedBy", { askedBy }),
  }));
  const working = (["running", "verifying", "monitoring"] as const).flatMap((column) =>
    state.cards
      .in(column)
      .slice(0, LISTED)
      .map((card) => inFlight(state, card, context)),
  );
  const underWay = [...asked, ...working, ...upkeep(state)];
  if (hasEnded(state.goal)) return underWay;
  const starts = (card: Card): boolean => !waitingOn(state, card, context);
  const next = first && (starts(first) ? first : state.cards.in("ready").find(starts));
  const why = next && next !== first ? say("next.firstReady", { card: next.key }) : reason;
  return [
    ...underWay,
    ...(next ? [firstInLine(state, next, why, context)] : []),
    ...waits(state, context).slice(0, LISTED),
  ];
}

export function actsOf(state: GoalState, next: Next, context: Context): ActView[] {
  return actsInOrder(state, next, context).map((act) => ({ ...act, byServer: typeof act.what !== "string" }));
}
