import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Workspace } from "@/lib/model/settings";
import { log } from "@/server/base/log";
import { Answers, asUser, fields, git, tryGit } from "./git";
import { changingRepository, commonDir, FETCH, locally, readRefs } from "./refs";
import { buildTree, editIndex, type Submodule, submodulesOf } from "./trees";

/** A tree with its submodules' files in their places, so that git never has to look into another repository. */
export interface FlatTree {
  tree: string;
  /** Those whose files are in it, each before the ones that it holds. */
  present: Submodule[];
  /** Those that could not be fetched. They are empty folders. */
  absent: Submodule[];
}

export const submoduleRef = (commit: string): string => `refs/submodules/${commit}`;

const flatTrees = new Answers<FlatTree>(200);

export async function flatten(repo: string, tree: string): Promise<FlatTree> {
  const known = flatTrees.get(repo, tree);
  if (known) return known;
  const all = await submodulesOf(repo, tree);
  if (all.length === 0) return { tree, present: [], absent: [] };
  const fetched = await readRefs(repo, [submoduleRef("")]);
  const flat: FlatTree = { tree, present: [], absent: [] };
  flat.tree = await buildTree(repo, tree, async (index) => {
    for (const submodule of all) {
      const { path, commit } = submodule;
      const isHere = fetched.has(submoduleRef(commit));
      flat[isHere ? "present" : "absent"].push(submodule);
      await editIndex(repo, index, [{ path, entry: null }], tree.length);
      if (!isHere) continue;
      await git(repo, ["read-tree", "-i", `--prefix=${path}/`, commit], index);
      all.push(...(await submodulesOf(repo, commit, path)));
    }
  });
  return flat.absent.length > 0 ? flat : flatTrees.set(repo, tree, flat);
}

/** A superproject: where its files and git's folder are on this machine, and where it came from. */
interface Parent {
  commit: string;
  checkout: string | null;
  gitFolder: string | null;
  url: string | null;
}

/** What `.gitmodules` says of the submodule at that path. */
async function declared(repo: string, commit: string, path: string): Promise<Record<string, string | undefined>> {
  const { stdout } = await tryGit(repo, ["config", "-z", "--blob", `${commit}:.gitmodules`, "--list"]);
  const settings = new Map(fields(stdout).map((row) => row.split("\n", 2) as [string, string]));
  const key = [...settings].find(([name, value]) => name.endsWith(".path") && value === path)?.[0].slice(0, -5);
  if (!key) return {};
  const [url, update] = [settings.get(`${key}.url`), settings.get(`${key}.update`)];
  return { name: key.replace("submodule.", ""), url, update };
}

/** Git takes a relative address from the superproject's own. */
function resolved(url: string, parent: string | null): string | null {
  const [, steps = "", rest] = /^((?:\.\.?\/)*)(.*)$/s.exec(url) ?? [];
  if (!steps) return url;
  if (!parent) return null;
  let base = `${parent.replace(/\/$/, "")}/`;
  for (const _ of steps.matchAll(/\.\.\//g)) base = base.replace(/[^/:]*\/$/, "");
  return base + rest;
}

async function fetchBelow(repo: string, parent: Parent, fetched: Set<string>): Promise<void> {
  for (const { path, commit } of await submodulesOf(repo, parent.commit)) {
    const { name, url: given, update } = await declared(repo, parent.commit, path);
    const checkout = parent.checkout && join(parent.checkout, path);
    const gitFolder = parent.gitFolder && name ? join(parent.gitFolder, "modules", name) : null;
    const url = given && update !== "none" ? resolved(given, parent.url) : null;
    const nearby = [
      checkout && existsSync(join(checkout, ".git")) && checkout,
      gitFolder && existsSync(gitFolder) && gitFolder,
    ];
    for (const source of [...nearby, url]) {
      if (!source || fetched.has(submoduleRef(commit))) continue;
      const args = [...FETCH, "--update-shallow", "--", source, `+${commit}:${submoduleRef(commit)}`];
      const { exitCode, stderr } = await changingRepository(repo, () => tryGit(repo, args, locally));
      if (exitCode === 0) fetched.add(submoduleRef(commit));
      else if (source === url) log.warn({ path, detail: stderr }, "a submodule could not be fetched, and stays empty");
    }
    if (fetched.has(submoduleRef(commit))) await fetchBelow(repo, { commit, checkout, gitFolder, url }, fetched);
  }
}

/** Only for a commit of the user's: an address that an agent wrote is never visited. */
export async function fetchSubmodules(
  { gitDir, userRepo, checkout }: Omit<Workspace, "branch">,
  commit: string,
): Promise<void> {
  if ((await submodulesOf(gitDir, commit)).length === 0) return;
  const origin = await tryGit(userRepo ?? gitDir, ["remote", "get-url", "origin"], asUser);
  const gitFolder = userRepo && (await commonDir(userRepo));
  const fetched = new Set((await readRefs(gitDir, [submoduleRef("")])).keys());
  await fetchBelow(gitDir, { commit, checkout, gitFolder, url: origin.stdout || userRepo }, fetched);
}
