import { randomUUID } from "node:crypto";
import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { CheckingJob } from "@/lib/model/checking";
import { type Checks, timeoutOf } from "@/lib/model/settings";
import { holdsOnlyDependencies, isLockFile } from "@/lib/oracle/changes/dependencies";
import { anyEcosystem } from "@/lib/oracle/ecosystems";
import { readReport } from "@/lib/oracle/read-report";
import { lacksProgram } from "@/lib/oracle/rows/must-pass";
import type { Execution, RunOptions } from "@/lib/oracle/rows/row";
import { digest } from "@/server/base/digest";
import type { Host } from "@/server/base/host";
import { namesFullDisk } from "@/server/base/problem";
import { keepNewest, removeWhole, textOrEmpty } from "@/server/execution/files";
import { copyFiles } from "@/server/execution/folders/indexed-folder";
import type { Refs } from "@/server/execution/git/refs";
import { DISK_WAS_FULL, Disturbed, freeBytes, watchStorage } from "@/server/execution/git/storage";
import { setUpInputs } from "@/server/execution/git/trees";
import type { OwnNetwork } from "@/server/execution/sandbox/network";
import type { Confinement } from "@/server/execution/sandbox/sandbox";
import { withBuildFolders } from "./build-folders";
import { Checkout, Installation, type Target } from "./checkout";
import { type CommandResult, runCommand, watchReports } from "./command";
import type { LiveRun } from "./live-run";
import { type Attempt, runWhereItCan } from "./network-trial";
import { checksAtOnce, inTurn, type Slot, Slots } from "./slots";

const INSTALLATIONS_KEPT = 4;
/** With more room than this, output that speaks of a full disk is taken to be a test of that. */
const TIGHT_BYTES = 256 * 2 ** 20;

/** What one run showed, apart from who asked for it. */
export type Result = Omit<CommandResult, "stdout" | "timedOut" | "missed"> &
  Pick<Execution, "trouble" | "lastLine" | "report"> & {
    id: string;
    /** It was run because an earlier job's result was in doubt. */
    confirmed?: boolean;
  };

/** What the runs of one job have in common. */
export interface Place {
  /** The repository's folder for checks. */
  folder: string;
  copied: string[];
  /** Stands for all that a result depends on, other than its tree and command. */
  conditions: string;
  tags(): Promise<Refs>;
  /** The job's place among those that wait for a slot. */
  rank: number;
}

export interface Order extends Pick<Confinement, "purpose">, Pick<Checks, "report">, Pick<RunOptions, "seconds"> {
  host: Host;
  job: Pick<CheckingJob, "workspace" | "checks" | "policy">;
  place: Place;
  target: Target;
  /** Null: only set-up runs. */
  command: string | null;
  /** Runs once set-up has, and before the command. */
  use?(checkout: { root: string; cwd: string }): Promise<void>;
  reinstall: boolean;
  live: LiveRun;
  signal: AbortSignal;
}

/** One command in one slot, whose checkout holds its tree, the `copy` files, what set-up made, and nothing else. */
class SlotRun {
  /** What set-up installs may name its own path, so each slot has its own. */
  private readonly folder: string;
  private readonly checkout: Checkout;
  private readonly cwd: string;

  /** With a null network it is in the machine's, and has the turn. */
  constructor(
    private readonly order: Order,
    slot: number,
    private readonly network: OwnNetwork | null,
  ) {
    const { place, job } = order;
    this.folder = slot === 0 ? place.folder : join(place.folder, "slots", String(slot));
    this.checkout = new Checkout(job.workspace.gitDir, this.folder);
    this.cwd = join(this.checkout.path, job.workspace.folder);
  }

