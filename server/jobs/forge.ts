import { redactDeep } from "@/lib/core/redact";
import { followedLabel, issueNews, type Listed, listName, loseIssue, takeIssues } from "@/lib/decisions/forge/issues";
import { hearRemarks, isNews, noteTrouble, type Said, seePull, watchedPulls } from "@/lib/decisions/forge/pulls";
import { phraseOf } from "@/lib/messages/refusal";
import { DEFAULT_POLL_SECONDS, type PullRequest } from "@/lib/model/forge";
import type { GoalState } from "@/lib/model/state";
import { pause } from "@/server/base/timers";
import { keyedQueue, LONGEST_TIMER_MS } from "@/server/execution/async";
import { RateLimited } from "@/server/execution/forge/forge";
import { forgeOf, issuesRepository } from "@/server/execution/forge/remotes";
import { mendJobs } from "./pull-request";
import type { Job, Runtime } from "./runtime";

/** Issues are taken in by so many, so that a first look at thousands shows cards early and keeps what it got. */
const BATCH = 100;
/** The logs of one commit's failed checks mostly say the same. */
const LOGS_READ = 3;
const LONGEST_BACKOFF_MS = 15 * 60_000;

async function lookAtIssues({ engine, host }: Runtime, goal: string, signal: AbortSignal): Promise<void> {
  const { label, workspace, named } = await engine.inspect(goal, (state) => ({
    label: followedLabel(state),
    workspace: state.goal.workspace,
    named: state.goal.forge?.repo,
  }));
  if (!label) return;
  const repo = await issuesRepository(workspace, named);
  const forge = await forgeOf(host, repo, signal);
  const list = listName(repo, label);
  const isCurrent = (state: GoalState): boolean => followedLabel(state) === label && state.goal.forge?.repo === named;
  const issues = (await forge.issues(label)).map((issue) => ({
    ...issue,
    title: host.redact(issue.title),
    body: host.redact(issue.body),
  }));
  const { changed, missing } = await engine.inspect(goal, (state) => issueNews(state, list, issues));
  for (let at = 0; at < changed.length; at += BATCH) {
    const listed: Listed[] = [];
    for (const issue of changed.slice(at, at + BATCH))
      listed.push({ ...issue, isTrusted: await forge.mayWrite(issue.author) });
    await engine.decide(goal, function* (state, context) {
      if (isCurrent(state)) yield* takeIssues(state, list, listed, context);
    });
  }
  for (const { id, url, number } of missing) {
    const now = await forge.issue(number);
    const isSame = now?.url === url || (now?.id === id && now?.number === number);
    await engine.decide(goal, function* (state) {
      if (isCurrent(state)) yield* loseIssue(state, url, isSame ? now : null);
    });
  }
}

async function lookAtPull(
  { engine, host }: Runtime,
  goal: string,
  pull: PullRequest,
  signal: AbortSignal,
): Promise<void> {
  const { url } = pull;
  const forge = await forgeOf(host, pull.repo, signal);
  const { standing, remarks } = await forge.pullRequest(pull.number);
  const fresh = await engine.decide(goal, function* (state) {
    yield* seePull(state, pull, standing);
    return remarks.filter((remark) => isNews(state, url, remark));
  });
  const unread = fresh.filter(({ kind }) => kind === "check").slice(LOGS_READ);
  const said: Said[] = [];
  for (const remark of fresh) {
    const isTrusted = remark.kind === "check" || (await forge.mayWrite(remark.by));
    said.push({ ...remark, isTrusted, text: unread.includes(remark) ? "" : await remark.text() });
  }
  if (said.length > 0) await engine.decide(goal, (state) => hearRemarks(state, pull, said));
}

const oneAtATime = keyedQueue();

/** Looks at the goal's pull requests and issues once. It returns what went wrong, which the board then shows too. */
export function lookAtForge(runtime: Runtime, goal: string, signal: AbortSignal): Promise<unknown> {
  const { engine, host } = runtime;
  return oneAtATime(goal, async () => {
    const pulls = await engine.inspect(goal, watchedPulls);
    const looks = [
      ...pulls.map((pull) => () => lookAtPull(runtime, goal, pull, signal)),
      () => lookAtIssues(runtime, goal, signal),
    ];
    let failure: unknown;
    // One pull request that cannot be read must not hide the others.
    for (const look of looks) {
      await look().catch((error) => {
        signal.throwIfAborted();
        if (!failure || error instanceof RateLimited) failure = error;
      });
    }
    await engine.decide(goal, (state) =>
      noteTrouble(state, failure ? redactDeep(phraseOf(failure), host.redact) : null),
    );
    return failure;
  });
}

const followsForge = (state: GoalState): boolean =>
  followedLabel(state) !== undefined || watchedPulls(state).length > 0;

/** It polls, so that the server needs no public address. */
export function forgeJobs(runtime: Runtime, state: GoalState): Job[] {
  if (!followsForge(state)) return [];
  const { key: goal, forge } = state.goal;
  const usual = (forge?.everySeconds ?? DEFAULT_POLL_SECONDS) * 1000;
  const run = async (signal: AbortSignal): Promise<void> => {
    for (let failures = 0; !signal.aborted; ) {
      const failure = await lookAtForge(runtime, goal, signal);
      failures = failure ? failures + 1 : 0;
      const backoff = Math.max(usual, Math.min(usual * 2 ** (failures - 1), LONGEST_BACKOFF_MS));
      const wait = failure instanceof RateLimited ? Math.max(0, failure.until - Date.now()) + 10 : backoff;
      await pause(Math.min(wait, LONGEST_TIMER_MS), signal);
    }
  };
  return [{ id: `forge/${JSON.stringify(forge)}`, run }, ...mendJobs(runtime, state)];
}
