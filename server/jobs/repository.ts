import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "@/lib/core/text";
import {
  askWhereRepositoryIs,
  noticeRepositoryIsBack,
  openRepositoryGate,
  placeNamedFor,
} from "@/lib/decisions/landing/history";
import type { GoalState } from "@/lib/model/state";
import { isRepository } from "@/server/execution/git/outage";
import { missingFolder, relocate } from "@/server/execution/git/relocate";
import { gather } from "@/server/upgrade/workspaces";
import type { Job, Runtime } from "./runtime";

const POLL_MS = 500;

async function look({ engine, host }: Runtime, goal: string): Promise<void> {
  const { workspace, known } = await engine.inspect(goal, ({ goal, tip, userHead }) => ({
    workspace: goal.workspace,
    known: [tip, userHead].flatMap((commit) => commit ?? []),
  }));
  if (!workspace) return;
  if (workspace.ungathered && (await gather(host, engine, goal, workspace))) return;
  const missing = missingFolder(workspace);
  const { asked, named } = await engine.inspect(goal, (state) => ({
    asked: !!openRepositoryGate(state),
    named: missing && placeNamedFor(state, missing),
  }));
  if (!missing && asked) await engine.decide(goal, noticeRepositoryIsBack);
  if (!missing || asked) return;
  const found = named ? await relocate(workspace, missing, named, known).catch(messageOf) : null;
  const replaced = isRepository(missing) ? "The repository that is there now does not have this goal's commits." : null;
  await engine.decide(goal, function* (state) {
    if (found === null || typeof found === "string") yield* askWhereRepositoryIs(state, missing, found ?? replaced);
    else yield { type: "workspace.moved", data: { workspace: found } };
  });
}

/** While the repository is missing, the goal's other jobs wait, and one question says why. */
export function repositoryJobs(runtime: Runtime, { goal: { key, workspace, status } }: GoalState): Job[] {
  if (!workspace || status !== "active") return [];
  const run = async (signal: AbortSignal): Promise<void> => {
    for (;;) {
      await sleep(POLL_MS, undefined, { signal });
      await look(runtime, key);
    }
  };
  return [{ id: "repository", run }];
}
