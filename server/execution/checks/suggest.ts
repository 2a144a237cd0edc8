import type { WorkspaceInput } from "@/lib/goal/settings";
import { manifestFiles, type Suggestion, suggest } from "@/lib/oracle/suggest/suggest";
import type { Host } from "@/server/host";
import { previewing } from "./preview";
import { listTree, readFiles } from "./trees";

export interface SetupSuggestion extends Suggestion {
  baseBranch: string | null;
}

/** Works out commands from the files on the base. Nothing is run. */
export function suggestSetup(host: Host, input: WorkspaceInput): Promise<SetupSuggestion> {
  return previewing(host, input, async ({ gitDir, baseBranch }, tip) => {
    const tree = await listTree(gitDir, tip);
    return { baseBranch, ...suggest({ files: [...tree.keys()], texts: await readFiles(gitDir, tree, manifestFiles) }) };
  });
}
