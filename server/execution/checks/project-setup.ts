import type { PreviewSetting } from "@/lib/model/preview";
import type { Workspace } from "@/lib/model/settings";
import { fromRoot } from "@/lib/oracle/changes/diff";
import { PROJECT_FILE, previewIn, withProjectFile } from "@/lib/oracle/project-file";
import type { Suggestion } from "@/lib/oracle/suggest";
import { type GitOptions, tryGit } from "@/server/execution/git/git";
import { listProject, readFiles } from "@/server/execution/git/trees";

export interface ProjectSetup extends Suggestion {
  hasProjectFile: boolean;
}

/** The checks and scope that a commit's files ask for: its loopboard.json, or else what its manifests suggest. */
export async function setupAt(repo: string, tip: string, folder: string, options?: GitOptions): Promise<ProjectSetup> {
  // Its parsers would slow every start.
  const { manifestsAmong, suggest } = await import("@/lib/oracle/suggest");
  const tree = await listProject(repo, tip, folder, options);
  const manifests = manifestsAmong([...tree.keys()]);
  const [texts = new Map()] = await readFiles(repo, [tree], [...manifests, PROJECT_FILE], options);
  const own = texts.get(PROJECT_FILE);
  const suggested = suggest({ folder, files: [...tree.keys()], texts });
  return { ...withProjectFile(suggested, own), hasProjectFile: own !== undefined };
}

/** The preview that a commit's loopboard.json gives. One that is only suggested has to be chosen by a person. */
export async function previewAt({ gitDir, folder }: Workspace, commit: string): Promise<PreviewSetting | undefined> {
  return previewIn((await tryGit(gitDir, ["cat-file", "blob", `${commit}:${fromRoot(folder, PROJECT_FILE)}`])).stdout);
}
