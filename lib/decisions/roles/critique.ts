import { clip, listed } from "@/lib/core/text";
import { approve, requestVerification, submit, unpassedRows } from "@/lib/decisions/cards/submit";
import { raiseGate } from "@/lib/decisions/flow/gates";
import { questions } from "@/lib/decisions/flow/questions";
import type { Decision } from "@/lib/events/log";
import { type Card, type Critique, isClosed } from "@/lib/model/card";
import type { TrialResult } from "@/lib/model/loop";
import { type Context, findCard, type GoalState } from "@/lib/model/state";
import type { Verdict } from "@/lib/model/verdict";
import { fileRole } from "./cards";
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

/** Each critic gets the card's statement and its commit, and nothing that its author or another critic wrote. */
export function* openCritique(state: GoalState, card: Card, verdict: Verdict): Decision {
  const critics: string[] = [];
  for (const [lens, question] of Object.entries(criticLenses)) {
    const brief = [
      `Your lens is ${lens}. ${question}`,
      `The card asked: ${card.title}\n${card.body}`.trim(),
      `The work is \`git diff ${verdict.base} ${verdict.candidate}\`, which changes ${listed(verdict.files, 20)}.`,
    ].join("\n\n");
    const order = { title: `Critic (${lens}): ${card.title}`, brief, serves: card, lens, work: verdict.candidate };
    critics.push(yield* fileRole(state, { name: "critic", ...order, avoid: card.lastAgent }));
  }
  yield* requestVerification(card, {});
  yield { type: "critique.opened", card: card.key, data: { critics } };
}

function* collectVotes(state: GoalState, card: Card, critique: Critique, context: Context): Decision {
  for (const critic of critique.critics.map((key) => findCard(state, key))) {
    const lens = critic.role?.lens ?? "";
    if (!isClosed(critic) || critique.votes.some((vote) => vote.lens === lens)) continue;
    const {
      verdict = "unsure",
      reasons = "The critic was dropped.",
      repro: command = null,
    } = resultOf(critic, "critic") ?? {};
    yield {
      type: "critique.voted",
      card: card.key,
      data: { lens, verdict, reasons, command, repro: command ? "pending" : null },
    };
    const about = { type: "critic", card: card.key, critic: critic.key, lens } as const;
    const author = { kind: critic.lastAgent ? "agent" : "person", name: critic.lastAgent ?? "" } as const;
    if (command)
      yield* requestTrial(
        state,
        { command, commit: card.verdict?.candidate ?? "", about },
        { ...context, actor: author },
      );
  }
}

export function* recordReproduction(card: Card, lens: string, { status, output }: TrialResult): Decision {
  const vote = card.critique?.votes.find((cast) => cast.lens === lens);
  if (!vote) return;
  const confirmed = status === "failed";
  const reasons = confirmed ? `${vote.reasons}\n$ ${vote.command}\n${clip(output, 800)}` : vote.reasons;
  yield {
    type: "critique.voted",
    card: card.key,
    data: { ...vote, reasons, repro: confirmed ? "confirmed" : "unconfirmed" },
  };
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
  if (!passed) {
    const why = refuted ? "The server confirmed a critic's reproduction." : "The critics rejected it.";
    const summary = [why, ...against.map(({ lens, reasons }) => `${lens}: ${clip(reasons, 1500)}`)].join("\n");
    return yield* failAttempt(
      state,
      card,
      { summary, rows: verdict.rows, commit: verdict.candidate, falseGreen: true },
      context,
    );
  }
  if (state.goal.review === "always") {
    yield { type: "verification.withdrawn", card: card.key, data: {} };
    yield* raiseGate(state, card, questions.acceptance(card, verdict));
    return;
  }
  yield* approve(card, verdict.outcome === "passed" ? "proven" : "reviewed");
  yield* submit(state, card);
}

export function* advanceCritiques(state: GoalState, context: Context): Decision {
  for (const card of state.cards.group("inCritique")) {
    if (card.critique) yield* collectVotes(state, card, card.critique, context);
    const { votes = [], critics = [] } = card.critique ?? {};
    const settled = votes.length === critics.length && votes.every((vote) => vote.repro !== "pending");
    if (settled && card.verdict) yield* closeCritique(state, card, votes, card.verdict, context);
  }
}
