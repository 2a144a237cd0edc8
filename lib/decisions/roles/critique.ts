import { acceptance, approve, requestVerification, submit, unpassedRows } from "@/lib/decisions/cards/submit";
import type { Decision } from "@/lib/events/log";
import { labelled, lines, listed, named, say, shortened } from "@/lib/messages/message";
import { english } from "@/lib/messages/render";
import { type Card, type Critique, isClosed, statementOf } from "@/lib/model/card";
import type { TrialResult } from "@/lib/model/loop";
import { type Context, findCard, type GoalState } from "@/lib/model/state";
import type { Verdict } from "@/lib/model/verdict";
import { fileRole, tidyRoles } from "./cards";
import { resultOf } from "./index";
import { failAttempt } from "./ladder";
import { criticLenses } from "./roles";
import { requestTrial } from "./trials";

const VOTES_TO_PASS = 2;

/** Critics see work that has passed, and with `unproven: "critics"` work that no check could tell from its base. */
export function wantsCritics({ goal }: GoalState, verdict: Verdict): boolean {
  if (verdict.files.length === 0 || verdict.flakyTests.length > 0) return false;
  if (verdict.outcome === "passed") return goal.critics;
  const undecided = verdict.outcome === "needs_person" && unpassedRows(verdict).every((row) => row.startsWith("red "));
  return undecided && goal.unproven === "critics";
}

/** The last is called only to break a tie, since any two that agree have decided the vote. */
const [FIRST_LENSES, TIE_BREAKER] = [["correctness", "robustness"], "completeness"] as const;

/** Each critic gets the card's statement and its commit, and nothing that its author or another critic wrote. */
function fileCritic(state: GoalState, card: Card, verdict: Verdict, lens: keyof typeof criticLenses): Decision<string> {
  const spare =
    lens === TIE_BREAKER ? "" : `\nThere may be no critic for ${TIE_BREAKER}, so ask too: ${criticLenses[TIE_BREAKER]}`;
  const brief = [
    `Your lens is ${lens}. ${criticLenses[lens]}${spare}`,
    `The card asked: ${statementOf(card.statement)}`.trim(),
    `The work is \`git diff ${verdict.base} ${verdict.candidate}\`, which changes ${english(listed(verdict.files, 20))}.`,
  ].join("\n\n");
  const title = say("role.title.critic", { lens: named(lens), title: card.statement.title });
  const order = { title, brief, serves: card, lens, work: verdict.candidate, avoid: card.turns.lastAgent };
  return fileRole(state, { name: "critic", ...order });
}

export function* openCritique(state: GoalState, card: Card, verdict: Verdict): Decision {
  const critics: string[] = [];
  for (const lens of FIRST_LENSES) critics.push(yield* fileCritic(state, card, verdict, lens));
  yield* requestVerification(card, {});
  yield { type: "critique.opened", card: card.key, data: { critics } };
}

function* collectVotes(state: GoalState, card: Card, critique: Critique, context: Context): Decision {
  for (const critic of critique.critics.map((key) => findCard(state, key))) {
    const lens = critic.statement.role?.lens ?? "";
    if (!isClosed(critic) || critique.votes.some((vote) => vote.lens === lens)) continue;
    const { verdict = "unsure", reasons = say("role.criticDropped"), repro } = resultOf(critic, "critic") ?? {};
    const vote = { lens, verdict, reasons, command: repro ?? null, repro: repro ? "pending" : null } as const;
    yield { type: "critique.voted", card: card.key, data: vote };
    const about = { type: "critic", card: card.key, critic: critic.key, lens } as const;
    const author = { kind: critic.turns.lastAgent ? "agent" : "person", name: critic.turns.lastAgent ?? "" } as const;
    const commit = card.proof.verdict?.candidate ?? "";
    if (repro) yield* requestTrial(state, { command: repro, commit, about }, { ...context, actor: author });
  }
}

export function* recordReproduction(card: Card, lens: string, { status, output }: TrialResult): Decision {
  const vote = card.proof.critique?.votes.find((cast) => cast.lens === lens);
  if (!vote) return;
  const confirmed = status === "failed";
  const reasons = confirmed ? lines(vote.reasons, `$ ${vote.command}`, shortened(output, 800)) : vote.reasons;
  const repro = confirmed ? "confirmed" : "unconfirmed";
  yield { type: "critique.voted", card: card.key, data: { ...vote, reasons, repro } };
}

function* closeCritique(
  state: GoalState,
  card: Card,
  votes: Critique["votes"],
  verdict: Verdict,
  context: Context,
): Decision {
  const against = votes.filter((vote) => vote.verdict !== "pass" || vote.repro === "confirmed");
  const refuted = votes.some((vote) => vote.repro === "confirmed");
  const passed = !refuted && votes.length - against.length >= VOTES_TO_PASS;
  yield { type: "critique.closed", card: card.key, data: { outcome: passed ? "passed" : "rejected" } };
  yield* tidyRoles(state, card);
  if (!passed) {
    const why = refuted ? say("role.reproductionConfirmed") : say("role.criticsRejected");
    const summary = lines(why, ...against.map(({ lens, reasons }) => labelled(named(lens), shortened(reasons, 1500))));
    const failure = { summary, rows: verdict.rows, commit: verdict.candidate, falseGreen: true };
    return yield* failAttempt(state, card, failure, context);
  }
  if (state.goal.review === "always") {
    yield { type: "verification.withdrawn", card: card.key, data: {} };
    yield* acceptance.ask(state, card, card, verdict);
    return;
  }
  yield* approve(card, verdict.outcome === "passed" ? "proven" : "reviewed");
  yield* submit(state, card);
}

/** A reproduction that is still to be run outweighs any vote, and takes no turn, so it is waited for. */
function standingOf({ votes, critics }: Critique): "decided" | "tied" | "open" {
  if (votes.some(({ repro }) => repro === "confirmed")) return "decided";
  if (votes.some(({ repro }) => repro === "pending")) return "open";
  const passes = votes.filter(({ verdict }) => verdict === "pass").length;
  if (Math.max(passes, votes.length - passes) >= VOTES_TO_PASS) return "decided";
  return votes.length === critics.length ? "tied" : "open";
}

export function* advanceCritiques(state: GoalState, context: Context): Decision {
  for (const card of state.cards.group("inCritique")) {
    if (card.proof.critique) yield* collectVotes(state, card, card.proof.critique, context);
    const { critique, verdict } = card.proof;
    if (!critique || !verdict) continue;
    const standing = standingOf(critique);
    if (standing === "decided") yield* closeCritique(state, card, critique.votes, verdict, context);
    if (standing !== "tied") continue;
    const critic = yield* fileCritic(state, card, verdict, TIE_BREAKER);
    yield { type: "critique.tied", card: card.key, data: { critic } };
  }
}
