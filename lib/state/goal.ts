import { hasEnded } from "@/lib/core/columns";
import { isoTime } from "@/lib/core/text";
import type { DataOf, EventName, Stamp } from "@/lib/events/log";
import { say } from "@/lib/messages/message";
import type { Turn } from "@/lib/model/card";
import { openReport, plusDollars } from "@/lib/model/figures";
import type { Gate } from "@/lib/model/gate";
import type { Goal } from "@/lib/model/goal";
import { lacksHeldPart } from "@/lib/model/held-back";
import type { Loop } from "@/lib/model/loop";
import { isEntry, takenEntry } from "@/lib/model/race";
import type { Schedule } from "@/lib/model/schedule";
import type { Workspace } from "@/lib/model/settings";

import {
  findCard,
  findGate,
  type GoalFacts,
  type GoalState,
  type Progress,
  partsOf,
  recordOf,
  type Spend,
} from "@/lib/model/state";

import { forgeEffects } from "./forge";

import { noteOfAnswer, replayedAs, withNote } from "./owner";
import { resultsUnder, withResult } from "./tip-results";

function charge(
  state: GoalState,
  agent: string,
  at: number,
  amounts: Partial<Pick<Spend, "turns" | "tokens" | "seconds">> & { costUsd?: number },
): void {
  const { turns = 0, tokens = 0, costUsd, seconds = 0 } = amounts;
  const record = recordOf(state, agent);
  for (const account of [state.spend, record, state.round]) {
    account.turns += turns;
    account.tokens += tokens;
    if (costUsd !== undefined) account.costUsd = plusDollars(account.costUsd, costUsd);
  }
  for (const account of [state.spend, record]) {
    account.seconds += seconds;
    if (costUsd !== undefined) account.turnsWithCost += 1;
  }
  const { window } = state.goal.quota;
  if (!window || !(turns || tokens || costUsd)) return;
  const start = at - window.hours * 3_600_000;
  state.recent = [...state.recent.filter((entry) => entry.at > start), { at, turns, tokens, costUsd: costUsd ?? 0 }];
}

function countUnknowns(state: GoalState, { holder, charged = {} }: Turn): void {
  for (const account of [state.spend, recordOf(state, holder), state.round]) {
    account.turnsOfUnknownCost += Number(charged.costUsd === undefined);
    account.turnsOfUnknownTokens += Number((charged.inputTokens ?? charged.outputTokens) === undefined);
  }
}

function closeGate(state: GoalState, gate: Gate, status: Gate["status"]): void {
  gate.status = status;
  state.openGates.set(gate, false);
}

function markUnanswered(state: GoalState, gates: Gate[], status: "open" | "suspended", at: number): void {
  for (const gate of gates.filter((gate) => gate.status !== status)) {
    Object.assign(gate, { status, openSince: isoTime(at) });
    state.openGates.set(gate, true);
  }
}

const withGoal = ({ goal }: GoalState, changes: Partial<Goal>): Changes => ({ goal: { ...goal, ...changes } });
const withWorkspace = (state: GoalState, { workspace }: { workspace: Workspace }): Changes =>
  withGoal(state, { workspace });
const inWorkspace = (state: GoalState, changes: Partial<Workspace>): Changes =>
  withGoal(state, { workspace: state.goal.workspace && { ...state.goal.workspace, ...changes } });
const withLoop = ({ loop }: GoalState, changes: (loop: Loop) => Partial<Loop>): Changes => ({
  loop: loop && { ...loop, ...changes(loop) },
});
const withSchedule = ({ schedules }: GoalState, id: string, changes: Partial<Schedule>): Changes => ({
  schedules: schedules.map((schedule) => (schedule.id === id ? { ...schedule, ...changes } : schedule)),
});
const leaveQueue = ({ queue }: GoalState, _: unknown, { card }: Stamp): Changes => ({
  queue: queue.filter((change) => change.type !== "card" || change.card !== card),
});

