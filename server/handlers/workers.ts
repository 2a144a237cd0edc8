import type { Handlers } from "./call";

export const workerHandlers: Handlers<"listWorkers"> = {
  listWorkers: async ({ runtime: { workers } }) => ({
    items: (await workers?.views()) ?? [],
    nextCursor: null,
  }),
};
