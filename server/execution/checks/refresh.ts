import type { RefreshedProof, RefreshJob } from "@/lib/model/checking";
import { judgeFreshness } from "@/lib/oracle/freshness";
import type { Host } from "@/server/base/host";
import { compare } from "./comparison";
import { causeOf, inSession } from "./session";

/** The cards share one session, so each of the goal's checks runs once on the tip. Rejects only when aborted, or in an outage. */
export async function refreshProof(host: Host, job: RefreshJob, signal: AbortSignal): Promise<RefreshedProof[]> {
  const refreshed: RefreshedProof[] = [];
  try {
    await inSession(host, job, signal, async (session) => {
      for (const card of job.cards.slice(refreshed.length)) {
        const sides = {
          base: card.landedCommit ?? job.tip,
          candidate: job.tip,
          cardKey: card.key,
          ownCheck: card.check,
        };
        refreshed.push(await judgeFreshness(await compare(session, job, sides), card));
      }
    });
  } catch (error) {
    signal.throwIfAborted();
    const detail = `The checks could not run: ${causeOf(host, error)}`;
    for (const { key } of job.cards.slice(refreshed.length)) refreshed.push({ key, status: "stale", detail, rows: [] });
  }
  return refreshed;
}
