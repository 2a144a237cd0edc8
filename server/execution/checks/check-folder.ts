import { mkdir, readdir, realpath, stat } from "node:fs/promises";
import { join } from "node:path";
import type { SandboxPolicy } from "@/lib/model/sandbox";
import { type Checks, timeoutOf, type Workspace } from "@/lib/model/settings";
import { holdsOnlyDependencies, installInputs, isLockFile } from "@/lib/oracle/changes/dependencies";
import { readReport, reportOf } from "@/lib/oracle/read-report";
import { lacksProgram } from "@/lib/oracle/rows/must-pass";
import type { Execution } from "@/lib/oracle/rows/row";
import { digest } from "@/server/base/digest";
import type { Host } from "@/server/base/host";
import { namesFullDisk } from "@/server/base/problem";
import { keepNewest, removeWhole } from "@/server/execution/files";
import { copyFiles, filesToCopy, IndexedFolder } from "@/server/execution/folders/indexed-folder";
import { fields } from "@/server/execution/git/git";
import { type Refs, readRefs } from "@/server/execution/git/refs";
import { DISK_WAS_FULL, Disturbed, freeBytes, watchStorage } from "@/server/execution/git/storage";
import { flatten } from "@/server/execution/git/submodules";
import { listProject } from "@/server/execution/git/trees";
import { sandboxAvailability } from "@/server/execution/sandbox/availability";
import type { Confinement } from "@/server/execution/sandbox/sandbox";
import { type CommandResult, runCommand, watchReports } from "./command";
import { Installation } from "./installation";

/** A tree to run on, and the commit whose source code it has. */
export interface Target {
  tree: string;
  commit: string;
  side: "base" | "candidate";
}

/** The one folder in which a repository's checks run. Only the files that differ are written between runs. */
class Checkout {
  readonly path: string;
  private readonly parent: string;
  private readonly files: IndexedFolder;
  private tags: Promise<Refs> | undefined;

  constructor(gitDir: string, folder: string) {
    this.parent = join(folder, "run");
    this.path = join(this.parent, "project");
    this.files = new IndexedFolder(gitDir, this.path, join(folder, "index"));
  }

  /** Makes the folder hold exactly this tree and its submodules, whatever the last run did to it. */
  async reset(target: Target): Promise<void> {
    try {
      await this.update(target);
    } catch {
      await Promise.all([removeWhole(this.parent), removeWhole(this.files.index)]);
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
      ...[...strays, join(this.path, ".git"), `${files.index}.lock`].map(removeWhole),
    ]);
    await files.git(["read-tree", "--reset", "-u", flat.tree]);
    await files.git(["clean", "-ffdxq"]);
    await files.lendHistory({ commit, refs }, tree, flat);
  }
}

const INSTALLATIONS_KEPT = 4;
/** With more room than this, output that speaks of a full disk is taken to be a test of that. */
const TIGHT_BYTES = 256 * 2 ** 20;

/** What one run showed, apart from who asked for it. */
export type Observation = Omit<CommandResult, "stdout" | "timedOut"> &
  Pick<Execution, "trouble" | "lastLine" | "report">;

export interface CheckFolderJob {
  workspace: Workspace;
  tip: string;
  checks: Checks;
  policy: SandboxPolicy;
}

export const checksPath = (host: Host, workspace: Workspace): string =>
  join(host.workDir, "checks", digest(workspace.gitDir));

/** Runs each command in a checkout that holds its tree, the `copy` files, what set-up made, and nothing else. */
export class CheckFolder {
  private constructor(
    private readonly host: Host,
    private readonly job: CheckFolderJob,
    private readonly signal: AbortSignal,
    readonly path: string,
    private readonly checkout: Checkout,
    private readonly copied: string[],
    /** Stands for all that a result depends on, other than its tree and command. */
    readonly conditions: string,
  ) {}

  static async open(host: Host, job: CheckFolderJob, signal: AbortSignal): Promise<CheckFolder> {
    const { workspace, checks } = job;
    await mkdir(checksPath(host, workspace), { recursive: true });
    const folder = await realpath(checksPath(host, workspace));
    const copied = await filesToCopy(workspace, job.tip);
    const versions = await Promise.all(
      copied.map(async (file) => (await stat(join(workspace.checkout ?? "", file))).ctimeMs),
    );
    const sandbox = [(await sandboxAvailability()).state, job.policy.read, job.policy.write];
    const conditions = digest(
      checks.setup,
      workspace.folder,
      copied,
      versions,
      process.version,
      process.env.PATH,
      sandbox,
    );
    return new CheckFolder(host, job, signal, folder, new Checkout(workspace.gitDir, folder), copied, conditions);
  }

