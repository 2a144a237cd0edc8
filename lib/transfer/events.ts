import type { Workspace } from "@/lib/goal/settings";
import { goalEvent } from "@/lib/log/event-type";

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