const withProgress = ({ queue }: GoalState, changesOf: (id: number) => Progress | false): Changes => ({
  queue: queue.map((entry) => ({ ...entry, progress: { ...entry.progress, ...changesOf(entry.id) } })),
});

const withPush = ({ delivery, pushed }: GoalState): Changes =>
  delivery?.kind === "pull_request" && delivery.head ? { pushed: { ...pushed, [delivery.head]: delivery.commit } } : {};

type Changes = Partial<GoalFacts>;
type Effect<Name extends EventName, Result> = (state: GoalState, data: DataOf<Name>, stamp: Stamp) => Result;

/** What each event does to all but the cards, which are still as they were before it. Accounts and gates change in place. */
export const goalEffects: { [Name in EventName]?: Effect<Name, Changes | undefined> | Effect<Name, void> } = {
  "goal.proposed": (_, proposal) => ({ proposal }),
  "goal.amended"(state, { terms, changed, criteriaMade }, { at, actor }) {
    const revision = state.goal.revision + 1;
    const entry = { revision, at: isoTime(at), by: actor.name, objective: terms.objective, changed };
    return {
      ...withGoal(state, { ...terms, revision }),
      ...resultsUnder(state, terms),
      criteriaMade,
      revisions: [...state.revisions, entry],
    };
  },
  "goal.configured": withGoal,
  "goal.status_changed"(state, { status }, { at }) {
    const ended = hasEnded({ status });
    markUnanswered(state, state.openGates.withSuspended(), ended ? "suspended" : "open", at);
    return withGoal(state, { status, ...(!ended && state.goal.archived && { archived: false }) });
  },
  "goal.archived"(state, { archived }, { at }) {
    if (archived) markUnanswered(state, [...state.openGates], "suspended", at);
    return withGoal(state, { archived });
  },
  // The sample may run with no sandbox, so no file can claim to be it.
  "goal.loaded"(state, { workspace }, { at }) {
    for (const gate of state.openGates) gate.openSince = isoTime(at);
    return { ...withGoal(state, { workspace, sample: false }), held: true, pins: {} };
  },
  "goal.released": () => ({ held: false }),
  "files.pinned": (state, { pins }) => ({ pins: Object.assign(state.pins, pins) }),

  "schedule.set"(state, set) {
    if (state.schedules.some(({ id }) => id === set.id)) return withSchedule(state, set.id, { ...set, waiting: false });
    const added = { ...set, lastCard: null, waiting: false };
    return { schedules: [...state.schedules, added], schedulesMade: state.schedulesMade + 1 };
  },
  "schedule.removed": ({ schedules }, { id }) => ({ schedules: schedules.filter((schedule) => schedule.id !== id) }),
  "schedule.filed": (state, { id, nextAt }, { card = null }) => withSchedule(state, id, { nextAt, lastCard: card }),
  "schedule.skipped": (state, { id }) => withSchedule(state, id, { waiting: true }),
  "schedule.resumed": (state, { id, nextAt }) => withSchedule(state, id, { nextAt, waiting: false }),

  "workspace.opened": (state, data) => ({
    ...withWorkspace(state, data),
    tip: data.tip,
    userHead: data.tip,
    proposal: null,
  }),
  "workspace.restored": withWorkspace,
  "workspace.upgraded": withWorkspace,
  "workspace.moved": withWorkspace,
  "workspace.cloned": inWorkspace,
  "branch.followed": inWorkspace,

  "lease.granted"(state, { holder, holderKind }, { at }) {
    if (holderKind === "agent") charge(state, holder, at, { turns: 1 });
  },
  "usage.recorded"(state, { agent, inputTokens = 0, outputTokens = 0, costUsd }, { at }) {
    charge(state, agent, at, { tokens: inputTokens + outputTokens, costUsd });
  },
  "turn.settled"(state, { seconds, refunded }, { at, card = "" }) {
    const turn = findCard(state, card).turns.current;
    if (turn?.holderKind === "agent") charge(state, turn.holder, at, { seconds });
    if (turn?.holderKind === "agent" && !refunded) countUnknowns(state, turn);
    if (!refunded) return;
    // The window still counts it, which keeps retries from crowding a provider that is already refusing.
    for (const account of [state.spend, recordOf(state, turn?.holder ?? ""), state.round])
      account.turns = Math.max(0, account.turns - 1);
  },
  "turn.faulted"({ round }, { response }) {
    if (response === "down") round.degraded = true;
  },
  "verdict.recorded"(state, { verdict }, { card: key = "" }) {
    const card = findCard(state, key);
    const { outcome } = verdict;
    // Its entry's pass has been counted.
    if (outcome === "passed" && takenEntry(card)) return;
    const agent = card.proof.verification?.attempt && !lacksHeldPart(card.work, verdict) && card.turns.lastAgent;
    if (agent && (outcome === "passed" || outcome === "failed")) recordOf(state, agent)[outcome] += 1;
  },
  "attempt.failed"(state, { attempt }, { card = "" }) {
    state.round.falseGreens += Number(attempt.falseGreen);
    state.round.ladderSteps += Number(!isEntry(findCard(state, card)));
  },
  "round.reported": ({ round }, figures) => ({ round: Object.assign(round, figures) }),
  "round.closed": ({ sealedRounds, round, cards }, { report }, { at }) => ({
    sealedRounds: [...sealedRounds, { ...round, ...report }],
    round: openReport(report.round + 1, cards.tally, isoTime(at)),
  }),

  "gate.opened"(state, asked, { at, card = null }) {
    const about = { goal: state.goal.key, card, cards: card ? [card] : [] };
    const status: Gate["status"] = hasEnded(state.goal) ? "suspended" : "open";
    const open = { askedAt: isoTime(at), status, answer: null, notified: [] };
    const gate: Gate = Object.assign({}, asked, about, open);
    state.gates.set(gate.key, gate);
    state.openGates.set(gate, true);
  },
  "gate.joined"(state, data, { card = "" }) {
    const gate = findGate(state, data.gate);
    gate.cards = [...gate.cards, card];
  },
  "gate.left"(state, data, { card }) {
    const gate = findGate(state, data.gate);
    gate.cards = gate.cards.filter((key) => key !== card);
  },
  "gate.answered"(state, data, stamp) {
    const gate = findGate(state, data.gate);
    gate.answer = { option: data.option, text: data.text, by: stamp.actor.name, at: isoTime(stamp.at) };
    closeGate(state, gate, "answered");
    if (gate.blocksGoal && gate.purpose.type === "question")
      return { decisions: withNote(state.decisions, noteOfAnswer(state, data, stamp)) };
  },
  "gate.withdrawn": (state, { gate }) => void closeGate(state, findGate(state, gate), "withdrawn"),
  "gate.restored": (state, { gate }, { at }) => void markUnanswered(state, [findGate(state, gate)], "open", at),
  "gate.notified"(state, data) {
    const gate = findGate(state, data.gate);
    gate.notified = [...gate.notified, data.webhook];
  },

  "card.moved": leaveQueue,
  "critique.opened": leaveQueue,
  "examination.opened": leaveQueue,
  "change.queued": ({ queue, userHead }, change, { seq }) => ({
    queue: [...queue, { ...change, id: seq }],
    userHead: change.type === "sync" ? change.commit : userHead,
  }),
  "change.dequeued": ({ queue }, { id }) => ({ queue: queue.filter((change) => change.id !== id) }),
  "change.cleared": (state, { id, ...cleared }) =>
    withProgress(state, (entry) => entry === id && { cleared, hasTurn: false, suspect: false }),
  "queue.advanced": (state, { ids }) => withProgress(state, (id) => ({ hasTurn: ids.includes(id) })),
  "stack.failed": (state, { ids }) => withProgress(state, (id) => ({ hasTurn: false, suspect: ids.includes(id) })),
  "change.set_apart"(state, { id }) {
    const endsStack = state.queue.some((entry) => entry.id === id && entry.progress?.hasTurn);
    return withProgress(state, (entry) => ({
      ...(endsStack && { hasTurn: false, suspect: false }),
      ...(entry === id && { alone: true }),
    }));
  },
  "landing.started"(state, { rows, ...landing }) {
    const lands = new Set(partsOf(landing).map(({ id }) => id));
    const { queue = [] } = withProgress(state, () => ({ hasTurn: false }));
    return { landing, queue: queue.sort((a, b) => Number(lands.has(b.id)) - Number(lands.has(a.id))) };
  },
  "change.landed"(state, { change, commit }) {
    const rest = state.landing?.below?.length ? { ...state.landing, below: state.landing.below.slice(1) } : null;
    const landed = { tip: commit, landing: rest, queue: state.queue.slice(1) };
    const replayed = change.type === "sync" && state.landing?.replayed;
    if (replayed) {
      return {
        ...landed,
        formerTips: [...state.formerTips, ...(state.tip ? [state.tip] : [])],
        unmerged: replayed.flatMap(({ type, card, to }) => (to ? { type, card, commit: to } : [])),
        queue: landed.queue.map((next) =>
          next.type === "revert" ? { ...next, commit: replayedAs(state, next.commit) ?? next.commit } : next,
        ),
      };
    }
    const isOwn = commit !== state.tip && (change.type !== "sync" || commit !== change.commit);
    if (isOwn) state.unmerged.push({ commit, type: change.type, card: change.type === "sync" ? null : change.card });
    return landed;
  },
  "commits.merged"({ unmerged }, { commits }) {
    const merged = new Set(commits);
    return { unmerged: unmerged.filter(({ commit }) => !merged.has(commit)) };
  },
  "tests.quarantined": ({ quarantined }, { tests }) => ({ quarantined: [...new Set([...quarantined, ...tests])] }),
  "tests.restored": ({ quarantined }, { tests }) => ({
    quarantined: quarantined.filter((test) => !tests.includes(test)),
  }),

  "delivery.started": (_, plan, { seq }) => ({ delivery: { ...plan, id: seq, status: "running", detail: "" } }),
  "delivery.launched": ({ delivery }) => ({ delivery: delivery && { ...delivery, launched: true } }),
  "delivery.pushed": withPush,
  "delivery.finished"(state, { ok, detail }) {
    const { delivery, unmerged } = state;
    if (!delivery) return;
    const { commit } = delivery;
    return {
      delivery: { ...delivery, status: ok ? "done" : "failed", detail },
      ...(ok && withPush(state)),
      ...(ok &&
        delivery.kind === "merge" && {
          userHead: commit,
          unmerged: unmerged.slice(unmerged.findIndex((own) => own.commit === commit) + 1),
        }),
    };
  },

  ...forgeEffects,

  "loop.advanced": (state, next) => withLoop(state, () => next),
  "loop.ended": (state, ending) => withLoop(state, () => ({ phase: "ended", waitingFor: [], ending })),
  "criterion.checked": withResult,
  "check.ran": withResult,
  "review.recorded": (state, review) => withLoop(state, ({ reviews }) => ({ reviews: [...reviews, review] })),
  "trial.requested": ({ trials }, trial, { seq }) => ({ trials: [...trials, { ...trial, id: seq }] }),
  "trial.approved": ({ trials }, { id }) => ({
    trials: trials.map((trial) => (trial.id === id ? { ...trial, approved: true } : trial)),
  }),
  "trial.finished": ({ trials }, { id }) => ({ trials: trials.filter((trial) => trial.id !== id) }),
  "finding.filed"({ findings, round }, filed, { at }) {
    const fresh = { status: "pending", reason: say("finding.locating"), located: false } as const;
    return { findings: [...findings, { ...filed, ...fresh, round: round.round, at: isoTime(at) }] };
  },
  "finding.judged"({ findings, round }, judged) {
    if (judged.status === "discarded") round.findingsDiscarded += 1;
    return {
      findings: findings.map((finding) =>
        finding.id === judged.id ? { ...finding, ...judged, located: true } : finding,
      ),
    };
  },
};
