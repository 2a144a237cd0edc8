import { z } from "zod";
import { pageSchema } from "@/lib/core/page";
import { workerSchema } from "@/lib/workers/worker";
import { andViewers, people, service } from "./declare";

export const workerOperations = {
  listWorkers: service({
    summary: "List the workers, each with its capabilities and what it runs.",
    route: "GET /workers",
    callers: andViewers(people),
    input: z.strictObject({}),
    output: pageSchema(workerSchema),
  }),
};
