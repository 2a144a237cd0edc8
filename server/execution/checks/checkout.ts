import { existsSync } from "node:fs";
import { copyFile, mkdir, readdir, realpath, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { fields, git } from "@/server/execution/git/git";
import { capture } from "@/server/execution/process/capture";

export const remove = (path: string): Promise<void> => rm(path, { recursive: true, force: true, maxRetries: 3 });

/** A tree to run on, and the commit whose source code it has. */
export interface Target {
  tree: string;
  commit: string;
  side: "base" | "candidate";
}

/** Whatever the user's own settings, git must write every file and notice every change to one. */
const strictSettings = Object.entries({
  "core.sparseCheckout": "false",
  "core.splitIndex": "false",
  "core.untrackedCache": "false",
  "core.ignoreStat": "false",
  "core.trustctime": "true",
  "core.checkStat": "default",
  "core.symlinks": "true",
  "core.fileMode": "true",
});

/** The one folder in which a repository's checks run. Only the files that differ are written between runs. */
export class Checkout {
  readonly path: string;
  private readonly parent: string;
  private readonly index: string;

  constructor(
    private readonly gitDir: string,
    folder: string,
  ) {
    this.parent = join(folder, "run");
    this.path = join(this.parent, "project");
    this.index = join(folder, "index");
  }

  /** Makes the folder hold exactly this tree, whatever the last run did to it. */
  async reset(target: Target): Promise<void> {
    try {
      await this.update(target);
    } catch {
      // A run may have left folders that not even their owner can write to.
      await capture("chmod", ["-R", "u+rwX", this.parent], {});
      await Promise.all([remove(this.parent), remove(this.index)]);
      await this.update(target);
    }
  }

  async untracked(): Promise<string[]> {
    return fields(await this.git("ls-files", "-z", "--others", "--directory")).map((path) => path.replace(/\/$/, ""));
  }

  async modified(): Promise<string[]> {
    return fields(await this.git("ls-files", "-z", "--modified"));
  }

  hasSubmodules(): boolean {
    return existsSync(join(this.path, ".gitmodules"));
  }

  private async submodules(): Promise<string[]> {
    return fields(await this.git("ls-files", "-z", "--stage")).flatMap(
      (row) => /^160000 .*?\t(.*)$/s.exec(row)?.[1] ?? [],
    );
  }

  private async update({ tree, commit }: Target): Promise<void> {
    await mkdir(this.path, { recursive: true });
    if ((await realpath(this.path)) !== this.path) throw new Error(`${this.path} was replaced by a link`);
    // Tools look for modules and configuration in parent folders too.
    const strays = (await readdir(this.parent))
      .filter((name) => name !== "project")
      .map((name) => join(this.parent, name));
    await Promise.all([...strays, join(this.path, ".git"), `${this.index}.lock`].map(remove));
    // Git's clean-up does not look inside submodules.
    if (this.hasSubmodules()) await Promise.all((await this.submodules()).map((path) => remove(join(this.path, path))));
    await this.git("read-tree", "--reset", "-u", tree);
    await this.git("clean", "-ffdxq");
    await this.lendHistory(commit);
  }

  /** Checks that call git get a throwaway repository, which reads the real one's objects and cannot move its refs. */
  private async lendHistory(commit: string): Promise<void> {
    const own = join(this.path, ".git");
    await Promise.all(["objects/info", "refs"].map((folder) => mkdir(join(own, folder), { recursive: true })));
    const sha256 = "[core]\nrepositoryformatversion = 1\n[extensions]\nobjectformat = sha256\n";
    const shallow = join(this.gitDir, "shallow");
    await Promise.all([
      writeFile(join(own, "HEAD"), `${commit}\n`),
      writeFile(join(own, "config"), commit.length === 64 ? sha256 : ""),
      writeFile(join(own, "objects/info/alternates"), `${join(this.gitDir, "objects")}\n`),
      copyFile(this.index, join(own, "index")),
      existsSync(shallow) && copyFile(shallow, join(own, "shallow")),
    ]);
  }

  private git(...args: string[]): Promise<string> {
    const settings = strictSettings.flatMap(([key, value], at) => [
      [`GIT_CONFIG_KEY_${at}`, key],
      [`GIT_CONFIG_VALUE_${at}`, value],
    ]);
    const env = {
      ...Object.fromEntries(settings),
      GIT_CONFIG_COUNT: String(strictSettings.length),
      GIT_DIR: this.gitDir,
      GIT_WORK_TREE: this.path,
      GIT_INDEX_FILE: this.index,
    };
    return git(this.path, args, { env });
  }
}
