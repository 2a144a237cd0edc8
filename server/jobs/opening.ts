import { randomBytes } from "node:crypto";
import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import pLimit from "p-limit";
import { end } from "@/lib/decisions/loops/phase";
import { say } from "@/lib/messages/message";
import { phraseOf, refuseField } from "@/lib/messages/refusal";
import type { GoalInput } from "@/lib/model/goal";
import type { WorkspaceInput } from "@/lib/model/settings";
import type { GoalState } from "@/lib/model/state";
import type { Host } from "@/server/base/host";
import { type OpenedWorkspace, openWorkspace } from "@/server/execution/git/open";
import type { Job, Runtime } from "./runtime";

export const projectFolder = ({ dataDir }: Host, goal: string): string => join(dataDir, "projects", goal);

/** The Build loop needs somewhere to build. */
async function emptyProject(host: Host, goal: string, loop: GoalInput["loop"]): Promise<WorkspaceInput | null> {
  if (loop === "converge") refuseField("workspace", say("request.convergeNeedsFolder"));
  if (!loop) return null;
  const repo = projectFolder(host, goal);
  await mkdir(repo, { recursive: true });
  return { repo };
}

export async function openPlace(
  { host, workers }: Runtime,
  goal: string,
  { workspace, loop }: Pick<GoalInput, "workspace" | "loop">,
): Promise<OpenedWorkspace | null> {
  const input = workspace ?? (await emptyProject(host, goal, loop));
  // Another data folder may use the same repository, and the same key.
  const branch = randomBranch(goal);
  const opened = input && (await openWorkspace(host, { goal, branch, input }));
  if (opened) await workers?.commits.keep(opened.workspace);
  return opened;
}

/** A folder that an agent names is not so much as read until a person has approved its goal. */
export function openingJobs(runtime: Runtime, { goal: { key, loop, status }, proposal }: GoalState): Job[] {
  if (!proposal?.approved || status !== "active") return [];
  const run = async (): Promise<void> => {
    const workspace = proposal.folder ? { repo: proposal.folder } : undefined;
    const opened = await openPlace(runtime, key, { workspace, loop }).catch((error) => ({ why: phraseOf(error) }));
    await runtime.engine.decide(key, function* () {
      if (opened && "why" in opened)
        yield* end({ success: false, summary: say("turn.goalNotOpened"), missing: [opened.why] });
      else if (opened) yield { type: "workspace.opened", data: opened };
    });
  };
  return [{ id: "open", run }];
}

/** A goal's key names its branch, so it is chosen before git runs, and must stay free until the goal is stored. */
export const takingGoalKey = pLimit(1);

export const randomBranch = (goal: string): string =>
  `loopboard/${goal.toLowerCase()}-${randomBytes(2).toString("hex")}`;
