import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";
import { BaseSequencer, type TestSpecification } from "vitest/node";

/** A fresh clone has no timings, and one of these begun last would end the run on a single core. */
const longest = /e2e\/(loops\/build|places\/|api\/(landing|loops|sandbox|turns|main-job))|checks\/verify/;

class LongestFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    const rank = ({ moduleId }: TestSpecification): number => Number(!longest.test(moduleId));
    return (await super.sort(files)).sort((one, other) => rank(one) - rank(other));
  }
}

const project = (name: string, include: string[], more: object) => ({
  extends: true as const,
  test: { name, include, ...more },
});
const server = "e2e/support/global-server.ts";

export default defineConfig({
  resolve: { alias: { "@": import.meta.dirname } },
  test: {
    // Real git and real processes on a busy machine: the bound only catches a hang.
    testTimeout: 120_000,
    hookTimeout: 120_000,
    // Most tests wait on other processes, so there are more than there are cores.
    maxWorkers: Math.min(8, availableParallelism() + 2),
    sequence: { sequencer: LongestFirst },
    // Where files keep no state in modules, they share a worker, which then loads the source once.
    projects: [
      project("pure", ["{lib,components}/**/*.test.{ts,tsx}"], { isolate: false }),
      project("unit", ["{server,scripts,prisma}/**/*.test.ts"], { globalSetup: "e2e/support/global-client.ts" }),
      project("e2e", ["e2e/**/*.test.ts"], {
        exclude: ["e2e/{agents,postgres,faults}/**", "**/node_modules/**"],
        globalSetup: server,
        isolate: false,
      }),
      project("postgres", ["{prisma,server/store,server/engine}/*.test.ts", "e2e/{api,postgres}/*.test.ts"], {
        globalSetup: [server, "e2e/support/global-postgres.ts"],
      }),
      project("faults", ["e2e/faults/*.test.ts"], { globalSetup: server }),
      project("agents", ["e2e/agents/**/*.test.ts"], { globalSetup: server }),
    ],
  },
});
