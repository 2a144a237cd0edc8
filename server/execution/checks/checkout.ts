import { existsSync } from "node:fs";
import { mkdir, readdir, realpath, rename, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { say } from "@/lib/messages/message";
import { Explained } from "@/lib/messages/refusal";
import { factsOf, readRecord, removeWhole, writeRecord } from "@/server/execution/files";
import { IndexedFolder } from "@/server/execution/folders/indexed-folder";
import { fields } from "@/server/execution/git/git";
import type { Refs } from "@/server/execution/git/refs";
import { flatten } from "@/server/execution/git/submodules";
import { capture } from "@/server/execution/process/capture";

/** A tree to run on, and the commit whose source code it has. */
export interface Target {
  tree: string;
  commit: string;
  side: "base" | "candidate";
}

/** A folder in which one of a repository's checks runs at a time. Only the files that differ are written between runs. */
export class Checkout {
  readonly path: string;
  private readonly parent: string;
  readonly files: IndexedFolder;

  constructor(gitDir: string, folder: string) {
    this.parent = join(folder, "run");
    this.path = join(this.parent, "project");
    this.files = new IndexedFolder(gitDir, this.path, join(folder, "index"));
  }

  /** Makes the folder hold exactly this tree and its submodules, whatever the last run did to it. */
  async reset(target: Target, tags: () => Promise<Refs>): Promise<void> {
    try {
      await this.update(target, tags);
    } catch {
      await Promise.all([removeWhole(this.parent), removeWhole(this.files.index)]);
      await this.update(target, tags);
    }
  }

  async untracked(): Promise<string[]> {
    const paths = await this.files.list("--others", "--directory");
    return paths.map((path) => path.replace(/\/$/, ""));
  }

  private async update({ tree, commit }: Target, tags: () => Promise<Refs>): Promise<void> {
    const { files } = this;
    await mkdir(this.path, { recursive: true });
    if ((await realpath(this.path)) !== this.path)
      throw new Explained(say("check.replacedByLink", { path: this.path }));
    // Tools look for modules and configuration in parent folders too.
    const strays = (await readdir(this.parent)).flatMap((name) => (name === "project" ? [] : join(this.parent, name)));
    const [flat, refs] = await Promise.all([
      flatten(files.repo, tree),
      tags(),
      ...[...strays, join(this.path, ".git"), `${files.index}.lock`].map(removeWhole),
    ]);
    await files.git(["read-tree", "--reset", "-u", flat.tree]);
    await files.git(["clean", "-ffdxq"]);
    await files.lendHistory({ commit, refs }, tree, flat);
  }
}

interface Inventory {
  /** The files and folders that set-up added to the checkout. */
  outputs: string[];
  /** Every path in them. */
  paths: string[];
}

/**
 * What a set-up command left, lent to one run at a time by moving it into the checkout. It is taken back only
 * if the run changed none of it. A file's change time cannot be set back, so that needs no copy and no hashing.
 */
export class Installation {
  private constructor(
    private readonly store: string,
    private readonly checkout: string,
    private readonly inventory: Inventory,
  ) {}

  static async record(store: string, checkout: string, outputs: string[]): Promise<Installation> {
    await removeWhole(store);
    await mkdir(store, { recursive: true });
    await writeFile(join(store, "installed-at"), "");
    return new Installation(store, checkout, { outputs, paths: await find(checkout, outputs) });
  }

  static async borrow(store: string, checkout: string): Promise<Installation | null> {
    const inventory = await readRecord<Inventory>(join(store, "inventory.json"));
    if (!inventory || inventory.outputs.some((output) => existsSync(join(checkout, output)))) return null;
    // Without its inventory the store counts as empty, which is right if the server dies during the run.
    await removeWhole(join(store, "inventory.json"));
    for (const [slot, output] of inventory.outputs.entries()) {
      await mkdir(dirname(join(checkout, output)), { recursive: true });
      await rename(join(store, String(slot)), join(checkout, output));
    }
    return new Installation(store, checkout, inventory);
  }

  async takeBack(): Promise<void> {
    const { outputs, paths } = this.inventory;
    const stamp = join(this.store, "installed-at");
    const [changed, rewritten] = await Promise.all([
      find(this.checkout, outputs, "-cnewer", stamp),
      // Moving an output changes its own change time, so a top-level file is judged by when it was written.
      find(this.checkout, outputs, "-prune", "!", "-type", "d", "-newer", stamp),
    ]);
    const known = new Set(paths);
    const touched = changed.filter((path) => known.has(path) && !outputs.includes(path));
    if (rewritten.length > 0 || touched.some((path) => !factsOf(join(this.checkout, path))?.isDirectory())) {
      return removeWhole(this.store);
    }
    // A folder that gained or lost an entry has changed itself, so most runs need no second walk.
    const isShallow = touched.length === 0;
    const present = await find(this.checkout, outputs, ...(isShallow ? ["-maxdepth", "1"] : []));
    const isNearTop = (path: string): boolean => outputs.includes(path) || outputs.includes(dirname(path));
    const added = new Set(present.filter((path) => !known.has(path)));
    if (present.length - added.size < (isShallow ? paths.filter(isNearTop) : paths).length) {
      return removeWhole(this.store);
    }

    for (const path of added) if (!added.has(dirname(path))) await removeWhole(join(this.checkout, path));
    for (const [slot, output] of outputs.entries())
      await rename(join(this.checkout, output), join(this.store, String(slot)));
    await writeRecord(join(this.store, "inventory.json"), this.inventory);
  }
}

async function find(cwd: string, roots: string[], ...tests: string[]): Promise<string[]> {
  if (roots.length === 0) return [];
  const args = [...roots.map((root) => `./${root}`), ...tests, "-print0"];
  const { stdout } = await capture("find", args, { cwd });
  return fields(stdout).map((path) => path.slice(2));
}
