import { system } from "@/lib/core/actor";
import { checkingJob } from "@/lib/decisions/landing/queue";
import { fileFinding, findFinding, locateFinding, nextToLocate } from "@/lib/decisions/roles/findings";
import { goalOf } from "@/lib/model/state";
import { unlessOutage } from "@/server/execution/git/outage";
import { readPlace } from "@/server/jobs/trials";
import type { Handlers } from "./call";

export const findingHandlers: Handlers<"fileFinding"> = {
  /** Looking for a place is quick, so the reply says what came of it. A reproduction can take minutes. */
  async fileFinding({ runtime, actor, input: { goal, ...finding }, write }) {
    const job = await runtime.engine.inspect(goal, checkingJob);
    const content = job && (await unlessOutage(runtime.host, job.workspace, () => readPlace(job, finding)));
    return write((batch) => {
      const state = goalOf(batch.goals, { goal });
      const id = batch.decide(state, actor, (context) => fileFinding(state, finding, null, context));
      const next = nextToLocate(state);
      if (next?.id === id) batch.decide(state, system, (context) => locateFinding(state, next, content, context));
      return findFinding(state, id);
    });
  },
};
