import { checkRoom } from "@/lib/decisions/cards/create";
import { resumeWith } from "@/lib/decisions/flow/move";
import { fileRole } from "@/lib/decisions/roles/cards";
import { answeringObstacle } from "@/lib/decisions/scheduling/obstacles";
import { dispatchObstacle, unfit } from "@/lib/decisions/scheduling/peers";
import type { Decision } from "@/lib/events/log";
import { type Phrase, say } from "@/lib/messages/message";
import { refuse, refuseField } from "@/lib/messages/refusal";
import { type Agent, activeAgents, findAgent } from "@/lib/model/agent";
import { type Card, isClosed } from "@/lib/model/card";
import { type Context, findCard, type GoalState } from "@/lib/model/state";

/** A role's brief is cut at this length. */
export const LONGEST_QUESTION = 30_000;

/** The agent that was named, or cast, or that did the work, or else any. Null leaves it to one that claims by itself. */
function whoAnswers(state: GoalState, card: Card, named: string | undefined, { agents, now }: Context): Agent | null {
  const anyCard = { ...card, statement: { ...card.statement, needs: [] } };
  const whyNot = (agent: Agent): Phrase | null => {
    const obstacle = dispatchObstacle(agent, now);
    return unfit(state, anyCard, agent) ?? (obstacle?.code === "not_eligible" ? obstacle.detail : null);
  };
  if (named) {
    const agent = findAgent(agents, named);
    const why = whyNot(agent);
    return why ? refuseField("agent", why) : agent;
  }
  const all = activeAgents(agents);
  const able = all.filter((agent) => !whyNot(agent));
  const preferred = [state.goal.roles.answerer?.agent, card.turns.lastAgent];
  const [best = able[0]] = preferred.flatMap((name) => able.filter((agent) => agent.name === name));
  if (best) return best;
  const mayBeClaimed = state.goal.status === "active" && all.some(({ runner }) => !runner);
  return mayBeClaimed ? null : refuse("not_eligible", say("ask.noAgent"));
}

/** The answer is a role's turn, so the card itself stays as it is, and nothing that the turn changes can land. */
export function* askAbout(
  state: GoalState,
  card: Card,
  { text, agent: named }: { text: string; agent?: string },
  context: Context,
): Decision {
  if (card.statement.role) refuse("illegal_move", say("ask.notOfRoles", { card: card.key }));
  if (!isClosed(card)) refuse("illegal_move", say("ask.stillOpen", { card: card.key }));
  const obstacle = answeringObstacle(state);
  if (obstacle) refuse(obstacle.code, obstacle.detail);
  checkRoom(state, 1);
  const agent = whoAnswers(state, card, named, context);

  const title = say("ask.title", { card: card.key });
  const work = card.place.column === "dropped" ? card.work.commit : null;
  const answerer = findCard(
    state,
    yield* fileRole(state, { name: "answerer", title, brief: text, serves: card, work }),
  );
  if (named && agent) yield { type: "card.assigned", card: answerer.key, data: { assignee: agent.name } };
  if (agent) yield* resumeWith(answerer, agent.name);
}
