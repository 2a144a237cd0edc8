import type { Tokens } from "./auth/tokens";
import type { Workers } from "./dispatch/workers";
import type { Engine } from "./engine/engine";
import type { Host } from "./host";

/** The running server, as calls and jobs see it. */
export interface Runtime {
  engine: Engine;
  tokens: Tokens;
  host: Host;
  /** Only on PostgreSQL. */
  workers?: Workers;
  /** Where a process on this machine reaches the server. */
  url: string;
  /** Where people reach it, if that is not `url`. Links use it. */
  publicUrl?: string;
  /** Aborted when the server starts to shut down. */
  stopping: AbortSignal;
}
