import { clip } from "@/lib/core/text";
import { dropCard } from "@/lib/decisions/cards/close";
import { fileCard } from "@/lib/decisions/cards/create";
import { describeAttempts, restatement, stuck } from "@/lib/decisions/cards/failure";
import { proceed } from "@/lib/decisions/cards/submit";
import { moveTo } from "@/lib/decisions/flow/move";
import type { Decision } from "@/lib/events/log";
import { listed, type Phrase, paragraphs, say, shortened } from "@/lib/messages/message";
import { isRefusal, phraseOf, refuseField } from "@/lib/messages/refusal";
import { english } from "@/lib/messages/render";
import { type Card, isClosed, statementOf } from "@/lib/model/card";
import { parse } from "@/lib/model/parse";
import { type Assignment, isAnswerer } from "@/lib/model/roles";
import { type Context, findCard, type GoalState, nextCardKey } from "@/lib/model/state";
import { hasFailedToAnswer } from "./answerer";
import { type ResultOf, type RoleName, roleNamed } from "./index";
import { inWorkingOrder } from "./planner";
import type { Role } from "./roles";
import { withdrawTrial } from "./trials";

export interface RoleOrder {
  name: RoleName;
  title: Phrase;
  /** What it needs to know beside its role's prompt. */
  brief: string;
  serves?: Card;
  lens?: string;
  /** The commit that its folder holds. Default: the tip. */
  work?: string | null;
  avoid?: string | null;
}

export function* fileRole(state: GoalState, order: RoleOrder): Decision<string> {
  const { name, title, brief, serves, lens = null, work = null, avoid = null } = order;
  const key = nextCardKey(state);
  const role = { name, serves: serves?.key ?? null, lens, round: state.round.round };
  const asked = { title: shortened(title, 300), body: clip(brief, 30_000), priority: 0 };
  yield { type: "card.created", card: key, data: { kind: "role", ...asked, role, work, avoid } };
  return key;
}

/** Files a plan's cards, and turns its ids into keys. */
export function* filePlan(state: GoalState, planner: Card, { cards }: ResultOf<"planner">, context: Context): Decision {
  const parent = state.cards.get(planner.statement.role?.serves ?? "");
  const author = { ...context, actor: { kind: "agent", name: planner.turns.lastAgent ?? "the planner" } } as const;
  const keys = new Map<string, string>();
  for (const { id, scaffold: _, ...card } of inWorkingOrder(cards)) {
    const dependsOn = card.dependsOn.flatMap((other) => keys.get(other) ?? []);
    const lineage = parent && { parent: parent.key, criterion: card.criterion ?? parent.statement.criterion };
    keys.set(
      id,
      (yield* fileCard(state, { priority: parent?.statement.priority, ...card, dependsOn, ...lineage }, author)).key,
    );
  }
}

/** The planner's answer for one card that could not be done as it stood. */
function* replan(state: GoalState, planner: Card, served: Card, plan: ResultOf<"planner">, context: Context): Decision {
  const [only, second] = plan.cards;
  yield { type: "card.replanning", card: served.key, data: { planner: null } };
  // Either way, the work that failed is put aside.
  const body = (!second && only?.body) || served.statement.body;
  yield { type: "card.restated", card: served.key, data: { body } };
  if (second) yield* filePlan(state, planner, plan, context);
  else yield { type: "card.edited", card: served.key, data: { title: only?.title } };
}

function readResult(state: GoalState, card: Card, { name }: Assignment, given: unknown): unknown {
  let value = given ?? refuseField("result", say("role.resultMissing"));
  try {
    // Models often send JSON as a string, in a code fence.
    if (typeof value === "string") value = JSON.parse(/```(?:json)?\n(.*)```/s.exec(value)?.[1] ?? value);
  } catch (error) {
    refuseField("result", say("role.resultNotJson", { cause: phraseOf(error) }));
  }
  const role = roleNamed(name) as Role;
  const result = parse(role.result, value);
  role.check?.(result, state, card);
  return result;
}

/** The first invalid result asks for a repair. The second asks a person, or for a critic counts as a rejection. */
export function* rejectResult(state: GoalState, card: Card, detail: Phrase, refused?: unknown): Decision {
  const given = typeof refused === "string" ? refused : JSON.stringify(refused);
  yield { type: "result.rejected", card: card.key, data: { detail, ...(given && { given: clip(given, 30_000) }) } };
  if (card.attempts.invalidResults < 2) return yield* proceed(state, card, say("role.repairAsked", { detail }));
  if (card.statement.role?.name !== "critic") {
    yield* stuck.ask(state, card, card, "results");
    return;
  }
  const result = { verdict: "unsure", reasons: say("role.unreadable", { detail }) };
  yield { type: "result.accepted", card: card.key, data: { result } };
  yield* moveTo(card, "done", say("role.unreadableRejects"));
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
    return yield* rejectResult(state, card, error.problem.detail, given);
  }
  yield { type: "result.accepted", card: card.key, data: { result } };
  yield* moveTo(card, "done", say("role.resultAccepted"));
  const served = role.serves ? findCard(state, role.serves) : null;
  if (served?.place.planner === card.key) yield* replan(state, card, served, result as ResultOf<"planner">, context);
}

/** Hands a card that cannot be done as it stands to the planner. It waits in Ready meanwhile. */
export function* sendToPlanner(state: GoalState, card: Card, why: Phrase): Decision {
  const brief = paragraphs(
    `${card.key} cannot be done as it stands. Restate or narrow it as one card, or split it into several.`,
    `Its statement: ${statementOf(card.statement)}`,
    card.statement.writeScope.length > 0 && `Its write scope: ${english(listed(card.statement.writeScope, 20))}`,
    why,
  );
  const title = say("role.title.replan", { card: card.key });
  const planner = yield* fileRole(state, { name: "planner", title, brief: english(brief), serves: card });
  yield { type: "card.replanning", card: card.key, data: { planner } };
  yield* moveTo(card, "ready", say("role.withPlanner"));
}

export function hasPlanner({ loop }: GoalState): boolean {
  return loop?.kind === "build" && loop.ending === null;
}

function isAwaited(served: Card, helper: string): boolean {
  return (
    (served.proof.critique?.outcome === null && served.proof.critique.critics.includes(helper)) ||
    (served.proof.examining && served.proof.examiner === helper) ||
    served.place.planner === helper
  );
}

/** A critic, an examiner or a planner whose card has moved on is cancelled, and a card whose planner is dropped asks a person. */
export function* tidyRoles(state: GoalState, touched: Card): Decision {
  const served = state.cards.get(touched.statement.role?.serves ?? "");
  if (served?.place.planner === touched.key && touched.place.column === "dropped") {
    yield { type: "card.replanning", card: served.key, data: { planner: null } };
    yield* restatement.ask(state, served, served, describeAttempts(served));
  }
  if (hasFailedToAnswer(touched))
    yield* dropCard(state, touched, "obsolete", touched.attempts.setback ?? touched.place.reason);
  for (const helper of state.cards.thatServe(touched.key)) {
    if (!isClosed(helper) && !isAnswerer(helper.statement.role) && !isAwaited(touched, helper.key))
      yield* dropCard(state, helper, "obsolete", say("role.cardMovedOn", { touched: touched.key }));
  }
  for (const trial of state.trials) {
    const { about } = trial;
    if (about.type === "critic" && !isAwaited(findCard(state, about.card), about.critic))
      yield* withdrawTrial(state, trial);
  }
}
