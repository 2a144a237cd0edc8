import { z } from "zod";
import { clipStart, normalised } from "@/lib/core/text";
import { dropCard } from "@/lib/decisions/cards/close";
import { checkNewCards, fileCard } from "@/lib/decisions/cards/create";
import { refuseWhileLanding } from "@/lib/decisions/flow/move";
import { option, question, withdraw } from "@/lib/decisions/flow/question";
import type { Decision } from "@/lib/events/log";
import { isSaying, lines, listed, type Phrase, paragraphs, say, shortened, word } from "@/lib/messages/message";
import { refuse } from "@/lib/messages/refusal";
import { english } from "@/lib/messages/render";
import type { Gate } from "@/lib/model/gate";
import { type Finding, type FindingInput, placeOf, type TrialResult } from "@/lib/model/loop";
import { type Context, findCard, type GoalState } from "@/lib/model/state";
import { ownFaultOf } from "@/lib/oracle/reproduction";
import { requestTrial, withdrawTrial } from "./trials";

const NEARBY_LINES = 3;
const priorities = { critical: 0, high: 1, medium: 2, low: 3 };

export function findFinding(state: GoalState, id: string): Finding {
  return state.findings.find((finding) => finding.id === id) ?? refuse("not_found", say("finding.unknown", { id }));
}

export function* fileFinding(
  state: GoalState,
  input: FindingInput,
  lens: string | null,
  { actor }: Context,
): Decision<string> {
  if (!state.goal.workspace) refuse("illegal_move", say("finding.noWorkspace"));
  checkNewCards(state, [{}]);
  const id = `${state.goal.key}-F${state.findings.length + 1}`;
  const byKind = actor.kind === "agent" ? "agent" : "person";
  yield { type: "finding.filed", data: { ...input, id, lens, by: actor.name, byKind } };
  return id;
}

