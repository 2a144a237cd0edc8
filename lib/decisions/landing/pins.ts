import { outsidePaths } from "@/lib/core/shell";
import type { Recorded } from "@/lib/events/log";
import { isSaying, listed, type Phrase, say, sentences } from "@/lib/messages/message";
import type { Hashes, NamedCheck } from "@/lib/model/sandbox";
import type { GoalState } from "@/lib/model/state";
import type { Row, Verdict } from "@/lib/model/verdict";

/** What a command only writes to, such as a log, decides nothing. */
export const pathsReadBy = (command: string): string[] =>
  outsidePaths(command.replace(/>>?\s*(?:"[^"]*"|'[^']*'|[^\s;&|()])+/g, " "));

const namingFiles = (commands: [string, string | null | undefined][]): NamedCheck[] =>
  commands.flatMap(([name, command]) => (command && pathsReadBy(command).length > 0 ? [{ name, command }] : []));

/** The checks that judge these cards, and that name something outside the repository. */
export function checksOfCards(state: GoalState, cards: string[]): NamedCheck[] {
  const { setup, lint, test, entry, hidden, metric } = state.goal.checks;
  return namingFiles([
    ...Object.entries({ setup, lint, test, entry, hidden, metric: metric?.command }),
    ...cards.map((key): [string, string | null | undefined] => [key, state.cards.get(key)?.statement.check]),
  ]);
}

export const checksOfCriteria = ({ goal }: GoalState): NamedCheck[] =>
  namingFiles(goal.criteria.map(({ id, check }) => [id, check]));

/** What is pinned for a check. A pin of the command that it had before counts for nothing. */
export function pinnedFor({ pins }: GoalState, { name, command }: NamedCheck): Hashes {
  return pins[name]?.command === command ? pins[name].files : {};
}

/**
 * The checks that these events set, and those whose files a person has just vouched for anew. Setting one check leaves
 * the others' pins alone, or any amendment would pass off a change that nobody has seen.
 */
export function checksToPin(state: GoalState, events: Recorded[]): { set: NamedCheck[]; renewed: NamedCheck[] } {
  const cardsOf = (matches: (event: Recorded) => boolean): string[] =>
    events.filter(matches).flatMap(({ card }) => card ?? []);
  const given = cardsOf(({ type, data }) => (type === "card.created" || type === "card.edited") && Boolean(data.check));
  const isSet = given.length > 0 || events.some(({ type }) => type === "goal.created" || type === "goal.amended");
  const askedAgain = cardsOf(
    ({ type, data, actor }) =>
      actor.kind === "person" &&
      ((type === "verification.requested" && data.rerun && !data.attempt) ||
        (type === "proof.staled" && isSaying(data.reason, "proof.freshCheckAsked"))),
  );
  return {
    set: isSet ? [...checksOfCards(state, given), ...checksOfCriteria(state)] : [],
    renewed: askedAgain.length > 0 ? checksOfCards(state, askedAgain) : [],
  };
}

export const changedFiles = (pinned: Hashes, now: Hashes): string[] =>
  Object.keys(pinned).filter((path) => pinned[path] !== now[path]);

/** Agents read it, so it does not say where the hidden check is. */
export function describeChange(changes: { name: string; paths: string[] }[]): Phrase {
  const paths = changes.flatMap(({ name, paths }) => (name === "hidden" ? [] : paths));
  const names = listed([...new Set(paths)]);
  const what = names ? say("proof.pinnedFileChanged", { names }) : say("proof.hiddenFileChanged");
  return sentences(what, say("proof.verifyAgainIfYours"));
}

/** Checks that were changed behind a person's back prove nothing. */
export function withChangedCheck(verdict: Verdict, change: Phrase): Verdict {
  if (verdict.outcome === "failed" || verdict.outcome === "inconclusive") {
    return { ...verdict, limits: [...verdict.limits, change] };
  }
  const ask = (row: Row): Row => ({
    ...row,
    status: "needs_person",
    detail: row.status === "needs_person" ? sentences(row.detail, change) : change,
  });
  const rows = verdict.rows.map((row) => (row.name === "scope" ? ask(row) : row));
  return { ...verdict, outcome: "needs_person", summary: change, rows, checksChanged: true };
}
