import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";

export default defineConfig({
  resolve: { alias: { "@": import.meta.dirname } },
  test: {
    // Real git and real processes on a busy machine: the bound only catches a hang.
    testTimeout: 120_000,
    hookTimeout: 120_000,
    // Most tests wait on other processes, so there is one more than there are cores.
    maxWorkers: Math.min(8, availableParallelism() + 1),
    projects: [
      {
        extends: true,
        test: {
          name: "unit",
          include: ["{lib,server,components,scripts,prisma}/**/*.test.{ts,tsx}"],
          globalSetup: "e2e/support/global-client.ts",
        },
      },
      {
        extends: true,
        test: {
          name: "e2e",
          include: ["e2e/**/*.test.ts"],
          exclude: ["e2e/{agents,postgres,faults}/**", "**/node_modules/**"],
          globalSetup: "e2e/support/global-server.ts",
        },
      },
      {
        extends: true,
        test: {
          name: "postgres",
          include: ["{prisma,server/store,server/engine}/*.test.ts", "e2e/{api,postgres}/*.test.ts"],
          globalSetup: ["e2e/support/global-server.ts", "e2e/support/global-postgres.ts"],
        },
      },
      {
        extends: true,
        test: { name: "faults", include: ["e2e/faults/*.test.ts"], globalSetup: "e2e/support/global-server.ts" },
      },
      {
        extends: true,
        test: { name: "agents", include: ["e2e/agents/**/*.test.ts"], globalSetup: "e2e/support/global-server.ts" },
      },
    ],
  },
});
