import type { RaceJob, RaceResult } from "@/lib/model/checking";
import { fromFolder, testMatcher } from "@/lib/oracle/changes/diff";
import { type Finalist, standingsOf } from "@/lib/oracle/race";
import type { Host } from "@/server/base/host";
import { diffBetween } from "@/server/execution/delivery/diff";
import { commitTree, transplant } from "@/server/execution/git/commits";
import { type Checker, causeOf, withChecker } from "./checker";
import { compareSources } from "./comparison";

type Entry = RaceJob["entries"][number];

/** Entries may have been checked on different tips, whose other cards' tests would set them apart. */
async function onOneTip({ workspace: { gitDir: repo }, tip, entries }: RaceJob): Promise<Entry[]> {
  if (new Set(entries.map(({ base }) => base)).size === 1) return entries;
  const moved: Entry[] = [];
  for (const entry of entries) {
    const { tree, conflicts } = await transplant(repo, entry.base, entry.candidate, tip);
    if (conflicts.length > 0) return entries;
    moved.push({ ...entry, base: tip, candidate: await commitTree(repo, tree, [tip], entry.key) });
  }
  return moved;
}

async function finalistsOf(checker: Checker, job: RaceJob): Promise<Finalist[]> {
  const { gitDir: repo, folder } = job.workspace;
  const entries = await onOneTip(job);
  const finalists: Finalist[] = [];
  for (const { key, base, candidate, provingTests } of entries) {
    const sides = { base, candidate, cardKey: key, ownCheck: job.check };
    const work = await compareSources(checker, job, sides);
    const isTest = testMatcher(work.scope);
    const source = (await diffBetween(repo, base, candidate)).files.filter(
      ({ path }) => !isTest(fromFolder(folder, path)),
    );
    const lines = source.reduce((sum, { added, removed }) => sum + added + removed, 0);
    const over: Finalist["over"] = (other) =>
      compareSources(checker, job, {
        ...sides,
        base: entries.find((entry) => entry.key === other.key)?.candidate ?? base,
      });
    finalists.push({ key, provingTests, lines, work, over });
  }
  return finalists;
}

/** Rejects only when aborted, or on a storage fault. */
export async function compareEntries(host: Host, job: RaceJob, signal: AbortSignal): Promise<RaceResult> {
  try {
    return {
      standings: await withChecker(host, job, signal, async (checker) => standingsOf(await finalistsOf(checker, job))),
    };
  } catch (error) {
    return { error: causeOf(host, signal, error) };
  }
}
