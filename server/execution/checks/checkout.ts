import { mkdir, readdir, realpath } from "node:fs/promises";
import { join } from "node:path";
import { removeWhole } from "@/server/execution/git/folders";
import { fields } from "@/server/execution/git/git";
import { type Refs, readRefs } from "@/server/execution/git/refs";
import { flatten } from "@/server/execution/git/submodules";
import { WorkTree } from "@/server/execution/git/work-tree";

export const remove = removeWhole;

/** A tree to run on, and the commit whose source code it has. */
export interface Target {
  tree: string;
  commit: string;
  side: "base" | "candidate";
}

/** The one folder in which a repository's checks run. Only the files that differ are written between runs. */
export class Checkout {
  readonly path: string;
  private readonly parent: string;
  private readonly files: WorkTree;
  private tags: Promise<Refs> | undefined;

  constructor(gitDir: string, folder: string) {
    this.parent = join(folder, "run");
    this.path = join(this.parent, "project");
    this.files = new WorkTree(gitDir, this.path, join(folder, "index"));
  }

  /** Makes the folder hold exactly this tree and its submodules, whatever the last run did to it. */
  async reset(target: Target): Promise<void> {
    try {
      await this.update(target);
    } catch {
      await Promise.all([remove(this.parent), remove(this.files.index)]);
      await this.update(target);
    }
  }

  async untracked(): Promise<string[]> {
    return fields(await this.files.git(["ls-files", "-z", "--others", "--directory"])).map((path) =>
      path.replace(/\/$/, ""),
    );
  }

  async modified(): Promise<string[]> {
    return fields(await this.files.git(["ls-files", "-z", "--modified"]));
  }

  private async update({ tree, commit }: Target): Promise<void> {
    const { files } = this;
    await mkdir(this.path, { recursive: true });
    if ((await realpath(this.path)) !== this.path) throw new Error(`${this.path} was replaced by a link`);
    // Tools look for modules and configuration in parent folders too.
    const strays = (await readdir(this.parent))
      .filter((name) => name !== "project")
      .map((name) => join(this.parent, name));
    this.tags ??= readRefs(files.repo, ["refs/tags"]);
    const [flat, refs] = await Promise.all([
      flatten(files.repo, tree),
      this.tags,
      ...[...strays, join(this.path, ".git"), `${files.index}.lock`].map(remove),
    ]);
    await files.git(["read-tree", "--reset", "-u", flat.tree]);
    await files.git(["clean", "-ffdxq"]);
    await files.lendHistory({ commit, refs }, tree, flat);
  }
}
