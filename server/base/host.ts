import { homedir, userInfo } from "node:os";
import { join } from "node:path";
import type { Redact } from "@/lib/core/redact";
import type { Artifacts } from "./artifacts";
import { digest } from "./digest";
import type { Progress } from "./progress";

/** What a job needs from the machine that it runs on. */
export interface Host {
  dataDir: string;
  /** Holds the folders in which commands run. See `workDirOf`. */
  workDir: string;
  artifacts: Artifacts;
  redact: Redact;
  /** The values behind `redact`, for text that arrives in pieces. */
  secrets(): string[];
  /** From now on `redact` hides the secrets in these copied files, given by absolute path. Never rejects. */
  learnFiles(paths: string[]): Promise<void>;
  /** Starts the tag of every process that must not outlive this server. */
  processTag: string;
  /** Where the task at hand shows its running checks. */
  progress?: Progress;
  /** How many checks a worker takes at once. */
  checkSlots?: number;
}

/** The data folder, unless its path has a space, as on macOS: make, node-gyp and a venv's scripts all break on one. */
export function workDirOf(dataDir: string): string {
  if (!/\s/.test(dataDir)) return dataDir;
  const parent = /\s/.test(homedir()) ? `/var/tmp/loopboard-${userInfo().uid}` : join(homedir(), ".loopboard");
  return join(parent, digest(dataDir));
}
