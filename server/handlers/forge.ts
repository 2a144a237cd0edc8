import { importable } from "@/lib/decisions/forge/issues";
import { say } from "@/lib/messages/message";
import { refuse } from "@/lib/messages/refusal";
import { forgeView } from "@/lib/views/forge";
import { forgeOf, issuesRepository } from "@/server/execution/forge/remotes";
import { lookAtForge } from "@/server/jobs/forge";
import type { Handlers } from "./call";

export const forgeHandlers: Handlers<"syncForge" | "fetchIssues"> = {
  async syncForge({ runtime, input: { goal }, signal }) {
    if (await runtime.engine.inspect(goal, ({ held }) => held)) refuse("gated", say("forge.goalHeld"));
    await lookAtForge(runtime, goal, signal);
    return runtime.engine.inspect(goal, forgeView);
  },

  async fetchIssues({ runtime: { engine, host }, input, signal }) {
    const { workspace, forge } = await engine.inspect(input.goal, ({ goal }) => goal);
    const repo = await issuesRepository(workspace, input.repo ?? forge?.repo);
    const issues = await (await forgeOf(host, repo, signal)).issues(input.label);
    return { filename: "issues.json", content: JSON.stringify(issues.map(importable)) };
  },
};
