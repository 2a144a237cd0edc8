import { existsSync, statSync } from "node:fs";
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { refuse } from "@/lib/core/refusal";
import type { Workspace } from "@/lib/goal/settings";
import { findCommit } from "./commits";
import { Memo } from "./memo";
import { isRepository } from "./outage";
import { leaseAdmins } from "./refs";
import { findSource, isGitUrl } from "./source";

/** The goal's repository or its plain folder, if that is no longer where it was. */
export function missingFolder({ gitDir, checkout }: Workspace): string | null {
  if (!isRepository(gitDir)) return gitDir;
  return checkout && !existsSync(checkout) ? checkout : null;
}

const vouchedFor = new Memo<true>(1000);

/** False of a fresh clone in the repository's place. Git is asked once for each folder that stands there. */
export async function holdsCommit(repo: string, commit: string): Promise<boolean> {
  const folders = [repo, join(repo, ".git")].map((path) => statSync(path, { throwIfNoEntry: false }));
  const identity = [repo, ...folders.map((folder) => `${folder?.ino}/${folder?.birthtimeMs}`)];
  if (vouchedFor.get(identity)) return true;
  if (!(await findCommit(repo, commit))) return false;
  vouchedFor.set(identity, true);
  return true;
}

/** `git worktree repair` would do this to the person's own worktrees too. */
async function reconnectLeases(repo: string): Promise<void> {
  for (const { path } of await leaseAdmins(repo)) {
    const link = (await readFile(`${path}/gitdir`, "utf8").catch(() => "")).trimEnd();
    if (existsSync(link)) await writeFile(link, `gitdir: ${path}\n`);
  }
}

/** The workspace with its missing folder at the place that a person named. It refuses any other project. */
export async function relocate(workspace: Workspace, missing: string, named: string): Promise<Workspace> {
  const { repo, gitDir, checkout, branch } = workspace;
  const source = await findSource(named);
  if (source.kind === "url") refuse("invalid", "Give a folder on this machine, not a URL.");
  const { path } = source;
  if (missing === gitDir) {
    if (!(await findCommit(path, `refs/heads/${branch}`))) {
      refuse("invalid", `${path} has no branch ${branch}, so it is not this goal's repository.`);
    }
    await reconnectLeases(path);
  }
  // Where the repository is Loopboard's own, `repo` is the URL or the folder that it was made from.
  const isOwn = missing !== checkout && (checkout !== null || isGitUrl(repo));
  return {
    ...workspace,
    repo: isOwn ? repo : path,
    gitDir: missing === gitDir ? path : gitDir,
    checkout: missing === checkout ? path : checkout,
  };
}
