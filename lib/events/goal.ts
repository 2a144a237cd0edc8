import { clip, isoTime, shortCommit } from "@/lib/core/text";
import type { DeliveryResult } from "@/lib/decisions/delivery/ask";
import { type Figures, openReport, type Report } from "@/lib/model/figures";
import { type Controls, deliveryNames, type Goal, type GoalStatus, type Plan, type Terms } from "@/lib/model/goal";
import type { Pins } from "@/lib/model/sandbox";
import type { Workspace } from "@/lib/model/settings";
import type { GoalState } from "@/lib/model/state";
import { visibleChecks } from "@/lib/model/verdict";
import { goalEvent } from "./define";

export const goalEvents = {
  "goal.created": goalEvent<{ goal: Goal; tip: string | null }>({
    apply() {},
    describe: ({ goal }) => `Created the goal: ${clip(goal.objective, 200)}`,
    forAgents: (data) => ({ ...data, goal: { ...data.goal, checks: visibleChecks(data.goal.checks) } }),
  }),

  "goal.proposed": goalEvent<NonNullable<GoalState["proposal"]>>({
    apply(state, proposal) {
      state.proposal = proposal;
    },
    describe: ({ approved }) => (approved ? "Approved the proposed goal" : "Proposed the goal"),
  }),

  "workspace.opened": goalEvent<{ workspace: Workspace; tip: string }>({
    apply(state, { workspace, tip }) {
      Object.assign(state, { goal: { ...state.goal, workspace }, tip, userHead: tip, proposal: null });
    },
    describe: ({ workspace }) => `Opened the workspace, on the branch ${workspace.branch}`,
  }),

  "goal.amended": goalEvent<{ terms: Terms; changed: string[]; criteriaMade: number }>({
    apply(state, { terms, changed, criteriaMade }, { at, actor }) {
      const revision = state.goal.revision + 1;
      state.goal = { ...state.goal, ...terms, revision };
      state.criteriaMade = criteriaMade;
      const entry = { revision, at: isoTime(at), by: actor.name, objective: terms.objective, changed };
      state.revisions = [...state.revisions, entry];
    },
    describe: ({ changed }) => `Amended the goal's ${changed.join(", ")}`,
    forAgents: (data) => ({ ...data, terms: { ...data.terms, checks: visibleChecks(data.terms.checks) } }),
  }),

  "goal.configured": goalEvent<Partial<Pick<Goal, keyof Controls>>>({
    apply(state, controls) {
      state.goal = { ...state.goal, ...controls };
    },
    describe: ({ autopilot, ...rest }) =>
      autopilot === undefined
        ? `Changed the goal's ${Object.keys(rest).join(", ")}`
        : `Turned autopilot ${autopilot ? "on" : "off"}`,
  }),

  "goal.status_changed": goalEvent<{ status: GoalStatus }>({
    apply(state, { status }) {
      state.goal = { ...state.goal, status };
    },
    describe: ({ status }) => `The goal is ${status}`,
  }),
};

export const pinEvents = {
  "files.pinned": goalEvent<{ pins: Pins }>({
    apply(state, { pins }) {
      state.pins = Object.assign(state.pins ?? {}, pins);
    },
    describe: () => "Noted the files outside the repository that the checks name",
    forAgents: () => ({ pins: {} }),
  }),
};

export interface Arrival {
  /** Its key in the install that exported it. */
  from: string;
  exportedAt: string;
  workspace: Workspace | null;
}

export const transferEvents = {
  "goal.loaded": goalEvent<Arrival>({
    apply(state, { workspace }) {
      // The sample may run with no sandbox, so no file can claim to be it.
      Object.assign(state, { goal: { ...state.goal, workspace, sample: false }, held: true, pins: {} });
      // Agent clients' sessions and workers stayed with the other install.
      for (const card of state.cards.all.filter(({ session, worker, awaits }) => session || worker || awaits)) {
        state.cards.update(card, { session: null, worker: null, awaits: null });
      }
      // So did the folders that keep what was held back.
      for (const card of state.cards.all.filter(({ heldBack }) => heldBack.length > 0)) {
        state.cards.update(card, { heldBack: card.heldBack.filter(({ folder }) => !folder) });
      }
    },
    describe: ({ from, exportedAt }) => `Loaded the export of ${from} that was made at ${exportedAt}`,
  }),

  "goal.released": goalEvent<Record<string, never>>({
    apply: (state) => void Object.assign(state, { held: false }),
    describe: () => "Its commands may run on this machine",
  }),

  "workspace.restored": goalEvent<{ workspace: Workspace }>({
    apply(state, { workspace }) {
      state.goal = { ...state.goal, workspace };
    },
    describe: ({ workspace }) => `Was restored from a backup, and goes on from the branch ${workspace.branch}`,
  }),
};

export const roundEvents = {
  "round.reported": goalEvent<Figures>({
    apply(state, figures) {
      Object.assign(state.round, figures);
    },
    describe: ({ level, solved, total }) => `Level ${level ?? "unknown"}: ${solved} of ${total} solved`,
  }),

  "round.closed": goalEvent<{ report: Report }>({
    apply(state, { report }, { at }) {
      state.sealedRounds = [...state.sealedRounds, report];
      state.round = openReport(report.round + 1, state.cards.tally, isoTime(at));
    },
    describe: ({ report }) => `Closed round ${report.round} at level ${report.level ?? "unknown"}`,
  }),
};

export const deliveryEvents = {
  "delivery.started": goalEvent<Plan & { gate?: string }>({
    apply(state, plan, { seq }) {
      state.delivery = { ...plan, id: seq, status: "running", detail: "" };
    },
    describe: ({ kind = "merge", commit }) => `Started the ${deliveryNames[kind]} of ${shortCommit(commit)}`,
  }),

  "delivery.launched": goalEvent<Record<string, never>>({
    apply(state) {
      state.delivery = state.delivery && { ...state.delivery, launched: true };
    },
    describe: () => "Its command is running",
  }),

  "delivery.finished": goalEvent<DeliveryResult>({
    apply(state, { ok, detail }) {
      const { delivery } = state;
      state.delivery = delivery && { ...delivery, status: ok ? "done" : "failed", detail };
      if (!ok || !delivery) return;
      if (delivery.kind === "pull_request" && delivery.head) state.pushed[delivery.head] = delivery.commit;
      if (!("command" in delivery)) return;
      state.userHead = delivery.commit;
      state.unmerged = state.unmerged.slice(state.unmerged.findIndex(({ commit }) => commit === delivery.commit) + 1);
    },
    describe: ({ ok, detail }) => `${ok ? "Delivered." : "The delivery failed."} ${detail.slice(-300)}`.trim(),
    forAgents: ({ ok }) => ({ ok, detail: "" }),
  }),
};
