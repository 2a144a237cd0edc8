import { type Proof, termsOf } from "@/lib/model/card";
import { type Owner, replayedAs } from "./owner";

const ungraded = { grade: null, stale: null };

export const proof: Owner<Proof> = {
  blank: {
    calledDone: false,
    verification: null,
    verdict: null,
    judgedWork: null,
    judgedUnder: null,
    since: null,
    critique: null,
    approval: null,
    ...ungraded,
    landedCommit: null,
    landedFiles: [],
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
    "card.moved": ({ critique }, { to }) =>
      to !== "verifying" &&
      to !== "gated" && { verification: null, approval: null, critique: critique?.outcome ? critique : null },

    "critique.opened": (_, { critics }) => ({ critique: { critics, votes: [], outcome: null } }),
    "critique.voted": ({ critique }, vote) => ({
      critique: critique && { ...critique, votes: [...critique.votes.filter(({ lens }) => lens !== vote.lens), vote] },
    }),
    "critique.closed": ({ critique }, { outcome }) => ({ critique: critique && { ...critique, outcome } }),

    "change.landed"({ landedCommit, since }, { change, commit }, { state }) {
      if (change.type === "card") return { landedCommit: commit, landedFiles: state.landing?.files ?? [] };
      if (change.type === "revert") return { landedCommit: null, landedFiles: [] };
      // The user has rewritten their history, and all that named a commit of the old one follows.
      return (
        change.type === "sync" && {
          landedCommit: landedCommit && (replayedAs(state, landedCommit) ?? landedCommit),
          since: since && (replayedAs(state, since) ?? change.commit),
        }
      );
    },
    "card.unlanded": () => ({ landedCommit: null, landedFiles: [] }),
    "card.completed": (_, { grade }) => ({ grade, stale: null }),
    "card.dropped": () => ungraded,
    "card.reopened": (_, __, { card }) => ({
      ...ungraded,
      refreshedAt: null,
      ...(card.place.column === "done" && { judgedWork: null, since: null }),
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