  async observe(): Promise<Attempt> {
    const { checkout, folder } = this;
    const { job, place, target, command, purpose, signal } = this.order;
    signal.throwIfAborted();
    await Promise.all([checkout.reset(target, place.tags), this.dropOldInstallations()]);
    const { installation, setup } = await this.setUp();
    if (setup && setup.exitCode !== 0)
      return { result: { ...this.resultOf(setup), trouble: "setup" }, missed: "nothing" };
    await this.order.use?.({ root: checkout.path, cwd: this.cwd });
    // What a hidden check builds must not reach another check.
    const store = join(folder, "built", digest(place.conditions, purpose));
    const attempt: Attempt =
      setup && command === null
        ? { result: this.resultOf(setup), missed: "nothing" }
        : await withBuildFolders({ checkout, folder: job.workspace.folder, store }, () =>
            this.withReport(command ?? "true"),
          );
    await installation?.takeBack();
    await Promise.all(["built", "installed"].map((name) => keepNewest(join(folder, name), INSTALLATIONS_KEPT)));
    return attempt;
  }

  /** A new installation that one run asks for is due in every slot. */
  private async dropOldInstallations(): Promise<void> {
    const [wanted, own] = [join(this.order.place.folder, "reinstall"), join(this.folder, "reinstalled")];
    const [due, done] = await Promise.all([textOrEmpty(wanted), textOrEmpty(own)]);
    if (due === done) return;
    await Promise.all(["built", "installed"].map((name) => removeWhole(join(this.folder, name))));
    await mkdir(this.folder, { recursive: true });
    await writeFile(own, due);
  }

  private async setUp(): Promise<{ installation?: Installation; setup?: CommandResult }> {
    const { checkout, folder } = this;
    const { host, job, place, target, signal } = this.order;
    const { workspace, checks } = job;
    const { copied, conditions } = place;
    await copyFiles(host, workspace, copied, checkout.path);
    if (!checks.setup) return {};

    const inputs = await setUpInputs(workspace, target.tree, checks.setup);
    const storeFor = (key: unknown): string => join(folder, "installed", digest(conditions, key));
    for (const store of [storeFor(inputs), storeFor(target.tree)]) {
      const installation = await Installation.borrow(store, checkout.path);
      if (installation) return { installation };
    }

    const before = await checkout.untracked();
    const install = this.command.bind(this, checks.setup, { purpose: "check", setup: true });
    // It needs its registries, and may well reset a database that another run is using.
    const setup = await (this.network ? inTurn(workspace.repo, signal, () => install()) : install());
    const outputs = (await checkout.untracked()).filter((path) => !before.includes(path));
    // What set-up did to tracked files, among copied files or outside the checkout cannot be stored.
    const isWhole =
      outputs.length > 0 &&
      before.every((path) => copied.includes(path)) &&
      (await checkout.files.list("--modified")).every(isLockFile);
    if (setup.exitCode !== 0 || !isWhole) return { setup };
    const store = storeFor(holdsOnlyDependencies(checks.setup, outputs) ? inputs : target.tree);
    return { setup, installation: await Installation.record(store, checkout.path, outputs) };
  }

  private async withReport(command: string): Promise<Attempt> {
    const { host, purpose, seconds, report: setting } = this.order;
    const written = setting?.path ? await watchReports(this.cwd, setting.path) : null;
    const ran = await this.command(command, { purpose }, seconds, this.network);
    const { what: missed = "nothing", cutShort } = ran.missed ?? {};
    if (cutShort) return { result: null, missed };
    const result = this.resultOf(ran);
    if (!setting) return { result, missed };

    const clean = (name: string): string =>
      host.redact(this.asInAnySlot(name.replaceAll(`${this.cwd}/`, "")).replaceAll("\0", ""));
    const texts = written ? await written() : [ran.stdout];
    const report = await readReport({ ...ran, format: setting.format, texts, clean });
    // A test may well print that something is missing, but then the runner was there to run it.
    const ranTests = report.finished && report.tests.length > 0 && ran.exitCode === 1;
    return { result: { ...result, report, trouble: ranTests ? null : result.trouble }, missed };
  }

