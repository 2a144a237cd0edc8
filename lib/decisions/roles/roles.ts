import { z } from "zod";
import type { Card } from "@/lib/model/card";
import { lessonSchema } from "@/lib/model/documents";
import { line, listOf, optionalText, shellCommand, text } from "@/lib/model/fields";
import { findingInputSchema } from "@/lib/model/loop";
import { checksSchema } from "@/lib/model/settings";
import type { GoalState } from "@/lib/model/state";

export interface Role<Result extends z.ZodType = z.ZodType> {
  prompt: string;
  result: Result;
  /** Shows the result's shape, in far fewer bytes than its schema. */
  example: z.input<Result>;
  /** Refuses a result that has the right shape and still cannot be used. */
  check?(result: z.output<Result>, state: GoalState, card: Card): void;
}

export function role<Result extends z.ZodType>(declared: Role<Result>): Role<Result> {
  return declared;
}

export const executorPrompt = `Do what this card asks, and no more. Other cards may be running beside it.
Find the cause before you change anything. If only a person can decide something, ask instead of guessing.`;

export const goalRole = role({
  prompt: `Turn the goal's sentence into terms that a person can approve at a glance. Look through this folder first.
Keep the person's meaning, and add no feature that they did not ask for.
Give each criterion a shell command that exits 0 only when the criterion holds, run from the project's root.
Propose the commands that set up, lint and test the project. They run on every card, so they must pass on a bare scaffold.
Make the test command print TAP or write JUnit, so that tests can be compared one by one. For JUnit, give the file: "report":{"format":"junit","path":"…"}.
A check that the project has already stays as it is. Change no file.`,
  result: z.object({
    objective: text,
    constraints: listOf(text).default([]),
    criteria: z
      .array(z.object({ text, check: shellCommand }))
      .min(1)
      .max(20),
    checks: checksSchema.pick({ setup: true, lint: true, test: true, entry: true, report: true }).default({}),
  }),
  example: {
    objective: "…",
    constraints: ["…"],
    criteria: [{ text: "…", check: "node cli.js 2 3 | grep -x 5" }],
    checks: { test: "node --test --test-reporter=tap", report: { format: "tap" } },
  },
});

export const criticLenses = {
  correctness: "Does it give wrong results for any input? Does it only satisfy the cases that its tests name?",
  completeness: "Is any part of what the card asks missing, stubbed or out of the user's reach?",
  robustness: "Does it break on empty, huge, malformed or concurrent input, or hide an error?",
};

export const criticRole = role({
  prompt: `Try to refute this work through your lens. It has passed its checks, so look for what they miss.
This folder holds it. Run it. You are not told what its author or the other critics think.
Your verdict is "pass", "reject" or "unsure". Pass it only if you tried and failed to refute it. "unsure" counts as a rejection.
With a rejection, give as "repro" a shell command that exits non-zero because of the fault, if there is one. It runs in a clean checkout, without any file of yours. With a pass, give none.`,
  result: z.object({ verdict: z.enum(["pass", "reject", "unsure"]), reasons: text, repro: shellCommand.nullish() }),
  example: { verdict: "reject", reasons: "…", repro: "a command that fails" },
});

export const memoryRole = role({
  prompt: `Keep what a later goal could use: what worked, what failed, and why.
Each lesson is one or two sentences that make sense with no knowledge of this goal. Name the tools and the kind of work, so that a search finds it.
Leave out secrets, local paths and whatever the memory already holds. Its kind is "worked", "failed" or "note". Give none rather than a vague one.`,
  result: z.object({ lessons: z.array(lessonSchema).max(10) }),
  example: { lessons: [{ kind: "failed", text: "…, because …" }] },
});

export const monitorRole = role({
  prompt: `Report on this round from the server's figures: the success rate, the spend, and whether the loop is getting anywhere.
Raise an alert only for what a person should act on, such as spend that outruns progress or one agent failing again and again.`,
  result: z.object({ report: text, alerts: z.array(text).max(10).default([]) }),
  example: { report: "…", alerts: [] },
});

/** It does the memory's and the monitor's work too, which then need no turn of their own. */
export const synthesisRole = role({
  prompt: `Write up the result for the person who set the goal: what was built, how to use it, and what is still missing.
This folder holds the goal's branch. The server has run each criterion's check, and you cannot overrule it.
Where a criterion does not hold, tell the planner what to do about it in the feedback.

For "lessons": ${memoryRole.prompt}

For "report" and "alerts": ${monitorRole.prompt}`,
  result: z.object({
    writeUp: text,
    feedback: optionalText.optional(),
    lessons: memoryRole.result.shape.lessons.optional(),
    report: optionalText.optional(),
    alerts: monitorRole.result.shape.alerts.unwrap().optional(),
  }),
  example: { writeUp: "…", feedback: "…", ...memoryRole.example, ...monitorRole.example },
});

export const researchRole = role({
  prompt: `Find out how good work of this kind is done elsewhere, so that reviewers have a standard to hold this to.
Give a source for each practice that you read somewhere, and none for one that you only recall.
Say what you looked for and could not find. Change no file.`,
  result: z
    .object({
      practices: z.array(z.object({ text, source: line.optional() })).max(30),
      notFound: z.array(text).max(30).default([]),
    })
    .refine(({ practices, notFound }) => practices.length + notFound.length > 0, {
      path: ["practices"],
      error: "give a practice, or say in notFound what you looked for",
    }),
  example: { practices: [{ text: "…", source: "…" }], notFound: ["…"] },
});

export const reviewLenses = {
  correctness: "Ordinary use. Are the results, or the statements, right?",
  robustness: "Unusual, malformed or extreme input. What crashes, hangs or is misread?",
  usability: "A newcomer's first use. What is confusing, and which message does not say what to do?",
  documentation: "What the text promises. Where does it differ from what happens, or from itself?",
  safety: "What could lose data, leak a secret or run untrusted text?",
};

export const reviewerRole = role({
  prompt: `Use what is in this folder as its real user would, through your lens alone. If it is a document or a prompt, follow it. Change no file.
Report what you did and what happened. Then list each problem that you met, with its place and the names that it involves.
The server checks every finding: the file, line and symbols must exist, and the reproduction must exit non-zero until the problem is fixed.
The reproduction, "repro", runs in a clean checkout, without any file of yours. For a problem in prose, give "quote" instead: the passage, word for word. A finding with neither is only watched.
Severity is "critical", "high", "medium" or "low". Finding nothing is a good answer.`,
  result: z.object({ experience: text, findings: z.array(findingInputSchema).max(20).default([]) }),
  example: {
    experience: "…",
    findings: [
      {
        title: "…",
        body: "…",
        location: "path:line",
        symbols: ["name"],
        repro: "a command that fails",
        severity: "high",
      },
      { title: "…", body: "…", location: "README.md:12", quote: "the passage", severity: "low" },
    ],
  },
});
