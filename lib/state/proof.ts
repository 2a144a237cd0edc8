import { type CardCommit, isClosed, type Proof, termsOf } from "@/lib/model/card";
import { findCard, type GoalState, partsOf } from "@/lib/model/state";
import { type Owner, replayedAs } from "./owner";

const ungraded = { grade: null, stale: null };
const unlanded = { landedCommit: null, landedFiles: [] };

/** One that the user's new history has under another id stays as it was: it still says what the card changed. */
function afterReplay({ landing }: GoalState, own: CardCommit): CardCommit[] {
  const replayed = landing?.replayed?.find(({ commit }) => commit === own.commit);
  return replayed?.conflict ? [] : [{ ...own, commit: replayed?.to ?? own.commit }];
}

export const proof: Owner<Proof> = {
  blank: {
    calledDone: false,
    verification: null,
    verdict: null,
    judgedWork: null,
    judgedUnder: null,
    since: null,
    critique: null,
    examiner: null,
    examining: false,
    approval: null,
    ...ungraded,
    ...unlanded,
    landings: [],
    refreshedAt: null,
    expiresAt: null,
  },
  on: {
    "card.split": ({ since }, _, { state }) => ({ since: since ?? state.tip }),
    "card.written_back": (_, { continuation }) => continuation.type === "done" && { calledDone: true },
    "verification.requested": ({ calledDone }, { rerun, attempt, retried }) => ({
      verification: { rerun, attempt, retried },
      calledDone: calledDone || attempt,
    }),
    "verification.withdrawn": () => ({ verification: null }),
    "monitor.started": () => ({ verification: null }),
    "verdict.recorded": ({ approval, critique }, { verdict }, { card, state }) => ({
      verdict,
      critique: approval ? critique : null,
      judgedWork: card.work.commit,
      judgedUnder: termsOf(card, state.goal.revision),
      approval: approval && { ...approval, ofLatestVerdict: false },
      verification: null,
    }),
    "card.approved": (_, { grade, rows }) => ({ approval: { grade, rows, ofLatestVerdict: true } }),
    "card.conflicted": () => ({ verification: null, approval: null }),
    "card.let_through": () => ({ approval: null }),
    "card.moved": ({ critique, examining }, { to }) =>
      to !== "verifying" &&
      to !== "gated" && {
        verification: null,
        approval: null,
        critique: critique?.outcome ? critique : null,
        ...(examining && { examiner: null, examining: false }),
      },

    "examination.opened": (_, { examiner }) => ({ examiner, examining: true }),
    "examination.closed": () => ({ examining: false }),

    "critique.opened": (_, { critics }) => ({ critique: { critics, votes: [], outcome: null } }),
    "critique.tied": ({ critique }, { critic }) => ({
      critique: critique && { ...critique, critics: [...critique.critics, critic] },
    }),
    "critique.voted": ({ critique }, vote) => ({
      critique: critique && { ...critique, votes: [...critique.votes.filter(({ lens }) => lens !== vote.lens), vote] },
    }),
    "critique.closed": ({ critique }, { outcome }) => ({ critique: critique && { ...critique, outcome } }),

    "change.landed"({ landedCommit, landedFiles, landings, since }, { change, commit }, { card, state, seq }) {
      if (change.type === "revert")
        return { ...unlanded, landings: landings.filter((own) => own.commit !== change.commit) };
      // The user has rewritten their history, and all that named a commit of the old one follows.
      if (change.type === "sync") {
        return {
          landedCommit: landedCommit && (replayedAs(state, landedCommit) ?? landedCommit),
          landings: landings.flatMap((own) => afterReplay(state, own)),
          since: since && (replayedAs(state, since) ?? change.commit),
        };
      }
      const isMerge = change.type === "card" && card.statement.merges !== null;
      const all = commit === state.tip ? landings : [...landings, { commit, seq, isMerge }];
      if (change.type === "add") return { landings: all };
      const files = new Set([...landedFiles, ...(partsOf(state.landing)[0]?.files ?? [])]);
      return { landings: all, landedCommit: commit, landedFiles: [...files] };
    },
    "card.unlanded": () => unlanded,
    "card.reverted"({ since }, _, { card, state }) {
      const isSplitAnew = card.statement.children.some((key) => !isClosed(findCard(state, key)));
      return { ...unlanded, landings: [], since: isSplitAnew ? state.tip : since };
    },
    "card.completed": (_, { grade }) => ({ grade, stale: null }),
    "card.dropped": () => ungraded,
    "card.reopened": (_, __, { card }) => ({
      ...ungraded,
      refreshedAt: null,
      ...(card.place.column === "done" && { judgedWork: null, since: null, examiner: null }),
    }),

    "evidence.recorded"(_, { evidence }) {
      const expiries = evidence.flatMap(({ expiresAt }) => (expiresAt ? Date.parse(expiresAt) : []));
      return expiries.length > 0 && { expiresAt: Math.min(...expiries) };
    },
    "proof.expired": () => ({ expiresAt: null }),
    "proof.staled": (_, { reason }) => ({ stale: reason, refreshedAt: null }),
    "proof.checked": (_, { fresh, detail, point }) => ({ stale: fresh ? null : detail, refreshedAt: point }),
  },
};
