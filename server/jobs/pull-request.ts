import { setTimeout as sleep } from "node:timers/promises";
import pRetry, { type Options } from "p-retry";
import { redactDeep } from "@/lib/core/redact";
import { askedBeforeUpgrade } from "@/lib/decisions/delivery/ask";
import { type Outgoing, offerMended, type Wanted, wantedPullRequest } from "@/lib/decisions/delivery/pull-request";
import { mendedPull } from "@/lib/decisions/forge/pulls";
import { say } from "@/lib/messages/message";
import { isRefusal, phraseOf } from "@/lib/messages/refusal";
import type { DeliveryResult, PullRequestPlan } from "@/lib/model/goal";
import type { Workspace } from "@/lib/model/settings";
import type { GoalState } from "@/lib/model/state";
import { findOutgoing, pushBranch } from "@/server/execution/delivery/outgoing";
import { RateLimited } from "@/server/execution/forge/forge";
import { forgeOf } from "@/server/execution/forge/remotes";
import { phraseUnlessStorageFault } from "@/server/execution/git/storage";
import { dispatchTask } from "./dispatch";
import type { Job, Runtime } from "./runtime";

/** Other deliveries wait for this one, so it outwaits only a short rate limit. */
const LONGEST_WAIT_MS = 5 * 60_000;

/** A card is judged by the whole oracle against the branch that it is for. A merge has only to keep the checks passing. */
async function checkTree(
  runtime: Runtime,
  { job, own, source }: Wanted,
  { commit: candidate, base, remote, commits }: Omit<Outgoing, "verdict">,
  signal: AbortSignal,
): Promise<Outgoing["verdict"]> {
  const isChecked = candidate === remote || commits.length === 0 || (!own && candidate === source);
  if (isChecked) return null;
  await runtime.workers?.commits.keep(job.workspace);
  if (own && base) {
    const input = { ...job, tip: base, candidate, card: own.card, heldBack: [], since: null, rerun: false };
    return (await dispatchTask(runtime, { type: "verify", input }, { signal })).verdict;
  }
  const rows = await dispatchTask(runtime, { type: "change", input: { ...job, candidate } }, { signal });
  const isBroken = rows.some(({ status }) => status === "failed" || status === "inconclusive");
  return { outcome: isBroken ? "failed" : "passed", summary: "", rows };
}

/** Makes the commit that a pull request is to have, and checks it where the goal's branch never had that tree. */
export async function preparePullRequest(runtime: Runtime, wanted: Wanted, signal: AbortSignal): Promise<Outgoing> {
  const outgoing = await findOutgoing(runtime.host, wanted, signal);
  return { ...outgoing, verdict: await checkTree(runtime, wanted, outgoing, signal) };
}

async function patiently<Value>(signal: AbortSignal, step: () => Promise<Value>): Promise<Value> {
  for (const deadline = Date.now() + LONGEST_WAIT_MS; ; ) {
    try {
      return await step();
    } catch (error) {
      if (!(error instanceof RateLimited) || error.until > deadline) throw error;
      await sleep(Math.max(0, error.until - Date.now()) + 10, undefined, { signal });
    }
  }
}

/** Does what a person approved. Each step does nothing the second time. */
export async function publishPullRequest(
  { engine, host }: Runtime,
  { goal, workspace }: { goal: string; workspace: Workspace },
  plan: PullRequestPlan,
  signal: AbortSignal,
): Promise<DeliveryResult> {
  const { proposal, commit, card, body } = plan;
  if (!proposal) return { ok: false, detail: askedBeforeUpgrade(goal, plan) };
  const { repo, branch, cards, source, carried, answers, replies } = proposal;
  const forge = await forgeOf(host, repo, signal);
  const pushed = await pushBranch(workspace, plan);
  if (!pushed.ok) return pushed;
  await engine.record(goal, { type: "delivery.pushed", data: {} });
  try {
    const { number, url } = await patiently(signal, () => forge.propose(proposal, body));
    const data = { repo, number, url, branch, card, cards, commit, source, carried };
    await engine.record(goal, { type: "pull.published", card: card ?? undefined, data });
    for (const reply of replies) await patiently(signal, () => forge.reply(number, reply));
    if (answers.length > 0)
      await engine.record(goal, { type: "pull.answered", card: card ?? undefined, data: { url, ids: answers } });
    return { ok: true, detail: url };
  } catch (error) {
    signal.throwIfAborted();
    return { ok: false, detail: say("delivery.ghFailed", { detail: phraseOf(error) }) };
  }
}

/** Nobody is there to ask again, so an outage gets about an hour. */
const whileOffline: Options = {
  ...{ retries: 10, minTimeout: 5000, maxTimeout: 15 * 60_000 },
  shouldRetry: ({ error }) => isRefusal(error) && error.problem.code === "workspace_unavailable",
};

/** Once a pull request's cards have been mended and proved again, a person is asked about the push. */
export function mendJobs(runtime: Runtime, state: GoalState): Job[] {
  const { engine, host } = runtime;
  const { key: goal } = state.goal;
  const pull = mendedPull(state);
  if (!pull) return [];
  const { url, card } = pull;
  const sourceIn = ({ cards, tip }: GoalState): unknown => (card ? cards.get(card)?.proof.landedCommit : tip);
  const source = sourceIn(state);
  const isDue = (now: GoalState): boolean => mendedPull(now)?.url === url && sourceIn(now) === source;
  const run = async (signal: AbortSignal): Promise<void> => {
    try {
      const wanted = await engine.inspect(goal, (now) => wantedPullRequest(now, card ?? undefined));
      const outgoing = await pRetry(() => preparePullRequest(runtime, wanted, signal), { ...whileOffline, signal });
      await engine.decide(goal, function* (now) {
        const due = mendedPull(now);
        if (due && isDue(now)) yield* offerMended(now, due, wanted, outgoing);
      });
    } catch (error) {
      signal.throwIfAborted();
      const why = redactDeep(phraseUnlessStorageFault(error), host.redact);
      await engine.decide(goal, function* (now) {
        if (isDue(now)) yield { type: "pull.held", card: card ?? undefined, data: { url, why } };
      });
    }
  };
  return [{ id: `mend/${url}/${source}`, run }];
}
