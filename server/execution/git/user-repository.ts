import { existsSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { redactor } from "@/lib/core/redact";
import { say } from "@/lib/messages/message";
import { Explained, refuse } from "@/lib/messages/refusal";
import type { Workspace } from "@/lib/model/settings";
import { digest } from "@/server/base/digest";
import { textOrEmpty, xdgHome } from "@/server/execution/files";
import { contains, findCommit, noteCommit } from "./commits";
import { asUser, git, lines, nulTerminated, ownIdentity, tryGit } from "./git";
import { fetchLfs, handOverLfs, usesLfs } from "./lfs";
import { fetchFiles } from "./packs";
import {
  alsoReading,
  changingRepository,
  commonDir,
  FETCH,
  initRepository,
  keptRef,
  LOCALLY,
  locally,
  readRefs,
  shallowEnds,
  writeRefs,
} from "./refs";
import { branchesIn, headOf, isGitUrl } from "./source";
import { fetchSubmodules } from "./submodules";
import { buildTree } from "./trees";

const SIGNING_MS = 120_000;
const TAGS = "+refs/tags/*:refs/tags/*";

type Place = Omit<Workspace, "branch">;

/** One for all the goals on a repository, so that its history is copied once. */
export function ownRepositoryFor(dataDir: string, userRepo: string, commit: string): string {
  return join(dataDir, "repositories", `local-${digest(userRepo, commit.length)}.git`);
}

/** A partial clone lacks old files. So does the copy, which gets each from the user's or its remote when it is needed. */
async function promiseAsUserDoes(gitDir: string, userRepo: string): Promise<boolean> {
  const promised = await tryGit(userRepo, ["config", "--get-regexp", "^remote\\..*\\.promisor$", "true"], asUser);
  const remote = /^remote\.(.*)\.promisor/.exec(promised.stdout)?.[1];
  if (!remote) return false;
  const settings = {
    "remote.user.url": userRepo,
    "remote.user.uploadpack": "git -c uploadpack.allowFilter=true upload-pack",
    "remote.user.promisor": "true",
    "remote.user.partialclonefilter": "blob:none",
    "remote.promised.url": await git(userRepo, ["remote", "get-url", remote], asUser),
    "remote.promised.promisor": "true",
  };
  for (const setting of Object.entries(settings)) await git(gitDir, ["config", ...setting]);
  return true;
}

/** A fetch would fail at the first tree that a partial clone lacks, so what it does have is packed directly. */
async function copyPresent(gitDir: string, userRepo: string, commit: string): Promise<void> {
  const theirs = await commonDir(userRepo);
  if ((await shallowEnds(theirs)).length > 0) return;
  const known = [...(await readRefs(gitDir, ["refs/user", "refs/tags"])).values()].map((id) => `^${id}\n`);
  const listing = ["rev-list", "--objects", "--no-object-names", "--missing=allow-any", "--ignore-missing"];
  const options = { ...asUser, input: `${commit}\n${known.join("")}` };
  const ids = await git(userRepo, [...listing, "--tags", "--glob=refs/loopboard", "--stdin"], options);
  if (!ids) return;
  const pack = join(gitDir, "objects", "pack", "pack");
  const name = await git(gitDir, ["pack-objects", "-q", pack], {
    ...alsoReading(join(theirs, "objects")),
    input: `${ids}\n`,
  });
  await writeFile(`${pack}-${name}.promisor`, "");
}

/** Copies commits, with the tags, from the user's repository into Loopboard's. It changes nothing there. */
export function fetchFromUser(
  { gitDir }: Pick<Place, "gitDir">,
  userRepo: string,
  commit: string,
  refspecs: string[],
): Promise<void> {
  return changingRepository(gitDir, async () => {
    if (!existsSync(join(gitDir, "refs"))) await initRepository(gitDir, commit);
    const isPartial = await promiseAsUserDoes(gitDir, userRepo);
    if (isPartial) await copyPresent(gitDir, userRepo, commit);
    const from = isPartial ? "user" : userRepo;
    const fetching = (...args: string[]): string[] => [...FETCH, "--update-shallow", ...args];
    const tags = fetching("--prune", "--", from, TAGS);
    // Only tags may be pruned, and a tag that cannot be had must not stop the work.
    const atOnce = !refspecs.some((refspec) => refspec.includes("*"));
    if (!atOnce || (await tryGit(gitDir, [...tags, ...refspecs], locally)).exitCode !== 0) {
      await git(gitDir, fetching("--", from, ...refspecs), locally);
      await tryGit(gitDir, tags, locally);
    }
    if (isPartial) await fetchFiles(gitDir, commit);
  });
}

/** Where Loopboard's repository has the user's branch. */
export const userRef = ({ userRepo, baseBranch }: Place): string =>
  userRepo ? `refs/user/${digest(baseBranch)}` : `refs/heads/${baseBranch}`;

/** Fetches the old files that a partial clone left out. */
export async function completeHistory({ gitDir }: Place, commits: string[]): Promise<void> {
  if ((await tryGit(gitDir, ["config", "remote.promised.url"])).exitCode !== 0) return;
  for (const remote of ["user", "promised"]) {
    const listing = ["rev-list", "--objects", "--missing=print", "--quiet", "--stdin"];
    const missing = (await git(gitDir, listing, { input: `${commits.join("\n")}\n` })).replaceAll("?", "");
    if (!missing) return;
    const options = { ...locally, config: [...LOCALLY, "fetch.negotiationAlgorithm=noop"], input: `${missing}\n` };
    await tryGit(gitDir, [...FETCH, "--filter=blob:none", "--stdin", remote], options);
  }
}

/** Brings all that a checkout of a commit of the user's needs. */
export async function takeIn(place: Place, commit: string): Promise<void> {
  const { userRepo } = place;
  if (userRepo) await fetchFromUser(place, userRepo, commit, [`+${commit}:${userRef(place)}`]);
  await fetchLfs(place, commit);
  await fetchSubmodules(place, commit);
}

async function overNetwork(gitDir: string, baseBranch: string | null, args: string[]): Promise<string | null> {
  const { exitCode, stdout, stderr } = await tryGit(gitDir, args, asUser);
  if (exitCode === 0) return stdout;
  if (/couldn't find remote ref|invalid refspec/.test(stderr)) return null;
  const said = redactor([])(stderr.trim());
  return refuse("workspace_unavailable", say("git.fetchFailed", { baseBranch: baseBranch ?? "", said }));
}

/** Where the user's branch is now; null where there is none. Unless that is `known`, its commits are taken in. */
export async function userBranchHead(workspace: Workspace, known?: string | null): Promise<string | null> {
  const { repo, gitDir, userRepo, baseBranch } = workspace;
  if (!baseBranch) return null;
  if (isGitUrl(repo)) {
    const fetch = [...FETCH, "--prune", "origin", `+refs/heads/${baseBranch}:refs/heads/${baseBranch}`, TAGS];
    if ((await changingRepository(gitDir, () => overNetwork(gitDir, baseBranch, fetch))) === null) return null;
  }
  const head = await headOf(userRepo ?? gitDir, baseBranch);
  if (head && head !== known) await takeIn(workspace, head);
  return head;
}

export async function userBranches({ repo, gitDir, userRepo, baseBranch }: Workspace): Promise<string[]> {
  if (!isGitUrl(repo)) return branchesIn(userRepo ?? gitDir);
  const listing = lines((await overNetwork(gitDir, baseBranch, ["ls-remote", "--heads", "origin"])) ?? "");
  return listing.map((row) => row.replace(/^\S+\trefs\/heads\//, "")).filter((name) => !name.startsWith("loopboard/"));
}

/** A plain folder's branch, once the user has made it a repository and committed there. */
export async function firstBranchOf(checkout: string): Promise<string | null> {
  if (!existsSync(join(checkout, ".git"))) return null;
  const { stdout: branch } = await tryGit(checkout, ["branch", "--show-current"], asUser);
  return branch && (await headOf(checkout, branch)) ? branch : null;
}

/** Gives the user's repository a commit's objects, and no ref. */
export async function handOver({ gitDir, userRepo }: Workspace, commit: string, theirs: string | null): Promise<void> {
  if (!userRepo) return;
  const known = theirs && usesLfs(gitDir) && (await findCommit(gitDir, theirs));
  await handOverLfs(gitDir, userRepo, known ? [commit, `^${known}`] : [commit, "--not", "--glob=refs/user"]);
  await git(userRepo, [...FETCH, "--", gitDir, commit], locally);
}

/** What a branch held, unless the commit contains that, stays under a rescue ref. False while a person has it checked out. */
async function moveIn(repo: string, workspace: Workspace, commit: string): Promise<boolean> {
  const { gitDir, branch } = workspace;
  const ref = `refs/heads/${branch}`;
  const listing = await git(repo, ["for-each-ref", "--format=%(objectname) %(worktreepath)", ref], asUser);
  const [old = "", checkout] = listing.split(" ");
  if (old === commit) return true;
  // Moving a branch under a checkout would show as edits that undo the move.
  if (checkout) return false;
  if (old && !(await contains(gitDir, commit, old))) {
    await git(gitDir, [...FETCH, "--", repo, `+${old}:${keptRef(workspace, "rescued", old)}`], locally);
  }
  if (repo !== gitDir) await handOver(workspace, commit, old);
  await writeRefs(repo, [[ref, commit]], asUser);
  return true;
}

/** The log says where the tip is. This is the only ref that Loopboard writes in the user's repository unasked. */
export function moveBranch(workspace: Workspace, commit: string): Promise<boolean> {
  const { gitDir, userRepo } = workspace;
  return changingRepository(gitDir, async () => {
    const moved = await moveIn(gitDir, workspace, commit);
    return userRepo ? moveIn(userRepo, workspace, commit) : moved;
  });
}

/** What the user's git ignores, beyond the project's own `.gitignore` files. */
export async function userExcludes({ gitDir, userRepo }: Workspace): Promise<string> {
  const named = await tryGit(userRepo ?? gitDir, ["config", "--type=path", "core.excludesFile"], asUser);
  const global = named.stdout || join(xdgHome("CONFIG"), "git", "ignore");
  const files = [global, join(userRepo ? await commonDir(userRepo) : gitDir, "info", "exclude")];
  return (await Promise.all(files.map(textOrEmpty))).join("\n");
}

/** Those of a tree's files that the user's git would pass through a filter of theirs, such as git-crypt. None is run. */
export async function filteredByUser(
  { gitDir, userRepo }: Workspace,
  tree: string,
  paths: string[],
): Promise<Set<string>> {
  const repo = userRepo ?? gitDir;
  const pattern = "^filter\\..*\\.(clean|process)$";
  const defined = await tryGit(repo, ["config", "--name-only", "--get-regexp", pattern], asUser);
  const filters = lines(defined.stdout)
    .map((key) => key.replace(/^filter\.|\.\w+$/g, ""))
    .filter((name) => name !== "lfs");
  const found = new Set<string>();
  if (filters.length === 0 || paths.length === 0) return found;
  await buildTree(gitDir, tree, async ({ env }) => {
    const options = {
      ...asUser,
      env: { ...env, ...alsoReading(join(gitDir, "objects")).env },
      input: nulTerminated(paths),
    };
    const rows = (await git(repo, ["check-attr", "--cached", "-z", "--stdin", "filter"], options)).split("\0");
    for (let at = 0; at < rows.length; at += 3) if (filters.includes(rows[at + 2] ?? "")) found.add(rows[at] ?? "");
  });
  return found;
}

interface NewCommit {
  tree: string;
  parents: string[];
  message: string;
  /** Variables that keep an earlier commit's. */
  author?: Record<string, string>;
}

/**
 * A commit that may reach the user's branch: under their name, and signed if their configuration asks for that. Git
 * runs in their repository, whose settings then apply, and writes to Loopboard's.
 */
export async function commitAsUser(
  workspace: Workspace,
  { tree, parents, message, author }: NewCommit,
): Promise<string> {
  const { gitDir, userRepo } = workspace;
  const repo = userRepo ?? gitDir;
  const [identity, signing] = await Promise.all([
    tryGit(repo, ["var", "GIT_COMMITTER_IDENT"], { ...asUser, config: ["user.useConfigOnly=true"] }),
    tryGit(repo, ["config", "--type=bool", "commit.gpgSign"], asUser),
  ]);
  const signs = signing.stdout === "true";
  const env = { ...(identity.exitCode !== 0 && ownIdentity), ...author, GIT_OBJECT_DIRECTORY: join(gitDir, "objects") };
  const args = ["commit-tree", ...(signs ? ["-S"] : []), ...parents.flatMap((parent) => ["-p", parent]), tree];
  const options = { ...asUser, config: ["i18n.commitEncoding=UTF-8"], env, input: `${message}\n`, timeout: SIGNING_MS };
  const { exitCode, stdout: commit, stderr } = await tryGit(repo, args, options);
  if (exitCode !== 0) {
    const advice = say("git.signingAdvice");
    throw new Explained(
      signs ? say("git.signingFailed", { advice, stderr }) : say("git.commitFailed", { repo, stderr }),
    );
  }
  noteCommit(gitDir, commit, tree, parents);
  // Under a ref, so that git's clean-up cannot take a commit that a verdict names.
  await writeRefs(gitDir, [[keptRef(workspace, "candidates", commit), commit]]);
  return commit;
}
