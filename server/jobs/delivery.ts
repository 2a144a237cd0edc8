import { redactDeep } from "@/lib/core/redact";
import { finishDelivery, launchOnce } from "@/lib/decisions/delivery/ask";
import { phraseOf } from "@/lib/messages/refusal";
import type { DeliveryResult, Plan } from "@/lib/model/goal";
import type { Workspace } from "@/lib/model/settings";
import type { GoalState, OwnCommit } from "@/lib/model/state";
import type { Host } from "@/server/base/host";
import { openPullRequest } from "@/server/execution/delivery/github";
import { merge } from "@/server/execution/delivery/merge";
import { runScript } from "@/server/execution/delivery/release";
import type { Job, Runtime } from "./runtime";

function deliverBy(
  host: Host,
  workspace: Workspace,
  plan: Plan,
  own: OwnCommit[],
  signal: AbortSignal,
): Promise<DeliveryResult> {
  if ("script" in plan) return runScript(host, workspace, plan, signal);
  return plan.kind === "pull_request" ? openPullRequest(workspace, plan, signal) : merge(workspace, plan, own);
}

/** A merge or a pull request does nothing the second time, so a restart runs it again. Nothing else is repeated. */
export function deliveryJobs(
  { engine, host }: Runtime,
  { goal: { key, workspace }, delivery, unmerged }: GoalState,
): Job[] {
  if (!workspace || delivery?.status !== "running") return [];
  const run = async (signal: AbortSignal): Promise<void> => {
    if ("script" in delivery && !(await engine.decide(key, launchOnce))) return;
    const { ok, detail } = await deliverBy(host, workspace, delivery, unmerged, signal).catch((error) => {
      signal.throwIfAborted();
      return { ok: false, detail: phraseOf(error) };
    });
    await engine.decide(key, () => finishDelivery({ ok, detail: redactDeep(detail, host.redact) }));
  };
  return [{ id: `deliver/${delivery.id}`, run }];
}
