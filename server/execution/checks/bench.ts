import { mkdir, realpath, stat } from "node:fs/promises";
import { join } from "node:path";
import type { SandboxPolicy } from "@/lib/model/sandbox";
import { type Checks, timeoutOf, type Workspace } from "@/lib/model/settings";
import type { Execution } from "@/lib/oracle/case";
import { holdsOnlyDependencies, installInputs, isLockFile } from "@/lib/oracle/dependencies";
import { readReport, reportOf } from "@/lib/oracle/reports/read";
import { lacksProgram } from "@/lib/oracle/trouble";
import { digest } from "@/server/base/digest";
import type { Host } from "@/server/base/host";
import { namesFullDisk } from "@/server/base/problem";
import { copyFiles, filesToCopy } from "@/server/execution/git/copy";
import { DISK_WAS_FULL, Spoiled, watchForOutage } from "@/server/execution/git/outage";
import { roomIn } from "@/server/execution/git/room";
import { listProject } from "@/server/execution/git/trees";
import { sandboxAvailability } from "@/server/execution/sandbox/availability";
import type { Confinement } from "@/server/execution/sandbox/sandbox";
import { keepNewest } from "./cache";
import { Checkout, remove, type Target } from "./checkout";
import { type CommandResult, runCommand } from "./command";
import { Installation } from "./installation";
import { watchReports } from "./report-files";

const INSTALLATIONS_KEPT = 4;
/** With more room than this, output that speaks of a full disk is taken to be a test of that. */
const TIGHT_BYTES = 256 * 2 ** 20;

/** What one run showed, apart from who asked for it. */
export type Observation = Omit<CommandResult, "stdout" | "timedOut"> &
  Pick<Execution, "trouble" | "lastLine" | "report">;

export interface BenchJob {
  workspace: Workspace;
  tip: string;
  checks: Checks;
  policy: SandboxPolicy;
}

export const benchFolder = (host: Host, workspace: Workspace): string =>
  join(host.workDir, "checks", digest(workspace.gitDir));

/** Runs each command in a checkout that holds its tree, the `copy` files, what set-up made, and nothing else. */
export class Bench {
  private constructor(
    private readonly host: Host,
    private readonly job: BenchJob,
    private readonly signal: AbortSignal,
    readonly folder: string,
    private readonly checkout: Checkout,
    private readonly copied: string[],
    /** Stands for all that a result depends on, other than its tree and command. */
    readonly conditions: string,
  ) {}

  static async open(host: Host, job: BenchJob, signal: AbortSignal): Promise<Bench> {
    const { workspace, checks } = job;
    await mkdir(benchFolder(host, workspace), { recursive: true });
    const folder = await realpath(benchFolder(host, workspace));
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
    return new Bench(host, job, signal, folder, new Checkout(workspace.gitDir, folder), copied, conditions);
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
    await keepNewest(join(this.folder, "installed"), INSTALLATIONS_KEPT);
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
    const shelfFor = (key: unknown): string => join(this.folder, "installed", digest(this.conditions, key));
    for (const shelf of reinstall ? [] : [shelfFor(inputs), shelfFor(tree)]) {
      const installation = await Installation.borrow(shelf, checkout.path);
      if (installation) return { installation };
    }

    const before = await checkout.untracked();
    const setup = await this.command(checks.setup, { purpose: "check", setup: true });
    const outputs = (await checkout.untracked()).filter((path) => !before.includes(path));
    // What set-up did to tracked files, among copied files or outside the checkout cannot be put on a shelf.
    const isWhole =
      outputs.length > 0 &&
      before.every((path) => this.copied.includes(path)) &&
      (await checkout.modified()).every(isLockFile);
    if (setup.exitCode !== 0 || !isWhole) return { setup };
    const shelf = shelfFor(holdsOnlyDependencies(checks.setup, outputs) ? inputs : tree);
    return { setup, installation: await Installation.record(shelf, checkout.path, outputs) };
  }

  private async run(command: string, purpose: Confinement["purpose"]): Promise<Observation> {
    const report = reportOf(this.job.checks, command);
    if (!report) return this.observed(await this.command(command, { purpose }));

    const written = report.path ? await watchReports(this.cwd, report.path) : null;
    const result = await this.command(command, { purpose });
    const clean = (name: string): string => this.host.redact(name.replaceAll(`${this.cwd}/`, "").replaceAll("\0", ""));
    const read = readReport({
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

  /** A run that an outage overlapped could fail good work, or turn the base red and so prove bad work. */
  private async command(command: string, whose: Pick<Confinement, "purpose" | "setup">): Promise<CommandResult> {
    const { host, job, checkout, signal } = this;
    const stopWatching = watchForOutage(host, job.workspace);
    const confinement = { ...whose, root: checkout.path, workspace: job.workspace, policy: job.policy };
    const options = { cwd: this.cwd, confinement, timeoutSeconds: timeoutOf(job.checks), signal };
    const result = await runCommand(host, command, options).finally(stopWatching);
    const ranOut = result.exitCode !== 0 && namesFullDisk(result.output) && roomIn(this.folder) < TIGHT_BYTES;
    const outage = stopWatching() ?? (ranOut && DISK_WAS_FULL);
    if (!outage) return result;
    // It may be the run itself that filled the disk.
    await remove(checkout.path);
    throw new Spoiled(outage);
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
