import { join, posix } from "node:path";
import { refuse } from "@/lib/messages/refusal";
import { type HeldBack, whyNewFileIsHeld } from "@/lib/model/held-back";
import type { Workspace } from "@/lib/model/settings";
import { inDependencies, litter } from "@/lib/oracle/changes/dependencies";
import { sizeOf } from "@/server/execution/folders/changes";
import { IndexedFolder } from "@/server/execution/folders/indexed-folder";
import { stage } from "@/server/execution/folders/snapshot";
import { findCommit } from "@/server/execution/git/commits";
import { asUser, fields, git, requireGit, tryGit } from "@/server/execution/git/git";
import { fetchLfs } from "@/server/execution/git/lfs";
import { listTree } from "@/server/execution/git/trees";
import { fetchFromUser } from "@/server/execution/git/user-repository";

/** The user's own checkout. It is only ever read. */
export interface Checkout {
  root: string;
  /** Where the command was given, from the root. */
  here: string;
  head: string;
}

export async function findCheckout(cwd: string): Promise<Checkout> {
  await requireGit();
  const { exitCode, stdout, stderr } = await tryGit(cwd, ["rev-parse", "--show-toplevel", "--show-prefix"], asUser);
  if (exitCode !== 0) refuse("invalid", `Run this in a git checkout. Git said: ${stderr.trim()}`);
  const [root = "", prefix = ""] = stdout.split("\n");
  const head =
    (await findCommit(root, "HEAD", asUser)) ??
    refuse("invalid", "This branch has no commit yet, so there is no base to compare with.");
  return { root, here: prefix.replace(/\/$/, ""), head };
}

export async function mergeBase({ root, head }: Checkout, ref: string): Promise<string> {
  const named = await findCommit(root, ref, asUser);
  const found = named && (await tryGit(root, ["merge-base", named, head], asUser)).stdout;
  if (found) return found;
  const isShallow = (await git(root, ["rev-parse", "--is-shallow-repository"], asUser)) === "true";
  const advice = isShallow
    ? " This clone is shallow: fetch its whole history, in GitHub Actions with fetch-depth: 0."
    : !named && (await findCommit(root, `origin/${ref}`, asUser))
      ? ` Did you mean origin/${ref}?`
      : "";
  return refuse(
    "invalid",
    `--base: "${ref}" ${named ? "shares no history with HEAD" : "names no commit here"}.${advice}`,
  );
}

/** The nearest folder, from `here` upwards, that has one of these files on the base. Else the root. */
export async function projectFolder({ root, here }: Checkout, base: string, marks: string[]): Promise<string> {
  const files = await listTree(root, base, asUser);
  let folder = here || ".";
  while (folder !== "." && !marks.some((name) => files.has(`${folder}/${name}`))) folder = posix.dirname(folder);
  return folder === "." ? "" : folder;
}

/** What is not committed, each path with git's two letters for its state. */
export async function uncommitted({ root }: Checkout): Promise<{ state: string; path: string }[]> {
  const args = ["status", "--porcelain=v2", "-z", "--no-renames", "--untracked-files=all", "--ignore-submodules=dirty"];
  // Or git would refresh the user's index.
  const rows = fields(await git(root, args, { ...asUser, env: { GIT_OPTIONAL_LOCKS: "0" } }));
  return rows.flatMap((row) => {
    const [, state = "??", path] = /^(?:\? |(?:1 (\S\S)(?: \S+){6}|u \S\S(?: \S+){8}) )(.*)$/s.exec(row) ?? [];
    return path ? { state: row.startsWith("u") ? "UU" : state, path } : [];
  });
}

/** Copies the checkout's files, as they are now, into a tree in Loopboard's repository. */
export async function takeTree(
  checkout: Checkout,
  workspace: Workspace,
): Promise<{ tree: string; heldBack: HeldBack[] }> {
  const { root, head } = checkout;
  const { gitDir } = workspace;
  await fetchFromUser(workspace, root, head, [`+${head}:refs/work`]);
  await fetchLfs(workspace, head);
  const [changes, tracked] = await Promise.all([uncommitted(checkout), listTree(gitDir, head)]);
  const pathsWith = (states: RegExp): string[] =>
    changes.flatMap(({ state, path }) => (states.test(state) ? path : []));
  const removed = pathsWith(/D/);
  const untracked = pathsWith(/\?/).filter((path) => !path.split("/").some((name) => litter.includes(name)));
  const dependencyOf = inDependencies(untracked, () => [...tracked.keys()], removed);
  const added = pathsWith(/^[^D?]+$/);
  const heldBack: HeldBack[] = [];
  for (const path of untracked.filter((path) => !dependencyOf(path))) {
    const why = path.endsWith("/") ? "repository" : whyNewFileIsHeld(path, sizeOf(root, path) ?? 0);
    if (why) heldBack.push({ path, why });
    else added.push(path);
  }
  const files = new IndexedFolder(gitDir, root, join(gitDir, "work-index"));
  await files.git(["read-tree", head]);
  await stage(files, added, removed);
  return { tree: await files.git(["write-tree"]), heldBack };
}
