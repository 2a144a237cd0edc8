import { z } from "zod";
import type { Phrase } from "@/lib/messages/message";
import type { Card } from "./card";
import { maybeString, strings } from "./fields";
import type { Verdict } from "./verdict";

export const ENTRIES = { fewest: 2, most: 3 };

/** How one entry did on the tests that proved another. Those that are in neither count could not run on it. */
const crossRunSchema = z.object({
  testsOf: z.string(),
  total: z.number(),
  passed: z.number(),
  failed: z.number(),
  missed: strings.describe("The first of those that failed, where a report names them."),
  artifact: maybeString,
});
export type CrossRun = z.output<typeof crossRunSchema>;

export const standingSchema = z.object({
  entry: z.string(),
  against: z.array(crossRunSchema),
  mutants: z
    .object({ tried: z.number(), caught: z.number() })
    .nullable()
    .describe("Small faults put in its new lines, and how many its tests noticed. Only to break a tie."),
  lines: z.number().describe("Added and removed, outside tests."),
});
export type Standing = z.output<typeof standingSchema>;

/** A card's latest race. Each entry is a card of its own, so it has its own lease, folder and verdict. */
export interface Race {
  entries: string[];
  /** Why it ended. Null while it runs. */
  ending: Phrase | null;
  winner: string | null;
  /** Of the proven entries, the best first. Empty unless two were compared. */
  standings: Standing[];
  /** The entry whose work the card went on with, and the card's last fence at that time. */
  taken: { entry: string; fence: number } | null;
}

export const isEntry = ({ statement }: Card): boolean => statement.entrant !== undefined;

export const isRacing = ({ place }: Card): boolean => place.race?.ending === null;

export const areRivals = (one: Card, other: Card): boolean =>
  isEntry(one) && isEntry(other) && one.statement.parent === other.statement.parent;

/** The verdict on its work as that is now. */
export const verdictOnWork = ({ proof, work }: Card): Verdict | null =>
  proof.judgedWork === work.commit ? proof.verdict : null;

export const isProvenEntry = (entry: Card): boolean =>
  entry.proof.verification === null && verdictOnWork(entry)?.outcome === "passed";

/** It is proven, and waits for the others. */
export const isFinalist = (entry: Card): boolean => entry.place.column === "verifying" && isProvenEntry(entry);

/** The entry whose work the card has taken, until the card has had a turn of its own. */
export const takenEntry = ({ place: { race }, turns }: Card): string | null =>
  race?.taken?.fence === turns.lastFence ? race.taken.entry : null;
