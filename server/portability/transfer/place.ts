import { mkdir, rename } from "node:fs/promises";
import { dirname, join } from "node:path";
import { type Message, type Phrase, say } from "@/lib/messages/message";
import { isRefusal, phraseOf, refuse, refuseField } from "@/lib/messages/refusal";
import type { Workspace } from "@/lib/model/settings";
import type { GoalState } from "@/lib/model/state";
import type { LoadInput } from "@/lib/operations/exchange";
import { digest } from "@/server/base/digest";
import type { Host } from "@/server/base/host";
import { removeWhole } from "@/server/execution/files";
import { findCommit } from "@/server/execution/git/commits";
import { asUser, fields, git, tryGit } from "@/server/execution/git/git";
import { readWorkspace } from "@/server/execution/git/open";
import {
  changingRepository,
  FETCH,
  initRepository,
  LOCALLY,
  parseRefs,
  type Refs,
  writeRefs,
} from "@/server/execution/git/refs";
import { moveBranch, takeIn } from "@/server/execution/git/user-repository";
import { refuseDamaged } from "@/server/portability/archive";
import { deleteRefs, files, type GoalManifest, goalRefs, isUnused, renamedRefs, unusedBranch } from "./format";

type Where = Pick<LoadInput, "repo" | "baseBranch">;

export interface Placed {
  workspace: Workspace;
  undo(): Promise<void>;
}

interface Unbundled {
  gitDir: string;
  refs: Refs;
  goal: string;
  was: Workspace;
  tip: string;
  userHead: string;
}

/** Into a repository of its own first, so that a damaged bundle never reaches the user's. */
async function unbundle(folder: string, manifest: GoalManifest, state: GoalState, was: Workspace): Promise<Unbundled> {
  const { tip, userHead } = state;
  if (!tip || !userHead || !/^loopboard\/[a-z0-9-]+$/.test(was.branch)) refuseDamaged(say("load.badBranch"));
  const gitDir = join(folder, "unbundled.git");
  await initRepository(gitDir, tip, manifest.shallow);
  const listed = await tryGit(gitDir, ["bundle", "unbundle", join(folder, files.bundle)]);
  const refs = parseRefs(listed.stdout).set(`refs/heads/${was.branch}`, tip);
  const input = `${[...refs.values()].join("\n")}\n`;
  const whole = await tryGit(gitDir, ["rev-list", "--objects", "--quiet", "--stdin"], { input });
  if (listed.exitCode !== 0 || whole.exitCode !== 0)
    refuseDamaged(say("load.gitSaid", { stderr: listed.stderr || whole.stderr }));
  return { gitDir, refs, goal: manifest.goal, was, tip, userHead };
}

/** A goal keeps its branch's name, unless its key has changed or that repository already has the name. */
async function nameRefs(
  from: Unbundled,
  goal: string,
  target: Pick<Workspace, "gitDir" | "userRepo">,
): Promise<{ branch: string; refs: Refs }> {
  const free = goal === from.goal && (await isUnused(target, from.was.branch));
  const branch = free ? from.was.branch : await unusedBranch(target, goal);
  const refs = renamedRefs(from.refs, { goal: from.goal, branch: from.was.branch }, { goal, branch });
  await writeRefs(from.gitDir, refs);
  return { branch, refs };
}

async function asOwnRepository(from: Unbundled, goal: string, gitDir: string, where: Where): Promise<Workspace> {
  const { branch } = await nameRefs(from, goal, { gitDir: from.gitDir, userRepo: null });
  const baseBranch = where.baseBranch ?? from.was.baseBranch ?? "main";
  const base = `refs/heads/${baseBranch}`;
  const start = (await findCommit(from.gitDir, from.userHead)) ?? from.tip;
  if ((await tryGit(from.gitDir, ["update-ref", base, start, ""])).exitCode !== 0) {
    refuseField("baseBranch", say("load.badBranchName", { baseBranch }));
  }
  await git(from.gitDir, ["symbolic-ref", "HEAD", base]);
  await mkdir(dirname(gitDir), { recursive: true });
  await rename(from.gitDir, gitDir);
  return {
    repo: gitDir,
    gitDir,
    userRepo: null,
    checkout: null,
    folder: from.was.folder ?? "",
    baseBranch,
    branch,
    copy: from.was.copy,
  };
}

