import { clip, listed, plural, shortCommit } from "@/lib/core/text";
import { type Grade, termsOf, type Verification } from "@/lib/model/card";
import { type HeldBack, type LetThrough, lacksHeldPart } from "@/lib/model/held-back";
import type { Workspace } from "@/lib/model/settings";
import { type Change, findCard, type GoalState, type Landing, type Replayed, recordOf } from "@/lib/model/state";
import { type Row, type Verdict, visibleRows, visibleVerdict } from "@/lib/model/verdict";
import { observedIn, withEvidence } from "./card";
import { cardEvent, goalEvent } from "./define";

function describeChange(change: Change): string {
  if (change.type === "card") return "its work";
  if (change.type === "add") return `the addition of ${change.path}`;
  return change.type === "sync" ? `your commit ${shortCommit(change.commit)}` : `the revert of ${change.card}`;
}

export const landingEvents = {
  "verification.requested": cardEvent<Verification & { work?: string | null }>({
    change: (card, { work, ...verification }) => ({
      verification,
      work: work ?? card.work,
      calledDone: card.calledDone || verification.attempt,
    }),
    describe: ({ retried }) => (retried ? "The checks could not run, and are tried again" : "Asked for verification"),
  }),

  "verification.withdrawn": cardEvent<Record<string, never>>({
    change: () => ({ verification: null }),
    describe: () => "Waits for a person before it lands",
  }),

  "verdict.recorded": cardEvent<{ verdict: Verdict }>({
    change(card, { verdict }, { at }, state) {
      const { outcome } = verdict;
      const counts = card.verification?.attempt && !lacksHeldPart(card, verdict);
      if (counts && card.lastAgent && (outcome === "passed" || outcome === "failed")) {
        recordOf(state, card.lastAgent)[outcome] += 1;
      }
      const evidence = withEvidence(card, observedIn(state, verdict.rows, at));
      return {
        verdict,
        evidence,
        critique: card.approval ? card.critique : null,
        judgedWork: card.work,
        judgedUnder: termsOf(card, state.goal.revision),
        approval: card.approval && { ...card.approval, ofLatestVerdict: false },
        verification: null,
        turnsSinceVerdict: 0,
        idleTurns: 0,
      };
    },
    describe: ({ verdict }) => `Verdict: ${verdict.outcome.replace("_", " ")}. ${clip(verdict.summary, 300)}`,
    forAgents: ({ verdict }) => ({ verdict: visibleVerdict(verdict) }),
  }),

  "card.approved": cardEvent<{ grade: Grade; rows: string[] }>({
    change: (_, approval) => ({ approval: { ...approval, ofLatestVerdict: true } }),
    describe: ({ grade }) => (grade === "overridden" ? "Overrode the verdict" : "Accepted the work"),
  }),

  "card.conflicted": cardEvent<{ files: string[] }>({
    change: (card, { files }) => ({
      conflicts: card.conflicts + 1,
      verification: null,
      approval: null,
      setback: `The work conflicts with what has landed since, in ${listed(files, 20)}. Resolve the conflict markers.`,
    }),
    describe: ({ files }) => `Conflicts with the goal's branch in ${listed(files)}`,
  }),

  "tests.quarantined": goalEvent<{ tests: string[] }>({
    apply(state, { tests }) {
      state.quarantined = [...new Set([...state.quarantined, ...tests])];
    },
    describe: ({ tests }) => `Quarantined ${listed(tests)}`,
  }),

  "tests.restored": goalEvent<{ tests: string[] }>({
    apply(state, { tests }) {
      state.quarantined = state.quarantined.filter((test) => !tests.includes(test));
    },
    describe: ({ tests }) => `Took ${listed(tests)} out of quarantine`,
  }),

  "change.queued": goalEvent<Change>({
    apply(state, change, { seq }) {
      state.queue = [...state.queue, { ...change, id: seq }];
      if (change.type === "sync") state.userHead = change.commit;
    },
    describe: (change) => `Queued ${describeChange(change)} for landing`,
  }),

  "change.dequeued": goalEvent<{ id: number; reason: string }>({
    apply(state, { id }) {
      state.queue = state.queue.filter((change) => change.id !== id);
    },
    describe: ({ reason }) => reason,
  }),

  "landing.started": goalEvent<Landing & { rows: Row[] }>({
    apply(state, { rows: _, ...landing }) {
      state.landing = landing;
    },
    describe: ({ commit, rows }) => {
      const failed = rows.filter((row) => row.status === "failed").map((row) => row.name);
      return `Landing ${shortCommit(commit)}${failed.length > 0 ? `, on which ${listed(failed)} failed` : ""}`;
    },
    forAgents: (data) => ({ ...data, rows: visibleRows(data.rows) }),
  }),

  "change.landed": goalEvent<{ change: Change; commit: string }>({
    apply(state, { change, commit }) {
      const card = change.type === "sync" ? null : change.card;
      const isOwn = commit !== state.tip && (change.type !== "sync" || commit !== change.commit);
      const replayed = state.landing?.replayed;
      if (replayed && change.type === "sync") followReplay(state, replayed, change.commit);
      else if (isOwn) state.unmerged.push({ commit, type: change.type, card });
      if (change.type === "card" || change.type === "revert") {
        const landed = change.type === "card";
        const landedFiles = (landed && state.landing?.files) || [];
        state.cards.update(findCard(state, change.card), { landedCommit: landed ? commit : null, landedFiles });
      }
      Object.assign(state, { tip: commit, landing: null, queue: state.queue.slice(1) });
    },
    describe: ({ change, commit }) => `Landed ${describeChange(change)} as ${shortCommit(commit)}`,
  }),

  "commits.merged": goalEvent<{ commits: string[] }>({
    apply(state, { commits }) {
      const merged = new Set(commits);
      state.unmerged = state.unmerged.filter(({ commit }) => !merged.has(commit));
    },
    describe: ({ commits }) => `Your branch now has ${plural(commits.length, "commit")} of the goal's`,
  }),

  "card.unlanded": cardEvent<{ work: string }>({
    change: (_, { work }) => ({ work, landedCommit: null, landedFiles: [] }),
    describe: () => "Its commit is no longer on the goal's branch",
  }),

  "card.let_through": cardEvent<LetThrough & { work: string | null; heldBack: HeldBack[] }>({
    change: (card, { work, heldBack, ...item }) => ({
      letThrough: [...card.letThrough, item],
      heldBack: [...heldBack, ...card.heldBack.filter(({ path }) => path !== item.path)],
      work: work ?? card.work,
      approval: null,
      version: card.version + 1,
    }),
    describe: ({ path }) => `Let ${path} through`,
  }),

  "branch.followed": goalEvent<{ baseBranch: string; userRepo?: string }>({
    apply(state, followed) {
      const { workspace } = state.goal;
      state.goal = { ...state.goal, workspace: workspace && { ...workspace, ...followed } };
    },
    describe: ({ baseBranch }) => `Follows your branch ${baseBranch}`,
  }),

  "workspace.upgraded": goalEvent<{ workspace: Workspace }>({
    apply(state, { workspace }) {
      state.goal = { ...state.goal, workspace };
    },
    describe: () => "Keeps its commits in a repository of Loopboard's own",
  }),

  "workspace.moved": goalEvent<{ workspace: Workspace }>({
    apply(state, { workspace }) {
      state.goal = { ...state.goal, workspace };
    },
    describe: () => "Followed the repository to its new place",
  }),

  "proof.staled": cardEvent<{ reason: string }>({
    change: (card, { reason }) => ({
      stale: reason,
      refreshedAt: null,
      evidence: card.evidence.map((item) => ({ ...item, stale: true })),
    }),
    describe: ({ reason }) => `Its proof is stale: ${reason}`,
  }),

  "proof.expired": cardEvent<Record<string, never>>({
    change: () => ({ proofExpiresAt: null }),
    describe: () => "Its evidence expired",
  }),

  "proof.checked": cardEvent<{ fresh: boolean; detail: string; rows: Row[]; point: string | null }>({
    change: (card, { fresh, detail, rows, point }, { at }, state) => ({
      stale: fresh ? null : detail,
      refreshedAt: point,
      evidence: withEvidence(card, observedIn(state, rows, at)),
    }),
    describe: ({ fresh, detail }) => `${fresh ? "Its proof is fresh again" : "Its proof no longer holds"}: ${detail}`,
    forAgents: (data) => ({ ...data, rows: visibleRows(data.rows) }),
  }),
};

/** Points all that named a commit of the old history at its place in the new one, which starts from `head`. */
export function followReplay(state: GoalState, replayed: Replayed[], head: string): void {
  const moved = new Map(replayed.flatMap(({ commit, to }) => (to ? [[commit, to]] : [])));
  if (state.tip) state.formerTips = [...state.formerTips, state.tip];
  state.unmerged = replayed.flatMap(({ type, card, to }) => (to ? [{ type, card, commit: to }] : []));
  state.queue = state.queue.map((change) =>
    change.type === "revert" ? { ...change, commit: moved.get(change.commit) ?? change.commit } : change,
  );
  for (const card of state.cards.all) {
    const landedCommit = moved.get(card.landedCommit ?? "") ?? card.landedCommit;
    const since = card.since && (moved.get(card.since) ?? head);
    if (landedCommit !== card.landedCommit || since !== card.since) state.cards.update(card, { landedCommit, since });
  }
}
