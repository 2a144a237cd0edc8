import type { Actor } from "@/lib/core/actor";
import { refuse } from "@/lib/messages/refusal";
import type { Page, PageQuery } from "@/lib/model/fields";
import { findCard, goalOf, type Target } from "@/lib/model/state";
import { type EventView, eventView } from "@/lib/views/history";
import { isPrivateArtifact } from "@/server/base/artifacts";
import { eventOf } from "@/server/engine/rows";
import type { Runtime } from "@/server/jobs/runtime";
import type { Handlers } from "./call";

interface HistoryCall {
  runtime: Runtime;
  actor: Actor;
  input: Target & PageQuery & { order: "asc" | "desc" };
}

async function history({ runtime: { engine }, actor, input }: HistoryCall): Promise<Page<EventView>> {
  const { card, order, limit, cursor } = input;
  const goal = await engine.read(actor, (goals) => {
    const state = goalOf(goals, input);
    if (card) findCard(state, card);
    return state.goal.key;
  });
  const rows = await engine.store.events({
    goal,
    card,
    order,
    limit: limit + 1,
    cursor: cursor ? Number(cursor) : undefined,
  });
  const items = rows.slice(0, limit).map((row) => eventView(eventOf(row), actor));
  return { items, nextCursor: rows.length > limit ? String(items.at(-1)?.seq) : null };
}

export const historyHandlers: Handlers<"listEvents" | "cardHistory" | "readArtifact"> = {
  listEvents: history,
  cardHistory: history,

  async readArtifact({ runtime, actor, input: { id, offset, length } }) {
    const { turn } = actor;
    const inReach =
      !turn ||
      (await runtime.engine.read(actor, (goals) => {
        const { evidence, verdict } = findCard(goalOf(goals, turn), turn.card);
        return verdict?.diffArtifact === id || evidence.some((item) => item.artifact === id);
      }));
    if (actor.kind !== "person" && (isPrivateArtifact(id) || !inReach)) {
      refuse("forbidden", "That output is not open to you. Your card's evidence names the outputs that are.");
    }
    return runtime.host.artifacts.read(id, offset, length);
  },
};
