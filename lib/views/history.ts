import { z } from "zod";
import type { Actor } from "@/lib/core/actor";
import { tryJson } from "@/lib/core/json";
import { isoTime } from "@/lib/core/text";
import { type Recorded, typeOf } from "@/lib/events/log";
import { labelled } from "@/lib/messages/message";
import type { Render } from "@/lib/messages/render";
import { notice } from "@/lib/model/agent";
import { maybeString, phrase } from "@/lib/model/fields";

export const eventSchema = z.object({
  seq: z.number(),
  type: z.string(),
  at: z.string(),
  actor: z.string(),
  actorKind: z.enum(["person", "agent", "system"]),
  card: z.string().optional(),
  text: phrase.describe("What happened, in plain words."),
  data: z.unknown(),
});
export type EventView = z.output<typeof eventSchema>;

export function eventView(event: Recorded, viewer: Actor): EventView {
  const { seq, type, at, actor, card } = event;
  const { forAgents, describe } = typeOf(event);
  const data = viewer.kind === "agent" && forAgents ? forAgents(event.data) : event.data;
  return { seq, type, at: isoTime(at), actor: actor.name, actorKind: actor.kind, card, text: describe(data), data };
}

export const stepSchema = z.object({
  seq: z.number().describe("The step's last event. Replay the board to it."),
  at: z.string(),
  turn: z.number().describe("How many turns had started by then."),
  actor: z.string(),
  byPerson: z.boolean(),
  card: maybeString,
  why: z.array(phrase).describe("What changed the state, in plain words."),
});
export type Step = z.output<typeof stepSchema>;

const bookkeeping =
  /^(round\.reported|files\.pinned|usage\.|gate\.notified|verification\.requested|change\.queued|landing\.started|turn\.settled)/;
const MOST_REASONS = 12;

/** Folds a log into steps. One command, with all that followed from it, is one step. */
export class Steps {
  readonly all: Step[] = [];
  private turn = 0;

  add(event: Recorded): void {
    const { seq, at, actor, card = null } = event;
    if (event.type === "lease.granted" && event.data.holderKind === "agent") this.turn++;
    const last = this.all.at(-1);
    const quiet = bookkeeping.test(event.type);
    const sameCommand = last?.at === isoTime(at) && (actor.kind === "system" || actor.name === last.actor);
    if (!last || !(quiet || sameCommand)) {
      const why = [typeOf(event).describe(event.data)];
      const byPerson = actor.kind === "person";
      this.all.push({ seq, at: isoTime(at), turn: this.turn, actor: actor.name, byPerson, card, why });
      return;
    }
    Object.assign(last, { seq, turn: this.turn, card: last.card ?? card });
    if (quiet || last.why.length >= MOST_REASONS) return;
    const what = typeOf(event).describe(event.data);
    last.why.push(card && card !== last.card ? labelled(card, what) : what);
  }
}

export const newsSchema = z.object({
  turns: z.number(),
  done: z.number(),
  failed: z.number(),
  dropped: z.number(),
  asked: z.number(),
  latest: z.array(z.object({ seq: z.number(), at: z.string(), type: z.string(), card: maybeString, text: phrase })),
});
export type News = z.output<typeof newsSchema>;

const counted: Partial<Record<Recorded["type"], Exclude<keyof News, "latest">>> = {
  "lease.granted": "turns",
  "card.completed": "done",
  "attempt.failed": "failed",
  "card.dropped": "dropped",
  "gate.opened": "asked",
};
const noteworthy =
  /^(goal\.|card\.(completed|dropped|reopened)|attempt\.|gate\.opened|proof\.staled|turn\.faulted|monitor\.saw|round\.closed)/;
const LATEST = 30;

export const noNews = (): News => ({ turns: 0, done: 0, failed: 0, dropped: 0, asked: 0, latest: [] });

export function addToNews(news: News, event: Recorded): void {
  const { seq, at, type, card = null } = event;
  const counter = counted[type];
  if (counter) news[counter] += 1;
  if (!noteworthy.test(type)) return;
  // A loop closes many rounds, and only the last is news.
  const earlier = type === "round.closed" ? news.latest.filter((item) => item.type !== type) : news.latest;
  const text = typeOf(event).describe(event.data);
  news.latest = [{ seq, at: isoTime(at), type, card, text }, ...earlier].slice(0, LATEST);
}

const noticeSchema = z.object({ message: phrase });

/** Part of a transcript, with Loopboard's own lines in the reader's language. A line that the part cuts stays as it is. */
export function withNoticesIn(transcript: string, render: Render): string {
  return transcript.replace(/^\{"type":"notice",[^\n]*(?=\n)/gm, (line) => {
    const said = noticeSchema.safeParse(tryJson(line)).data;
    return said ? JSON.stringify(notice(render(said.message))) : line;
  });
}
