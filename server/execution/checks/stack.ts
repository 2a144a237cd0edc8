import { redactDeep } from "@/lib/core/redact";
import type { Stacking } from "@/lib/decisions/landing/queue";
import { failedStack, type Stackable, type StackCheck, type StackJob, type StackResult } from "@/lib/model/checking";
import type { HeldBack } from "@/lib/model/held-back";
import { fromFolder } from "@/lib/oracle/changes/diff";
import { judgeStack } from "@/lib/oracle/shared-rows";
import type { Host } from "@/server/base/host";
import { changedPaths } from "@/server/execution/git/commits";
import { withStorage } from "@/server/execution/git/storage";
import { sandboxAvailability } from "@/server/execution/sandbox/availability";
import { makeCandidate } from "./candidate";
import { causeOf, withChecker } from "./checker";
import { compareSources, runningOnce } from "./comparison";

const asSet = (items: string[]): string => items.toSorted().join("\0");
const placesOf = (held: HeldBack[] = []): string => asSet(held.map(({ path, why }) => `${why} ${path}`));

/** The card's commit on `parent`. Null where it conflicts, or is no longer the change that its own rows saw. */
async function commitOn(
  host: Host,
  job: Stacking["stack"],
  parent: string,
  { work, verdict }: Stackable,
): Promise<string | null> {
  if (verdict.files.length === 0) return null;
  if (verdict.base === parent) return verdict.candidate;
  const made = await makeCandidate(host, { workspace: job.workspace, tip: parent, card: { merges: null } }, work);
  if ("conflict" in made || placesOf(made.heldBack) !== placesOf(verdict.heldBack)) return null;
  const files = await changedPaths(job.workspace.gitDir, parent, made.commit);
  return asSet(files) === asSet(verdict.files) ? made.commit : null;
}

/** A card that does not fit on the others is left for a later stack, since they may yet fail. */
async function stackUp(host: Host, { stack, members }: Stacking, signal: AbortSignal): Promise<StackResult["commits"]> {
  const commits: StackResult["commits"] = [];
  for (const member of members) {
    signal.throwIfAborted();
    const parent = commits.at(-1)?.commit ?? stack.tip;
    const commit = await withStorage(host, stack.workspace, () => commitOn(host, stack, parent, member)).catch(
      // Its own verdict will name the cause.
      (error) => void causeOf(host, signal, error),
    );
    if (commit) commits.push({ id: member.id, commit });
    else if (commits.length === 0) break;
  }
  return commits;
}

/** The server's part: it makes the commits, and has the top one checked. */
export async function verifyStack(
  host: Host,
  stacking: Stacking,
  { signal, checkIt }: { signal: AbortSignal; checkIt(job: StackJob): Promise<StackCheck> },
): Promise<StackResult> {
  const commits = await stackUp(host, stacking, signal);
  const candidate = commits.at(-1)?.commit;
  const cards = stacking.members.flatMap(({ id, claim }) => (commits.some((made) => made.id === id) ? claim : []));
  return { commits, check: candidate ? await checkIt({ ...stacking.stack, candidate, cards }) : failedStack };
}

/** Runs the goal's checks on the top of a stack, on any machine. Rejects only when aborted, or on a storage fault. */
export async function checkStack(host: Host, job: StackJob, signal: AbortSignal): Promise<StackCheck> {
  const sandboxed = (await sandboxAvailability()).state === "on";
  const sides = { base: job.tip, candidate: job.candidate, cardKey: null, ownCheck: null };
  const inFolder = (path: string): string => fromFolder(job.workspace.folder, path);
  const stacked = job.cards.map((card) => ({ ...card, files: card.files.map(inFolder) }));
  const cards = await withChecker(host, job, signal, async (checker) =>
    judgeStack(runningOnce(await compareSources(checker, job, sides)), stacked),
  ).catch((error) => void causeOf(host, signal, error));
  if (!cards) return failedStack;
  const redacted = cards.map(({ rows, limits }) => ({
    rows: rows.map((row) => ({ ...row, detail: redactDeep(row.detail, host.redact) })),
    limits,
  }));
  return { cards: redacted, sandboxed };
}