async function sharesHistory({ gitDir, tip }: Unbundled, target: string): Promise<boolean> {
  const input = `${await git(gitDir, ["rev-list", tip])}\n`;
  return /^commit$/m.test(await git(target, ["cat-file", "--batch-check=%(objecttype)"], { ...asUser, input }));
}

/** Applying writes only what the goal has changed, so the folder must hold the rest. */
async function sharesFiles({ gitDir, userHead }: Unbundled, target: string, tip: string): Promise<boolean> {
  const list = async (repo: string, commit: string): Promise<string[]> =>
    fields(await git(repo, ["ls-tree", "-rz", "--name-only", commit]));
  const [wanted, found] = [await list(gitDir, userHead), new Set(await list(target, tip))];
  return wanted.length === 0 || wanted.some((file) => found.has(file));
}

async function intoRepository(
  host: Host,
  from: Unbundled,
  goal: string,
  own: string,
  { repo, baseBranch }: Where & { repo: string },
): Promise<Placed> {
  const read = (base?: string | null) =>
    readWorkspace(host, { repo, baseBranch: base ?? undefined, copy: from.was.copy }, own);
  const { tip, ...opened } = await read(baseBranch ?? from.was.baseBranch).catch((error) => {
    if (!isRefusal(error) || !error.problem.field?.startsWith("workspace.")) throw error;
    const { field, detail } = error.problem;
    return refuseField(field.replace("workspace.", ""), ((detail as Message).params?.text as Phrase) ?? detail);
  });
  const { gitDir, userRepo } = opened;
  if (opened.baseBranch === null ? from.was.baseBranch !== null : !(await sharesHistory(from, userRepo ?? gitDir))) {
    refuseField("repo", say("load.unrelatedRepository", { host: host.redact(repo) }));
  }
  if (opened.baseBranch === null && !(await sharesFiles(from, gitDir, tip))) {
    refuseField("repo", say("load.unrelatedFolder", { repo }));
  }
  const place = { ...opened, folder: opened.folder || (from.was.folder ?? ""), repo, copy: from.was.copy };
  await takeIn(place, tip);
  const { branch, refs } = await nameRefs(from, goal, place);
  const workspace = { ...place, branch };
  const undo = async (): Promise<void> => {
    await deleteRefs(gitDir, [...(await goalRefs(gitDir, branch)).keys()]);
    if (userRepo) await deleteRefs(userRepo, [`refs/heads/${branch}`]);
  };
  try {
    const fetch = [...FETCH, "--atomic", "--update-shallow", "--stdin", from.gitDir];
    const input = [...refs.keys()].map((ref) => `${ref}:${ref}\n`).join("");
    await changingRepository(gitDir, () => git(gitDir, fetch, { config: LOCALLY, input }));
    await moveBranch(workspace, from.tip);
  } catch (error) {
    await undo().catch(() => {});
    refuse(
      "workspace_unavailable",
      say("load.commitsNotAdded", { userRepo: userRepo ?? gitDir, cause: phraseOf(error) }),
    );
  }
  return { workspace, undo };
}

/** Puts the bundle's commits where the person said, or into a repository of Loopboard's own. Null: it has no workspace. */
export async function placeRepository(
  host: Host,
  { folder, manifest, state }: { folder: string; manifest: GoalManifest; state: GoalState },
  where: Where,
): Promise<Placed | null> {
  const { key, workspace: was } = state.goal;
  if (!was) return where.repo ? refuseField("repo", say("load.noWorkspace")) : null;
  const from = await unbundle(folder, manifest, state, was);
  const own = join(host.dataDir, "repositories", `${key}-${digest(folder)}.git`);
  const removeOwn = (): Promise<void> => removeWhole(own);
  try {
    if (!where.repo) return { workspace: await asOwnRepository(from, key, own, where), undo: removeOwn };
    const { workspace, undo } = await intoRepository(host, from, key, own, { ...where, repo: where.repo });
    return { workspace, undo: () => undo().finally(removeOwn) };
  } catch (error) {
    await removeOwn();
    throw error;
  }
}
