import type { Decision, Event } from "@/lib/events/log";
import { joined, listed, named, type Phrase, say } from "@/lib/messages/message";
import { type Agent, type Agents, activeAgents, agentId } from "@/lib/model/agent";
import { type Card, isClosed } from "@/lib/model/card";
import type { GoalState } from "@/lib/model/state";

/** What the sample's cards need, and only its scripted agents have. */
export const SAMPLE_NEED = "sample";

interface Step {
  what: Phrase;
  events: Event[];
}

const openCards = ({ cards }: GoalState): Card[] => cards.all.filter((card) => !isClosed(card));
const keysOf = (cards: Card[]): Phrase => listed(cards.map(({ key }) => key));
const realAgents = (agents: Agents): Agent[] => activeAgents(agents).filter(({ scripted }) => !scripted);

/** Frees the cards and roles that name anyone but these agents. `heir` gets those roles, and the work cards. */
function freeNames(state: GoalState, present: Agent[], heir?: Agent): Step[] {
  const isAbsent = (name?: string | null): boolean =>
    Boolean(name) && !present.some((agent) => agentId(agent.name) === agentId(name ?? ""));
  const steps: Step[] = [];
  const cards = openCards(state).filter(({ turns }) => isAbsent(turns.assignee));
  if (cards.length > 0) {
    const events = cards.map(({ key }): Event => ({ type: "card.assigned", card: key, data: { assignee: null } }));
    steps.push({ what: say("goal.handOver.cards", { cards: keysOf(cards) }), events });
  }
  const roles = { ...state.goal.roles };
  const recast = Object.keys(roles).filter((role) => isAbsent(roles[role]?.agent));
  for (const role of new Set(heir ? [...recast, "executor"] : recast)) {
    const { agent: _, ...rest } = roles[role] ?? {};
    roles[role] = heir ? { ...rest, agent: heir.name } : rest;
  }
  if (recast.length > 0 || heir) {
    const what = say("goal.handOver.roles", {
      roles: joined(
        "list",
        recast.map((role) => named(role)),
      ),
    });
    steps.push({ what, events: [{ type: "goal.configured", data: { roles } }] });
  }
  return steps;
}

function waiveNeeds(state: GoalState, keep: (needs: string[]) => string[]): Step[] {
  const edits = openCards(state)
    .map((card) => ({ card, needs: keep(card.statement.needs) }))
    .filter(({ card, needs }) => needs.length < card.statement.needs.length);
  if (edits.length === 0) return [];
  const waived = new Set(
    edits.flatMap(({ card, needs }) => card.statement.needs.filter((need) => !needs.includes(need))),
  );
  const what = say("goal.handOver.needs", { needs: listed([...waived]), cards: keysOf(edits.map(({ card }) => card)) });
  return [{ what, events: edits.map(({ card, needs }) => ({ type: "card.edited", card: card.key, data: { needs } })) }];
}

/** What has to change before this install's agents, or just `heir`, can take every open card. */
export function handOverSteps(state: GoalState, agents: Agents, heir?: Agent): Step[] {
  const present = heir ? [heir] : realAgents(agents);
  const bestMet = (needs: string[]): string[] =>
    present
      .map(({ capabilities }) => needs.filter((need) => capabilities.includes(need)))
      .reduce((best, met) => (met.length > best.length ? met : best), []);
  return [...freeNames(state, present, heir), ...waiveNeeds(state, bestMet)];
}

export function* handOver(state: GoalState, agents: Agents, heir?: Agent): Decision {
  for (const { events } of handOverSteps(state, agents, heir)) yield* events;
}

/** A loaded goal waits for nobody who stayed behind. What its cards need is a person's to waive. */
export function* leaveAgentsBehind(state: GoalState, agents: Agents): Decision {
  const withoutSample = (needs: string[]): string[] => needs.filter((need) => need !== SAMPLE_NEED);
  for (const { events } of [...freeNames(state, realAgents(agents)), ...waiveNeeds(state, withoutSample)])
    yield* events;
}
