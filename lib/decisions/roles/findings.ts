import { clipStart, listed, normalised, plural } from "@/lib/core/text";
import { checkNewCards, fileCard } from "@/lib/decisions/cards/create";
import { raiseGate } from "@/lib/decisions/flow/gates";
import { loopQuestions } from "@/lib/decisions/flow/questions";
import type { Decision } from "@/lib/events/log";
import { refuse } from "@/lib/messages/refusal";
import { type Finding, type FindingInput, placeOf, type TrialResult } from "@/lib/model/loop";
import type { Context, GoalState } from "@/lib/model/state";
import { requestTrial } from "./trials";

const NEARBY_LINES = 3;
const priorities = { critical: 0, high: 1, medium: 2, low: 3 };

export function findFinding(state: GoalState, id: string): Finding {
  return (
    state.findings.find((finding) => finding.id === id) ??
    refuse("not_found", `There is no finding ${id}. List the goal's findings.`)
  );
}

export function* fileFinding(
  state: GoalState,
  input: FindingInput,
  lens: string | null,
  { actor }: Context,
): Decision<string> {
  if (!state.goal.workspace)
    refuse("illegal_move", "The goal has no workspace to check a finding against. File a card instead.");
  checkNewCards(state, [{}]);
  const id = `${state.goal.key}-F${state.findings.length + 1}`;
  yield {
    type: "finding.filed",
    data: { ...input, id, lens, by: actor.name, byKind: actor.kind === "agent" ? "agent" : "person" },
  };
  return id;
}

function* conclude({ id }: Finding, status: Finding["status"], reason: string, card?: string): Decision {
  yield { type: "finding.judged", data: { id, status, reason, card } };
}

function holdsSymbol(content: string, symbol: string): boolean {
  const words = new Set(content.match(/[\p{L}\p{N}_$]+/gu));
  const parts = symbol.match(/[\p{L}\p{N}_$]+/gu) ?? [];
  // Chinese has no spaces between its words.
  return (
    parts.length > 0 &&
    parts.every((part) => words.has(part) || (/\p{Script=Han}/u.test(part) && content.includes(part)))
  );
}

function whatIsMissing({ location, symbols = [], quote }: Finding, content: string | null): string | null {
  if (!location) return "It names no place.";
  const { path, line } = placeOf(location);
  if (content === null) return `The goal's branch has no file ${path}.`;
  const lines = content.replace(/\n$/, "").split("\n").length;
  if (line !== null && (line < 1 || line > lines)) return `${path} has ${plural(lines, "line")}, so no line ${line}.`;
  const absent = symbols.filter((symbol) => !holdsSymbol(content, symbol));
  if (absent.length > 0) return `${path} does not hold ${listed(absent)}.`;
  return quote && !normalised(content).includes(normalised(quote)) ? `${path} does not hold that quotation.` : null;
}

function isSameProblem(a: Finding, b: Finding): boolean {
  if (a.repro && a.repro === b.repro) return true;
  const [here, there] = [placeOf(a.location ?? ""), placeOf(b.location ?? "")];
  if (here.path !== there.path) return false;
  if (normalised(a.title) === normalised(b.title) || (a.quote && normalised(a.quote) === normalised(b.quote ?? "")))
    return true;
  const apart = here.line !== null && there.line !== null ? Math.abs(here.line - there.line) : Number.POSITIVE_INFINITY;
  return apart === 0 || (apart <= NEARBY_LINES && (a.symbols ?? []).some((symbol) => b.symbols?.includes(symbol)));
}

/** An earlier finding that still stands for this problem. One whose card is done does not: the problem may be back. */
function original(state: GoalState, finding: Finding): Finding | undefined {
  return state.findings.find((other) => {
    if (other.id === finding.id || !other.located || !isSameProblem(finding, other)) return false;
    if (other.status === "watch") return !finding.repro && !finding.quote;
    return (
      other.status === "pending" ||
      (other.status === "admitted" && state.cards.get(other.card ?? "")?.column !== "done")
    );
  });
}

/** The next finding to look for. It waits while a likely duplicate is still being tried, in case that one falls. */
export function nextToLocate(state: GoalState): Finding | undefined {
  const beingTried = (other: Finding): boolean =>
    state.trials.some(({ about, approved }) => approved && about.type === "finding" && about.id === other.id);
  return state.findings.find((finding) => {
    if (finding.located) return false;
    const earlier = original(state, finding);
    return !earlier || !beingTried(earlier);
  });
}

/** `content` is the finding's file at the tip; null where there is none. */
export function* locateFinding(state: GoalState, finding: Finding, content: string | null, context: Context): Decision {
  const missing = whatIsMissing(finding, content);
  if (missing) return yield* conclude(finding, "discarded", missing);
  const earlier = original(state, finding);
  if (earlier) return yield* conclude(finding, "duplicate", `It is the same problem as ${earlier.id}.`, earlier.card);
  if (finding.repro) {
    yield* conclude(finding, "pending", "Its reproduction is still to be approved or run.");
    const author = { ...context, actor: { kind: finding.byKind, name: finding.by } };
    const about = { type: "finding", id: finding.id } as const;
    return yield* requestTrial(state, { command: finding.repro, commit: state.tip ?? "", about }, author);
  }
  if (!finding.quote) return yield* conclude(finding, "watch", "It has no reproduction.");
  yield* conclude(finding, "pending", "Its quotation is in the text. A person decides whether it is a problem.");
  yield* raiseGate(state, null, loopQuestions.finding(finding));
}

function* admit(state: GoalState, finding: Finding, shown: string, reason: string, context: Context): Decision {
  const { title, body, location, repro, severity = "medium" } = finding;
  const fixedBefore = state.findings.findLast(
    (other) => other.status === "admitted" && other.repro && other.repro === repro,
  );
  const failures = fixedBefore ? (state.cards.get(fixedBefore.card ?? "")?.failures ?? 0) + 1 : 0;
  const statement = [body, `Found at ${location}.`, shown].filter(Boolean).join("\n\n");
  const fields = {
    title,
    body: statement,
    kind: repro ? "fix" : "task",
    check: repro,
    priority: priorities[severity],
    failures,
  } as const;
  const card = yield* fileCard(state, fields, context);
  yield* conclude(finding, "admitted", reason, card.key);
}

export function* recordRepro(
  state: GoalState,
  id: string,
  { status, output }: TrialResult,
  context: Context,
): Decision {
  const finding = findFinding(state, id);
  if (status === "passed") return yield* conclude(finding, "discarded", "Its reproduction does not fail.");
  if (status === "unusable")
    return yield* conclude(finding, "watch", `Its reproduction showed nothing. ${clipStart(output, 300)}`);
  yield* admit(
    state,
    finding,
    `Its reproduction fails:\n${clipStart(output, 1500)}`,
    "Its reproduction fails.",
    context,
  );
}

export function* decideQuotation(state: GoalState, id: string, admitted: boolean, context: Context): Decision {
  const finding = findFinding(state, id);
  if (admitted) yield* admit(state, finding, `> ${finding.quote}`, "A person admitted it.", context);
  else yield* conclude(finding, "discarded", "A person did not admit it.");
}
