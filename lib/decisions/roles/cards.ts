import { clip, listed, messageOf } from "@/lib/core/text";
import { dropCard } from "@/lib/decisions/cards/close";
import { fileCard } from "@/lib/decisions/cards/create";
import { describeAttempts } from "@/lib/decisions/cards/report";
import { proceed } from "@/lib/decisions/cards/submit";
import { raiseGate } from "@/lib/decisions/flow/gates";
import { moveTo } from "@/lib/decisions/flow/move";
import { questions } from "@/lib/decisions/flow/questions";
import type { Decision } from "@/lib/events/log";
import { isRefusal, refuseField } from "@/lib/messages/refusal";
import { type Card, isClosed } from "@/lib/model/card";
import { parse } from "@/lib/model/parse";
import type { Assignment, RoleName } from "@/lib/model/roles";
import { type Context, findCard, type GoalState } from "@/lib/model/state";
import { type ResultOf, roleNamed } from "./index";
import { inWorkingOrder } from "./planner";
import { withdrawTrial } from "./trials";

export interface RoleOrder {
  name: RoleName;
  title: string;
  /** What it needs to know beside its role's prompt. */
  brief: string;
  serves?: Card;
  lens?: string;
  /** The commit that its worktree holds. Default: the tip. */
  work?: string | null;
  avoid?: string | null;
}

export function* fileRole(state: GoalState, order: RoleOrder): Decision<string> {
  const { name, title, brief, serves, lens = null, work = null, avoid = null } = order;
  const key = `${state.goal.key}-${state.cards.all.length + 1}`;
  const role = { name, serves: serves?.key ?? null, lens, round: state.round.round };
  const data = {
    kind: "role",
    title: clip(title, 300),
    body: clip(brief, 30_000),
    priority: 0,
    role,
    work,
    avoid,
  } as const;
  yield { type: "card.created", card: key, data };
  return key;
}

/** Files a plan's cards, and turns its ids into keys. */
export function* filePlan(state: GoalState, planner: Card, { cards }: ResultOf<"planner">, context: Context): Decision {
  const parent = state.cards.get(planner.role?.serves ?? "");
  const author = { ...context, actor: { kind: "agent", name: planner.lastAgent ?? "the planner" } } as const;
  const keys = new Map<string, string>();
  for (const { id, scaffold: _, ...card } of inWorkingOrder(cards)) {
    const dependsOn = card.dependsOn.flatMap((other) => keys.get(other) ?? []);
    const lineage = parent && { parent: parent.key, criterion: card.criterion ?? parent.criterion };
    keys.set(id, (yield* fileCard(state, { ...card, dependsOn, ...lineage }, author)).key);
  }
}

/** The planner's answer for one card that could not be done as it stood. */
function* replan(state: GoalState, planner: Card, served: Card, plan: ResultOf<"planner">, context: Context): Decision {
  const [only, second] = plan.cards;
  yield { type: "card.replanning", card: served.key, data: { planner: null } };
  // Either way, the work that failed is put aside.
  yield { type: "card.restated", card: served.key, data: { body: second ? served.body : (only?.body ?? "") } };
  if (second) yield* filePlan(state, planner, plan, context);
  else yield { type: "card.edited", card: served.key, data: { title: only?.title } };
}

function readResult(state: GoalState, card: Card, { name }: Assignment, given: unknown): unknown {
  let value = given ?? refuseField("result", "It is missing. Write back `done` with a `result` of the shape shown.");
  try {
    // Models often send JSON as a string, in a code fence.
    if (typeof value === "string") value = JSON.parse(/```(?:json)?\n(.*)```/s.exec(value)?.[1] ?? value);
  } catch (error) {
    refuseField("result", `It is not valid JSON. ${messageOf(error)}`);
  }
  const role = roleNamed(name);
  const result = parse(role.result, value);
  role.check?.(result, state, card);
  return result;
}

/** The first invalid result asks for a repair. The second asks a person, or for a critic counts as a rejection. */
export function* rejectResult(state: GoalState, card: Card, detail: string): Decision {
  yield { type: "result.rejected", card: card.key, data: { detail } };
  if (card.invalidResults < 2)
    return yield* proceed(state, card, `Its result was refused, and a repair is asked for. ${detail}`);
  if (card.role?.name !== "critic") {
    yield* raiseGate(state, card, questions.stuck(card, "has given two results that could not be used"));
    return;
  }
  yield {
    type: "result.accepted",
    card: card.key,
    data: { result: { verdict: "unsure", reasons: `Unreadable: ${detail}` } },
  };
  yield* moveTo(card, "done", "Its result was unreadable, which counts as a rejection.");
}

/** A role card closes when its result passes its schema. Its files never land. */
export function* concludeRole(
  state: GoalState,
  card: Card,
  role: Assignment,
  given: unknown,
  context: Context,
): Decision {
  let result: unknown;
  try {
    result = readResult(state, card, role, given);
  } catch (error) {
    if (!isRefusal(error)) throw error;
    return yield* rejectResult(state, card, error.problem.detail);
  }
  yield { type: "result.accepted", card: card.key, data: { result } };
  yield* moveTo(card, "done", "Its result was accepted.");
  const served = role.serves ? findCard(state, role.serves) : null;
  if (served?.planner === card.key) yield* replan(state, card, served, result as ResultOf<"planner">, context);
}

/** Hands a card that cannot be done as it stands to the planner. It waits in Ready meanwhile. */
export function* sendToPlanner(state: GoalState, card: Card, why: string): Decision {
  const brief = [
    `${card.key} cannot be done as it stands. Restate or narrow it as one card, or split it into several.`,
    `Its statement: ${card.title}\n${card.body}`,
    card.writeScope.length > 0 && `Its write scope: ${listed(card.writeScope, 20)}`,
    why,
  ];
  const order = {
    name: "planner",
    title: `Replan ${card.key}`,
    brief: brief.filter(Boolean).join("\n\n"),
    serves: card,
  } as const;
  yield { type: "card.replanning", card: card.key, data: { planner: yield* fileRole(state, order) } };
  yield* moveTo(card, "ready", "The planner is changing the problem.");
}

export function hasPlanner({ loop }: GoalState): boolean {
  return loop?.kind === "build" && loop.ending === null;
}

function isAwaited(served: Card, helper: string): boolean {
  return (served.critique?.outcome === null && served.critique.critics.includes(helper)) || served.planner === helper;
}

/** A critic or a planner whose card has moved on is cancelled, and a card whose planner is dropped asks a person. */
export function* tidyRoles(state: GoalState, touched: Card): Decision {
  const served = state.cards.get(touched.role?.serves ?? "");
  if (served?.planner === touched.key && touched.column === "dropped") {
    yield { type: "card.replanning", card: served.key, data: { planner: null } };
    yield* raiseGate(state, served, questions.restate(served, describeAttempts(served)));
  }
  for (const helper of state.cards.thatServe(touched.key)) {
    if (!isClosed(helper) && !isAwaited(touched, helper.key))
      yield* dropCard(state, helper, "obsolete", `${touched.key} has moved on.`);
  }
  for (const trial of state.trials) {
    const { about } = trial;
    if (about.type === "critic" && !isAwaited(findCard(state, about.card), about.critic))
      yield* withdrawTrial(state, trial);
  }
}
