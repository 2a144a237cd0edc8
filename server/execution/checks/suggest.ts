import type { WorkspaceInput } from "@/lib/model/settings";
import { manifestFiles, type Suggestion, suggest } from "@/lib/oracle/suggest/suggest";
import type { Host } from "@/server/base/host";
import { asUser } from "@/server/execution/git/git";
import { listProject, readFiles } from "@/server/execution/git/trees";
import { previewing } from "./preview";

export interface SetupSuggestion extends Suggestion {
  baseBranch: string | null;
}

/** Works out commands from the files on the base. Nothing is run. */
export function suggestSetup(host: Host, input: WorkspaceInput): Promise<SetupSuggestion> {
  return previewing(host, input, async ({ gitDir, userRepo, folder, baseBranch }, tip) => {
    // It reads the user's repository where it is, since copying a large one takes time.
    const [repo, options] = userRepo ? [userRepo, asUser] : [gitDir];
    const tree = await listProject(repo, tip, folder, options);
    const above = ["", ...(folder ? folder.split("/") : []).map((_, depth) => "../".repeat(depth + 1))];
    const manifests = above.flatMap((prefix) => manifestFiles.map((name) => prefix + name));
    return {
      baseBranch,
      ...suggest({ folder, files: [...tree.keys()], texts: await readFiles(repo, tree, manifests, options) }),
    };
  });
}
