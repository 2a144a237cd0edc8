import type { Card } from "@/lib/model/card";
import type { Gate } from "@/lib/model/gate";
import type { Range } from "@/lib/model/goal";
import type { GoalState } from "@/lib/model/state";
import { deliveryApproval } from "./ask";

/** What an open question about a merge or a pull request would deliver. Null for any other. */
export function rangeOf(state: GoalState, { key, purpose }: Gate): (Range & { commit: string }) | null {
  const plan =
    purpose.type === deliveryApproval.type && deliveryApproval.open(state).find((gate) => gate.key === key)?.purpose;
  if (!plan || "script" in plan) return null;
  const { commit } = plan;
  if (plan.kind === "pull_request") return plan.range ? { ...plan.range, commit } : null;
  // The question is withdrawn when the branch moves, so this is still what it was asked about.
  return { base: state.userHead, commit, own: state.unmerged.map((own) => own.commit), others: 0 };
}

/** The cards whose work is in these commits, in the order in which it landed. A split card follows its children. */
export function cardsLandedIn(state: GoalState, commits: string[]): Card[] {
  const places = new Map(commits.map((commit, place) => [commit, place]));
  const placed = state.cards.all.flatMap((card) => {
    const { landings, landedCommit } = card.proof;
    const isSplit = card.statement.children.length > 0;
    const own = [...landings.map(({ commit }) => commit), ...(isSplit && landedCommit ? [landedCommit] : [])];
    const place = own.map((commit) => places.get(commit)).findLast((found) => found !== undefined);
    return place === undefined ? [] : { card, place };
  });
  return placed.sort((a, b) => a.place - b.place || b.card.number - a.card.number).map(({ card }) => card);
}
