import { copyFile, cp, mkdir, rm, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { glob } from "tinyglobby";
import type { Workspace } from "@/lib/model/settings";
import { fromRoot } from "@/lib/oracle/changes/diff";
import type { Host } from "@/server/base/host";
import { leadsThroughLink } from "@/server/execution/files";
import { fields, type GitOptions, git } from "@/server/execution/git/git";
import { hasLfs, lfsFilter, offlineLfs } from "@/server/execution/git/lfs";
import { type Refs, shallowEnds } from "@/server/execution/git/refs";
import type { FlatTree } from "@/server/execution/git/submodules";
import { listTree } from "@/server/execution/git/trees";

/** Git must write every file, and notice every change to one. */
const strictSettings = [
  ...["core.sparseCheckout=false", "core.splitIndex=false", "core.untrackedCache=false", "core.ignoreStat=false"],
  ...["core.trustctime=true", "core.checkStat=default", "core.symlinks=true", "core.fileMode=true"],
  "core.attributesFile=/dev/null",
];

/** What the `.git` in a folder starts with. */
export interface History {
  commit: string;
  /** Without one, HEAD is detached. */
  branch?: string;
  refs?: Refs;
  /** Oldest first. */
  stashes?: string[];
  excludes?: string;
}

/**
 * A folder of files, seen through Loopboard's own repository and an index that lies outside it. The `.git` in the
 * folder is for whoever works there: the server writes it, and never runs git on it.
 */
export class IndexedFolder {
  constructor(
    readonly repo: string,
    readonly path: string,
    readonly index: string,
    readonly settings = ["core.excludesFile=/dev/null"],
  ) {}

  git(args: string[], options: GitOptions = {}): Promise<string> {
    return git(this.path, args, {
      ...options,
      config: [...strictSettings, ...this.settings, ...offlineLfs()],
      env: { GIT_DIR: this.repo, GIT_WORK_TREE: this.path, GIT_INDEX_FILE: this.index, ...options.env },
    });
  }

  /** What `git ls-files` names with these flags. */
  async list(...flags: string[]): Promise<string[]> {
    return fields(await this.git(["ls-files", "-z", ...flags]));
  }

  /** Makes the folder, and each submodule in it but those to `spare`, a new repository. `tree` is the one before flattening. */
  async lendHistory(history: History, tree: string, flat: FlatTree, spare: string[] = []): Promise<void> {
    await this.writeGitFolder("", history, flat.tree === tree ? null : tree);
    for (const { path } of flat.absent) {
      if (!leadsThroughLink(this.path, `${path}/.git`)) await mkdir(join(this.path, path), { recursive: true });
    }
    for (const { path, commit } of flat.present) {
      if (spare.some((kept) => `${path}/`.startsWith(kept)) || leadsThroughLink(this.path, `${path}/.git`)) continue;
      await this.writeGitFolder(path, { commit }, commit);
    }
  }

  /** It reads the shared objects and has no remote, so nothing that is done in it reaches another repository. */
  private async writeGitFolder(below: string, history: History, tree: string | null): Promise<void> {
    const { commit, branch, stashes = [], excludes = "" } = history;
    const own = join(this.path, below, ".git");
    await rm(own, { recursive: true, force: true, maxRetries: 3 });
    for (const folder of ["objects/info", "refs/heads", "logs/refs", "info", "hooks"])
      await mkdir(join(own, folder), { recursive: true });
    const refs = new Map(history.refs);
    if (branch) refs.set(`refs/heads/${branch}`, commit);
    const lastStash = stashes.at(-1);
    const stashLine = (stash: string, at: number): string =>
      `${stashes[at - 1] ?? "0".repeat(stash.length)} ${stash} Agent <agent@localhost> 1 +0000\tFrom an earlier turn\n`;
    const shallow = await shallowEnds(this.repo);
    const files = {
      HEAD: branch ? `ref: refs/heads/${branch}\n` : `${commit}\n`,
      config: configFor(commit),
      "packed-refs": [...refs].map(([ref, id]) => `${id} ${ref}\n`).join(""),
      "objects/info/alternates": `${join(this.repo, "objects")}\n`,
      "info/exclude": excludes,
      ...(shallow.length > 0 && { shallow: `${shallow.join("\n")}\n` }),
      ...(lastStash && { "refs/stash": `${lastStash}\n`, "logs/refs/stash": stashes.map(stashLine).join("") }),
    };
    await Promise.all([
      ...Object.entries(files).map(([name, text]) => writeFile(join(own, name), text)),
      tree
        ? git(this.repo, ["read-tree", tree], { env: { GIT_INDEX_FILE: join(own, "index") } })
        : copyFile(this.index, join(own, "index")),
    ]);
  }
}

/** Commits made there are folded into one of the server's, so they need neither the user's name nor their key. */
function configFor(commit: string): string {
  const isSha256 = commit.length === 64;
  const sections = {
    core: { repositoryformatversion: Number(isSha256), logallrefupdates: true, fsmonitor: false },
    ...(isSha256 && { extensions: { objectformat: "sha256" } }),
    user: { name: "Agent", email: "agent@localhost" },
    commit: { gpgsign: false },
    tag: { gpgsign: false },
    gc: { auto: 0 },
    maintenance: { auto: false },
    ...(hasLfs() && { 'filter "lfs"': lfsFilter }),
  };
  const settings = (values: object): string[] =>
    Object.entries(values).map(([name, value]) => `\t${name} = ${value}\n`);
  return Object.entries(sections)
    .flatMap(([name, values]) => [`[${name}]\n`, ...settings(values)])
    .join("");
}

/** The `copy` files in the user's checkout, from its root. One that the commit tracks comes from git instead. */
export async function filesToCopy({ checkout, folder, copy, gitDir }: Workspace, commit: string): Promise<string[]> {
  if (!checkout || copy.length === 0) return [];
  const found = await glob(copy, { cwd: join(checkout, folder), dot: true, ignore: ["**/.git/**"] });
  const tracked = await listTree(gitDir, commit);
  const inside = found.filter((file) => !file.startsWith("../")).map((file) => fromRoot(folder, file));
  return inside.filter((file) => !tracked.has(file)).sort();
}

/** From here on, the secrets in them are redacted from whatever a command prints. */
export async function copyFiles(host: Host, { checkout }: Workspace, files: string[], root: string): Promise<void> {
  if (!checkout) return;
  await host.learnFiles(files.map((file) => join(checkout, file)));
  for (const file of files) {
    if (leadsThroughLink(root, file)) continue;
    await mkdir(dirname(join(root, file)), { recursive: true });
    await rm(join(root, file), { recursive: true, force: true });
    await cp(join(checkout, file), join(root, file), { dereference: true });
  }
}
