import { refuseField } from "@/lib/core/refusal";
import { deliverable } from "@/lib/deliver/delivery";
import { askToMerge } from "@/lib/deliver/merge";
import { askForPullRequest, pullRequestCommit } from "@/lib/deliver/pull-request";
import { askToRun } from "@/lib/deliver/script";
import { type Gate, type GateView, gateView } from "@/lib/gate/gate";
import type { GoalState } from "@/lib/goal/state";
import { goalOf } from "@/lib/goal/world";
import type { Decision } from "@/lib/log/events";
import { placeOfBase } from "@/server/execution/git/deliver";
import { tryGit } from "@/server/execution/git/git";
import { findOutgoing, listIssues } from "@/server/execution/git/github";
import { packageRoot } from "@/server/package-root";
import { folderOfCard } from "@/server/transfer/copies";
import type { Call, Handlers } from "./call";

function ask(
  { actor, input: { goal }, write }: Call<"merge"> | Call<"deliver">,
  decide: (state: GoalState) => Decision<Gate>,
): Promise<GateView> {
  return write((batch) => {
    const state = goalOf(batch.goals, { goal });
    return gateView(batch.decide(state, actor, () => decide(state)));
  });
}

export const deliveryHandlers: Handlers<"merge" | "deliver" | "openCard" | "fetchIssues" | "suggestRepository"> = {
  async merge(call) {
    const workspace = await call.runtime.engine.inspect(call.input.goal, (state) => state.goal.workspace);
    const base = workspace ? await placeOfBase(workspace) : "local";
    return ask(call, (state) => askToMerge(state, base));
  },

  async deliver(call) {
    const { engine, host } = call.runtime;
    const { goal, kind, card } = call.input;
    if (call.replayed) return call.replayed;
    if (kind !== "pull_request") {
      if (card) refuseField("card", `A ${kind} is of the whole goal. Leave the card out.`);
      return ask(call, (state) => askToRun(state, kind));
    }
    const { workspace, commit } = await engine.inspect(goal, (state) => ({
      workspace: deliverable(state).workspace,
      commit: pullRequestCommit(state, card),
    }));
    const outgoing = await findOutgoing(host, workspace, commit);
    return ask(call, (state) => askForPullRequest(state, card, outgoing));
  },

  openCard: ({ runtime, input }) => folderOfCard(runtime, input.card),

  async fetchIssues({ runtime: { engine, host }, input, signal }) {
    const workspace = await engine.inspect(input.goal, (state) => state.goal.workspace);
    if (!input.repo && !workspace?.baseBranch)
      refuseField("repo", "The goal has no repository. Name one, as owner/name.");
    return {
      filename: "issues.json",
      content: await listIssues(host, workspace?.gitDir ?? host.dataDir, input, signal),
    };
  },

  async suggestRepository() {
    const { exitCode, stdout } = await tryGit(".", ["rev-parse", "--show-toplevel"]);
    // `npm start` runs inside Loopboard's own clone, which is not the user's project.
    return { repo: exitCode === 0 && stdout !== packageRoot ? stdout : null };
  },
};
