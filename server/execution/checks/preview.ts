import { randomUUID } from "node:crypto";
import { join } from "node:path";
import type { Workspace, WorkspaceInput } from "@/lib/model/settings";
import type { Host } from "@/server/base/host";
import { readWorkspace } from "@/server/execution/git/open";
import { benchFolder } from "./bench";
import { remove } from "./checkout";

/** Looks at a workspace that has no goal yet. A folder or URL gets a repository that lasts as long as the task. */
export async function previewing<Value>(
  host: Host,
  input: WorkspaceInput,
  task: (workspace: Workspace, tip: string) => Promise<Value>,
): Promise<Value> {
  const temporary = join(host.dataDir, "previews", `${randomUUID()}.git`);
  const { tip, ...opened } = await readWorkspace(host, input, temporary);
  const workspace = { ...opened, repo: input.repo, branch: "", copy: input.copy ?? [] };
  try {
    return await task(workspace, tip);
  } finally {
    if (workspace.gitDir === temporary) await Promise.all([remove(temporary), remove(benchFolder(host, workspace))]);
  }
}
