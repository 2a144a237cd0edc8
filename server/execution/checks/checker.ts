import { randomUUID } from "node:crypto";
import { statSync } from "node:fs";
import { mkdir, realpath } from "node:fs/promises";
import { join } from "node:path";
import { redactDeep } from "@/lib/core/redact";
import { clipStart } from "@/lib/core/text";
import type { Phrase } from "@/lib/messages/message";
import type { CheckingJob } from "@/lib/model/checking";
import { type Checks, timeoutOf, type Workspace } from "@/lib/model/settings";
import { holdsOnlyDependencies, isLockFile } from "@/lib/oracle/changes/dependencies";
import { readReport, reportOf } from "@/lib/oracle/read-report";
import { lacksProgram, metBusyPort } from "@/lib/oracle/rows/must-pass";
import type { Execution, RunOptions } from "@/lib/oracle/rows/row";
import { artifactId } from "@/server/base/artifacts";
import { digest } from "@/server/base/digest";
import type { Host } from "@/server/base/host";
import { namesFullDisk } from "@/server/base/problem";
import { keyedQueue } from "@/server/execution/async";
import { keepNewest, readRecord, removeWhole, writeRecord } from "@/server/execution/files";
import { copyFiles, filesToCopy } from "@/server/execution/folders/indexed-folder";
import {
  DISK_WAS_FULL,
  Disturbed,
  freeBytes,
  phraseUnlessStorageFault,
  watchStorage,
  withStorage,
} from "@/server/execution/git/storage";
import { setUpInputs } from "@/server/execution/git/trees";
import { sandboxAvailability } from "@/server/execution/sandbox/availability";
import { hashNamedFiles } from "@/server/execution/sandbox/places";
import type { Confinement } from "@/server/execution/sandbox/sandbox";
import { withBuildFolders } from "./build-folders";
import { Checkout, Installation, type Target } from "./checkout";
import { type CommandResult, runCommand, watchReports } from "./command";

const RESULTS_KEPT = 1000;
const INSTALLATIONS_KEPT = 4;
/** With more room than this, output that speaks of a full disk is taken to be a test of that. */
const TIGHT_BYTES = 256 * 2 ** 20;

interface CheckerJob extends Pick<CheckingJob, "workspace" | "tip" | "checks" | "policy"> {
  /** Null where there is no goal yet, and so nowhere to keep whole outputs. */
  goal: string | null;
  rerun?: boolean;
}

/** What one run showed, apart from who asked for it. */
type Result = Omit<CommandResult, "stdout" | "timedOut"> &
  Pick<Execution, "trouble" | "lastLine" | "report"> & {
    id: string;
    /** It was run because an earlier job's result was in doubt. */
    confirmed?: boolean;
  };

/** Whether a result says something of its tree alone, and so may be cached. */
const lasts = ({ trouble, exitCode, output }: Result): boolean =>
  !trouble && exitCode !== null && !metBusyPort(exitCode, output);

type Manner = Pick<Confinement, "purpose"> & Pick<Checks, "report"> & Pick<RunOptions, "seconds">;

interface Place {
  folder: string;
  checkout: Checkout;
  copied: string[];
  /** Stands for all that a result depends on, other than its tree and command. */
  conditions: string;
}

/** Holds a repository's checkout for checks, their results and what set-up installed. */
export const checksPath = (host: Host, workspace: Workspace): string =>
  join(host.workDir, "checks", digest(workspace.gitDir));

async function placeFor(host: Host, { workspace, tip, checks, policy }: CheckerJob): Promise<Place> {
  await mkdir(checksPath(host, workspace), { recursive: true });
  const folder = await realpath(checksPath(host, workspace));
  await keepNewest(join(folder, "results"), RESULTS_KEPT);
  const copied = await filesToCopy(workspace, tip);
  const versions = copied.map((file) => statSync(join(workspace.checkout ?? "", file)).ctimeMs);
  const machine = [process.version, process.env.PATH, [(await sandboxAvailability()).state, policy.read, policy.write]];
  const conditions = digest(checks.setup, workspace.folder, copied, versions, ...machine);
  return { folder, checkout: new Checkout(workspace.gitDir, folder), copied, conditions };
}

