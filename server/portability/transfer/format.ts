import { z } from "zod";
import { timestamp } from "@/lib/model/fields";
import type { Format } from "@/server/portability/archive/archive";

export const files = { events: "events.jsonl", memories: "memories.json", bundle: "repository.bundle" };

const manifest = z.object({
  loopboard: z.string().optional(),
  goal: z.string().regex(/^[A-Z][A-Z0-9]{0,30}$/),
  exportedAt: timestamp,
  events: z.number().int().min(1),
  /** Where a shallow clone's history ends, which a bundle cannot say. */
  shallow: z.array(z.string().regex(/^[0-9a-f]{40,64}$/)),
});
export type GoalManifest = z.output<typeof manifest>;

export const goalFormat: Format<GoalManifest> = {
  name: "loopboard-goal",
  version: 1,
  manifest,
  entries: /^(events\.jsonl|memories\.json|repository\.bundle|artifacts\/(\w+\/([\w.-]+)?)?)$/,
};
