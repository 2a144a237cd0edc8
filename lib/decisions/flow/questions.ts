import { clip, listed, plural } from "@/lib/core/text";
import { describeWatch } from "@/lib/decisions/cards/monitor";
import type { ResultOf } from "@/lib/decisions/roles";
import type { Card } from "@/lib/model/card";
import type { Gate } from "@/lib/model/gate";
import type { Criterion, Goal } from "@/lib/model/goal";
import type { CardInput, Watch } from "@/lib/model/inputs";
import type { Finding, Trial } from "@/lib/model/loop";
import type { Verdict } from "@/lib/model/verdict";
import type { Ask } from "./gates";

type Choice = Gate["options"][number];

export const option = (id: string, label: string, consequence: string): Choice => ({ id, label, consequence });
const giveUp = option("drop", "Give up", "The card is dropped. Its work is kept.");
const sendBack = option("reject", "Send back", "The card returns to Ready with your note. It counts as no failure.");

function findings(verdict: Verdict, status: string): string {
  const rows = verdict.rows.filter((row) => row.status === status);
  return rows.map((row) => `${row.name}: ${row.detail}`).join("\n") || verdict.summary;
}

/** The questions that the server asks. `answer.ts` has what each answer does. */
export const questions = {
  acceptance: (card: Card, verdict: Verdict): Ask => ({
    purpose: { type: "acceptance" },
    kind: verdict.rows.some((row) => row.name === "scope" && row.status === "needs_person") ? "scope" : "acceptance",
    question: `Do you accept ${card.key}, "${card.title}"?`,
    context: findings(verdict, "needs_person"),
    options: [
      option("accept", "Accept", "The card is done, and its work lands on the goal's branch."),
      ...(verdict.checksChanged
        ? [option("verify", "Verify again", "The checks' files count as they are now, and the work is checked again.")]
        : []),
      sendBack,
    ],
  }),

  heldPart: (card: Card, verdict: Verdict): Ask => ({
    purpose: { type: "acceptance" },
    kind: "scope",
    question: `${card.key} does not pass without what was held back. What should happen?`,
    context: `${findings(verdict, "needs_person")}\n${findings(verdict, "failed")}`,
    recommendation: "If it belongs in the project, let it through on the card, and the work is checked again.",
    options: [sendBack, giveUp],
  }),

  reconfirm: (card: Card): Ask => ({
    purpose: { type: "reconfirm" },
    kind: "acceptance",
    question: `Does your acceptance of ${card.key}, "${card.title}", still hold?`,
    context: card.stale ?? undefined,
    options: [option("accept", "It holds", "The card counts as solved again."), { ...sendBack, label: "Reopen" }],
  }),

  inconclusive: (card: Card, verdict: Verdict): Ask => ({
    purpose: { type: "inconclusive" },
    question: `The checks for ${card.key} could not run, twice. Try them again?`,
    context: findings(verdict, "inconclusive"),
    recommendation: "Put the cause right, on this machine or in the goal's checks, then try again.",
    options: [option("retry", "Try again", "The same work is checked again."), sendBack, giveUp],
  }),

  quarantine: (tests: string[]): Ask => ({
    purpose: { type: "quarantine", tests },
    question: `${listed(tests)} both passed and failed on the same code. Quarantine ${tests.length > 1 ? "them" : "it"}?`,
    options: [
      option("quarantine", "Quarantine", "It then neither blocks nor proves, and the work is checked again."),
      sendBack,
    ],
  }),

  restate: (card: Card, report: string): Ask => ({
    purpose: { type: "restate", required: true },
    question: `${card.key} has failed ${plural(card.failures, "time")}. How should the problem be restated or narrowed?`,
    context: report,
    options: [
      { ...option("restate", "Restate", "Your text replaces the card's description."), needsText: true },
      giveUp,
    ],
  }),

  replan: (card: Card, reason: string, askedBy: string): Ask => ({
    purpose: { type: "restate", required: false },
    askedBy,
    question: `${card.key} cannot be done as planned, says ${askedBy}. Should it be restated?`,
    context: reason,
    options: [
      { ...option("restate", "Restate", "Your text replaces the card's description."), needsText: true },
      option("keep", "Keep it", "The card returns to Ready as it is."),
      giveUp,
    ],
  }),

  stuck: (card: Card, what: string): Ask => ({
    purpose: { type: "stuck" },
    question: `${card.key} ${what}. Should it go on?`,
    context: [card.setback, card.handoff?.note].filter(Boolean).join("\n\n") || undefined,
    recommendation: "Add a note that says what to do differently.",
    options: [option("retry", "Go on", "The card returns to Ready with your note."), giveUp],
  }),

  runner: (agent: string, reason: string): Ask => ({
    purpose: { type: "runner", agent },
    question: `${agent} is down, and no other agent can take over. Try it again?`,
    context: reason,
    options: [
      option("retry", "Try again", `${agent} is marked up and its turn starts again.`),
      option("ready", "Back to Ready", "The card waits there for you or another agent."),
    ],
  }),

  peer: (card: Card, waitingOn: string | null): Ask => ({
    purpose: { type: "peer" },
    question: `${card.key} has been ready for an hour, and nothing has been able to take it. What should happen?`,
    context: waitingOn ?? "No agent with a runner may take it, and no other has claimed it.",
    options: [
      ...((card.assignee ?? card.avoid)
        ? [option("anyone", "Let any agent take it", "The next one that meets its needs may claim it.")]
        : []),
      option("wait", "Keep waiting", "You are asked again in an hour."),
      giveUp,
    ],
  }),

  dependency: (dropped: Card): Ask => ({
    purpose: { type: "dependency", dropped: dropped.key },
    question: `${dropped.key}, "${dropped.title}", was dropped. Should the work that waits for it go on without it?`,
    context: dropped.reason,
    options: [option("without", "Go on without it", "The dependency is removed."), giveUp],
  }),

  quota: (spent: string): Ask => ({
    purpose: { type: "quota" },
    kind: "quota",
    question: `${spent} Work is waiting. Raise the quota?`,
    options: [
      option("raise", "Raise it by half", "Turns start again. You can set an exact figure in the goal's settings."),
      option("pause", "Pause the goal", "No turn starts until you resume it."),
    ],
  }),

  check: (command: string, askedBy: string): Ask => ({
    purpose: { type: "check", command },
    kind: "permission",
    askedBy,
    question: `May the server run this command, written by ${askedBy}, as the card's check?`,
    context: command,
    options: [
      option("approve", "Approve", "It runs on this machine, as you, and counts as proof."),
      option("deny", "Deny", "The card goes on with no check of its own."),
    ],
  }),

  monitor: (watch: Watch, askedBy: string): Ask => ({
    purpose: { type: "monitor", watch },
    kind: "permission",
    askedBy,
    question: `May the server run this command, written by ${askedBy}, as the card's monitor?`,
    context: `${watch.command ?? watch.run}\n\n${describeWatch(watch)}.`,
    options: [
      option("approve", "Approve", "It runs on this machine, as you."),
      option("deny", "Deny", "The card returns to Ready."),
    ],
  }),

  split: (card: Card, cards: CardInput[], askedBy: string): Ask => ({
    purpose: { type: "split", cards },
    askedBy,
    question: `${card.key} is already part of a part. May ${askedBy} split it again?`,
    context: cards.map(({ title, check }) => `- ${title}${check ? ` (check: ${check})` : ""}`).join("\n"),
    options: [
      option("approve", "Split it", "These cards are filed, with the checks shown."),
      option("deny", "Keep it whole", "The card returns to Ready."),
    ],
  }),
};

