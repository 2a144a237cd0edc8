import { existsSync } from "node:fs";
import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { isOutsidePattern } from "@/lib/core/paths";
import { redactDeep } from "@/lib/core/redact";
import { say } from "@/lib/messages/message";
import { Explained, phraseOf, refuse, refuseField } from "@/lib/messages/refusal";
import type { Workspace, WorkspaceInput } from "@/lib/model/settings";
import { litter } from "@/lib/oracle/changes/dependencies";
import { digest } from "@/server/base/digest";
import type { Host } from "@/server/base/host";
import { removeWhole } from "@/server/execution/files";
import { commitTree, findCommit } from "./commits";
import { asUser, git, tryGit } from "./git";
import { findBase, findSource, headOf, isGitUrl } from "./source";
import { isRepository } from "./storage";
import { moveBranch, ownRepositoryFor, takeIn } from "./user-repository";

export interface OpenedWorkspace {
  workspace: Workspace;
  tip: string;
}

type Opened = Omit<Workspace, "repo" | "branch" | "copy"> & { tip: string };

export async function openWorkspace(
  host: Host,
  { goal, branch, input }: { goal: string; branch: string; input: WorkspaceInput },
): Promise<OpenedWorkspace> {
  const ownRepository = join(host.dataDir, "repositories", `${goal}-${digest(branch)}.git`);
  const { tip, ...opened } = await readWorkspace(host, input, ownRepository);
  const workspace = { ...opened, repo: input.repo, branch, copy: input.copy ?? [] };
  try {
    const taken = await headOf(opened.userRepo ?? opened.gitDir, branch);
    if (taken && taken !== tip) throw new Explained(say("git.branchTaken"));
    await takeIn(workspace, tip);
    await moveBranch(workspace, tip);
  } catch (error) {
    const said = redactDeep(phraseOf(error), host.redact);
    refuse("workspace_unavailable", say("git.branchNotCreated", { branch, said }));
  }
  return { workspace, tip };
}

/**
 * Finds the commit to start from. A URL or a plain folder is copied into `ownRepository`. A repository's commits are
 * left where they are, for `takeIn`.
 */
export async function readWorkspace(host: Host, input: WorkspaceInput, ownRepository: string): Promise<Opened> {
  const outside = input.copy?.find(isOutsidePattern);
  if (outside) refuseField("workspace.copy", say("git.copyOutside", { outside }));

  const source = await findSource(input.repo);
  if (source.kind === "repository") {
    const { path: userRepo, folder, bare } = source;
    const { baseBranch, tip } = await findBase(userRepo, input);
    if (folder && (await tryGit(userRepo, ["cat-file", "-e", `${tip}:${folder}`], asUser)).exitCode !== 0) {
      refuseField("workspace.repo", say("git.noFolderOnBranch", { baseBranch, folder }));
    }
    const gitDir = ownRepositoryFor(host.dataDir, userRepo, tip);
    return { gitDir, userRepo, checkout: bare ? null : userRepo, folder, baseBranch, tip };
  }
  await mkdir(ownRepository, { recursive: true });
  try {
    const made = await (source.kind === "url"
      ? clone(host, source.url, input, ownRepository)
      : importFolder(source.path, input, ownRepository));
    return { ...made, userRepo: null, folder: "" };
  } catch (error) {
    await removeWhole(ownRepository);
    throw error;
  }
}

type Made = Omit<Opened, "userRepo" | "folder">;

async function clone(host: Host, url: string, input: WorkspaceInput, gitDir: string): Promise<Made> {
  const flags = ["-q", "--bare", "--template=", "--origin=origin"];
  const { exitCode, stderr } = await tryGit(gitDir, ["clone", ...flags, "--", url, "."], asUser);
  if (exitCode !== 0) {
    const advice = say("git.cloneAdvice");
    refuseField("workspace.repo", redactDeep(say("git.cloneFailed", { advice, stderr: stderr.trim() }), host.redact));
  }
  if (await git(gitDir, ["rev-list", "-n1", "--all"])) {
    return { gitDir, checkout: null, ...(await findBase(gitDir, input)) };
  }
  const tip = await commitTree(gitDir, await git(gitDir, ["mktree"]), [], "Start from an empty repository");
  return {
    gitDir,
    checkout: null,
    baseBranch: input.baseBranch ?? (await git(gitDir, ["branch", "--show-current"])),
    tip,
  };
}

async function importFolder(folder: string, input: WorkspaceInput, gitDir: string): Promise<Made> {
  await git(gitDir, ["init", "-q", "--bare", "--template="]);
  const copied = (input.copy ?? []).map((pattern) => `/${pattern.replace(/^\.\//, "")}`);
  await mkdir(join(gitDir, "info"), { recursive: true });
  await writeFile(
    join(gitDir, "info", "exclude"),
    [...litter, "node_modules", ".venv/", ".env", ...copied, ""].join("\n"),
  );

  const env = { GIT_DIR: gitDir, GIT_WORK_TREE: folder };
  const added = await tryGit(folder, ["add", "-A"], { ...asUser, env });
  if (added.exitCode !== 0 || added.stderr.includes("embedded git repository")) {
    const advice = say("git.folderAdvice");
    refuseField(
      "workspace.repo",
      say("git.folderNotTakenIn", { folder, advice, stderr: added.stderr.split("\n")[0] ?? "" }),
    );
  }
  const tip = await commitTree(gitDir, await git(folder, ["write-tree"], { env }), [], "Start from the folder's files");
  return { gitDir, checkout: folder, baseBranch: null, tip };
}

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
  if (source.kind === "url") refuse("invalid", say("git.notAUrl"));
  const { path } = source;
  const found = await Promise.all(commits.map((commit) => findCommit(path, commit, asUser)));
  if ((missing === gitDir || missing === userRepo) && !found.some(Boolean)) {
    refuse("invalid", say("git.notTheRepository", { path, branch }));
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
