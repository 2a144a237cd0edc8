import { z } from "zod";
import { dropCard } from "@/lib/decisions/cards/close";
import { proceed, requestVerification } from "@/lib/decisions/cards/submit";
import { giveUp, option, question } from "@/lib/decisions/flow/question";
import { failAttempt } from "@/lib/decisions/roles/ladder";
import type { Decision } from "@/lib/events/log";
import { bulleted, labelled, type Phrase, paragraphs, say } from "@/lib/messages/message";
import type { Card } from "@/lib/model/card";
import type { RaceResult } from "@/lib/model/checking";
import { strings } from "@/lib/model/fields";
import { isFinalist, isRacing, type Standing, verdictOnWork } from "@/lib/model/race";
import { type Context, findCard, type GoalState } from "@/lib/model/state";
import { groundFor, ranked } from "@/lib/oracle/standings";
import { entriesOf, isUsable, openEntriesOf } from "./entries";

const agentOf = ({ statement }: Card): string => statement.entrant ?? "";

interface Ending {
  reason: Phrase;
  winner?: Card;
  standings?: Standing[];
  decided?: boolean;
}

/** Every entry closes, and keeps its work and its verdict. */
function* end(state: GoalState, card: Card, ending: Ending): Decision {
  const { reason, winner, standings = [], decided = winner !== undefined } = ending;
  yield { type: "race.ended", card: card.key, data: { reason, winner: winner?.key ?? null, standings, decided } };
  for (const entry of openEntriesOf(state, card)) {
    if (entry === winner) yield* dropCard(state, entry, "duplicate", say("race.wonFor", { card: card.key }));
    else yield* dropCard(state, entry, "obsolete", reason);
  }
}

export function* callOff(state: GoalState, card: Card, why: Phrase): Decision {
  if (isRacing(card)) yield* end(state, card, { reason: say("race.calledOff", { why }) });
}

/** The entry's work becomes the card's. It lands as any work does, so one commit lands however often this happens. */
export function* takeWork(card: Card, entry: Card): Decision {
  yield { type: "race.entry_taken", card: card.key, data: { entry: entry.key } };
  yield* requestVerification(card, { attempt: true });
}

export function* crown(state: GoalState, card: Card, ending: Ending & { winner: Card }): Decision {
  yield* end(state, card, ending);
  yield* takeWork(card, ending.winner);
  yield* proceed(state, card, ending.reason);
}

export const undecidedRace = question({
  type: "race",
  about: z.object({ entries: strings }),
  needsOption: true,
  word: ({ key: card }: Card, entries: Card[], why: Phrase) => ({
    about: { entries: entries.map(({ key }) => key) },
    question: say("race.question", { card }),
    context: paragraphs(
      why,
      bulleted(entries.map((entry) => labelled(agentOf(entry), verdictOnWork(entry)?.summary ?? entry.place.reason))),
    ),
    options: [
      ...entries.map((entry, at) => ({
        id: `entry-${at + 1}`,
        label: say("race.goOnWith", { agent: agentOf(entry) }),
        consequence: say("race.checkedAsUsual"),
      })),
      option("ready", "option.backToReady", "outcome.ready"),
      giveUp,
    ],
  }),
  *onCard(state, card, { option }, { entries }) {
    const chosen = entries.find((_, at) => option === `entry-${at + 1}`);
    if (chosen) yield* takeWork(card, findCard(state, chosen));
  },
});

/** A race in which every "done" was false is one failed attempt at its card, whose next turn starts from the nearest. */
export function* endWithoutWinner(state: GoalState, card: Card, context: Context): Decision {
  const judged = entriesOf(state, card).filter((entry) => verdictOnWork(entry));
  const reason = say("race.noneProven");
  yield* end(state, card, { reason, decided: judged.length > 0 });
  const usable = judged.filter((entry) => isUsable(entry) && verdictOnWork(entry)?.files.length);
  if (usable.length > 0) return void (yield* undecidedRace.ask(state, card, card, usable, reason));

  const rowsPassed = ({ attempts }: Card): number => attempts.failed.at(-1)?.rowsPassed.length ?? 0;
  const [nearest] = judged
    .filter(({ attempts }) => attempts.failed.length > 0)
    .sort((a, b) => rowsPassed(b) - rowsPassed(a));
  const verdict = nearest && verdictOnWork(nearest);
  if (!verdict) return;
  yield* takeWork(card, nearest);
  yield { type: "verification.withdrawn", card: card.key, data: {} };
  const { summary, rows, candidate: commit } = verdict;
  yield* failAttempt(state, card, { summary, rows, commit, falseGreen: false }, context);
}

/** Where the proven entries could not be compared, the smaller diff would be a guess, so a person chooses. */
export function* recordStandings(state: GoalState, card: Card, result: RaceResult): Decision {
  if ("error" in result) {
    const finalists = entriesOf(state, card).filter(isFinalist);
    const reason = say("race.notCompared", { cause: result.error });
    yield* end(state, card, { reason });
    return void (yield* undecidedRace.ask(state, card, card, finalists, reason));
  }
  const standings = ranked(result.standings);
  const [best, next] = standings as [Standing, Standing];
  const winner = findCard(state, best.entry);
  const reason = say(`race.won.${groundFor(best, next, standings)}`, { agent: agentOf(winner) });
  yield* crown(state, card, { reason, winner, standings });
}
