import type { Card } from "@/lib/card/card";
import { clip } from "@/lib/core/text";
import { restartBound } from "@/lib/lease/hold";
import type { Decision } from "@/lib/log/events";

/** Says on the card what its task waits for; null once it waits no more. Waiting takes nothing from a turn's bound. */
export function* awaitWorker(card: Card, why: string | null, fence: number | undefined, now: number): Decision {
  const reason = why && clip(why, 500);
  if (reason !== (card.awaits ?? null)) yield { type: "card.awaiting_worker", card: card.key, data: { reason } };
  if (fence !== undefined && card.lease?.fence === fence) yield* restartBound(card, now);
}

/** Returns whether the card was on that machine already. */
export function* place(card: Card, worker: string | null, job?: string): Decision<boolean> {
  const stays = worker === (card.worker ?? null);
  if (!stays || job) yield { type: "card.placed", card: card.key, data: { worker, job } };
  return stays;
}
