import type { InvitationView } from "@/lib/model/people";
import type { Result } from "@/lib/operations";

/** The request's path, which Next does not give a layout. The server sets it on every request. */
export const PATH_HEADER = "x-loopboard-path";

/** All that pages and actions may ask of the server. A page is drawn for anyone, so it holds nothing of a goal. */
export interface Bridge {
  /** What the browser keeps its token under. */
  tokenKey: string;
  /** Null unless the token is that of an invitation which can still be used. This does not use it up. */
  invitation(token: string): Promise<InvitationView | null>;
  /** `reader` is a language and a time zone, such as "zh-CN;Europe/London". */
  perform(
    authorization: string,
    name: string,
    input: unknown,
    reader?: string,
    idempotencyKey?: string,
  ): Promise<Result<unknown>>;
}

// Next loads its own copy of every module, so the engine is reached through a global.
const slot = Symbol.for("loopboard.bridge");
const shared = globalThis as { [slot]?: Bridge };

export function installBridge(installed: Bridge): void {
  shared[slot] = installed;
}

export function bridge(): Bridge {
  const installed = shared[slot];
  if (!installed) throw new Error("These pages run only inside Loopboard's server. Start it with `npm start`.");
  return installed;
}
