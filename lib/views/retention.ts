import { refreshJob } from "@/lib/decisions/landing/freshness";
import { isClosed } from "@/lib/model/card";
import { artifactsOf } from "@/lib/model/preview";
import type { GoalState } from "@/lib/model/state";

export const DAY_MS = 24 * 3_600_000;

/** An output this new may belong to an event that is still to be written. */
const SETTLING_MS = 3_600_000;

/** Zero turns a limit off. */
export interface Retention {
  days: number;
  megabytes: number;
}

export interface Output {
  id: string;
  bytes: number;
  writtenAt: number;
}

/** Says which of a goal's artifacts an open card or a done card's proof shows. Those are never removed. */
export function inUse(state: GoalState): (id: string) => boolean {
  const shown = new Set(state.tipResults.map(({ artifact }) => artifact));
  const open = new Set<number>();
  for (const card of state.cards.all) {
    if (!isClosed(card)) open.add(card.number);
    for (const { artifact } of card.place.race?.standings.flatMap(({ against }) => against) ?? []) shown.add(artifact);
    if (card.place.column === "dropped") continue;
    const runs = card.proof.verdict?.rows.flatMap((row) => row.runs) ?? [];
    for (const { artifact } of [...card.work.evidence, ...runs]) shown.add(artifact ?? null);
    shown.add(card.proof.verdict?.diffArtifact ?? null);
    for (const picture of artifactsOf(card.proof.verdict?.pictures)) shown.add(picture);
  }
  // A check that is under way may cite the output of an old run that it found in the cache.
  const checking =
    !state.held &&
    (state.queue.length > 0 ||
      state.cards.group("racing").length > 0 ||
      state.trials.some(({ approved }) => approved) ||
      refreshJob(state) !== null);
  return (id) => {
    const transcriptOf = /\.private\.turn-(\d+)-\d+$/.exec(id)?.[1];
    return transcriptOf ? open.has(Number(transcriptOf)) : checking || shown.has(id);
  };
}

/** What is too old, and then the oldest of the rest until all of it fits. `total` includes what is in use. */
export function expired<Spare extends Output>(spare: Spare[], total: number, keep: Retention, now: number): Spare[] {
  const [oldest, most] = [keep.days ? now - keep.days * DAY_MS : -Infinity, keep.megabytes * 1e6 || Infinity];
  let left = total;
  return [...spare]
    .sort((a, b) => a.writtenAt - b.writtenAt)
    .filter(({ bytes, writtenAt }) => {
      const goes = writtenAt < now - SETTLING_MS && (writtenAt < oldest || left > most);
      if (goes) left -= bytes;
      return goes;
    });
}
