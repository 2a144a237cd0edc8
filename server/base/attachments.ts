import { join } from "node:path";
import type { Host } from "./host";

/**
 * Named by its content, among the goal's output: backups, exports, deletion and a standby all take that folder whole.
 * Its name is no artifact's id, so retention leaves it alone.
 */
export const attachmentFile = ({ dataDir }: Pick<Host, "dataDir">, goal: string, sha256: string): string =>
  join(dataDir, "artifacts", goal, `attachment-${sha256}`);
