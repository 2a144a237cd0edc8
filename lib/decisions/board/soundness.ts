import { arrive } from "@/lib/decisions/goals/arrival";
import { efficiencyOf } from "@/lib/decisions/scheduling/next";
import { enact } from "@/lib/events/log";
import { restore, snapshotOf } from "@/lib/events/snapshot";
import type { Context, GoalState } from "@/lib/model/state";
import { cardView } from "@/lib/views/card";
import { goalView } from "@/lib/views/goal";
import { react, tick } from "./tick";

/** Every commit that the state can hand to git. */
export function commitsOf({ tip, userHead, landing, queue, trials, cards, unmerged, formerTips }: GoalState): string[] {
  const named = [
    tip,
    userHead,
    landing?.commit,
    ...formerTips,
    ...[...unmerged, ...(landing?.replayed ?? [])].map(({ commit }) => commit),
    ...(landing?.replayed ?? []).flatMap(({ to, conflict }) => [to, conflict?.work]),
    ...queue.map((change) => (change.type === "card" ? null : change.commit)),
    ...trials.map(({ commit }) => commit),
    ...cards.all.flatMap(({ work, judgedWork, since, merges, landedCommit, verdict, attempts }) => [
      ...[work, judgedWork, since, merges, landedCommit, verdict?.base, verdict?.candidate],
      ...[...attempts, ...(verdict?.heldBack ?? [])].map(({ commit }) => commit),
    ]),
  ];
  return [...new Set(named.filter((commit) => commit !== null && commit !== undefined))];
}

/** Throws where a state that was replayed from a file could not be shown or run. It changes nothing. */
export function checkSound(state: GoalState, context: Context): void {
  // Keys and fences become folders, and commits become git's arguments.
  for (const [index, { key, lastFence, monitor }] of state.cards.all.entries()) {
    const counted = Number.isInteger(lastFence) && Number.isInteger(monitor?.id ?? 0);
    if (key !== `${state.goal.key}-${index + 1}` || !counted) throw new Error(`The card ${key} is out of place.`);
  }
  const foreign = [...state.gates.keys()].find((key, index) => key !== `${state.goal.key}-Q${index + 1}`);
  if (foreign !== undefined) throw new Error(`The gate ${foreign} is out of place.`);
  const odd = commitsOf(state).find((commit) => typeof commit !== "string" || !/^[0-9a-f]{40,64}$/.test(commit));
  if (odd !== undefined) throw new Error(`${odd} is not a commit.`);
  const outside = state.goal.workspace?.copy.find((pattern) => /^[/~]|(^|\/)\.\.(\/|$)/.test(pattern));
  if (outside) throw new Error(`It copies ${outside}, which is outside the project.`);

  const { folder = "" } = state.goal.workspace ?? {};
  if (/^\/|(^|\/)\.\.(\/|$)/.test(folder)) throw new Error(`It works in ${folder}, which is outside the project.`);

  const trial = restore(JSON.parse(JSON.stringify(snapshotOf(state))));
  const arrival = { from: trial.goal.key, exportedAt: trial.goal.createdAt, workspace: trial.goal.workspace };
  for (const decision of [arrive(trial, arrival), react(trial, new Set(), context), tick(trial, context)]) {
    enact<unknown>(trial, decision, context, () => {});
  }
  goalView(trial, context);
  efficiencyOf(trial);
  for (const card of trial.cards.all) cardView(trial, card, context);
}
