import { redactDeep } from "@/lib/core/redact";
import { clip } from "@/lib/core/text";
import { type Phrase, say } from "@/lib/messages/message";
import type { CandidateInput, RefreshedProof, RefreshJob, VerifyJob, VerifyResult } from "@/lib/model/checking";
import type { Verdict } from "@/lib/model/verdict";
import { fromRoot, withPlacesFrom } from "@/lib/oracle/changes/diff";
import { withExamination } from "@/lib/oracle/examined";
import { judgeFreshness } from "@/lib/oracle/freshness";
import { couldNotJudge, judge } from "@/lib/oracle/judge";
import { judgeOwnRows } from "@/lib/oracle/own-rows";
import type { Work } from "@/lib/oracle/rows/row";
import { artifactId } from "@/server/base/artifacts";
import type { Host } from "@/server/base/host";
import { tryGit } from "@/server/execution/git/git";
import { withStorage } from "@/server/execution/git/storage";
import { makeCandidate } from "./candidate";
import { type Checker, causeOf, withChecker } from "./checker";
import { compare, compareSources, runningOnce } from "./comparison";
import { jobIfReopened } from "./reopened";

const DIFF_CHARS = 2_000_000;

/** It is not redacted, since a person has to see what they approve. A new secret has been held back by now. */
async function keepDiff(host: Host, job: VerifyJob): Promise<string | null> {
  const { stdout } = await tryGit(job.workspace.gitDir, ["diff-tree", "-p", "-M", job.since ?? job.tip, job.candidate]);
  if (!stdout) return null;
  const id = artifactId(job.goal, "check");
  host.artifacts.append(id, `${clip(stdout, DIFF_CHARS)}\n`);
  return id;
}

async function judgeCandidate(host: Host, checker: Checker, job: VerifyJob): Promise<Verdict> {
  const { card, candidate, heldBack } = job;
  const { folder } = job.workspace;
  const base = job.since ?? job.tip;
  const sides = { base, candidate, cardKey: card.key, ownCheck: card.check, followRenames: card.kind === "fix" };
  const comparison = await compareSources(checker, job, sides);
  const work: Work = {
    ...comparison,
    card: { ...card, rootCause: card.rootCause && withPlacesFrom(folder, card.rootCause) },
    heldBack,
    isRushed: job.isRushed,
  };
  const own = job.willStack ? await judgeOwnRows(work) : null;
  const examined = own && (await withExamination(own, work, job.examination));
  const judgment =
    examined?.outcome === "passed" ? examined : await withExamination(await judge(work), work, job.examination);
  const rows = judgment.rows.map((row) => ({ ...row, detail: redactDeep(row.detail, host.redact) }));
  const files = comparison.diff.changes.map(({ path }) => fromRoot(folder, path)).sort();
  const summary = redactDeep(judgment.summary, host.redact);
  const survivors = judgment.survivors?.map((one) => ({ ...one, path: fromRoot(folder, one.path) }));
  return { ...judgment, ...(survivors && { survivors }), summary, rows, base, candidate, files, diffArtifact: null };
}

function unjudged(job: Omit<VerifyJob, "candidate">, cause: Phrase): { verdict: Verdict } {
  const judgment = couldNotJudge(job.card.kind, cause);
  return { verdict: { ...judgment, base: job.since ?? job.tip, candidate: null, files: [], diffArtifact: null } };
}

/** Judges a candidate, on any machine. Rejects only when aborted, or on a storage fault. */
export async function verify(host: Host, job: VerifyJob, signal: AbortSignal): Promise<{ verdict: Verdict }> {
  try {
    return { verdict: await withChecker(host, job, signal, (checker) => judgeCandidate(host, checker, job)) };
  } catch (error) {
    return unjudged(job, causeOf(host, signal, error));
  }
}

/** The server's part: it makes the candidate, has it judged, and keeps its diff. Rejects as `verify` does. */
export async function verifyWork(
  host: Host,
  terms: Omit<VerifyJob, "candidate">,
  work: CandidateInput,
  { signal, judgeIt }: { signal: AbortSignal; judgeIt(job: VerifyJob): Promise<{ verdict: Verdict }> },
): Promise<VerifyResult> {
  try {
    const made = await withStorage(host, terms.workspace, () => makeCandidate(host, terms, work));
    if ("conflict" in made) return made;
    const onTip = { ...terms, candidate: made.commit, heldBack: [...made.heldBack, ...terms.heldBack] };
    const job = await jobIfReopened(onTip, work.landed, judgeIt);
    const [{ verdict }, diffArtifact] = await Promise.all([judgeIt(job), keepDiff(host, job)]);
    return { verdict: { ...verdict, diffArtifact, ...(made.heldBack.length > 0 && { heldBack: made.heldBack }) } };
  } catch (error) {
    // A check that no machine could finish says nothing about the work.
    return unjudged(terms, causeOf(host, signal, error));
  }
}

export const unrefreshed = (cards: RefreshJob["cards"], cause: Phrase): RefreshedProof[] =>
  cards.map(({ key }) => ({ key, status: "stale", detail: say("row.checksCouldNotRun", { cause }), rows: [] }));

/** The cards share one checker, so each of the goal's checks runs once on the tip. Rejects only when aborted, or on a storage fault. */
export async function refreshProof(host: Host, job: RefreshJob, signal: AbortSignal): Promise<RefreshedProof[]> {
  const refreshed: RefreshedProof[] = [];
  try {
    await withChecker(host, job, signal, async (checker) => {
      // What failed when the last of them landed is an old failure for all.
      const base = job.cards.at(-1)?.landedCommit ?? job.tip;
      const work = runningOnce(
        await compare(checker, job, { base, candidate: job.tip, cardKey: null, ownCheck: null }),
      );
      for (const card of job.cards.slice(refreshed.length)) refreshed.push(await judgeFreshness(work, card));
    });
  } catch (error) {
    refreshed.push(...unrefreshed(job.cards.slice(refreshed.length), causeOf(host, signal, error)));
  }
  return refreshed;
}
