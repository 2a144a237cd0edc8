import { say } from "@/lib/messages/message";
import { refuse } from "@/lib/messages/refusal";
import type { DiffView } from "@/lib/views/delivery";
import { diffBetween } from "@/server/execution/delivery/diff";
import { liveDiff } from "@/server/execution/delivery/live-diff";
import { carryOver } from "@/server/execution/git/commits";
import type { Handlers } from "./call";

const noChange: DiffView = { files: [], text: "", cut: false };

export const cardDiffHandlers: Handlers<"getCardDiff"> = {
  async getCardDiff({ runtime: { engine, host, workers }, signal, input: { card: key, path } }) {
    const { workspace, tip, formerTips, turns, work, verdict } = await engine.inspectCard(key, (card, state) => ({
      workspace: state.goal.workspace,
      tip: state.tip,
      formerTips: state.formerTips,
      turns: card.turns,
      work: card.work.commit,
      verdict: card.place.column === "done" ? card.proof.verdict : null,
    }));
    if (!workspace || !tip) refuse("not_found", say("request.noFolders"));
    const repo = workspace.gitDir;
    async function saved(): Promise<DiffView> {
      if (verdict?.candidate) return diffBetween(repo, verdict.base, verdict.candidate, path);
      if (!work || !tip) return noChange;
      return diffBetween(repo, tip, (await carryOver(repo, work, tip, formerTips)).commit, path);
    }

    const turn = turns.current;
    const worker = turn?.job ? turns.worker : null;
    const live = await (turn?.job
      ? workers?.jobs.get(turn.job)?.liveDiff(path, signal)
      : turn && liveDiff(host, { workspace, card: key, fence: turn.fence, path }));
    const diff = live ?? (await saved());
    // No check has held a new secret back yet, and the server knows secrets that a worker does not.
    return { ...diff, text: host.redact(diff.text), live: Boolean(live), worker };
  },
};
