import { basename, join } from "node:path";
import type { Workspace } from "@/lib/model/settings";
import type { Host } from "@/server/base/host";

/** A ref that keeps one of the goal's commits reachable in Loopboard's own repository. */
export function keptRef(workspace: Pick<Workspace, "branch">, ...parts: (string | number)[]): string {
  return ["refs/loopboard", workspace.branch.replace(/^loopboard\//, ""), ...parts].join("/");
}

/** The branch that a card's folder is on. It exists nowhere else. */
export const cardBranch = (workspace: Workspace, card: string): string => `${workspace.branch}-${card}`;

/** Holds a card's folders, each with the server's records of it beside it. */
export function cardHome({ workDir }: Pick<Host, "workDir">, workspace: Workspace, card: string): string {
  return join(workDir, "worktrees", basename(workspace.branch), card);
}
