import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { clipStart } from "@/lib/core/text";
import type { CheckingJob } from "@/lib/model/checking";
import { timeoutOf } from "@/lib/model/settings";
import { dependencyChanges } from "@/lib/oracle/changes/dependencies";
import {
  type Diff,
  diffFrom,
  type FileChange,
  fromRoot,
  renamedModules,
  testMatcher,
  withLikelyRenames,
} from "@/lib/oracle/changes/diff";
import { reportOf } from "@/lib/oracle/read-report";
import type { Comparison, Execution, RunOptions, TreeName } from "@/lib/oracle/rows/row";
import { artifactId } from "@/server/base/artifacts";
import { digest } from "@/server/base/digest";
import type { Host } from "@/server/base/host";
import { keyedQueue } from "@/server/execution/async";
import { keepNewest, readRecord, writeRecord } from "@/server/execution/files";
import { messageUnlessStorageFault, withStorage } from "@/server/execution/git/storage";
import { editTree, linkTo, readDiff, treeOf, withText } from "@/server/execution/git/trees";
import { hashNamedFiles } from "@/server/execution/sandbox/places";
import { CheckFolder, type CheckFolderJob, type Observation, type Target } from "./check-folder";

const RESULTS_KEPT = 1000;

interface CheckerJob extends CheckFolderJob {
  /** Null where there is no goal yet, and so nowhere to keep whole outputs. */
  goal: string | null;
  rerun?: boolean;
}

interface Result extends Observation {
  id: string;
}

/** Runs one job's commands in a repository's check folder. No tree and command runs twice, in this job or across jobs. */
export class Checker {
  private readonly seen = new Map<string, { result: Result; cached: boolean; fresh?: boolean }>();
  private readonly sources = new WeakMap<Execution, { path: string; result: Result }>();

  constructor(
    private readonly host: Host,
    private readonly job: CheckerJob,
    private readonly folder: CheckFolder,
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
      this.folder.conditions,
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
    const path = join(this.folder.path, "results", key);

    let known = this.seen.get(key);
    if (!known || (fresh && !known.fresh)) {
      const stored = rerun || fresh ? null : await readRecord<Result>(path);
      // A person's second look starts from a new installation too.
      const reinstall = fresh || (!!rerun && this.seen.size === 0);
      const result = stored ?? {
        ...(await this.folder.observe(target, command, { reinstall, hidden })),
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
      return withStorage(host, job.workspace, async () => {
        const folder = await CheckFolder.open(host, job, signal);
        await keepNewest(join(folder.path, "results"), RESULTS_KEPT);
        return task(new Checker(host, job, folder));
      });
    }).then(resolve, reject);
  });
}

export const causeOf = (host: Host, error: unknown): string => host.redact(messageUnlessStorageFault(error));

const RENAMED_PERCENT = 40;

interface Sides {
  base: string;
  candidate: string;
  cardKey: string | null;
  ownCheck: string | null;
  /** Whether new tests may reach the base's source by its new names. For a task, the new name may be the point. */
  followRenames?: boolean;
}

/** One side's source with the other's test files. Links let those tests find source that was renamed. */
async function swapTests(
  job: CheckingJob,
  diff: Diff,
  target: Target,
  link: boolean,
  others: FileChange[] = [],
): Promise<Target> {
  const { gitDir: repo, folder } = job.workspace;
  const isTest = testMatcher(job.scope);
  const onBase = target.side === "base";
  const tests = diff.changes.filter(({ path }) => isTest(path));
  const edits = [...tests, ...others].map(({ path, before, after }) => ({
    path: fromRoot(folder, path),
    entry: onBase ? after : before,
  }));
  for (const rename of link && tests.length > 0 ? renamedModules(diff.renames, isTest) : []) {
    const [from, to] = [fromRoot(folder, rename.from), fromRoot(folder, rename.to)];
    edits.push(await (onBase ? linkTo(repo, to, from) : linkTo(repo, from, to)));
  }
  return { ...target, tree: await editTree(repo, target.tree, edits) };
}

export async function compare(checker: Checker, job: CheckingJob, sides: Sides): Promise<Comparison> {
  const { gitDir: repo, folder } = job.workspace;
  const targetOf = async (side: Target["side"]): Promise<Target> => ({
    side,
    commit: sides[side],
    tree: await treeOf(repo, sides[side]),
  });
  const [base, candidate, found] = await Promise.all([
    targetOf("base"),
    targetOf("candidate"),
    readDiff(repo, sides.base, sides.candidate, RENAMED_PERCENT).then((diff) => diffFrom(folder, diff)),
  ]);
  const diff = { ...found, renames: withLikelyRenames(found, testMatcher(job.scope)) };
  const targets: Partial<Record<TreeName, Target>> = { base, candidate };
  return {
    goal: job.goal,
    cardKey: sides.cardKey,
    checks: job.checks,
    quarantined: job.quarantined,
    ownCheck: sides.ownCheck,
    diff,
    async run(tree, command, options) {
      const dependencies = tree === "redWithDependencies" ? dependencyChanges(diff) : [];
      targets[tree] ??= await (tree === "kept"
        ? swapTests(job, diff, candidate, true)
        : swapTests(job, diff, base, !!sides.followRenames, dependencies));
      const target = targets[tree];
      const { path, text = "" } = options?.altered ?? {};
      const altered = path
        ? { ...target, tree: await withText(repo, target.tree, fromRoot(folder, path), text) }
        : target;
      return checker.run(altered, command, options);
    },
    remember: (execution) => checker.remember(execution),
  };
}
