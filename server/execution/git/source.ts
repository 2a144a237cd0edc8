import { realpath, stat } from "node:fs/promises";
import { homedir } from "node:os";
import { resolve } from "node:path";
import { refuse, refuseField } from "@/lib/core/refusal";
import type { WorkspaceInput } from "@/lib/goal/settings";
import { findCommit } from "./commits";
import { git, tryGit } from "./git";
import { OLDEST_GIT } from "./git-version";

/** What a person's `repo` turned out to be. A repository with no commit counts as a plain folder. */
export type Source =
  { kind: "url"; url: string } | { kind: "folder"; path: string } | { kind: "repository"; path: string; bare: boolean };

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

  const probe = await tryGit(path, ["rev-parse", "--is-bare-repository", "--is-inside-work-tree"]);
  if (probe.exitCode !== 0) {
    if (probe.stderr.includes("not a git repository")) return { kind: "folder", path };
    refuseField("workspace.repo", `Git cannot read ${path}. Put this right and try again: ${probe.stderr.trim()}`);
  }
  const [bare = false, inWorkTree] = probe.stdout.split("\n").map((answer) => answer === "true");
  const root = await git(path, ["rev-parse", inWorkTree ? "--show-toplevel" : "--absolute-git-dir"]);
  if (root !== path || !(bare || inWorkTree)) {
    const top = root.replace(/\/\.git$/, "");
    refuseField(
      "workspace.repo",
      `${path} is inside the repository ${top}. Give that folder, and narrow the goal with its scope.`,
    );
  }
  const hasCommit = (await git(path, ["rev-list", "-n1", "--all"])) !== "";
  return hasCommit || bare ? { kind: "repository", path, bare } : { kind: "folder", path };
}

export async function findBase(repo: string, input: WorkspaceInput): Promise<{ baseBranch: string; tip: string }> {
  const baseBranch = input.baseBranch ?? (await git(repo, ["branch", "--show-current"]));
  const branches = (await git(repo, ["for-each-ref", "--format=%(refname:lstrip=2)", "refs/heads"])).split("\n");
  const tip = baseBranch && branches.includes(baseBranch) && (await findCommit(repo, `refs/heads/${baseBranch}`));
  if (tip) return { baseBranch, tip };

  const cause = baseBranch ? `The repository has no branch named "${baseBranch}"` : "The repository is on no branch";
  const choices = branches.filter((name) => !name.startsWith("loopboard/")).slice(0, 10);
  return refuseField("workspace.baseBranch", `${cause}. Create one, or name one of: ${choices.join(", ")}.`);
}
