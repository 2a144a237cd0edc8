import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { z } from "zod";
import { timestamp } from "@/lib/model/fields";
import type { Format } from "@/server/portability/archive";

export const DATABASE = "loopboard.db";

/** In the order that they are copied. The rest of a data folder is made again when it is needed. */
export const keptFolders = ["artifacts", "repositories", "projects", "sample", "scratch", "runs"];

const insideKept = new RegExp(`^(${keptFolders.join("|")})/`);

const manifest = z.object({
  loopboard: z.string().optional(),
  madeAt: timestamp,
  /** The folder that the paths in its log point into. */
  dataDir: z.string().min(2),
  database: z.enum(["sqlite", "postgresql"]),
  /** Made last, so that no entry can be written through one. */
  links: z.array(z.object({ path: z.string().regex(insideKept), target: z.string().min(1) })),
});
export type BackupManifest = z.output<typeof manifest>;

export const backupFormat: Format<BackupManifest> = {
  name: "loopboard-backup",
  version: 1,
  manifest,
  entries: new RegExp(`^loopboard\\.db$|${insideKept.source}`),
};

/** A restore leaves this, and the next start reads and removes it. It holds the backup's `dataDir`. */
export const RESTORED_FROM = "restored-from";

export function restoredFrom(dataDir: string): Promise<string | null> {
  return readFile(join(dataDir, RESTORED_FROM), "utf8").catch(() => null);
}
