import type { AgentRow, DocumentRow, EventRow, SnapshotRow, Store } from "@/server/store/store";

/** Outlives the engines that use it, as a disk would. It spares a simulation ten thousand flushes. */
export function memoryStore(): Store {
  const logs = new Map<string, EventRow[]>();
  const agents = new Map<string, AgentRow>();
  const documents = new Map<string, DocumentRow>();
  const snapshots = new Map<string, SnapshotRow>();
  return {
    async commit(commit) {
      for (const row of commit.events ?? []) {
        const log = logs.get(row.goal) ?? [];
        if (row.seq !== log.length + 1) throw new Error(`Event ${row.seq} does not follow ${log.length}.`);
        logs.set(row.goal, log).get(row.goal)?.push(row);
      }
      for (const row of commit.agents ?? []) agents.set(row.name, row);
      for (const row of commit.documents ?? []) documents.set(`${row.kind}/${row.id}`, row);
      for (const row of commit.snapshots ?? []) snapshots.set(`${row.goal}/${row.part}`, row);
    },
    goals: async () => [...logs.keys()].map((goal) => ({ goal, state: null })),
    events: async ({ goal, cursor = 0, limit }) => logs.get(goal)?.slice(cursor, cursor + limit) ?? [],
    snapshot: async (goal, part) => snapshots.get(`${goal}/${part}`) ?? null,
    idempotency: async () => null,
    agents: async () => [...agents.values()],
    documents: async () => [...documents.values()].filter((row) => row.data !== null),
    tokens: async () => [],
    async forgetIdempotency() {},
    async close() {},
  };
}
