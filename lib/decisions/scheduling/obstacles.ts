import picomatch from "picomatch";
import { listed, moment, type Phrase, say, word } from "@/lib/messages/message";
import type { Problem } from "@/lib/messages/refusal";
import { type Card, columnName } from "@/lib/model/card";
import type { Trial } from "@/lib/model/loop";
import { areRivals, isRacing } from "@/lib/model/race";
import { isAnswerer } from "@/lib/model/roles";
import type { GoalState } from "@/lib/model/state";
import { awaitsCharge, spentRounds, spentTotal, windowOpensAt } from "./quota";

/** Why a claim would be refused now. */
export interface Obstacle extends Problem {
  /** The same in a few words, for a card's face. */
  waitingOn: Phrase;
  /** When it ends by itself. */
  until?: number;
}

function obstacle(code: Problem["code"], waitingOn: Phrase, detail: Phrase, until?: number): Obstacle {
  return { code, waitingOn, detail, until };
}

function quotaObstacle(state: GoalState): Obstacle | null {
  const spent = spentTotal(state) ?? spentRounds(state, false);
  return spent ? obstacle("quota_exhausted", say("wait.quota"), say("quota.canBeRaised", { spent })) : null;
}

/** What stops the whole goal until a person acts. A person's own lease takes no quota. */
export function standingObstacle(state: GoalState, takesQuota = true): Obstacle | null {
  if (state.goal.status !== "active") {
    const status = word(state.goal.status);
    return obstacle("not_eligible", say("event.goalStatus", { status }), say("lease.goalNotActive", { status }));
  }
  const spent = takesQuota && quotaObstacle(state);
  if (spent) return spent;
  for (const { key, purpose } of state.openGates.blockingGoal()) {
    if (purpose.type === "quota") continue;
    return obstacle("gated", say("wait.answer", { gates: key }), say("lease.goalGated", { key }));
  }
  return null;
}

/** A question is answered also in a goal that is paused or has ended, unless nobody has yet seen a loaded goal's commands. */
export function answeringObstacle(state: GoalState): Obstacle | null {
  return state.held ? standingObstacle(state) : quotaObstacle(state);
}

export const standingObstacleFor = (state: GoalState, card: Card, takesQuota = true): Obstacle | null =>
  isAnswerer(card.statement.role) ? answeringObstacle(state) : standingObstacle(state, takesQuota);

/** What stops the whole goal for a while. */
export function passingObstacle(state: GoalState, now: number, takesQuota = true): Obstacle | null {
  const opensAt = takesQuota ? windowOpensAt(state, now) : null;
  if (opensAt) {
    const detail = say("lease.windowFull", { time: moment(opensAt) });
    return obstacle("at_capacity", say("wait.window"), detail, opensAt);
  }
  if (takesQuota && awaitsCharge(state))
    return obstacle("at_capacity", say("wait.charge"), say("lease.awaitsCharge"), now + 1000);
  const { concurrency } = state.goal.quota;
  if (state.cards.in("running").length < concurrency) return null;
  const detail = say("lease.atCapacity", { count: concurrency });
  return obstacle("at_capacity", say("wait.slot"), detail);
}

export function placeObstacle({ key, turns, place }: Card, byPerson: boolean): Obstacle | null {
  if (turns.lease) return obstacle("already_claimed", "", say("lease.taken", { key, holder: turns.lease.holder }));
  if (place.column === "gated")
    return obstacle("gated", "", say("lease.cardGated", { key, gates: listed(place.gates) }));
  if (place.column === "ready" || (byPerson && (place.column === "backlog" || place.column === "monitoring")))
    return null;
  return obstacle("illegal_move", "", say("lease.notReady", { key, column: columnName(place.column) }));
}

/** What stops this card, whoever asks. A person need not sit out a back-off. */
export function cardObstacle(state: GoalState, card: Card, now: number, byPerson = false): Obstacle | null {
  const { key } = card;
  if (isRacing(card)) {
    const agents = listed(
      card.place.race?.entries.flatMap((entry) => state.cards.get(entry)?.statement.entrant ?? []) ?? [],
    );
    return obstacle("dependency_open", say("race.waits", { agents }), say("race.isRunning", { card: key }));
  }
  const open = card.statement.dependsOn.filter((dependency) => state.cards.get(dependency)?.place.column !== "done");
  if (card.place.planner) open.push(card.place.planner);
  if (open.length > 0) {
    const detail = say("lease.dependencyOpen", { key, open: listed(open) });
    return obstacle("dependency_open", say("wait.dependency", { open: listed(open) }), detail);
  }
  const clash = state.cards
    .in("running")
    .find(
      (running) => !areRivals(card, running) && scopesOverlap(card.statement.writeScope, running.statement.writeScope),
    );
  if (clash) {
    const detail = say("lease.scopeOverlap", { key, clash: clash.key });
    return obstacle("scope_overlap", say("wait.files", { clash: clash.key }), detail);
  }
  if (card.turns.current || state.queue.some((change) => change.type === "revert" && change.card === key)) {
    const what = card.turns.current ? say("wait.saving") : say("wait.reverting");
    return obstacle("backing_off", say("wait.busy", { what }), say("lease.cardBusy", { key, what }), now + 1000);
  }
  // If it is confirmed, the vote is over and this critic's turn would be wasted.
  const isTried = ({ about, approved }: Trial): boolean =>
    approved && about.type === "critic" && about.card === card.statement.role?.serves;
  if (state.trials.some(isTried))
    return obstacle("backing_off", say("wait.reproduction"), say("lease.reproductionFirst", { key }), now + 1000);
  if (card.attempts.notBefore > now && !byPerson) {
    const detail = say("lease.backingOff", { key, time: moment(card.attempts.notBefore) });
    return obstacle("backing_off", say("wait.backOff"), detail, card.attempts.notBefore);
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