function describeTerms({
  objective,
  constraints,
  criteria,
  checks: { report: _, ...commands },
}: ResultOf<"goal">): string {
  return [
    objective,
    constraints.length > 0 && `Constraints\n${constraints.map((text) => `- ${text}`).join("\n")}`,
    `Criteria\n${criteria.map(({ text, check }) => `- ${text}\n  $ ${check}`).join("\n")}`,
    ...Object.entries(commands).map(([name, command]) => `${name}: $ ${command}`),
  ]
    .filter(Boolean)
    .join("\n\n");
}

/** The questions that are about no one card. `goal-answers.ts` has what each answer does. */
export const loopQuestions = {
  start: ({ objective, loop }: Goal, folder: string | null, askedBy: string): Ask => ({
    purpose: { type: "start" },
    kind: "permission",
    askedBy,
    question: `${askedBy} proposes a goal: "${clip(objective, 300)}". Start it?`,
    context: `${objective}\n\nThe ${loop} loop, in ${folder ?? "a new, empty folder"}.`,
    options: [
      option("start", "Start", "Turns begin, within the goal's quota."),
      option("stop", "Turn it down", "The goal is stopped."),
    ],
  }),

  terms(goal: Goal, proposed: ResultOf<"goal">, askedBy: string): Ask {
    // A check that a person has set is never replaced by a proposal.
    const checks = Object.fromEntries(
      Object.entries(proposed.checks).filter(
        ([name]) => !(name in goal.checks) && !(name === "report" && goal.checks.test),
      ),
    );
    const terms = { ...proposed, constraints: [...new Set([...goal.constraints, ...proposed.constraints])], checks };
    return {
      purpose: { type: "terms", terms },
      kind: "permission",
      askedBy,
      question: "Do you approve these terms for the goal, and the commands that check them?",
      context: describeTerms(terms),
      options: [
        option(
          "approve",
          "Approve",
          "Work starts. These commands, and those that agents write later, run on this machine unasked.",
        ),
        option(
          "approve_each",
          "Approve, and ask about later commands",
          "Work starts. Each further command waits for you.",
        ),
        { ...option("revise", "Revise", "The terms are written again, with your note."), needsText: true },
        option("stop", "Stop", "The goal is stopped."),
      ],
    };
  },

  trial: (id: number, { command, about }: Pick<Trial, "command" | "about">, askedBy: string): Ask => ({
    purpose: { type: "trial", id },
    kind: "permission",
    blocksNothing: true,
    askedBy,
    question: `May the server run this reproduction, written by ${askedBy} for ${about.type === "critic" ? about.card : about.id}?`,
    context: command,
    options: [
      option("approve", "Approve", "It runs on this machine, as you, in a clean checkout."),
      option("deny", "Deny", "It counts as no evidence."),
    ],
  }),

  finding: ({ id, title, body, location, quote, by }: Finding): Ask => ({
    purpose: { type: "finding", id },
    blocksNothing: true,
    askedBy: by,
    question: `Is this a problem in ${location}? ${title}`,
    context: [`> ${quote}`, body].filter(Boolean).join("\n\n"),
    options: [
      option("admit", "Admit it", "It becomes a task."),
      option("discard", "Discard it", "Nothing is changed."),
    ],
  }),

  criterion: ({ id, text }: Criterion): Ask => ({
    purpose: { type: "criterion", id },
    kind: "acceptance",
    blocksNothing: true,
    question: `Criterion ${id} has no check. Does it hold on the goal's branch? ${text}`,
    options: [
      option("holds", "It holds", "It counts as met."),
      option("fails", "It does not", "The planner gets your note."),
    ],
  }),

  batch: (cards: Card[]): Ask => ({
    purpose: { type: "batch", cards: cards.map(({ key }) => key) },
    kind: "acceptance",
    blocksNothing: true,
    question: `Do you accept the ${plural(cards.length, "card")} that only critics have reviewed?`,
    context: cards.map(({ key, title }) => `- ${key} ${title}`).join("\n"),
    recommendation: "To turn down only some, move those to Ready first.",
    options: [
      option("accept", "Accept them", "They count as solved."),
      option("reject", "Reopen them", "They return to Ready with your note."),
    ],
  }),
};
