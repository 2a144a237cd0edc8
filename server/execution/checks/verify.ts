import { clip } from "@/lib/core/text";
import type { VerifyJob, VerifyResult } from "@/lib/oracle/jobs";
import { couldNotJudge, judge } from "@/lib/oracle/judge";
import type { Verdict } from "@/lib/oracle/verdict";
import { artifactId } from "@/server/artifacts/artifacts";
import { tryGit } from "@/server/execution/git/git";
import { unlessOutage } from "@/server/execution/git/outage";
import type { Host } from "@/server/host";
import { squash } from "./candidate";
import { compare } from "./comparison";
import { causeOf, inSession, type Session } from "./session";
import { listTree, readFiles } from "./trees";

const DIFF_CHARS = 2_000_000;

async function keepDiff(host: Host, job: VerifyJob, base: string, candidate: string): Promise<string | null> {
  const { stdout } = await tryGit(job.workspace.gitDir, ["diff-tree", "-p", "-M", base, candidate]);
  if (!stdout) return null;
  const id = artifactId(job.goal, "check");
  host.artifacts.append(id, `${clip(host.redact(stdout), DIFF_CHARS)}\n`);
  return id;
}

async function judgeCandidate(host: Host, session: Session, job: VerifyJob, candidate: string): Promise<Verdict> {
  const { card, scope } = job;
  const repo = job.workspace.gitDir;
  const base = job.since ?? job.tip;
  const [comparison, baseTree, candidateTree, diffArtifact] = await Promise.all([
    compare(session, job, {
      base,
      candidate,
      cardKey: card.key,
      ownCheck: card.check,
      followRenames: card.kind === "fix",
    }),
    listTree(repo, base),
    listTree(repo, candidate),
    keepDiff(host, job, base, candidate),
  ]);
  const judgment = await judge({
    ...comparison,
    card,
    scope,
    baseFiles: [...baseTree.keys()],
    async read(side, paths) {
      const texts = await readFiles(repo, side === "base" ? baseTree : candidateTree, paths);
      // Rows quote lines of these, and PostgreSQL cannot store NUL.
      return new Map([...texts].map(([path, text]) => [path, text.replaceAll("\0", "\uFFFD")]));
    },
  });
  const rows = judgment.rows.map((row) => ({ ...row, detail: host.redact(row.detail) }));
  const files = comparison.diff.changes.map(({ path }) => path).sort();
  return { ...judgment, summary: host.redact(judgment.summary), rows, base, candidate, files, diffArtifact };
}

/** Merges a card's work onto the tip and judges that commit. Rejects only when aborted, or in an outage. */
export async function verify(host: Host, job: VerifyJob, signal: AbortSignal): Promise<VerifyResult> {
  try {
    const candidate = await unlessOutage(host, job.workspace, () => squash(job));
    if (typeof candidate !== "string") return candidate;
    return { verdict: await inSession(host, job, signal, (session) => judgeCandidate(host, session, job, candidate)) };
  } catch (error) {
    signal.throwIfAborted();
    const judgment = couldNotJudge(job.card.kind, causeOf(host, error));
    return { verdict: { ...judgment, base: job.since ?? job.tip, candidate: null, files: [], diffArtifact: null } };
  }
}
