import { clip, isoTime, listed, plural } from "@/lib/core/text";
import type { Critique } from "@/lib/model/card";
import type { Lesson, Memory } from "@/lib/model/documents";
import type { Ending, Finding, FindingInput, Loop, Review, Trial, TrialResult } from "@/lib/model/loop";
import type { GoalState } from "@/lib/model/state";
import { cardEvent, goalEvent } from "./define";

function update(state: GoalState, changes: (loop: Loop) => Partial<Loop>): void {
  if (state.loop) state.loop = { ...state.loop, ...changes(state.loop) };
}

interface Learned {
  lessons: Lesson[];
  by: string;
}

export function memoriesOf(goal: string, card: string | undefined, at: number, { lessons, by }: Learned): Memory[] {
  return lessons.map((lesson, index) => ({
    ...lesson,
    id: `${card}.${index + 1}`,
    goal,
    card: card ?? null,
    by,
    at: isoTime(at),
  }));
}

export const loopEvents = {
  "loop.advanced": goalEvent<Pick<Loop, "phase" | "waitingFor">>({
    apply: (state, next) => update(state, () => next),
    describe: ({ phase }) => `The loop moved on to: ${phase}`,
  }),

  "criterion.checked": goalEvent<Loop["criteria"][number]>({
    apply: (state, result) =>
      update(state, ({ criteria }) => ({ criteria: [...criteria.filter(({ id }) => id !== result.id), result] })),
    describe: ({ id, holds }) => `Criterion ${id} ${holds ? "holds" : "does not hold"}`,
  }),

  "review.recorded": goalEvent<Review>({
    apply: (state, review) => update(state, ({ reviews }) => ({ reviews: [...reviews, review] })),
    describe: ({ round }) => `Wrote the change record and the meeting record of round ${round}`,
  }),

  /** Memory belongs to no one goal, so the engine stores it beside this event. */
  "lessons.learned": goalEvent<Learned>({
    apply() {},
    describe: ({ lessons }) => `Kept ${plural(lessons.length, "lesson")} in memory`,
  }),

  "loop.ended": goalEvent<Ending>({
    apply: (state, ending) => update(state, () => ({ phase: "ended", waitingFor: [], ending })),
    describe: ({ summary }) => `The loop ended. ${clip(summary, 300)}`,
  }),
};

export const roleEvents = {
  "result.accepted": cardEvent<{ result: unknown }>({
    change: (_, { result }) => ({ result, setback: null }),
    describe: () => "Its result passed its schema",
    // An agent reads a result on its card, where a critic's is withheld.
    forAgents: () => ({ result: null }),
  }),

  "result.rejected": cardEvent<{ detail: string }>({
    change: (card, { detail }) => ({
      invalidResults: card.invalidResults + 1,
      setback: `Your result was refused. Repair it, and write back again. ${detail}`,
    }),
    describe: ({ detail }) => `Its result was refused: ${clip(detail, 300)}`,
  }),

  "card.replanning": cardEvent<{ planner: string | null }>({
    change: (_, { planner }) => ({ planner }),
    describe: ({ planner }) => (planner ? `Went to the planner, in ${planner}` : "Came back from the planner"),
  }),

  "critique.opened": cardEvent<{ critics: string[] }>({
    change(card, { critics }, _, state) {
      state.queue = state.queue.filter((change) => change.type !== "card" || change.card !== card.key);
      return { critique: { critics, votes: [], outcome: null } };
    },
    describe: ({ critics }) => `Went to the critics: ${listed(critics)}`,
  }),

  "critique.voted": cardEvent<Critique["votes"][number]>({
    // Critics are blind to one another, so an agent sees only that one has voted.
    forAgents: ({ lens }) => ({ lens }) as Critique["votes"][number],
    change: ({ critique }, vote) => ({
      critique: critique && { ...critique, votes: [...critique.votes.filter(({ lens }) => lens !== vote.lens), vote] },
    }),
    describe: ({ lens, verdict, repro }) =>
      `The ${lens} critic ${verdict ? `says ${verdict}` : "voted"}${repro ? `, and its reproduction is ${repro}` : ""}`,
  }),

  "critique.closed": cardEvent<{ outcome: "passed" | "rejected" }>({
    change: ({ critique }, { outcome }) => ({ critique: critique && { ...critique, outcome } }),
    describe: ({ outcome }) => `The critics ${outcome} it`,
  }),
};

export const trialEvents = {
  "trial.requested": goalEvent<Omit<Trial, "id">>({
    apply(state, trial, { seq }) {
      state.trials = [...state.trials, { ...trial, id: seq }];
    },
    describe: ({ command }) => `Queued the command ${clip(command, 200)}`,
  }),

  "trial.approved": goalEvent<{ id: number }>({
    apply(state, { id }) {
      state.trials = state.trials.map((trial) => (trial.id === id ? { ...trial, approved: true } : trial));
    },
    describe: () => "Approved the command",
  }),

  "trial.finished": goalEvent<TrialResult & { id: number }>({
    apply(state, { id }) {
      state.trials = state.trials.filter((trial) => trial.id !== id);
    },
    describe: ({ status, output }) =>
      status === "unusable" ? `The command was not run: ${clip(output, 200)}` : `The command ${status}`,
  }),
};

type Filed = FindingInput & Pick<Finding, "id" | "by" | "byKind" | "lens">;

export const findingEvents = {
  "finding.filed": goalEvent<Filed>({
    apply(state, filed, { at }) {
      const fresh = { status: "pending", reason: "The server is looking for its place.", located: false } as const;
      state.findings = [...state.findings, { ...filed, ...fresh, round: state.round.round, at: isoTime(at) }];
    },
    describe: ({ id, title }) => `Filed the finding ${id}: ${title}`,
  }),

  "finding.judged": goalEvent<Pick<Finding, "id" | "status" | "reason" | "card">>({
    apply(state, judged) {
      if (judged.status === "discarded") state.round.findingsDiscarded += 1;
      state.findings = state.findings.map((finding) =>
        finding.id === judged.id ? { ...finding, ...judged, located: true } : finding,
      );
    },
    describe: ({ id, status, reason }) =>
      `${id} is ${status === "watch" ? "on the watch list" : status}: ${clip(reason, 300)}`,
  }),
};
