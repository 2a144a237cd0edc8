import type { Actor } from "@/lib/core/actor";
import { isoTime } from "@/lib/core/text";
import type { Recorded } from "@/lib/events/log";
import { say } from "@/lib/messages/message";
import { refuse, refuseField } from "@/lib/messages/refusal";
import { english } from "@/lib/messages/render";
import type { Card } from "@/lib/model/card";
import { type Page, type PageQuery, pageOf } from "@/lib/model/fields";
import { figuresOf } from "@/lib/model/figures";
import { findCard, type GoalState, goalOf, type Target } from "@/lib/model/state";
import { evolve } from "@/lib/state/evolve";
import { boardOf } from "@/lib/views/board";
import { cardView } from "@/lib/views/card";
import { cardsBehind } from "@/lib/views/dashboard";
import { goalView } from "@/lib/views/goal";
import { addToNews, type EventView, eventView, noNews, Steps, withNoticesIn } from "@/lib/views/history";
import { overviewOf } from "@/lib/views/overview";
import { isPrivateArtifact } from "@/server/base/artifacts";
import { eventsAfter } from "@/server/engine/load";
import { eventOf } from "@/server/engine/rows";
import type { Runtime } from "@/server/jobs/runtime";
import type { Store } from "@/server/store/store";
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
  const after = cursor ? Number(cursor) : undefined;
  const rows = await engine.store.events({ goal, card, order, limit: limit + 1, cursor: after });
  const items = rows.slice(0, limit).map((row) => eventView(eventOf(row), actor));
  return { items, nextCursor: rows.length > limit ? String(items.at(-1)?.seq) : null };
}

export const historyHandlers: Handlers<"listEvents" | "cardHistory" | "readArtifact"> = {
  listEvents: history,
  cardHistory: history,

  async readArtifact({ runtime, actor, render, input: { id, offset, length } }) {
    const { turn } = actor;
    const isShownBy = ({ work, proof }: Card): boolean =>
      proof.verdict?.diffArtifact === id || work.evidence.some((item) => item.artifact === id);
    const inReach = !turn || (await runtime.engine.inspectCard(turn.card, isShownBy));
    if (actor.kind !== "person" && (isPrivateArtifact(id) || !inReach)) {
      refuse("forbidden", say("request.outputNotOpen"));
    }
    const part = await runtime.host.artifacts.read(id, offset, length);
    return render === english || !id.includes(".private.turn-")
      ? part
      : { ...part, text: withNoticesIn(part.text, render) };
  },
};

const CARDS_A_COLUMN = 50;

/** The goal as it was just after the first event that passes the test. */
async function replayUntil(
  store: Store,
  goal: string,
  isLast: (event: Recorded) => boolean,
): Promise<{ state: GoalState; at: number } | null> {
  let state: GoalState | undefined;
  for await (const events of eventsAfter(store, goal, 0)) {
    for (const event of events) {
      state = evolve(state, event);
      if (isLast(event)) return { state, at: event.at };
    }
  }
  return null;
}

export const replayHandlers: Handlers<"getOverview" | "listTurns" | "replayBoard" | "listCardsBehind"> = {
  async getOverview({ runtime: { engine }, actor, input }) {
    const overview = await engine.read(actor, (goals, context) => overviewOf(goalOf(goals, input), context));
    if (input.since === undefined) return { ...overview, news: null };
    const news = noNews();
    for await (const events of eventsAfter(engine.store, input.goal, input.since)) {
      for (const event of events) addToNews(news, event);
    }
    return { ...overview, news };
  },

  async listTurns({ runtime: { engine }, input }) {
    const goal = await engine.inspect(input.goal, (state) => state.goal.key);
    const steps = new Steps();
    const enough = Number(input.cursor ?? 0) + input.limit + 1;
    for await (const events of eventsAfter(engine.store, goal, 0)) {
      for (const event of events) steps.add(event);
      if (steps.all.length > enough) break;
    }
    return pageOf(steps.all, input, (step) => step);
  },

  async replayBoard({ runtime: { engine }, actor, input: { goal, seq } }) {
    const { last, context } = await engine.inspect(goal, (state, present) => ({ last: state.seq, context: present }));
    const past = seq <= last ? await replayUntil(engine.store, goal, (event) => event.seq === seq) : null;
    if (!past) refuseField("seq", say("request.pastTheLog", { last }));
    const { state, at } = past;
    const then = { ...context, actor, now: at };
    const figures = figuresOf(state.cards.tally, state.round.round);
    return { at: isoTime(at), goal: goalView(state, then), board: boardOf(state, CARDS_A_COLUMN, then), figures };
  },

  async listCardsBehind({ runtime: { engine }, actor, input }) {
    const sealed = await engine.inspect(input.goal, ({ round }) => input.round && input.round < round.round);
    const closes = (event: Recorded): boolean =>
      event.type === "round.closed" && event.data.report.round === input.round;
    const past = sealed ? await replayUntil(engine.store, input.goal, closes) : null;
    return engine.read(actor, (goals, context) => {
      const state = past?.state ?? goalOf(goals, input);
      return pageOf(cardsBehind(state, input), input, (card) => cardView(state, card, context));
    });
  },
};
