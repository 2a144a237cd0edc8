import { clipStart, isoTime } from "@/lib/core/text";
import type { Left } from "@/lib/events/turn";
import { labelled, named } from "@/lib/messages/message";
import { english } from "@/lib/messages/render";
import type { Card, Evidence, Work } from "@/lib/model/card";
import { type HeldBack, shortlist } from "@/lib/model/held-back";
import { findCard, type GoalState } from "@/lib/model/state";
import type { Row } from "@/lib/model/verdict";
import type { Moment, Owner } from "./owner";

const KEPT_EVIDENCE = 20;

const adding = ({ evidence }: Work, added: Evidence[]): Partial<Work> => ({
  evidence: [...evidence, ...added].slice(-KEPT_EVIDENCE),
});

export function observed(
  state: GoalState,
  at: number,
  facts: Pick<Evidence, "text" | "command" | "exitCode" | "output" | "artifact" | "commit">,
): Evidence {
  const { revision } = state.goal;
  return { kind: "observed", by: "loopboard", at: isoTime(at), revision, private: false, stale: false, ...facts };
}

function observedIn(rows: Row[], { state, at }: Moment): Evidence[] {
  return rows.flatMap(({ name, runs }) =>
    runs.map(({ label, command, exitCode, output, artifact, commit }) => {
      const facts = {
        text: labelled(named(name), label),
        command,
        exitCode,
        output: clipStart(output, 400),
        artifact,
        commit,
      };
      return { ...observed(state, at, facts), private: name === "hidden" };
    }),
  );
}

/** What an earlier turn left in another folder is still there. */
function withLeft({ work, turns }: Card, left: Left): HeldBack[] {
  // A person's or an outside agent's folder is on the server, wherever the card's last runner was.
  const worker = (turns.current?.job && turns.worker) || undefined;
  const elsewhere = work.heldBack.filter(
    (item) => item.folder && (item.folder !== left.folder || item.worker !== worker),
  );
  return shortlist([
    ...left.heldBack.map((item) => (worker && item.folder ? { ...item, worker } : item)),
    ...elsewhere,
  ]);
}

/** The old work stays under its turn's ref. */
const putAside = { commit: null, summary: null, continuation: null, rootCause: null, handoff: null };

export const work: Owner<Work> = {
  blank: { ...putAside, result: null, heldBack: [], letThrough: [], evidence: [], privateTexts: [] },
  on: {
    "card.written_back"(last, { summary, continuation, rootCause, sealed }, { card }) {
      const note = "note" in continuation && continuation.note ? `${summary}\n${continuation.note}` : summary;
      const handoff = sealed ? null : { from: card.turns.current?.holder ?? "", note };
      return { summary, continuation, rootCause: rootCause ?? last.rootCause, handoff };
    },
    "turn.settled"({ commit: last, evidence, letThrough }, { work: made, changed, left }, { card, state }) {
      const commit = card.turns.current?.superseded ? last : (made ?? last);
      return {
        // A role's files never land, and a critic must go on seeing the work itself.
        ...(!card.statement.role && { commit, ...(left && { heldBack: withLeft(card, left) }) }),
        // A person vouched for the secret that they saw, and not for the next one.
        letThrough: changed ? letThrough.filter(({ why }) => why !== "secret") : letThrough,
        evidence: evidence.map((item) => (item.commit ? item : { ...item, commit: commit ?? state.tip })),
      };
    },
    "plan.proposed": () => ({ handoff: null }),
    "result.accepted": (_, { result }) => ({ result }),

    "card.created": (_, { work: commit = null }) => ({ commit }),
    "card.unlanded": (_, { work: commit }) => ({ commit }),
    "verification.requested": (_, { work: commit }) => Boolean(commit) && { commit },
    "card.reopened": (_, __, { card }) => card.place.column === "done" && { commit: null },
    "race.entry_taken"(last, { entry }, { state }) {
      const { result: _, heldBack, evidence, privateTexts, ...made } = findCard(state, entry).work;
      return {
        ...made,
        ...adding(
          last,
          evidence.filter(({ kind }) => kind === "claimed"),
        ),
        heldBack: [...heldBack.map((item) => ({ ...item, entry })), ...last.heldBack.filter((item) => !item.entry)],
        privateTexts: [...new Set([...last.privateTexts, ...privateTexts])],
      };
    },
    "card.restarted": () => putAside,
    "card.restated": () => putAside,
    "attempt.failed": (_, { step }) => step === "change_agent" && putAside,

    "card.let_through": (last, { work: commit, heldBack, ...item }) => ({
      letThrough: [...last.letThrough, item],
      heldBack: [...heldBack, ...last.heldBack.filter(({ path }) => path !== item.path)],
      commit: commit ?? last.commit,
    }),
    // The folders that keep them stayed with the other install.
    "goal.loaded": ({ heldBack }) => ({ heldBack: heldBack.filter(({ folder }) => !folder) }),

    "evidence.recorded": (last, { evidence }) => ({
      ...adding(last, evidence),
      privateTexts: [
        ...new Set([...last.privateTexts, ...evidence.flatMap((item) => (item.private ? english(item.text) : []))]),
      ],
    }),
    "verdict.recorded": (last, { verdict }, moment) => adding(last, observedIn(verdict.rows, moment)),
    "proof.checked": (last, { rows }, moment) => adding(last, observedIn(rows, moment)),
    "proof.staled": ({ evidence }) => ({ evidence: evidence.map((item) => ({ ...item, stale: true })) }),
  },
};
