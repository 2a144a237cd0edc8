import { cardEvent, goalEvent } from "@/lib/log/event-type";

export const workerEvents = {
  /** A null worker is the server. `job` is given for a turn, which the next server can then take over. */
  "card.placed": cardEvent<{ worker: string | null; job?: string }>({
    change: (card, { worker, job }) => ({
      worker,
      // A runner's session is on the machine that made it.
      session: worker === (card.worker ?? null) ? card.session : null,
      turn: card.turn && { ...card.turn, job },
    }),
    describe: ({ worker }) => (worker ? `Runs on the worker ${worker}` : "Runs on the server"),
  }),

  "card.awaiting_worker": cardEvent<{ reason: string | null }>({
    transient: true,
    change: (_, { reason }) => ({ awaits: reason }),
    describe: ({ reason }) => reason ?? "A worker has begun",
  }),

  "workspace.cloned": goalEvent<{ gitDir: string }>({
    apply(state, { gitDir }) {
      const { workspace } = state.goal;
      state.goal = { ...state.goal, workspace: workspace && { ...workspace, gitDir } };
    },
    describe: () => "Another server took over, and keeps a clone of its own",
  }),
};
