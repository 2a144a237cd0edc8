import { realpath, stat } from "node:fs/promises";
import { relative, resolve } from "node:path";
import { say } from "@/lib/messages/message";
import { refuseField } from "@/lib/messages/refusal";
import type { WorkspaceInput } from "@/lib/model/settings";
import { fromHome } from "@/server/execution/files";
import { asUser, git, lines, requireGit, tryGit } from "./git";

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

export async function findSource(repo: string): Promise<Source> {
  await requireGit();
  if (isGitUrl(repo)) return { kind: "url", url: unquoted(repo) };

  const typed = fromHome(unquoted(repo));
  const path = await realpath(typed)
    // A folder dragged into a terminal has its spaces escaped.
    .catch(() => realpath(typed.replaceAll("\\ ", " ")))
    .catch(() => refuseField("workspace.repo", say("git.noFolder", { typed })));
  if (!(await stat(path)).isDirectory()) {
    refuseField("workspace.repo", say("git.isAFile", { path }));
  }

  const probe = await tryGit(
    path,
    ["rev-parse", "--is-bare-repository", "--is-inside-work-tree", "--show-cdup"],
    asUser,
  );
  if (probe.exitCode !== 0) {
    if (probe.stderr.includes("not a git repository")) return { kind: "folder", path };
    refuseField("workspace.repo", say("git.unreadable", { path, stderr: probe.stderr.trim() }));
  }
  const [isBare, isInside, wayUp = ""] = probe.stdout.split("\n");
  const [bare, inWorkTree] = [isBare === "true", isInside === "true"];
  const root = inWorkTree ? resolve(path, wayUp) : await git(path, ["rev-parse", "--absolute-git-dir"], asUser);
  if (!inWorkTree && (root !== path || !bare)) {
    refuseField("workspace.repo", say("git.isGitDir", { path, root: root.replace(/\/\.git$/, "") }));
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

  const cause = baseBranch ? say("git.noSuchBranch", { baseBranch }) : say("git.onNoBranch");
  const choices = (await branchesIn(repo)).slice(0, 10);
  return refuseField("workspace.baseBranch", say("git.chooseBranch", { cause, choices: choices.join(", ") }));
}
