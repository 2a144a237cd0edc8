import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { clipStart } from "@/lib/core/text";
import { timeoutOf } from "@/lib/model/settings";
import type { Execution, RunOptions } from "@/lib/oracle/case";
import { reportOf } from "@/lib/oracle/reports/read";
import { artifactId } from "@/server/base/artifacts";
import { digest } from "@/server/base/digest";
import type { Host } from "@/server/base/host";
import { messageUnlessOutage, unlessOutage } from "@/server/execution/git/outage";
import { keyedQueue } from "@/server/execution/git/queue";
import { hashNamedFiles } from "@/server/execution/sandbox/named-files";
import { Bench, type BenchJob, type Observation } from "./bench";
import { keepNewest, readRecord, writeRecord } from "./cache";
import type { Target } from "./checkout";

const RESULTS_KEPT = 1000;

interface SessionJob extends BenchJob {
  /** Null where there is no goal yet, and so nowhere to keep whole outputs. */
  goal: string | null;
  rerun?: boolean;
}

interface Result extends Observation {
  id: string;
}

/** One job's use of a repository's bench. No tree and command runs twice, in this job or across jobs. */
export class Session {
  private readonly seen = new Map<string, { result: Result; cached: boolean; fresh?: boolean }>();
  private readonly sources = new WeakMap<Execution, { path: string; result: Result }>();

  constructor(
    private readonly host: Host,
    private readonly job: SessionJob,
    private readonly bench: Bench,
  ) {}

  /** With a null command, only set-up runs. */
  async run(
    target: Target,
    command: string | null,
    { again = false, fresh = false, hidden = false }: RunOptions = {},
  ): Promise<Execution> {
    const { checks, rerun } = this.job;
    const report = reportOf(checks, command);
    const key = digest(
      this.bench.conditions,
      target.tree,
      command,
      report?.format,
      report?.path,
      timeoutOf(checks),
      again,
      hidden,
      // Or a pass that a changed script gave would outlive the change.
      [checks.setup, command].map((text) => hashNamedFiles(text ?? "", { ...this.job, hidden })),
    );
    const path = join(this.bench.folder, "results", key);

    let known = this.seen.get(key);
    if (!known || (fresh && !known.fresh)) {
      const stored = rerun || fresh ? null : await readRecord<Result>(path);
      // A person's second look starts from a new installation too.
      const reinstall = fresh || (!!rerun && this.seen.size === 0);
      const result = stored ?? {
        ...(await this.bench.observe(target, command, { reinstall, hidden })),
        id: digest(randomUUID()),
      };
      if (!stored && !result.trouble && result.exitCode !== null) await writeRecord(path, result);
      known = { result, cached: stored !== null, fresh };
      this.seen.set(key, known);
    }
    const { id, output, trouble, lastLine, report: tests, ...facts } = known.result;
    const artifact = await this.keepOutput(known.result, hidden);
    const run = {
      ...facts,
      side: target.side,
      commit: target.commit,
      cached: known.cached,
      output: clipStart(output, 2000),
      artifact,
    };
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
}

const oneAtATime = keyedQueue();

/** One repository's checks run one at a time. A job that is aborted while it waits does not wait on. */
export function inSession<Value>(
  host: Host,
  job: SessionJob,
  signal: AbortSignal,
  task: (session: Session) => Promise<Value>,
): Promise<Value> {
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    const giveUp = (): void => reject(signal.reason);
    signal.addEventListener("abort", giveUp, { once: true });
    oneAtATime(job.workspace.gitDir, async () => {
      signal.removeEventListener("abort", giveUp);
      signal.throwIfAborted();
      return unlessOutage(host, job.workspace, async () => {
        const bench = await Bench.open(host, job, signal);
        await keepNewest(join(bench.folder, "results"), RESULTS_KEPT);
        return task(new Session(host, job, bench));
      });
    }).then(resolve, reject);
  });
}

export const causeOf = (host: Host, error: unknown): string => host.redact(messageUnlessOutage(error));
