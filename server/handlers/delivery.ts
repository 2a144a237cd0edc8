import { goalKeyOf } from "@/lib/core/columns";
import { askToMerge, askToRun } from "@/lib/decisions/delivery/ask";
import { askForPullRequest, wantedPullRequest } from "@/lib/decisions/delivery/pull-request";
import { rangeOf } from "@/lib/decisions/delivery/range";
import { findHeldBack, letThrough } from "@/lib/decisions/landing/held-back";
import type { Decision } from "@/lib/events/log";
import { say, word } from "@/lib/messages/message";
import { refuse, refuseField } from "@/lib/messages/refusal";
import type { Gate } from "@/lib/model/gate";
import type { HeldBack } from "@/lib/model/held-back";
import { sandboxPolicy } from "@/lib/model/sandbox";
import { findCard, findGate, type GoalState, goalOf } from "@/lib/model/state";
import { folderJob } from "@/lib/tasks/jobs";
import type { FolderJob } from "@/lib/tasks/tasks";
import { cardView } from "@/lib/views/card";
import { type GateView, gateView } from "@/lib/views/gate";
import { packageRoot } from "@/server/base/package";
import { type Candidate, commitOfHeldPart, holdBackFrom, withChangeOf } from "@/server/execution/checks/candidate";
import { diffBetween } from "@/server/execution/delivery/diff";
import { placeOfBase } from "@/server/execution/delivery/merge";
import { asUser, tryGit } from "@/server/execution/git/git";
import { folderOfCard } from "@/server/jobs/copies";
import { dispatchTask } from "@/server/jobs/dispatch";
import { preparePullRequest } from "@/server/jobs/pull-request";
import { catchUpWithUser } from "@/server/jobs/repository";
import type { Runtime } from "@/server/jobs/runtime";
import type { Call, Handlers } from "./call";

function ask(
  { actor, input: { goal }, write }: Call<"merge"> | Call<"deliver">,
  decide: (state: GoalState) => Decision<Gate>,
): Promise<GateView> {
  return write((batch) => {
    const state = goalOf(batch.goals, { goal });
    return gateView(
      state,
      batch.decide(state, actor, () => decide(state)),
    );
  });
}

/** For a card that has landed, a commit that adds just this. For any other, its work with this in it. */
async function commitToLetThrough(
  runtime: Runtime,
  job: FolderJob,
  item: HeldBack,
  isDone: boolean,
): Promise<Candidate | null> {
  const { workspace, card, work, tip } = job;
  // What a commit keeps is in the work already, and is taken out only for the checks.
  if (item.commit && !isDone) return null;
  const keeper = item.entry ?? card;
  const input = {
    goal: goalKeyOf(card),
    card: keeper,
    folder: { ...job, card: keeper },
    item,
    policy: sandboxPolicy(),
  };
  const commit = item.commit
    ? await commitOfHeldPart(workspace, item, item.commit)
    : (await dispatchTask(runtime, { type: "held", input }, { signal: runtime.stopping })).commit;
  if (isDone) return holdBackFrom(runtime.host, workspace, commit, [item]);
  return { commit: await withChangeOf(workspace, work ?? tip, commit), heldBack: [] };
}

export const deliveryHandlers: Handlers<
  "merge" | "deliver" | "getDiff" | "letThrough" | "openCard" | "suggestRepository"
> = {
  async merge(call) {
    if (call.replayed) return call.replayed;
    await catchUpWithUser(call.runtime, call.input.goal);
    const workspace = await call.runtime.engine.inspect(call.input.goal, (state) => state.goal.workspace);
    const base = workspace ? await placeOfBase(workspace) : "local";
    return ask(call, (state) => askToMerge(state, base));
  },

  async deliver(call) {
    const { engine } = call.runtime;
    const { goal, kind, card } = call.input;
    if (call.replayed) return call.replayed;
    await catchUpWithUser(call.runtime, goal);
    if (kind !== "pull_request") {
      if (card) refuseField("card", say("request.noCardWanted", { kind: word(kind) }));
      return ask(call, (state) => askToRun(state, kind));
    }
    const wanted = await engine.inspect(goal, (state) => wantedPullRequest(state, card));
    const outgoing = await preparePullRequest(call.runtime, wanted, call.signal);
    return ask(call, (state) => askForPullRequest(state, wanted, outgoing));
  },

  async getDiff({ runtime, actor, input }) {
    const { workspace, range } = await runtime.engine.read(actor, (goals) => {
      const state = goalOf(goals, input);
      return { workspace: state.goal.workspace, range: rangeOf(state, findGate(state, input.gate)) };
    });
    if (!workspace || !range) refuse("not_found", say("delivery.noDiff", { gate: input.gate }));
    return diffBetween(workspace.gitDir, range.base, range.commit, input.path);
  },

  async letThrough({ runtime, actor, input, write, replayed }) {
    if (replayed) return replayed;
    const { item, job, isDone } = await runtime.engine.inspect(goalKeyOf(input.card), (state) => {
      const card = findCard(state, input.card);
      return {
        item: findHeldBack(state, card, input.path),
        job: folderJob(state, card, card.turns.lastFence),
        isDone: card.place.column === "done",
      };
    });
    const made = job && (await commitToLetThrough(runtime, job, item, isDone));
    if (job) await runtime.workers?.commits.keep(job.workspace);
    return write((batch) => {
      const state = goalOf(batch.goals, input);
      const card = findCard(state, input.card);
      findHeldBack(state, card, input.path);
      if (card.work.commit !== job?.work || isDone !== (card.place.column === "done"))
        refuse("illegal_move", say("request.cardChanged", { card: card.key }));
      batch.decide(state, actor, () => letThrough(state, card, item, made));
      return cardView(state, card, batch.contextFor(actor));
    });
  },

  openCard: ({ runtime, input }) => folderOfCard(runtime, input.card),

  async suggestRepository() {
    const { exitCode, stdout } = await tryGit(".", ["rev-parse", "--show-toplevel"], asUser);
    // `npm start` runs inside Loopboard's own clone, which is not the user's project.
    return { repo: exitCode === 0 && stdout !== packageRoot ? stdout : null };
  },
};
