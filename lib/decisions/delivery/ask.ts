import { hasEnded } from "@/lib/core/columns";
import { clipStart, shortCommit } from "@/lib/core/text";
import { acceptCheckedCards, withCheckedCards } from "@/lib/decisions/cards/chore";
import { putToPerson } from "@/lib/decisions/flow/ended";
import { option, question, type Wording } from "@/lib/decisions/flow/question";
import { lostBranch } from "@/lib/decisions/landing/history";
import { failedChange, openMergeCard } from "@/lib/decisions/landing/queue";
import type { Decision } from "@/lib/events/log";
import { type Phrase, say, shortened, word } from "@/lib/messages/message";
import { refuse } from "@/lib/messages/refusal";
import { isSameRepository, pullAt, repositoryFor } from "@/lib/model/forge";
import type { Gate } from "@/lib/model/gate";
import {
  commandLine,
  type DeliveryResult,
  type Plan,
  type PullRequestPlan,
  planSchema,
  type ScriptPlan,
} from "@/lib/model/goal";
import type { Workspace } from "@/lib/model/settings";
import type { GoalState } from "@/lib/model/state";

export function deliverable({ goal: { workspace }, tip, userHead, delivery }: GoalState): {
  workspace: Workspace;
  tip: string;
  userHead: string;
} {
  if (!workspace || !tip || !userHead) {
    refuse("illegal_move", say("delivery.noWorkspace"));
  }
  if (delivery?.status === "running") {
    refuse("illegal_move", say("delivery.underWay", { kind: word(delivery.kind) }));
  }
  return { workspace, tip, userHead };
}

interface Offer extends Pick<Wording, "question" | "context"> {
  verb: Phrase;
  consequence: Phrase;
}

export const deliveryApproval = question({
  type: "delivery",
  about: planSchema,
  local: true,
  word: (plan: Plan, { verb, consequence, ...asked }: Offer) => ({
    ...asked,
    about: plan,
    kind: plan.kind === "deploy" ? "production" : "publish",
    blocksNothing: true,
    options: [{ id: "approve", label: verb, consequence }, option("deny", "option.notNow", "outcome.nothingChanges")],
  }),
  // It is about one commit and one command. Deliveries run one at a time, so a start ends the other questions.
  moot: whyVoid,
  check({ option }, _, { goal }, plan) {
    if (option === "approve" && plan.kind === "pull_request" && !plan.proposal)
      refuse("illegal_move", askedBeforeUpgrade(goal.key, plan));
  },
  *onGoal(state, { option }, plan, { gate }) {
    if (option === "approve" && plan.kind === "merge") yield* acceptCheckedCards(state);
    if (option === "approve") yield { type: "delivery.started", data: { ...planSchema.parse(plan), gate } };
    else yield* holdPush(plan, say("forge.pushDeclined"));
  },
});

/** A plan with no proposal left the repository for gh to choose, so nobody has been shown where it would go. */
export const askedBeforeUpgrade = (goal: string, { card }: PullRequestPlan): Phrase =>
  say("forge.askedBeforeUpgrade", { goal, flags: card ? ` --card ${card}` : "" });

/** Mended work is offered once. After a no or a failure, it is for a person to ask again. */
function* holdPush(plan: Plan, why: Phrase): Decision {
  if (plan.kind === "pull_request" && plan.updates && plan.proposal?.answers.length)
    yield { type: "pull.held", card: plan.card ?? undefined, data: { url: plan.updates, why } };
}

export const isTakingInCommits = ({ queue }: GoalState): boolean => queue.some(({ type }) => type === "sync");

export function* askToDeliver(state: GoalState, plan: Plan, offer: Offer): Decision<Gate> {
  if (isTakingInCommits(state) && !state.held) {
    refuse("illegal_move", say("delivery.takingInCommits"));
  }
  return yield* putToPerson(yield* deliveryApproval.ask(state, null, plan, offer));
}

function whyPullRequestIsVoid(state: GoalState, { card: key, proposal, updates }: PullRequestPlan): Phrase | null {
  if (!proposal) {
    // It stays in the inbox until then, so that nobody has to notice that it is gone.
    const isAskedAgain = deliveryApproval
      .open(state)
      .some(({ purpose }) => purpose.kind === "pull_request" && purpose.proposal && purpose.card === key);
    return isAskedAgain ? say("forge.askedAgain") : null;
  }
  if (updates && pullAt(state.forge, updates)?.state !== "open") return say("forge.pullClosed");
  const { source, repo } = proposal;
  if (!isSameRepository(repo, repositoryFor(state.goal.forge?.repo, proposal.from)))
    return say("forge.repositoryChanged");
  if (!key) return source === state.tip ? null : say("delivery.branchMoved");
  const card = state.cards.get(key);
  const stands = card?.place.column === "done" && card.proof.landedCommit === source;
  return stands ? null : say("delivery.cardReopened", { card: key, commit: shortCommit(source) });
}

