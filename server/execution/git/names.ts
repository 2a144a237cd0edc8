import { createHash } from "node:crypto";
import { basename, join } from "node:path";
import type { Workspace } from "@/lib/goal/settings";
import type { Host } from "@/server/host";

export function digest(...parts: unknown[]): string {
  return createHash("sha256").update(JSON.stringify(parts)).digest("hex").slice(0, 16);
}

/** A ref that keeps a commit reachable without adding to the user's list of branches. */
export function keptRef(workspace: Workspace, ...parts: (string | number)[]): string {
  return ["refs/loopboard", workspace.branch.replace(/^loopboard\//, ""), ...parts].join("/");
}

export const cardBranch = (workspace: Workspace, card: string): string => `${workspace.branch}-${card}`;

export function cardFolder(host: Host, workspace: Workspace, card: string): string {
  return join(host.dataDir, "worktrees", basename(workspace.branch), card);
}

/** Git files a worktree under its folder's name, so the name is unique among all that share the repository. */
export function leaseFolder(host: Host, workspace: Workspace, card: string, fence: number): string {
  const folder = cardFolder(host, workspace, card);
  return join(folder, `lease-${fence}-${digest(folder)}`);
}

export function isLeaseFolder(path: string): boolean {
  return /^lease-\d+-[0-9a-f]{16}$/.test(basename(path));
}