/**
 * Runs one job's commands, each in a checkout that holds its tree, the `copy` files, what set-up made, and nothing
 * else. No tree and command runs twice, in this job or across jobs.
 */
export class Checker {
  private readonly seen = new Map<string, { result: Result; cached: boolean; fresh?: boolean }>();
  private readonly sources = new WeakMap<Execution, { path: string; result: Result }>();
  private readonly cwd: string;

  constructor(
    private readonly host: Host,
    private readonly job: CheckerJob,
    private readonly signal: AbortSignal,
    private readonly place: Place,
  ) {
    this.cwd = join(place.checkout.path, job.workspace.folder);
  }

  /** With a null command, only set-up runs. */
  async run(target: Target, command: string | null, options: RunOptions = {}): Promise<Execution> {
    const { again = false, fresh = false, hidden = false } = options;
    const { checks, rerun } = this.job;
    const report = options.narrowed ? checks.report : reportOf(checks, command);
    // Or a pass that a changed script gave would outlive the change.
    const named = [checks.setup, command].map((text) => hashNamedFiles(text ?? "", { ...this.job, hidden }));
    const terms = [command, report?.format, report?.path, timeoutOf(checks), again, hidden, named];
    const path = join(this.place.folder, "results", digest(this.place.conditions, target.tree, ...terms));

    let known = this.seen.get(path);
    const isInDoubt = (result: Result): boolean => !!options.confirmed && result.exitCode !== 0 && !result.confirmed;
    if (!known || (fresh && !known.fresh) || (known.cached && isInDoubt(known.result))) {
      const earlier = rerun || fresh ? null : await readRecord<Result>(path);
      const stored = earlier && !isInDoubt(earlier) ? earlier : null;
      // A person's second look starts from a new installation too.
      const reinstall = fresh || (!!rerun && this.seen.size === 0);
      const result =
        stored ??
        (await this.observe(target, command, {
          reinstall,
          report,
          seconds: options.seconds,
          purpose: hidden ? "hidden" : "check",
        }));
      if (earlier && !stored) result.confirmed = true;
      if (!stored && lasts(result)) await writeRecord(path, result);
      known = { result, cached: stored !== null, fresh };
      this.seen.set(path, known);
    }
    const { id, output, trouble, lastLine, report: tests, confirmed: _, ...facts } = known.result;
    const [{ side, commit }, artifact] = [target, await this.keepOutput(known.result, hidden)];
    const run = { ...facts, side, commit, cached: known.cached, output: clipStart(output, 2000), artifact };
    const execution = { run, ok: facts.exitCode === 0 && !trouble, trouble, output, lastLine, report: tests };
    this.sources.set(execution, { path, result: known.result });
    return execution;
  }

  async remember(execution: Execution): Promise<void> {
    const source = this.sources.get(execution);
    if (source) await writeRecord(source.path, source.result);
  }

  private async keepOutput({ id, command, output }: Result, hidden: boolean): Promise<string | null> {
    if (!this.job.goal) return null;
    const artifact = artifactId(this.job.goal, hidden ? "private" : "check", id);
    await this.host.artifacts
      .read(artifact, 0, 0)
      .catch(() => this.host.artifacts.append(artifact, `$ ${command}\n${output}`));
    return artifact;
  }

  private async observe(
    target: Target,
    command: string | null,
    { reinstall, ...how }: Manner & { reinstall: boolean },
  ): Promise<Result> {
    this.signal.throwIfAborted();
    await this.place.checkout.reset(target);
    const { installation, setup } = await this.setUp(target.tree, reinstall);
    if (setup && setup.exitCode !== 0) return { ...this.resultOf(setup), trouble: "setup" };
    const { checkout, folder, conditions } = this.place;
    // What a hidden check builds must not reach another check.
    const store = join(folder, "built", digest(conditions, how.purpose));
    if (reinstall) await removeWhole(store);
    const run = (): Promise<Result> => this.withReport(command ?? "true", how);
    const result =
      setup && command === null
        ? this.resultOf(setup)
        : await withBuildFolders({ checkout, folder: this.job.workspace.folder, store }, run);
    await keepNewest(join(folder, "built"), INSTALLATIONS_KEPT);
    await installation?.takeBack();
    await keepNewest(join(this.place.folder, "installed"), INSTALLATIONS_KEPT);
    return result;
  }

