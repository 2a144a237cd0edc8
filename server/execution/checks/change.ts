import { shortCommit } from "@/lib/core/text";
import { type Phrase, say } from "@/lib/messages/message";
import type { ChangeJob, CheckingJob, Conflict, PreparedChange } from "@/lib/model/checking";
import type { Replayed } from "@/lib/model/state";
import type { Row } from "@/lib/model/verdict";
import { judgeHealth } from "@/lib/oracle/judge";
import type { Host } from "@/server/base/host";
import {
  changedPaths,
  commitsBeyond,
  commitTree,
  contains,
  type Merge,
  mergeTrees,
  transplant,
  without,
} from "@/server/execution/git/commits";
import { fields, git } from "@/server/execution/git/git";
import { keptRef, writeRefs } from "@/server/execution/git/refs";
import { treeOf } from "@/server/execution/git/trees";
import { commitAsUser } from "@/server/execution/git/user-repository";
import { causeOf, withChecker } from "./checker";
import { compare } from "./comparison";

const MENTIONS_READ = 100;

type Made = Omit<PreparedChange, "files"> | Conflict;

/** Puts Loopboard's own commits, and no other, on the user's new history. */
async function replay(
  { workspace, tip, unmerged }: ChangeJob,
  head: string,
  beyond: Map<string, string[]>,
  absorbed: string[],
): Promise<{ candidate: string; replayed: Replayed[] }> {
  const repo = workspace.gitDir;
  const replayed: Replayed[] = [];
  let candidate = head;
  await writeRefs(repo, [[keptRef(workspace, "former", tip), tip]]);
  for (const own of unmerged) {
    const [parent, mergedIn] = beyond.get(own.commit) ?? [];
    // A merge brought only commits of the user's.
    if (!parent || mergedIn) continue;
    if (absorbed.includes(own.commit)) {
      replayed.push({ ...own, to: null });
      continue;
    }
    const { tree, conflicts } = await transplant(repo, parent, own.commit, candidate);
    if (conflicts.length > 0) {
      const work = await commitTree(repo, await treeOf(repo, own.commit), [parent], `The change of ${own.commit}`);
      await writeRefs(repo, [[keptRef(workspace, "former", work), work]]);
      replayed.push({ ...own, to: null, conflict: { files: conflicts, work } });
    } else if (tree === (await treeOf(repo, candidate))) replayed.push({ ...own, to: null });
    else {
      const [date = "", message = ""] = (await git(repo, ["log", "-1", "--format=%aI%x00%B", own.commit])).split("\0");
      const author = { GIT_AUTHOR_DATE: date };
      candidate = await commitAsUser(workspace, { tree, parents: [candidate], message: message.trim(), author });
      replayed.push({ ...own, to: candidate });
    }
  }
  return { candidate, replayed };
}

/**
 * Loopboard's commits that the user's branch has gained under other ids, by an amendment, a cherry-pick or a squash.
 * Merging such a commit again would bring back whatever they have taken out of it since.
 */
async function absorbedBy({ goal, workspace, tip, unmerged }: ChangeJob, head: string): Promise<string[]> {
  const repo = workspace.gitDir;
  const own = unmerged.filter(({ card }) => card);
  if (own.length === 0) return [];
  const read = async (...revisions: string[]): Promise<string[][]> =>
    fields(await git(repo, ["log", "-z", "--format=%H %at %B", ...revisions])).map(
      (row) => /^(\S+) (\S+) (.*)$/s.exec(row)?.slice(1) ?? [],
    );
  const theirs = await read("-F", `--grep=${goal}-`, `-n${MENTIONS_READ}`, head, `^${tip}`);
  if (theirs.length === 0) return [];
  const dates = new Map(
    (await read("--no-walk", ...own.map(({ commit }) => commit))).map(([commit, date]) => [commit, date]),
  );
  const absorbed: string[] = [];
  for (const [at, { commit, card }] of [...own.entries()].reverse()) {
    for (const [mention = "", date, message = ""] of theirs) {
      if (!new RegExp(`\\b${card}\\b`).test(message)) continue;
      if (date === dates.get(commit)) absorbed.push(commit);
      const { tree, conflicts } = await mergeTrees(repo, mention, commit);
      if (conflicts.length === 0 && tree === (await treeOf(repo, mention)))
        return [...absorbed, ...own.slice(0, at + 1).map((earlier) => earlier.commit)];
    }
  }
  return absorbed;
}

