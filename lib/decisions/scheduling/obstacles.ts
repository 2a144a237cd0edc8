import picomatch from "picomatch";
import { isoTime, listed, plural } from "@/lib/core/text";
import type { Problem } from "@/lib/messages/refusal";
import { type Card, columnLabels } from "@/lib/model/card";
import type { GoalState } from "@/lib/model/state";
import { spentRounds, spentTotal, windowOpensAt } from "./quota";

/** Why a claim would be refused now. */
export interface Obstacle extends Problem {
  /** The same in a few words, for a card's face. */
  waitingOn: string;
  /** When it ends by itself. */
  until?: number;
}

function obstacle(code: Problem["code"], waitingOn: string, detail: string, until?: number): Obstacle {
  return { code, waitingOn, detail, until };
}

/** What stops the whole goal until a person acts. A person's own lease takes no quota. */
export function standingObstacle(state: GoalState, takesQuota = true): Obstacle | null {
  const { status } = state.goal;
  if (status !== "active")
    return obstacle("not_eligible", `The goal is ${status}`, `The goal is ${status}. A person can resume it.`);
  const spent = takesQuota && (spentTotal(state) ?? spentRounds(state, false));
  if (spent) return obstacle("quota_exhausted", "Waits for more quota", `${spent} A person can raise it.`);
  for (const { key, purpose } of state.openGates.blockingGoal()) {
    if (purpose.type === "quota") continue;
    return obstacle("gated", `Waits for an answer to ${key}`, `The whole goal waits for a person to answer ${key}.`);
  }
  return null;
}

/** What stops the whole goal for a while. */
export function passingObstacle(state: GoalState, now: number, takesQuota = true): Obstacle | null {
  const opensAt = takesQuota ? windowOpensAt(state, now) : null;
  if (opensAt) {
    const detail = `The quota's window is full. Ask again at ${isoTime(opensAt)}.`;
    return obstacle("at_capacity", "Waits for the quota's window", detail, opensAt);
  }
  const { concurrency } = state.goal.quota;
  if (state.cards.in("running").length < concurrency) return null;
  const detail = `The goal allows ${plural(concurrency, "running card")} at once. Wait for one to end, or raise its concurrency.`;
  return obstacle("at_capacity", "Waits for a free slot", detail);
}

export function placeObstacle({ key, lease, gates, column }: Card, byPerson: boolean): Obstacle | null {
  if (lease) return obstacle("already_claimed", "", `${key} is held by ${lease.holder}. Choose another card.`);
  if (column === "gated") return obstacle("gated", "", `${key} waits for a person to answer ${listed(gates)}.`);
  if (column === "ready" || (byPerson && (column === "backlog" || column === "monitoring"))) return null;
  return obstacle("illegal_move", "", `${key} is in ${columnLabels[column]}. It has to be in Ready to be claimed.`);
}

/** What stops this card, whoever asks. A person need not sit out a back-off. */
export function cardObstacle(state: GoalState, card: Card, now: number, byPerson = false): Obstacle | null {
  const { key } = card;
  const open = card.dependsOn.filter((dependency) => state.cards.get(dependency)?.column !== "done");
  if (card.planner) open.push(card.planner);
  if (open.length > 0) {
    return obstacle(
      "dependency_open",
      `Waits for ${listed(open)}`,
      `${key} waits for ${listed(open)}. Finish that first.`,
    );
  }
  const clash = state.cards.in("running").find((running) => scopesOverlap(card.writeScope, running.writeScope));
  if (clash) {
    const detail = `${key} may write the same files as ${clash.key}, which is running. Wait for it to end.`;
    return obstacle("scope_overlap", `Waits for ${clash.key}'s files`, detail);
  }
  if (card.turn || state.queue.some((change) => change.type === "revert" && change.card === key)) {
    const what = card.turn ? "last turn is being saved" : "landed work is being reverted";
    return obstacle("backing_off", `Its ${what}`, `${key}'s ${what}. Try again in a moment.`, now + 1000);
  }
  if (card.notBefore > now && !byPerson) {
    const detail = `${key} is backing off. Ask again at ${isoTime(card.notBefore)}.`;
    return obstacle("backing_off", "Backs off for a moment", detail, card.notBefore);
  }
  return null;
}

interface Pattern {
  /** The part before the first wildcard. */
  prefix: string;
  /** The part after the last wildcard. */
  suffix: string;
  literal: boolean;
  text: string;
}

function readPattern(glob: string): Pattern {
  const text = glob.replace(/^\.?\//, "").replace(/\/$/, "");
  if (text.startsWith("!") || text === ".") return { prefix: "", suffix: "", literal: false, text: "**" };
  const parts = text.split(/[*?[\]{}()]/);
  return { prefix: parts[0] ?? "", suffix: parts.at(-1) ?? "", literal: parts.length === 1, text };
}

const MOST_REMEMBERED = 10_000;
const patterns = new Map<string, Pattern>();

/** Every ready card is compared with every running one, at each look at the board. */
function patternOf(glob: string): Pattern {
  if (patterns.size > MOST_REMEMBERED) patterns.clear();
  const pattern = patterns.get(glob) ?? readPattern(glob);
  patterns.set(glob, pattern);
  return pattern;
}

/** A path with no wildcard is a file, or a folder with all that is in it. */
function covers(path: string, other: Pattern): boolean {
  if (`${other.prefix}${other.literal ? "/" : ""}`.startsWith(`${path}/`)) return true;
  if (other.literal) return false;
  const mayBeFolder = !/\.\w+$/.test(path);
  return (
    picomatch.isMatch(path, other.text, { dot: true }) ||
    (mayBeFolder && path.startsWith(other.prefix) && other.text.includes("**"))
  );
}

function overlap(a: Pattern, b: Pattern): boolean {
  if (a.literal || b.literal) return (a.literal && covers(a.text, b)) || (b.literal && covers(b.text, a));
  const sameStart = a.prefix.startsWith(b.prefix) || b.prefix.startsWith(a.prefix);
  return sameStart && (a.suffix.endsWith(b.suffix) || b.suffix.endsWith(a.suffix));
}

/** Whether some path could be in both scopes. Where globs leave it in doubt, they overlap. */
export function scopesOverlap(first: string[], second: string[]): boolean {
  return first.some((a) => second.some((b) => overlap(patternOf(a), patternOf(b))));
}
