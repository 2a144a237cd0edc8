import { clip, clipStart, isoTime } from "@/lib/core/text";
import { describeWatch } from "@/lib/decisions/cards/monitor";
import {
  type Attempt,
  type Card,
  type Column,
  columnLabels,
  type DropKind,
  type Evidence,
  type Grade,
  isQueue,
  type Note,
} from "@/lib/model/card";
import type { CardChanges, CardInput, Watch } from "@/lib/model/inputs";
import { findCard, type GoalState } from "@/lib/model/state";
import type { Row } from "@/lib/model/verdict";
import { blankCard, releasedBrakes } from "./blank";
import { cardEvent, goalEvent } from "./define";

export type NewCard = Omit<CardInput, "kind"> &
  Partial<Pick<Card, "kind" | "role" | "work" | "avoid" | "parent" | "merges" | "failures" | "source">>;

export const cardEvents = {
  "card.created": goalEvent<NewCard>({
    apply(state, fields, { card: key = "", at, actor }) {
      const identity = {
        key,
        goal: state.goal.key,
        number: state.cards.all.length + 1,
        rank: state.cards.all.length + 1,
      };
      const origin = {
        waitingSince: at,
        createdBy: actor.name,
        createdAt: isoTime(at),
        leftBacklog: fields.column !== "backlog",
      };
      state.cards.add({ ...blankCard, ...fields, ...identity, ...origin });
      if (!fields.parent) return;
      const parent = findCard(state, fields.parent);
      const since = parent.since ?? state.tip;
      state.cards.update(parent, { children: [...parent.children, key], dependsOn: [...parent.dependsOn, key], since });
    },
    describe: ({ title }) => `Created: ${title}`,
  }),

  "card.edited": cardEvent<CardChanges>({
    change: (card, changes) => ({ ...changes, version: card.version + 1 }),
    describe: (changes) => `Changed its ${Object.keys(changes).join(", ")}`,
  }),

  "card.moved": cardEvent<{ from: Column; to: Column; reason: string }>({
    change(card, { to, reason }, { seq, at }, state) {
      state.queue = state.queue.filter((change) => change.type !== "card" || change.card !== card.key);
      const paused = to === "gated";
      return {
        column: to,
        reason,
        rank: to === "done" || to === "dropped" ? -seq : isQueue(to) ? (card.queueRank ?? card.number) : seq,
        leftBacklog: card.leftBacklog || (to !== "backlog" && to !== "dropped" && !paused),
        waitingSince: at,
        ...(to !== "ready" && { resume: null }),
        ...(to !== "verifying" && !paused && { verification: null, approval: null }),
        ...(to !== "verifying" && !paused && card.critique?.outcome === null && { critique: null }),
        ...(to !== "ready" && !paused && { planner: null }),
        ...(to !== "monitoring" && !paused && { monitor: null }),
      };
    },
    describe: ({ to, reason }) => `Moved to ${columnLabels[to]}: ${reason}`,
  }),

  "card.reordered": cardEvent<{ rank: number; before?: string; after?: string }>({
    change: (_, { rank }) => ({ rank, queueRank: rank }),
    describe: ({ before, after }) =>
      before ? `Put before ${before}` : after ? `Put after ${after}` : "Made room for another card",
  }),

  "card.commented": cardEvent<{ text: string }>({
    change: (card, { text }, { at, actor }) => ({
      ...releasedBrakes,
      notes: withNote(card.notes, { by: actor.name, at: isoTime(at), text }),
    }),
    describe: ({ text }) => `Commented: ${clip(text, 300)}`,
  }),

  "card.assigned": cardEvent<{ assignee: string | null }>({
    change: (_, { assignee }) => ({ assignee, ...(assignee === null && { avoid: null }) }),
    describe: ({ assignee }) => (assignee ? `Waits for ${assignee}` : "Any agent may take it"),
  }),

  "card.completed": cardEvent<{ grade: Grade }>({
    change: (_, { grade }) => ({ grade, stale: null, setback: null, assignee: null, avoid: null }),
    describe: ({ grade }) => `Graded ${grade}`,
  }),

  "card.dropped": cardEvent<{ kind: DropKind; report: string | null }>({
    change: (_, { kind, report }) => ({ dropKind: kind, giveUpReport: report, grade: null, stale: null }),
    describe: ({ kind }) => `Closed as ${kind.replace("_", " ")}`,
  }),

  "card.reopened": cardEvent<{ reason: string }>({
    change: (card, { reason }) => ({
      ...releasedBrakes,
      ...(card.column === "done" && { work: null, judgedWork: null, since: null, merges: null, setback: reason }),
      grade: null,
      stale: null,
      refreshedAt: null,
      dropKind: null,
      giveUpReport: null,
    }),
    describe: ({ reason }) => `Reopened: ${clip(reason, 300)}`,
  }),

  "evidence.recorded": cardEvent<{ evidence: Evidence[] }>({
    change(card, { evidence }) {
      const expiries = evidence.flatMap(({ expiresAt }) => (expiresAt ? [Date.parse(expiresAt)] : []));
      const proofExpiresAt = expiries.length > 0 ? Math.min(...expiries) : card.proofExpiresAt;
      const privateTexts = [
        ...new Set([...card.privateTexts, ...evidence.flatMap((item) => (item.private ? item.text : []))]),
      ];
      return { evidence: withEvidence(card, evidence), privateTexts, proofExpiresAt };
    },
    describe: ({ evidence }) => `Evidence: ${clip(evidence.map((item) => item.text).join("; "), 300) || "private"}`,
    forAgents: ({ evidence }) => ({ evidence: evidence.filter((item) => !item.private) }),
  }),
};

