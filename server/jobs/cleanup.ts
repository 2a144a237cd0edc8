import { existsSync, readdirSync } from "node:fs";
import type { Recorded } from "@/lib/events/log";
import { isClosed } from "@/lib/model/card";
import type { GoalState } from "@/lib/model/state";
import type { Host } from "@/server/base/host";
import { log } from "@/server/base/log";
import { cardHome } from "@/server/execution/git/names";
import { removeWorktrees } from "@/server/execution/git/removal";

/** A closed card's folders are removed. Their commits stay, and what they held back. With no events, it takes those that a crash left. */
export function removeFinishedWorktrees(host: Host, state: GoalState, events?: Recorded[]): Promise<void>[] {
  const { workspace } = state.goal;
  if (!workspace) return [];
  const folder = cardHome(host, workspace, "");
  const keys = new Set(
    events?.filter(({ type }) => type === "card.moved" || type === "turn.settled").map(({ card }) => card) ??
      (existsSync(folder) ? readdirSync(folder) : []),
  );
  return [...keys].flatMap((key) => {
    const card = state.cards.get(key ?? "");
    if (!card || !isClosed(card) || card.turn || !existsSync(cardHome(host, workspace, card.key))) return [];
    return removeWorktrees(host, workspace, card.key).catch((error) => log.warn(error, "worktrees were left in place"));
  });
}