function* conclude({ id }: Finding, status: Finding["status"], reason: Phrase, card?: string): Decision {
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

function whatIsMissing({ location, symbols = [], quote }: Finding, content: string | null): Phrase | null {
  if (!location) return say("finding.noPlace");
  const { path, line } = placeOf(location);
  if (content === null) return say("finding.noFile", { path });
  const lines = content.replace(/\n$/, "").split("\n").length;
  if (line !== null && (line < 1 || line > lines)) return say("finding.noLine", { path, count: lines, line });
  const absent = symbols.filter((symbol) => !holdsSymbol(content, symbol));
  if (absent.length > 0) return say("finding.noSymbol", { path, absent: listed(absent) });
  return quote && !normalised(content).includes(normalised(quote)) ? say("finding.noQuotation", { path }) : null;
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

const isDismissed = ({ reason }: Finding): boolean => isSaying(reason, "finding.notABug");

const questionsAbout = (state: GoalState, { id }: Finding): Gate[] =>
  [...quotedFinding.open(state), ...untriedFinding.open(state)].filter(({ purpose }) => purpose.id === id);

/** Its reproduction was denied or could not run, and no later finding has settled the same problem. */
export function isUnsettled({ findings }: GoalState, finding: Finding): boolean {
  if (!isSaying(finding.reason, "finding.reproductionUnusable")) return false;
  const settles = (later: Finding): boolean =>
    (later.status === "admitted" || isDismissed(later) || isSaying(later.reason, "finding.reproductionPasses")) &&
    isSameProblem(finding, later);
  return !findings.slice(findings.indexOf(finding) + 1).some(settles);
}

/** An earlier finding that still stands for this problem. One whose card is done does not: the problem may be back. */
function original(state: GoalState, finding: Finding): Finding | undefined {
  return state.findings.find((other) => {
    if (other.id === finding.id || !other.located || !isSameProblem(finding, other)) return false;
    const sameGrounds = other.repro === finding.repro && other.quote === finding.quote;
    if (sameGrounds && (isDismissed(other) || questionsAbout(state, other).length > 0)) return true;
    if (other.status === "watch") return !finding.repro && !finding.quote;
    return (
      other.status === "pending" ||
      (other.status === "admitted" && state.cards.get(other.card ?? "")?.place.column !== "done")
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
  if (earlier)
    return yield* conclude(finding, "duplicate", say("finding.duplicate", { earlier: earlier.id }), earlier.card);
  if (finding.repro) {
    yield* conclude(finding, "pending", say("finding.reproductionPending"));
    const author = { ...context, actor: { kind: finding.byKind, name: finding.by } };
    const about = { type: "finding", id: finding.id } as const;
    return yield* requestTrial(state, { command: finding.repro, commit: state.tip ?? "", about }, author);
  }
  if (!finding.quote) return yield* conclude(finding, "watch", say("finding.noReproduction"));
  yield* conclude(finding, "pending", say("finding.personDecides"));
  yield* quotedFinding.ask(state, null, finding);
}

function* admit(state: GoalState, finding: Finding, shown: string, reason: Phrase, context: Context): Decision {
  const { title, body, location, repro, severity = "medium" } = finding;
  const fixedBefore = state.findings.findLast(
    (other) => other.status === "admitted" && other.repro && other.repro === repro,
  );
  const failures = fixedBefore ? (state.cards.get(fixedBefore.card ?? "")?.attempts.failures ?? 0) + 1 : 0;
  const statement = [body, `Found at ${location}.`, shown].filter(Boolean).join("\n\n");
  const fields = { title, body: statement, check: repro, priority: priorities[severity], failures };
  const card = yield* fileCard(state, { ...fields, kind: repro ? "fix" : "task" }, context);
  yield* conclude(finding, "admitted", reason, card.key);
}

export function* recordRepro(
  state: GoalState,
  id: string,
  { status, output }: TrialResult,
  context: Context,
): Decision {
  const finding = findFinding(state, id);
  if (status === "passed") return yield* conclude(finding, "discarded", say("finding.reproductionPasses"));
  if (status === "unusable") {
    const why = ownFaultOf(finding.repro ?? "", english(output)) ?? output;
    const reason = say("finding.reproductionUnusable", { output: shortened(why, 300, clipStart) });
    yield* conclude(finding, "watch", reason);
    if (!isSaying(output, "reason.notApproved")) yield* untriedFinding.ask(state, null, finding, output);
    return;
  }
  const shown = `Its reproduction fails:\n${clipStart(english(output), 1500)}`;
  yield* admit(state, finding, shown, say("finding.reproductionFails"), context);
}

/** A person's word that it is not a bug. Its card is cancelled, which unlike giving up leaves nothing unsolved. */
export function* dismissFinding(state: GoalState, id: string, note = ""): Decision {
  const finding = findFinding(state, id);
  const { status } = finding;
  const card = status === "admitted" ? findCard(state, finding.card ?? "") : undefined;
  if (status === "discarded" || status === "duplicate")
    refuse("illegal_move", say("finding.settled", { id, status: word(status) }));
  if (card?.place.column === "done") refuse("illegal_move", say("finding.fixed", { id, card: card.key }));
  if (card) refuseWhileLanding(state, card);
  const reason = say("finding.notABug", { note });
  yield* conclude(finding, "discarded", reason);
  yield* withdraw(questionsAbout(state, finding), reason);
  for (const trial of state.trials) {
    if (trial.about.type === "finding" && trial.about.id === id) yield* withdrawTrial(state, trial);
  }
  if (card) yield* dropCard(state, card, "invalid", reason);
}

export const untriedFinding = question({
  type: "untried",
  about: z.object({ id: z.string() }),
  needsOption: true,
  word: ({ id, title, body, location = "", repro, by }: Finding, output: Phrase) => ({
    about: { id },
    blocksNothing: true,
    askedBy: by,
    question: say("question.untried", { location, title }),
    context: paragraphs(body, lines(`$ ${repro}`, shortened(output, 1500, clipStart))),
    options: [
      option("dismiss", "option.notABug", "outcome.dismissed"),
      option("admit", "option.admit", "outcome.becomesTask"),
    ],
  }),
  moot: (state, { id }): Phrase | null =>
    isUnsettled(state, findFinding(state, id)) ? null : say("reason.findingSettled"),
  *onGoal(state, { option, text = "" }, { id }, context): Decision {
    if (option === "dismiss") return yield* dismissFinding(state, id, text);
    // A command that cannot run would be a check that no fix can pass.
    const finding = { ...findFinding(state, id), repro: undefined };
    yield* admit(state, finding, text, say("finding.admitted"), context);
  },
});

export const quotedFinding = question({
  type: "finding",
  about: z.object({ id: z.string() }),
  needsOption: true,
  word: ({ id, title, body, location = "", quote, by }: Finding) => ({
    about: { id },
    blocksNothing: true,
    askedBy: by,
    question: say("question.finding", { location, title }),
    context: paragraphs(`> ${quote}`, body),
    options: [
      option("admit", "option.admit", "outcome.becomesTask"),
      option("discard", "option.discard", "outcome.nothingChanges"),
    ],
  }),
  *onGoal(state, { option }, { id }, context) {
    const finding = findFinding(state, id);
    if (option === "admit") yield* admit(state, finding, `> ${finding.quote}`, say("finding.admitted"), context);
    else yield* conclude(finding, "discarded", say("finding.notAdmitted"));
  },
});
