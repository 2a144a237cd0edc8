import { statSync } from "node:fs";
import { mkdir, realpath } from "node:fs/promises";
import { join } from "node:path";
import { redactDeep } from "@/lib/core/redact";
import { clipStart } from "@/lib/core/text";
import type { Phrase } from "@/lib/messages/message";
import type { CheckingJob } from "@/lib/model/checking";
import type { Hashes } from "@/lib/model/sandbox";
import { timeoutOf, type Workspace } from "@/lib/model/settings";
import { reportOf } from "@/lib/oracle/read-report";
import { metBusyPort } from "@/lib/oracle/rows/must-pass";
import type { Execution, RunOptions } from "@/lib/oracle/rows/row";
import { artifactId } from "@/server/base/artifacts";
import { digest } from "@/server/base/digest";
import type { Host } from "@/server/base/host";
import { keyedQueue } from "@/server/execution/async";
import { keepNewest, readRecord, writeRecord } from "@/server/execution/files";
import { filesToCopy } from "@/server/execution/folders/indexed-folder";
import { type Refs, readRefs } from "@/server/execution/git/refs";
import { phraseUnlessStorageFault, withStorage } from "@/server/execution/git/storage";
import { sandboxAvailability } from "@/server/execution/sandbox/availability";
import { hashNamedFiles } from "@/server/execution/sandbox/places";
import type { Target } from "./checkout";
import { LiveRun } from "./live-run";
import { type Order, type Place, type Result, runInSlot } from "./run";
import { SharedWork } from "./shared-work";

const RESULTS_KEPT = 1000;

interface CheckerJob extends Pick<CheckingJob, "workspace" | "tip" | "checks" | "policy"> {
  /** Null where there is no goal yet, and so nowhere to keep whole outputs. */
  goal: string | null;
  rerun?: boolean;
}

interface Known {
  result: Result;
  /** It was on the disk before it was asked for. */
  stored: boolean;
}

/** Whether a result says something of its tree alone, and so may be cached. */
const lasts = ({ trouble, exitCode, output }: Result): boolean =>
  !trouble && exitCode !== null && !metBusyPort(exitCode, output);

/** Holds a repository's checkouts for checks, their results and what set-up installed. */
export const checksPath = (host: Host, workspace: Workspace): string =>
  join(host.workDir, "checks", digest(workspace.gitDir));

async function placeFor(host: Host, { workspace, tip, checks, policy }: CheckerJob): Promise<Place> {
  const rank = performance.now();
  await mkdir(checksPath(host, workspace), { recursive: true });
  const folder = await realpath(checksPath(host, workspace));
  await keepNewest(join(folder, "results"), RESULTS_KEPT);
  const copied = await filesToCopy(workspace, tip);
  const versions = copied.map((file) => statSync(join(workspace.checkout ?? "", file)).ctimeMs);
  const machine = [process.version, process.env.PATH, [(await sandboxAvailability()).state, policy.read, policy.write]];
  const conditions = digest(checks.setup, workspace.folder, copied, versions, ...machine);
  let tags: Refs | undefined;
  const readTags = async (): Promise<Refs> => {
    tags ??= await readRefs(workspace.gitDir, ["refs/tags"]);
    return tags;
  };
  return { folder, copied, conditions, rank, tags: readTags };
}

const underway = new SharedWork<Known, LiveRun>();
const writingOutput = keyedQueue();

/** Runs one job's commands, several at once if it asks. No tree and command runs twice, in this job or across jobs. */
export class Checker {
  private readonly seen = new Map<string, Known & { cached: boolean; fresh: boolean }>();
  private readonly sources = new WeakMap<Execution, { path: string; result: Result }>();
  private hasRun = false;

  constructor(
    private readonly host: Host,
    private readonly job: CheckerJob,
    private readonly signal: AbortSignal,
    private readonly place: Place,
  ) {}

