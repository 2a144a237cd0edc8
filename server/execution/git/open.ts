import { mkdir, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { refuse, refuseField } from "@/lib/core/refusal";
import type { Workspace, WorkspaceInput } from "@/lib/goal/settings";
import type { Host } from "@/server/host";
import { commitTree, findCommit } from "./commits";
import { litter } from "./copy";
import { git, tryGit } from "./git";
import { digest } from "./names";
import { findBase, findSource } from "./source";

export interface OpenedWorkspace {
  workspace: Workspace;
  tip: string;
}

type Opened = Pick<Workspace, "gitDir" | "checkout" | "baseBranch"> & { tip: string };

export async function openWorkspace(
  host: Host,
  { goal, branch, input }: { goal: string; branch: string; input: WorkspaceInput },
): Promise<OpenedWorkspace> {
  const ownRepository = join(host.dataDir, "repositories", `${goal}-${digest(branch)}.git`);
  const { tip, ...opened } = await readWorkspace(host, input, ownRepository);
  const created = await tryGit(opened.gitDir, ["update-ref", `refs/heads/${branch}`, tip, ""]);
  if (created.exitCode !== 0 && (await findCommit(opened.gitDir, `refs/heads/${branch}`)) !== tip) {
    refuse(
      "workspace_unavailable",
      `Git could not create the branch ${branch}. Put this right and try again: ${created.stderr.trim()}`,
    );
  }
  return { workspace: { ...opened, repo: input.repo, branch, copy: input.copy ?? [] }, tip };
}

/** Finds the commit to start from, and writes only to `ownRepository`, where the input is not a repository. */
export async function readWorkspace(host: Host, input: WorkspaceInput, ownRepository: string): Promise<Opened> {
  const outside = input.copy?.find((pattern) => /^[/~]|(^|\/)\.\.(\/|$)/.test(pattern));
  if (outside) refuseField("workspace.copy", `Give "${outside}" as a path inside the project, such as .env.`);

  const source = await findSource(input.repo);
  if (source.kind === "repository") {
    return { gitDir: source.path, checkout: source.bare ? null : source.path, ...(await findBase(source.path, input)) };
  }
  await mkdir(ownRepository, { recursive: true });
  try {
    return source.kind === "url"
      ? await clone(host, source.url, input, ownRepository)
      : await importFolder(source.path, input, ownRepository);
  } catch (error) {
    await rm(ownRepository, { recursive: true, force: true });
    throw error;
  }
}

async function clone(host: Host, url: string, input: WorkspaceInput, gitDir: string): Promise<Opened> {
  const { exitCode, stderr } = await tryGit(gitDir, ["clone", "-q", "--bare", "--origin=origin", "--", url, "."]);
  if (exitCode !== 0) {
    const advice = "Check the URL, and that git can reach it from this machine without asking for a password";
    refuseField("workspace.repo", host.redact(`Git could not clone it. ${advice}. Git said: ${stderr.trim()}`));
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

async function importFolder(folder: string, input: WorkspaceInput, gitDir: string): Promise<Opened> {
  await git(gitDir, ["init", "-q", "--bare", "--template="]);
  const copied = (input.copy ?? []).map((pattern) => `/${pattern.replace(/^\.\//, "")}`);
  await mkdir(join(gitDir, "info"), { recursive: true });
  await writeFile(join(gitDir, "info", "exclude"), [...litter, ".env", ...copied, ""].join("\n"));

  const env = { GIT_DIR: gitDir, GIT_WORK_TREE: folder };
  const added = await tryGit(folder, ["add", "-A"], { env });
  if (added.exitCode !== 0 || added.stderr.includes("embedded git repository")) {
    const advice = "Give the folder of one project, with no other repository inside it";
    refuseField(
      "workspace.repo",
      `Git could not take in ${folder}. ${advice}. Git said: ${added.stderr.split("\n")[0]}`,
    );
  }
  const tip = await commitTree(gitDir, await git(folder, ["write-tree"], { env }), [], "Start from the folder's files");
  return { gitDir, checkout: folder, baseBranch: null, tip };
}