async function sync(job: ChangeJob, head: string): Promise<Made> {
  const { workspace, tip, unmerged } = job;
  const repo = workspace.gitDir;
  const beyond = await commitsBeyond(repo, tip, head);
  const merged = unmerged.flatMap(({ commit }) => (beyond.has(commit) ? [] : commit));
  // The goal's branch has commits of the user's that their own has lost, so they have rewritten it.
  const isRewritten = beyond.size > unmerged.length - merged.length;
  if (beyond.size === 0) return { candidate: head, merged };
  const absorbed = (await absorbedBy(job, head)).filter((commit) => beyond.has(commit));
  if (isRewritten || absorbed.length > 0) return { ...(await replay(job, head, beyond, absorbed)), merged };
  if (await contains(repo, tip, head)) return { candidate: tip, merged };
  const { tree, conflicts } = await mergeTrees(repo, tip, head);
  if (conflicts.length > 0) return { conflict: conflicts };
  const message = `Merge ${workspace.baseBranch ?? shortCommit(head)}`;
  return { candidate: await commitAsUser(workspace, { tree, parents: [tip, head], message }), merged };
}

async function onTip({ workspace, tip }: ChangeJob, { tree, conflicts }: Merge, message: string): Promise<Made> {
  if (conflicts.length > 0) return { conflict: conflicts };
  if (tree === (await treeOf(workspace.gitDir, tip))) return { candidate: tip, merged: [] };
  return { candidate: await commitAsUser(workspace, { tree, parents: [tip], message }), merged: [] };
}

async function make(job: ChangeJob): Promise<Made> {
  const { change, workspace, tip } = job;
  if (change.type === "sync") return sync(job, change.commit);
  const trailer = `Loopboard-Card: ${change.card}`;
  if (change.type === "add") {
    const why = "It was held back from the card's commit, and a person let it through.";
    const message = `${change.card}: Add ${change.path.replace(/\s+/g, " ")}\n\n${why}\n\n${trailer}`;
    return onTip(job, await transplant(workspace.gitDir, `${change.commit}^`, change.commit, tip), message);
  }
  const reverts = change.commits.map((commit) => `This reverts commit ${commit}.`).join("\n");
  const message = `Revert ${change.card}\n\n${reverts}\n\n${trailer}`;
  return onTip(job, await without(workspace.gitDir, tip, change.commits), message);
}

/** The commit for a change that a person asked for. The server makes it itself, since only it can sign as the user. */
export async function prepareChange(job: ChangeJob): Promise<PreparedChange | Conflict> {
  const made = await make(job);
  return "conflict" in made
    ? made
    : { ...made, files: await changedPaths(job.workspace.gitDir, job.tip, made.candidate) };
}

export const uncheckedChange = (cause: Phrase): Row[] => [
  { name: "run", status: "inconclusive", detail: say("row.checksCouldNotRun", { cause }), runs: [] },
];

/** The rows inform: a person asked for this change, so it lands even where they cannot run. */
export function checkChange(host: Host, job: CheckingJob & { candidate: string }, signal: AbortSignal): Promise<Row[]> {
  return withChecker(host, job, signal, async (checker) =>
    judgeHealth(
      await compare(checker, job, { base: job.tip, candidate: job.candidate, cardKey: null, ownCheck: null }),
    ),
  ).catch((error) => uncheckedChange(causeOf(host, signal, error)));
}