  /** With a null command, only set-up runs. */
  async run(target: Target, command: string | null, options: RunOptions = {}): Promise<Execution> {
    const { again = false, fresh = false, hidden = false, seconds } = options;
    const { host, job, place } = this;
    const { checks, rerun } = job;
    const report = options.narrowed ? checks.report : reportOf(checks, command);
    // Or a pass that a changed script gave would outlive the change.
    const hashNamed = (): Hashes[] =>
      [checks.setup, command].map((text) => hashNamedFiles(text ?? "", { ...job, hidden }));
    const named = hashNamed();
    const terms = [command, report?.format, report?.path, timeoutOf(checks), again, hidden, named];
    const path = join(place.folder, "results", digest(place.conditions, target.tree, ...terms));

    const isInDoubt = ({ result, stored }: Known): boolean =>
      stored && !!options.confirmed && result.exitCode !== 0 && !result.confirmed;
    const find = async (reinstall: boolean, live: LiveRun, signal: AbortSignal): Promise<Known> => {
      const earlier = rerun || fresh ? null : await readRecord<Result>(path);
      if (earlier && !isInDoubt({ result: earlier, stored: true })) return { result: earlier, stored: true };
      const purpose = hidden ? "hidden" : "check";
      const result = await runInSlot({
        host,
        job,
        place,
        target,
        command,
        purpose,
        report,
        seconds,
        reinstall,
        live,
        signal,
      });
      if (earlier) result.confirmed = true;
      // It may have waited long for its slot.
      if (lasts(result) && digest(hashNamed()) === digest(named)) await writeRecord(path, result);
      return { result, stored: false };
    };

    let known = this.seen.get(path);
    while (!known || (fresh && !known.fresh) || isInDoubt(known)) {
      // A person's second look starts from a new installation too, and takes nobody else's run for its own.
      const reinstall = fresh || (!!rerun && !this.hasRun);
      this.hasRun = true;
      const key = digest(path, fresh, seconds, rerun && place.rank);
      const { shown, joined, ...work } = underway.get(key, this.signal, (signal) => {
        const live = new LiveRun(host, { command: command ?? checks.setup ?? "", side: target.side, hidden });
        return { value: find(reinstall, live, signal), shown: live };
      });
      const value = await (host.progress?.follow(shown.progress, work.value) ?? work.value);
      known = { ...value, cached: value.stored || (joined && lasts(value.result)), fresh };
      this.seen.set(path, known);
    }
    const { id, output, trouble, lastLine, report: tests, confirmed: _, ...facts } = known.result;
    const [{ side, commit }, artifact] = [target, await this.keepOutput(known.result, hidden)];
    const run = { ...facts, side, commit, cached: known.cached, output: clipStart(output, 2000), artifact };
    const execution = { run, ok: facts.exitCode === 0 && !trouble, trouble, output, lastLine, report: tests };
    this.sources.set(execution, { path, result: known.result });
    return execution;
  }

  /** Lends a checkout of the tree, with the machine's network. Where set-up fails it does not, and returns the output. */
  async inCheckout(target: Target, shownAs: string, use: Order["use"]): Promise<string> {
    const { host, job, place, signal } = this;
    const live = new LiveRun(host, { command: shownAs, side: target.side, hidden: false });
    const order = { host, job, place, target, signal, use, live, command: null, reinstall: false };
    const running = runInSlot({ ...order, purpose: "check" });
    return (await (host.progress?.follow(live.progress, running) ?? running)).output;
  }

  async remember(execution: Execution): Promise<void> {
    const source = this.sources.get(execution);
    if (source) await writeRecord(source.path, source.result);
  }

  private async keepOutput({ id, command, output }: Result, hidden: boolean): Promise<string | null> {
    const { goal } = this.job;
    if (!goal) return null;
    const { artifacts } = this.host;
    const artifact = artifactId(goal, hidden ? "private" : "check", id);
    // Jobs that shared the run get here together.
    await writingOutput(goal, () =>
      artifacts.read(artifact, 0, 0).then(
        () => {},
        () => artifacts.append(artifact, `$ ${command}\n${output}`),
      ),
    );
    return artifact;
  }
}

/** Jobs of one repository may run at once: each of their commands waits for a slot by itself. */
export async function withChecker<Value>(
  host: Host,
  job: CheckerJob,
  signal: AbortSignal,
  task: (checker: Checker) => Promise<Value>,
): Promise<Value> {
  signal.throwIfAborted();
  return withStorage(host, job.workspace, async () => task(new Checker(host, job, signal, await placeFor(host, job))));
}

/** Turns a failure into its cause, for the record. A job that was aborted, or met a storage fault, has none. */
export function causeOf(host: Host, signal: AbortSignal, error: unknown): Phrase {
  signal.throwIfAborted();
  return redactDeep(phraseUnlessStorageFault(error), host.redact);
}
