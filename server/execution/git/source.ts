import { realpath, stat } from "node:fs/promises";
import { homedir } from "node:os";
import { relative, resolve } from "node:path";
import { refuse, refuseField } from "@/lib/messages/refusal";
import type { WorkspaceInput } from "@/lib/model/settings";
import { asUser, git, lines, tryGit } from "./git";
import { OLDEST_GIT } from "./git-version";

/** What a person's `repo` turned out to be. A repository with no commit counts as a plain folder. */
export type Source =
  | { kind: "url"; url: string }
  | { kind: "folder"; path: string }
  /** `path` is the repository's root, and `folder` what was named inside it. */
  | { kind: "repository"; path: string; folder: string; bare: boolean };

function unquoted(repo: string): string {
  return repo.trim().replace(/^["'“‘](.+)["'”’]$/, "$1");
}

export function isGitUrl(repo: string): boolean {
  return /^([a-z][a-z+]*:\/\/|[\w.-]+@[\w.-]+:)/i.test(unquoted(repo));
}

let gitIsRecent = false;

async function requireGit(): Promise<void> {
  if (gitIsRecent) return;
  const { stdout } = await tryGit("/", ["version"]);
  const found = /\d+(\.\d+)+/.exec(stdout)?.[0] ?? "0";
  gitIsRecent = found.localeCompare(OLDEST_GIT, "en", { numeric: true }) >= 0;
  if (gitIsRecent) return;
  refuse(
    "workspace_unavailable",
    `Loopboard needs git ${OLDEST_GIT} or later, and found ${stdout || "none"}. Install it.`,
  );
}

export async function findSource(repo: string): Promise<Source> {
  await requireGit();
  if (isGitUrl(repo)) return { kind: "url", url: unquoted(repo) };

  const typed = resolve(unquoted(repo).replace(/^~(?=\/|$)/, homedir));
  const path = await realpath(typed)
    // A folder dragged into a terminal has its spaces escaped.
    .catch(() => realpath(typed.replaceAll("\\ ", " ")))
    .catch(() => refuseField("workspace.repo", `There is no folder at ${typed}. Create it, or correct the path.`));
  if (!(await stat(path)).isDirectory()) {
    refuseField("workspace.repo", `${path} is a file. Give the folder that holds the project.`);
  }

  const probe = await tryGit(path, ["rev-parse", "--is-bare-repository", "--is-inside-work-tree"], asUser);
  if (probe.exitCode !== 0) {
    if (probe.stderr.includes("not a git repository")) return { kind: "folder", path };
    refuseField("workspace.repo", `Git cannot read ${path}. Put this right and try again: ${probe.stderr.trim()}`);
  }
  const [bare = false, inWorkTree] = probe.stdout.split("\n").map((answer) => answer === "true");
  const root = await git(path, ["rev-parse", inWorkTree ? "--show-toplevel" : "--absolute-git-dir"], asUser);
  if (!inWorkTree && (root !== path || !bare)) {
    refuseField("workspace.repo", `${path} is git's own folder. Give ${root.replace(/\/\.git$/, "")}.`);
  }
  const folder = relative(root, path);
  // A home folder that is a repository does not make every project below it a part of that.
  const hasCommit = (await git(root, ["rev-list", "-n1", "--all", "--", ...(folder ? [folder] : [])], asUser)) !== "";
  return hasCommit || bare ? { kind: "repository", path: root, folder, bare } : { kind: "folder", path };
}

/** The user's own, the most recently used first. */
export async function branchesIn(repo: string): Promise<string[]> {
  const listing = ["for-each-ref", "--sort=-committerdate", "--format=%(refname:lstrip=2)", "refs/heads"];
  return lines(await git(repo, listing, asUser)).filter((name) => !name.startsWith("loopboard/"));
}

/** Null where there is no branch of exactly that name. */
export async function headOf(repo: string, branch: string): Promise<string | null> {
  const found = await tryGit(repo, ["show-ref", "--verify", "--hash", `refs/heads/${branch}`], asUser);
  return found.exitCode === 0 ? found.stdout : null;
}

export async function findBase(repo: string, input: WorkspaceInput): Promise<{ baseBranch: string; tip: string }> {
  const baseBranch = input.baseBranch ?? (await git(repo, ["branch", "--show-current"], asUser));
  const tip = baseBranch && (await headOf(repo, baseBranch));
  if (tip) return { baseBranch, tip };

  const cause = baseBranch ? `The repository has no branch named "${baseBranch}"` : "The repository is on no branch";
  const choices = (await branchesIn(repo)).slice(0, 10);
  return refuseField("workspace.baseBranch", `${cause}. Create one, or name one of: ${choices.join(", ")}.`);
}
