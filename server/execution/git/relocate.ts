import { existsSync } from "node:fs";
import { join } from "node:path";
import { refuse } from "@/lib/messages/refusal";
import type { Workspace } from "@/lib/model/settings";
import { findCommit } from "./commits";
import { asUser } from "./git";
import { isRepository } from "./outage";
import { findSource, isGitUrl } from "./source";

/** The goal's repository or its plain folder, if that is no longer where it was. */
export function missingFolder({ gitDir, userRepo, checkout, ungathered }: Workspace): string | null {
  if (userRepo && (ungathered || !isRepository(userRepo))) return userRepo;
  if (!isRepository(gitDir)) return gitDir;
  return checkout && !existsSync(checkout) ? checkout : null;
}

/**
 * The workspace with its missing folder at the place that a person named. It refuses any other project: a repository
 * must have one of `commits`.
 */
export async function relocate(
  workspace: Workspace,
  missing: string,
  named: string,
  commits: string[],
): Promise<Workspace> {
  const { repo, gitDir, userRepo, checkout, folder, branch } = workspace;
  const source = await findSource(named);
  if (source.kind === "url") refuse("invalid", "Give a folder on this machine, not a URL.");
  const { path } = source;
  const found = await Promise.all(commits.map((commit) => findCommit(path, commit, asUser)));
  if ((missing === gitDir || missing === userRepo) && !found.some(Boolean)) {
    refuse("invalid", `${path} has no branch ${branch}, so it is not this goal's repository.`);
  }
  const moved = <Place extends string | null>(place: Place): Place | string => (place === missing ? path : place);
  // Where the repository is Loopboard's own, `repo` is the URL or the folder that it was made from.
  const isOwn = missing === gitDir && (checkout !== null || userRepo !== null || isGitUrl(repo));
  return {
    ...workspace,
    repo: isOwn ? repo : join(path, folder),
    gitDir: moved(gitDir),
    userRepo: moved(userRepo),
    checkout: moved(checkout),
  };
}