export type LadderStep = "retry" | "change_agent" | "change_problem" | "give_up";

const KEPT_ATTEMPTS = 8;

/** The old work stays under its turn's ref. */
function freshStart(at: number): Partial<Card> {
  const conclusions = { handoff: null, summary: null, rootCause: null, continuation: null, session: null };
  return { ...conclusions, work: null, freshSince: isoTime(at) };
}

export const ladderEvents = {
  "attempt.failed": cardEvent<{ attempt: Attempt; step: LadderStep }>({
    change(card, { attempt, step }, { at }, state) {
      if (attempt.falseGreen) state.round.falseGreens += 1;
      state.round.ladderSteps += 1;
      return {
        failures: card.failures + 1,
        attempts: [...card.attempts, attempt].slice(-KEPT_ATTEMPTS),
        failedInRound: state.round.round,
        setback: `${attempt.failure}\n${attempt.output}`.trim(),
        avoid: step === "change_agent" ? attempt.agent : null,
        ...(step === "change_agent" && freshStart(at)),
      };
    },
    describe: ({ attempt, step }) =>
      `The attempt failed (next: ${step.replace("_", " ")}). ${clip(attempt.failure, 300)}`,
  }),

  "card.restated": cardEvent<{ body: string }>({
    change: (card, { body }, { at }) => ({ ...freshStart(at), body, version: card.version + 1 }),
    describe: ({ body }) => `Restated: ${clip(body, 300)}`,
  }),

  "failures.inherited": cardEvent<{ from: string; failures: number }>({
    change: (_, { failures }) => ({ failures }),
    describe: ({ from, failures }) => `Continues the count of its duplicate ${from}: ${failures} failed`,
  }),
};

export const monitorEvents = {
  "monitor.started": cardEvent<{ watch: Watch }>({
    change: (_, { watch }, { seq, at }) => ({
      monitor: { watch, id: seq, digest: null, nextProbeAt: watch.command ? at : null },
      verification: null,
    }),
    describe: ({ watch }) => describeWatch(watch),
  }),

  "monitor.saw": cardEvent<{ digest: string }>({
    change: ({ monitor }, { digest }) => ({ monitor: monitor && !monitor.watch.run ? { ...monitor, digest } : null }),
    describe: () => "Its monitor saw something new",
  }),

  /** An unchanged probe costs nothing, not even a line of the log. After a restart, missed ticks run once. */
  "monitor.scheduled": cardEvent<{ nextProbeAt: number | null }>({
    transient: true,
    change: ({ monitor }, { nextProbeAt }) => ({ monitor: monitor && { ...monitor, nextProbeAt } }),
    describe: () => "Scheduled the next probe",
  }),
};

const KEPT_EVIDENCE = 20;
const KEPT_NOTES = 50;

export function withEvidence(card: Card, added: Evidence[]): Evidence[] {
  return [...card.evidence, ...added].slice(-KEPT_EVIDENCE);
}

export function withNote(notes: Note[], note: Note): Note[] {
  return [...notes, note].slice(-KEPT_NOTES);
}

export function observed(
  state: GoalState,
  at: number,
  facts: Pick<Evidence, "text" | "command" | "exitCode" | "output" | "artifact" | "commit">,
): Evidence {
  const { revision } = state.goal;
  return { kind: "observed", by: "loopboard", at: isoTime(at), revision, private: false, stale: false, ...facts };
}

export function observedIn(state: GoalState, rows: Row[], at: number): Evidence[] {
  return rows.flatMap((row) =>
    row.runs.map(({ label, command, exitCode, output, artifact, commit }) => {
      const text = `${row.name}: ${label}`;
      const facts = { text, command, exitCode, output: clipStart(output, 400), artifact, commit };
      return { ...observed(state, at, facts), private: row.name === "hidden" };
    }),
  );
}
