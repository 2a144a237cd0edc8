import type { DiffView } from "@/lib/views/delivery";
import { git, tryGit } from "@/server/execution/git/git";

const DIFF_CHARS = 1_000_000;
/** Git then calls a larger file binary, so that one generated file cannot hide all the others. */
export const diffSettings = ["core.bigFileThreshold=5m"];

/** It is not redacted, since a person has to see what they approve. */
export async function diffBetween(repo: string, base: string | null, commit: string, path?: string): Promise<DiffView> {
  // What the other branch has gained since is no part of the change.
  const fork = base && (await tryGit(repo, ["merge-base", base, commit])).stdout;
  const from = fork || (await git(repo, ["hash-object", "-t", "tree", "--stdin"], { input: "" }));
  return viewOfDiff(
    (...rest) => git(repo, ["diff-tree", "-r", "-M", from, commit, ...rest], { config: diffSettings }),
    path,
  );
}

/** `diff` runs one of git's diff commands, with more arguments. */
export async function viewOfDiff(diff: (...rest: string[]) => Promise<string>, path?: string): Promise<DiffView> {
  // A renamed file has no path after its counts, and then its old and its new one.
  const rows = [...(await diff("-z", "--numstat")).matchAll(/([\d-]+)\t([\d-]+)\t(?:\0([^\0]+)\0)?([^\0]+)\0/g)]
    .map(([, added, removed, was, now = ""]) => ({
      was,
      path: now,
      added: Number(added) || 0,
      removed: Number(removed) || 0,
    }))
    .filter((row) => path === undefined || row.path === path);
  const text = await diff("-p", "--", ...(path ? [path, ...rows.flatMap(({ was }) => was ?? [])] : []));
  const files = rows.map(({ was: _, ...file }) => file);
  const cut = text.length > DIFF_CHARS;
  return { files, text: cut ? text.slice(0, text.lastIndexOf("\n", DIFF_CHARS)) : text, cut };
}
