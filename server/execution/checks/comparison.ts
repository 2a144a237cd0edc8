import type { Comparison, TreeName } from "@/lib/oracle/case";
import { dependencyChanges } from "@/lib/oracle/dependencies";
import { type Diff, type FileChange, renamedModules } from "@/lib/oracle/diff";
import type { CheckingJob } from "@/lib/oracle/jobs";
import { testMatcher } from "@/lib/oracle/paths";
import { treeOf } from "@/server/execution/git/commits";
import type { Target } from "./checkout";
import type { Session } from "./session";
import { editTree, linkTo, readDiff, withText } from "./trees";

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
  const repo = job.workspace.gitDir;
  const isTest = testMatcher(job.scope);
  const onBase = target.side === "base";
  const tests = diff.changes.filter(({ path }) => isTest(path));
  const edits = [...tests, ...others].map(({ path, before, after }) => ({ path, entry: onBase ? after : before }));
  for (const { from, to } of link && tests.length > 0 ? renamedModules(diff.renames, isTest) : []) {
    edits.push(await (onBase ? linkTo(repo, to, from) : linkTo(repo, from, to)));
  }
  return { ...target, tree: await editTree(repo, target.tree, edits) };
}

export async function compare(session: Session, job: CheckingJob, sides: Sides): Promise<Comparison> {
  const repo = job.workspace.gitDir;
  const targetOf = async (side: Target["side"]): Promise<Target> => ({
    side,
    commit: sides[side],
    tree: await treeOf(repo, sides[side]),
  });
  const [base, candidate, diff] = await Promise.all([
    targetOf("base"),
    targetOf("candidate"),
    readDiff(repo, sides.base, sides.candidate, testMatcher(job.scope)),
  ]);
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
      const altered = path ? { ...target, tree: await withText(repo, target.tree, path, text) } : target;
      return session.run(altered, command, options);
    },
    remember: (execution) => session.remember(execution),
  };
}
