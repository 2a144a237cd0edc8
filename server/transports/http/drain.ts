import { once } from "node:events";
import type { Server, ServerResponse } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";

/** Below the ten seconds that a container is usually given to stop. */
const DRAIN_MS = 5000;

/** The function that it returns waits until the requests begun so far have been answered, or time is up. */
export function trackRequests(http: Server): () => Promise<void> {
  const unanswered = new Set<ServerResponse>();
  function forget(this: ServerResponse): void {
    unanswered.delete(this);
  }
  http.on("request", (_, response) => unanswered.add(response.on("close", forget)));
  return async () => {
    const answered = Promise.allSettled([...unanswered].map((response) => once(response, "close")));
    await Promise.race([answered, sleep(DRAIN_MS, undefined, { ref: false })]);
  };
}
