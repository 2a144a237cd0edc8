import type { CheckingJob } from "@/lib/model/checking";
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
import { type ChangedFile, changedFiles, type Read, withHelpers } from "@/lib/oracle/changes/sources";
import { edited } from "@/lib/oracle/languages/syntax";
import type { Case, Comparison, Execution, Sources, TreeName } from "@/lib/oracle/rows/row";
import { editTree, linkTo, listProject, readDiff, readFiles, treeOf, withText } from "@/server/execution/git/trees";
import type { Checker } from "./checker";
import type { Target } from "./checkout";
import { parse } from "./parser";

const RENAMED_PERCENT = 40;

interface Sides {
  base: string;
  candidate: string;
  cardKey: string | null;
  ownCheck: string | null;
  /** Whether new tests may reach the base's source by its new names. For a task, the new name may be the point. */
  followRenames?: boolean;
  /** Parses the changed files. Without it, no helper and no test inside source is known. */
  filesOf?(diff: Diff): Promise<ChangedFile[]>;
}

/** One side's source with the other's test files. Links let those tests find source that was renamed. */
async function swapTests(
  job: CheckingJob,
  { diff, files }: { diff: Diff; files: ChangedFile[] },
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
  const inline = files.flatMap(({ path, before, after }) => {
    const [own, donor] = onBase ? [before, after] : [after, before];
    const swaps = own && donor && !isTest(path) && own.language.tests.inline?.swap(own.root, donor.root);
    return swaps && swaps.length > 0 ? [[own.path, edited(own.text, swaps)]] : [];
  });
  return withTexts(job, { ...target, tree: await editTree(repo, target.tree, edits) }, Object.fromEntries(inline));
}

async function withTexts(
  { workspace }: CheckingJob,
  target: Target,
  texts: Record<string, string> = {},
): Promise<Target> {
  let { tree } = target;
  for (const [path, text] of Object.entries(texts)) {
    tree = await withText(workspace.gitDir, tree, fromRoot(workspace.folder, path), text);
  }
  return { ...target, tree };
}

export async function compare(
  checker: Checker,
  job: CheckingJob,
  sides: Sides,
): Promise<Comparison & Pick<Case, "scope" | "files">> {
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
  const files = (await sides.filesOf?.(diff)) ?? [];
  const scope = withHelpers(job.scope, files);
  const targets: Partial<Record<TreeName, Target>> = { base, candidate };
  return {
    goal: job.goal,
    cardKey: sides.cardKey,
    checks: job.checks,
    quarantined: job.quarantined,
    ownCheck: sides.ownCheck,
    diff,
    scope,
    files: async () => files,
    async run(tree, command, options) {
      const dependencies = tree === "redWithDependencies" ? dependencyChanges(diff) : [];
      targets[tree] ??= await (tree === "kept"
        ? swapTests({ ...job, scope }, { diff, files }, candidate, true)
        : swapTests({ ...job, scope }, { diff, files }, base, !!sides.followRenames, dependencies));
      return checker.run(await withTexts(job, targets[tree], options?.altered), command, options);
    },
    remember: (execution) => checker.remember(execution),
  };
}

/** Rows quote lines of these, and PostgreSQL cannot store NUL. */
const withoutNul = (texts = new Map<string, string>()): Map<string, string> =>
  new Map([...texts].map(([path, text]) => [path, text.replaceAll("\0", "\uFFFD")]));

/** As `compare`, for rows that read and parse what has changed. */
export async function compareSources(checker: Checker, job: CheckingJob, sides: Sides): Promise<Sources> {
  const { gitDir: repo, folder } = job.workspace;
  const [baseTree, candidateTree] = await Promise.all([
    listProject(repo, sides.base, folder),
    listProject(repo, sides.candidate, folder),
  ]);
  const read: Read = async (paths) => {
    const [before, after] = await readFiles(repo, [baseTree, candidateTree], paths);
    return { before: withoutNul(before), after: withoutNul(after) };
  };
  const filesOf = (diff: Diff): Promise<ChangedFile[]> => changedFiles(diff, { read, parse }, job.scope);
  return { ...(await compare(checker, job, { ...sides, filesOf })), baseFiles: [...baseTree.keys()], read };
}

/** For many cards that ask for the same runs: even a look in the checker's cache reads files. */
export function runningOnce<Compared extends Comparison>(work: Compared): Compared {
  const runs = new Map<string, Promise<Execution>>();
  return {
    ...work,
    run(...asked: Parameters<Comparison["run"]>) {
      const key = JSON.stringify(asked);
      const run = runs.get(key) ?? work.run(...asked);
      runs.set(key, run);
      return run;
    },
  };
}
