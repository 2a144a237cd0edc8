import { redactDeep } from "@/lib/core/redact";
import { finishDelivery, launchOnce } from "@/lib/decisions/delivery/ask";
import { phraseOf } from "@/lib/messages/refusal";
import type { DeliveryResult, Plan } from "@/lib/model/goal";
import type { Workspace } from "@/lib/model/settings";
import type { GoalState, OwnCommit } from "@/lib/model/state";
import { merge } from "@/server/execution/delivery/merge";
import { runScript } from "@/server/execution/delivery/release";
import { publishPullRequest } from "./pull-request";
import type { Job, Runtime } from "./runtime";

function deliverBy(
  runtime: Runtime,
  { goal, workspace }: { goal: string; workspace: Workspace },
  plan: Plan,
  own: OwnCommit[],
  signal: AbortSignal,
): Promise<DeliveryResult> {
  if ("script" in plan) return runScript(runtime.host, workspace, plan, signal);
  return plan.kind === "pull_request"
    ? publishPullRequest(runtime, { goal, workspace }, plan, signal)
    : merge(workspace, plan, own);
}

/** A merge or a pull request does nothing the second time, so a restart runs it again. Nothing else is repeated. */
export function deliveryJobs(runtime: Runtime, { goal: { key, workspace }, delivery, unmerged }: GoalState): Job[] {
  if (!workspace || delivery?.status !== "running") return [];
  const { engine, host } = runtime;
  const run = async (signal: AbortSignal): Promise<void> => {
    if ("script" in delivery && !(await engine.decide(key, launchOnce))) return;
    const { ok, detail } = await deliverBy(runtime, { goal: key, workspace }, delivery, unmerged, signal).catch(
      (error) => {
        signal.throwIfAborted();
        return { ok: false, detail: phraseOf(error) };
      },
    );
    await engine.decide(key, (state) => finishDelivery(state, { ok, detail: redactDeep(detail, host.redact) }));
  };
  return [{ id: `deliver/${delivery.id}`, run }];
}