function whyVoid(state: GoalState, plan: Plan): Phrase | null {
  if (state.delivery?.status === "running") return say("delivery.anotherStarted");
  if (!("script" in plan) && lostBranch.open(state).length > 0) return say("delivery.branchGone");
  if (plan.kind === "pull_request") return whyPullRequestIsVoid(state, plan);
  if (plan.commit !== state.tip) return say("delivery.branchMoved");
  const changed = "script" in plan && plan.script !== state.goal[plan.kind]?.command;
  return changed ? say("delivery.commandChanged") : null;
}

export function* finishDelivery({ delivery }: GoalState, { ok, detail }: DeliveryResult): Decision {
  const said = shortened(typeof detail === "string" ? detail.trim() : detail, 4000, clipStart);
  yield { type: "delivery.finished", data: { ok, detail: said } };
  if (delivery && !ok) yield* holdPush(delivery, said);
}

/** Where the user's branch is. */
export type BasePlace = "checked out" | "local" | "remote";

/** The one git command that merges. Each refuses to overwrite anything that the user has not committed. */
function mergeCommand({ baseBranch }: Workspace, from: string, commit: string, base: BasePlace): string[] {
  if (!baseBranch) return ["read-tree", "-m", "-u", from, commit];
  if (base === "checked out") return ["merge", "--ff-only", "--no-overwrite-ignore", "--no-autostash", commit];
  return ["push", base === "remote" ? "origin" : ".", `${commit}:refs/heads/${baseBranch}`];
}

export function* askToMerge(state: GoalState, base: BasePlace): Decision<Gate> {
  const { workspace, tip, userHead } = deliverable(state);
  const [whichBranch] = lostBranch.open(state);
  if (whichBranch) return yield* putToPerson(whichBranch);
  const notTakenIn = failedChange
    .open(state)
    .find(({ status, purpose }) => status === "suspended" && purpose.change.type === "sync");
  if (notTakenIn) return yield* putToPerson(notTakenIn);
  if (tip === userHead) refuse("illegal_move", say("delivery.nothingNew"));
  const conflict = openMergeCard(state)?.key;
  if (conflict) {
    refuse(
      "illegal_move",
      say(hasEnded(state.goal) ? "delivery.conflictNeedsResume" : "delivery.mergeCardOpen", { conflict }),
    );
  }
  const command = mergeCommand(workspace, userHead, tip, base);
  const { baseBranch } = workspace;
  const commit = shortCommit(tip);
  return yield* askToDeliver(
    state,
    { kind: "merge", commit: tip, command },
    {
      question: baseBranch ? say("delivery.askMerge", { commit, baseBranch }) : say("delivery.askApply", { commit }),
      context: say("delivery.mergeCommand", { repo: workspace.repo, commandLine: commandLine("git", command) }),
      verb: say(baseBranch ? "delivery.merge" : "delivery.apply"),
      consequence: withCheckedCards(state, say("delivery.mergeIsSafe")),
    },
  );
}

export const SCRIPT_MINUTES = 60;

export const cutShort = (why: Phrase): Phrase => say("delivery.cutShort", { why });

export function* askToRun(state: GoalState, kind: ScriptPlan["kind"]): Decision<Gate> {
  const { tip } = deliverable(state);
  const script = state.goal[kind]?.command ?? refuse("illegal_move", say("delivery.noCommand", { kind: word(kind) }));
  const verb = kind === "release" ? say("delivery.release") : say("delivery.deploy");
  return yield* askToDeliver(
    state,
    { kind, commit: tip, script },
    {
      question: say("delivery.askScript", { verb, tip: shortCommit(tip) }),
      context: say("delivery.scriptCommand", { tip, script }),
      verb,
      consequence: say("delivery.scriptRunsAsYou"),
    },
  );
}

/** True the first time only. It is logged before the command starts, so that no crash can run the command twice. */
export function* launchOnce(state: GoalState): Decision<boolean> {
  const { delivery } = state;
  if (delivery?.status !== "running") return false;
  if (delivery.launched) {
    yield* finishDelivery(state, { ok: false, detail: cutShort(say("delivery.serverStopped")) });
    return false;
  }
  yield { type: "delivery.launched", data: {} };
  return true;
}
