import { z } from "zod";
import { normalised } from "@/lib/core/text";
import { goalRole } from "@/lib/decisions/roles/roles";
import { bulleted, lines, type Phrase, paragraphs, say } from "@/lib/messages/message";
import type { Criterion, Goal } from "@/lib/model/goal";

export const proposalSchema = goalRole.result.extend({ criteria: z.array(goalRole.result.shape.criteria.element) });
type Proposal = z.output<typeof proposalSchema>;
type Merged = Omit<Proposal, "criteria"> & { criteria: (Criterion | Proposal["criteria"][number])[] };

const sameText = (a: { text: string }, b: { text: string }): boolean => normalised(a.text) === normalised(b.text);

/** A proposal adds to what a person wrote. It may give a check to a criterion of theirs that has none. */
export function withOwnTerms({ constraints, criteria }: Goal, proposed: Proposal): Merged {
  const own = criteria.map((kept) => ({
    ...kept,
    check: kept.check ?? proposed.criteria.find((other) => sameText(kept, other))?.check,
  }));
  const added = proposed.criteria.filter((other) => !criteria.some((kept) => sameText(kept, other)));
  return {
    ...proposed,
    constraints: [...new Set([...constraints, ...proposed.constraints])],
    criteria: [...own, ...added],
  };
}

export function describeTerms({ objective, constraints, criteria, checks }: Merged): Phrase {
  const { report: _, ...commands } = checks;
  return paragraphs(
    objective,
    constraints.length > 0 && lines(say("question.terms.constraints"), bulleted(constraints)),
    lines(
      say("question.terms.criteria"),
      bulleted(criteria.map(({ text, check }) => (check ? `${text}\n  $ ${check}` : text))),
    ),
    ...Object.entries(commands).map(([name, command]) => `${name}: $ ${command}`),
  );
}

/** The part of a proposal that a person has left open. A check that they have set is never replaced. */
export function openPartOf(proposed: Proposal, goal: Goal): Proposal {
  const isFree = ([name]: [string, unknown]): boolean =>
    !(name in goal.checks) && !(name === "report" && goal.checks.test);
  const criteria = proposed.criteria.filter(
    (other) => !goal.criteria.some((kept) => kept.check && (sameText(kept, other) || kept.check === other.check)),
  );
  return { ...proposed, criteria, checks: Object.fromEntries(Object.entries(proposed.checks).filter(isFree)) };
}