  /** A run that a storage fault overlapped could fail good work, or turn the base red and so prove bad work. */
  private async command(
    command: string,
    whose: Pick<Confinement, "purpose" | "setup">,
    seconds = Infinity,
    network: OwnNetwork | null = null,
  ): Promise<CommandResult> {
    const { host, job, live, signal } = this.order;
    const { checkout, folder, cwd } = this;
    const stopWatching = watchStorage(host, job.workspace);
    const confinement = { ...whose, root: checkout.path, workspace: job.workspace, policy: job.policy };
    const timeoutSeconds = Math.min(seconds, timeoutOf(job.checks));
    const options = { cwd, confinement, timeoutSeconds, signal, network, onOutput: live.begin(command, !!whose.setup) };
    const result = await runCommand(host, command, options).finally(stopWatching);
    const ranOut = result.exitCode !== 0 && namesFullDisk(result.output) && freeBytes(folder) < TIGHT_BYTES;
    const fault = stopWatching() ?? (ranOut && DISK_WAS_FULL);
    if (!fault) return result;
    // It may be the run itself that filled the disk.
    await removeWhole(checkout.path);
    throw new Disturbed(fault);
  }

  /** Runs in different slots are compared with each other. */
  private asInAnySlot(text: string): string {
    return text.replaceAll(`${this.folder}/`, () => `${this.order.place.folder}/`);
  }

  private resultOf({ stdout, timedOut, missed: _, ...result }: CommandResult): Result {
    const { redact } = this.order.host;
    const printed = stdout.trimEnd();
    return {
      ...result,
      id: digest(randomUUID()),
      command: redact(result.command),
      output: this.asInAnySlot(result.output),
      trouble: timedOut ? "timeout" : lacksProgram(result.exitCode, result.output) ? "missing" : null,
      lastLine: redact(printed.slice(printed.lastIndexOf("\n") + 1)).slice(-1000),
      report: null,
    };
  }
}

const testTimeout = anyEcosystem("testTimeout");

/** Of its own time, or of that which its runner gives one test. */
const ranOutOfTime = ({ trouble, exitCode, output }: Result): boolean =>
  trouble === "timeout" || (exitCode !== 0 && testTimeout.test(output));

/** By the repository's folder for checks. */
const slotsOf = new Map<string, Slots>();

/** Runs a command as soon as a slot is free, and beside others where that cannot change its result. */
export async function runInSlot(order: Order): Promise<Result> {
  const { host, job, place, command, live, signal } = order;
  if (order.reinstall) await writeFile(join(place.folder, "reinstall"), randomUUID());

  // A metric may be a time.
  const measures = command === job.checks.metric?.command;
  const attempt = async (network: OwnNetwork | null, alone = measures): Promise<Attempt> => {
    const request = { rank: place.rank, takesTurn: !network, alone, signal };
    const slots = slotsOf.get(place.folder) ?? new Slots(checksAtOnce(host));
    slotsOf.set(place.folder, slots);
    const run = async (slot: Slot): Promise<Attempt & Slot> => {
      const observe = (): Promise<Attempt> => live.inSlot(() => new SlotRun(order, slot.index, network).observe());
      return { ...(await (network ? observe() : inTurn(job.workspace.repo, signal, observe))), ...slot };
    };
    const { crowded, ...made } = await slots.use(request, run).finally(() => {
      if (slotsOf.get(place.folder)?.isIdle) slotsOf.delete(place.folder);
    });
    // Its neighbours may be what slowed it. A probe's own limit leaves room for them.
    const wasSlowed = crowded && !!made.result && ranOutOfTime(made.result) && order.seconds === undefined;
    return wasSlowed ? attempt(network, true) : made;
  };
  const shared = async (): Promise<Result> => (await attempt(null)).result as Result;
  if (command === null) return shared();
  const project = digest(place.folder, place.conditions);
  return runWhereItCan({ project, command, isSuite: command === job.checks.test, apart: attempt, inTurn: shared });
}