  private get cwd(): string {
    return join(this.checkout.path, this.job.workspace.folder);
  }

  /** With a null command, only set-up runs. */
  async observe(
    target: Target,
    command: string | null,
    { reinstall, hidden }: { reinstall: boolean; hidden: boolean },
  ): Promise<Observation> {
    this.signal.throwIfAborted();
    await this.checkout.reset(target);
    const { installation, setup } = await this.setUp(target, reinstall);
    if (setup && setup.exitCode !== 0) return { ...this.observed(setup), trouble: "setup" };
    const observation =
      setup && command === null ? this.observed(setup) : await this.run(command ?? "true", hidden ? "hidden" : "check");
    await installation?.takeBack();
    await keepNewest(join(this.path, "installed"), INSTALLATIONS_KEPT);
    return observation;
  }

  private async setUp(
    { tree }: Target,
    reinstall: boolean,
  ): Promise<{ installation?: Installation; setup?: CommandResult }> {
    const { workspace, checks } = this.job;
    const { checkout } = this;
    await copyFiles(this.host, workspace, this.copied, checkout.path);
    if (!checks.setup) return {};

    const isInput = installInputs(checks.setup);
    const inputs = [...(await listProject(workspace.gitDir, tree, workspace.folder))].filter(([path]) => isInput(path));
    const storeFor = (key: unknown): string => join(this.path, "installed", digest(this.conditions, key));
    for (const store of reinstall ? [] : [storeFor(inputs), storeFor(tree)]) {
      const installation = await Installation.borrow(store, checkout.path);
      if (installation) return { installation };
    }

    const before = await checkout.untracked();
    const setup = await this.command(checks.setup, { purpose: "check", setup: true });
    const outputs = (await checkout.untracked()).filter((path) => !before.includes(path));
    // What set-up did to tracked files, among copied files or outside the checkout cannot be stored.
    const isWhole =
      outputs.length > 0 &&
      before.every((path) => this.copied.includes(path)) &&
      (await checkout.modified()).every(isLockFile);
    if (setup.exitCode !== 0 || !isWhole) return { setup };
    const store = storeFor(holdsOnlyDependencies(checks.setup, outputs) ? inputs : tree);
    return { setup, installation: await Installation.record(store, checkout.path, outputs) };
  }

  private async run(command: string, purpose: Confinement["purpose"]): Promise<Observation> {
    const report = reportOf(this.job.checks, command);
    if (!report) return this.observed(await this.command(command, { purpose }));

    const written = report.path ? await watchReports(this.cwd, report.path) : null;
    const result = await this.command(command, { purpose });
    const clean = (name: string): string => this.host.redact(name.replaceAll(`${this.cwd}/`, "").replaceAll("\0", ""));
    const read = await readReport({
      ...result,
      format: report.format,
      texts: written ? await written() : [result.stdout],
      clean,
    });
    const observation = this.observed(result);
    // A test may well print that something is missing, but then the runner was there to run it.
    return {
      ...observation,
      report: read,
      trouble: read.finished && read.tests.length > 0 && result.exitCode === 1 ? null : observation.trouble,
    };
  }

  /** A run that a storage fault overlapped could fail good work, or turn the base red and so prove bad work. */
  private async command(command: string, whose: Pick<Confinement, "purpose" | "setup">): Promise<CommandResult> {
    const { host, job, checkout, signal } = this;
    const stopWatching = watchStorage(host, job.workspace);
    const confinement = { ...whose, root: checkout.path, workspace: job.workspace, policy: job.policy };
    const options = { cwd: this.cwd, confinement, timeoutSeconds: timeoutOf(job.checks), signal };
    const result = await runCommand(host, command, options).finally(stopWatching);
    const ranOut = result.exitCode !== 0 && namesFullDisk(result.output) && freeBytes(this.path) < TIGHT_BYTES;
    const fault = stopWatching() ?? (ranOut && DISK_WAS_FULL);
    if (!fault) return result;
    // It may be the run itself that filled the disk.
    await removeWhole(checkout.path);
    throw new Disturbed(fault);
  }

  private observed({ stdout, timedOut, ...result }: CommandResult): Observation {
    const printed = stdout.trimEnd();
    return {
      ...result,
      command: this.host.redact(result.command),
      trouble: timedOut ? "timeout" : lacksProgram(result.exitCode, result.output) ? "missing" : null,
      lastLine: this.host.redact(printed.slice(printed.lastIndexOf("\n") + 1)).slice(-1000),
      report: null,
    };
  }
}
