import { z } from "zod";
import { entriesOf, isUsable } from "@/lib/decisions/race/entries";
import { type Card, isClosed } from "@/lib/model/card";
import { maybeString, phrase } from "@/lib/model/fields";
import { isFinalist, isRacing, type Race, standingSchema, takenEntry, verdictOnWork } from "@/lib/model/race";
import type { GoalState } from "@/lib/model/state";

const stageSchema = z.enum(["waiting", "working", "checking", "proven", "won", "failed", "unproven", "withdrawn"]);

export const raceSchema = z.object({
  ending: phrase.nullable().describe("Why it ended. Null while it runs."),
  winner: maybeString,
  taken: maybeString.describe("The entry whose work the card went on with."),
  entries: z.array(
    z.object({
      card: z.string(),
      agent: z.string(),
      stage: stageSchema,
      turns: z.number(),
      costUsd: z.number().nullable().describe("Null where no turn reported a cost."),
      standing: standingSchema.nullable().describe("Only where proven entries were compared."),
      mayBeChosen: z.boolean(),
    }),
  ),
});

function stageOf(entry: Card, { winner }: Race): z.output<typeof stageSchema> {
  if (entry.key === winner) return "won";
  if (isFinalist(entry)) return "proven";
  const { column } = entry.place;
  if (!isClosed(entry)) return column === "running" ? "working" : column === "verifying" ? "checking" : "waiting";
  if (entry.attempts.failed.length > 0) return "failed";
  const verdict = verdictOnWork(entry);
  return !verdict ? "withdrawn" : verdict.outcome === "passed" ? "proven" : "unproven";
}

export function raceView(state: GoalState, card: Card): z.output<typeof raceSchema> | null {
  const { race } = card.place;
  if (!race) return null;
  const isOpen = !isClosed(card) && !card.turns.current;
  return {
    ending: race.ending,
    winner: race.winner,
    taken: race.taken?.entry ?? null,
    entries: entriesOf(state, card).map((entry) => ({
      card: entry.key,
      agent: entry.statement.entrant ?? "",
      stage: stageOf(entry, race),
      turns: entry.turns.lastFence,
      costUsd: entry.turns.costUsd ?? null,
      standing: race.standings.find((standing) => standing.entry === entry.key) ?? null,
      mayBeChosen: isRacing(card) ? isFinalist(entry) : isOpen && isUsable(entry) && entry.key !== takenEntry(card),
    })),
  };
}
