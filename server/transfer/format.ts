import { mkdir, mkdtemp, rm } from "node:fs/promises";
import { join } from "node:path";
import { z } from "zod";
import { timestamp } from "@/lib/model/fields";
import type { Format } from "@/server/archive/archive";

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

export const transfersFolder = (dataDir: string): string => join(dataDir, "transfers");

/** In the data folder, so that what is staged there is moved into place, not copied. */
export async function stagingFolder(dataDir: string): Promise<{ folder: string; discard(): Promise<void> }> {
  await mkdir(transfersFolder(dataDir), { recursive: true });
  const folder = await mkdtemp(`${transfersFolder(dataDir)}/`);
  return { folder, discard: () => rm(folder, { recursive: true, force: true, maxRetries: 3 }) };
}
