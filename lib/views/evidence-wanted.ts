import type { Card } from "@/lib/model/card";
import type { Goal } from "@/lib/model/goal";

const namesDocuments = (glob: string): boolean => /\.(md|mdx|rst|txt|adoc)$|^(\.\/)?docs?(\/|$)/i.test(glob);

const NEW_TEST = "a test that fails without your change and passes with it";
const OLD_TESTS =
  "Leave what existing tests expect, their helpers and the configuration of the checks as they are. If the card cannot be done without changing one, say why in your summary, and a person decides.";

/** What the row `exercised` asks. */
const EXERCISED =
  "A new test must run the code that you change, and give the same result every time: one that reads the source's text shows nothing. " +
  "Test every change to the code or take it out, remove no public name unasked, and never special-case a test's input.";

const RACE =
  "Other agents are doing this card too, and one entry lands. You have one attempt, and must do the whole card yourself. " +
  "Your new tests are run on their work, and theirs on yours, so cover every case of the problem, and test through names that exist already or that the card gives. Among equals, the smaller change wins.";

function forKind({ checks }: Goal, { kind, check, writeScope, merges }: Card["statement"]): string[] {
  if (kind === "experiment") return ["The work lands only if the metric beats the base's. It needs no new test."];
  if (merges) return ["This is a merge. It needs no new test, and the checks must pass."];
  if (writeScope.length > 0 && writeScope.every(namesDocuments))
    return ["This card changes only documents. It needs no new test, and the checks must still pass."];
  if (kind === "chore")
    return [
      "This card is a chore: it should change no behaviour. It needs no failing test. The checks must still pass, and a test must run any code that you change.",
    ];
  if (check) return ["This card's check must fail without your change and pass with it.", EXERCISED];
  if (!checks.test)
    return ["The goal has no test command, so a person judges the work. Say in your summary how you tried it."];
  if (kind === "fix") {
    return [
      `Add ${NEW_TEST}. It must fail because of the bug, through code that exists now, and not because it cannot load.`,
      EXERCISED,
      "If no test can see the bug, say why in your summary, and a person decides.",
    ];
  }
  return [
    `If the card changes behaviour, add ${NEW_TEST}. If it does not, as with documents, make up no test.`,
    EXERCISED,
  ];
}

/** What a card's work has to show for the oracle to pass it, in its agent's terms. */
export function evidenceWanted(goal: Goal, { statement }: Card): string[] {
  return statement.role || !goal.workspace
    ? []
    : [...forKind(goal, statement), OLD_TESTS, ...(statement.entrant ? [RACE] : [])];
}