  private async setUp(
    tree: string,
    reinstall: boolean,
  ): Promise<{ installation?: Installation; setup?: CommandResult }> {
    const { workspace, checks } = this.job;
    const { checkout, folder, copied, conditions } = this.place;
    await copyFiles(this.host, workspace, copied, checkout.path);
    if (!checks.setup) return {};

    const inputs = await setUpInputs(workspace, tree, checks.setup);
    const storeFor = (key: unknown): string => join(folder, "installed", digest(conditions, key));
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
      before.every((path) => copied.includes(path)) &&
      (await checkout.files.list("--modified")).every(isLockFile);
    if (setup.exitCode !== 0 || !isWhole) return { setup };
    const store = storeFor(holdsOnlyDependencies(checks.setup, outputs) ? inputs : tree);
    return { setup, installation: await Installation.record(store, checkout.path, outputs) };
  }

  private async withReport(command: string, { purpose, seconds, report: setting }: Manner): Promise<Result> {
    const written = setting?.path ? await watchReports(this.cwd, setting.path) : null;
    const ran = await this.command(command, { purpose }, seconds);
    const result = this.resultOf(ran);
    if (!setting) return result;

    const clean = (name: string): string => this.host.redact(name.replaceAll(`${this.cwd}/`, "").replaceAll("\0", ""));
    const texts = written ? await written() : [ran.stdout];
    const report = await readReport({ ...ran, format: setting.format, texts, clean });
    // A test may well print that something is missing, but then the runner was there to run it.
    const ranTests = report.finished && report.tests.length > 0 && ran.exitCode === 1;
    return { ...result, report, trouble: ranTests ? null : result.trouble };
  }

  /** A run that a storage fault overlapped could fail good work, or turn the base red and so prove bad work. */
  private async command(
    command: string,
    whose: Pick<Confinement, "purpose" | "setup">,
    seconds = Infinity,
  ): Promise<CommandResult> {
    const { host, job, signal } = this;
    const { checkout, folder } = this.place;
    const stopWatching = watchStorage(host, job.workspace);
    const confinement = { ...whose, root: checkout.path, workspace: job.workspace, policy: job.policy };
    const options = { cwd: this.cwd, confinement, timeoutSeconds: Math.min(seconds, timeoutOf(job.checks)), signal };
    const result = await runCommand(host, command, options).finally(stopWatching);
    const ranOut = result.exitCode !== 0 && namesFullDisk(result.output) && freeBytes(folder) < TIGHT_BYTES;
    const fault = stopWatching() ?? (ranOut && DISK_WAS_FULL);
    if (!fault) return result;
    // It may be the run itself that filled the disk.
    await removeWhole(checkout.path);
    throw new Disturbed(fault);
  }

  private resultOf({ stdout, timedOut, ...result }: CommandResult): Result {
    const printed = stdout.trimEnd();
    return {
      ...result,
      id: digest(randomUUID()),
      command: this.host.redact(result.command),
      trouble: timedOut ? "timeout" : lacksProgram(result.exitCode, result.output) ? "missing" : null,
      lastLine: this.host.redact(printed.slice(printed.lastIndexOf("\n") + 1)).slice(-1000),
      report: null,
    };
  }
}

const oneAtATime = keyedQueue();

/** One repository's checks run one at a time. A job that is aborted while it waits does not wait on. */
export function withChecker<Value>(
  host: Host,
  job: CheckerJob,
  signal: AbortSignal,
  task: (checker: Checker) => Promise<Value>,
): Promise<Value> {
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    const giveUp = (): void => reject(signal.reason);
    signal.addEventListener("abort", giveUp, { once: true });
    oneAtATime(job.workspace.gitDir, async () => {
      signal.removeEventListener("abort", giveUp);
      signal.throwIfAborted();
      return withStorage(host, job.workspace, async () =>
        task(new Checker(host, job, signal, await placeFor(host, job))),
      );
    }).then(resolve, reject);
  });
}

/** Turns a failure into its cause, for the record. A job that was aborted, or met a storage fault, has none. */
export function causeOf(host: Host, signal: AbortSignal, error: unknown): Phrase {
  signal.throwIfAborted();
  return redactDeep(phraseUnlessStorageFault(error), host.redact);
}
