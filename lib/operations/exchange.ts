import { z } from "zod";
import { limits } from "@/lib/core/limits";
import { fileCard } from "@/lib/decisions/cards/create";
import { leftOutSchema, planImport } from "@/lib/decisions/import/import";
import { workbookSchema } from "@/lib/decisions/import/table";
import type { Card } from "@/lib/model/card";
import { cardRef, goalKey, line, maybeString, path } from "@/lib/model/fields";
import { labelName, repositoryName } from "@/lib/model/forge";
import { goalOf } from "@/lib/model/state";
import { cardSchema, cardView } from "@/lib/views/card";
import { gateSchema } from "@/lib/views/gate";
import { goalSchema } from "@/lib/views/goal";
import { attachmentTransfers } from "./attachments";
import { andViewers, command, peers, people, query, service } from "./declare";
import { ofGoal } from "./goals";

const fileText = z.string().max(limits.importBytes).describe("The file's text.");
const file = ofGoal.extend({
  filename: line.describe("Its ending says the format: .xlsx, .csv, .tsv, .txt, .json or .md."),
  content: z.union([fileText, workbookSchema]),
});

export const exchangeOperations = {
  previewImport: query({
    summary: "Show the cards that a file would add, and the rows that it would leave out.",
    route: "POST /goals/:goal/import/preview",
    upload: true,
    callers: people,
    input: file,
    output: z.object({
      cards: z.array(cardSchema.pick({ title: true, kind: true, priority: true, labels: true }).partial()),
      ...leftOutSchema.shape,
    }),
    read(goals, { goal, filename, content }) {
      const { cards, ...leftOut } = planImport(goalOf(goals, { goal }), filename, content);
      return {
        cards: cards.map(({ title, kind, priority, labels }) => ({ title, kind, priority, labels })),
        ...leftOut,
      };
    },
  }),

  importCards: command({
    summary: "Add cards from a workbook, CSV, JSON or a Markdown task list. Importing twice adds nothing.",
    route: "POST /goals/:goal/import",
    upload: true,
    callers: people,
    input: file.extend({ column: z.enum(["backlog", "ready"]).default("ready") }),
    output: z.object({ created: z.array(cardSchema), ...leftOutSchema.shape }),
    *decide(state, { filename, content, column }, context) {
      const { cards, ...leftOut } = planImport(state, filename, content);
      const created: Card[] = [];
      for (const card of cards) created.push(yield* fileCard(state, { ...card, column }, context));
      return () => ({ created: created.map((card) => cardView(state, card, context)), ...leftOut });
    },
  }),

  fetchIssues: service({
    summary: "Read a GitHub repository's open issues through gh, as a file to preview and import. It changes nothing.",
    route: "POST /goals/:goal/issues",
    callers: people,
    input: ofGoal.extend({
      repo: repositoryName.optional().describe("As owner/name. Default: the goal's repository."),
      label: labelName.optional().describe("Only issues with this label."),
    }),
    output: z.object({ filename: line, content: fileText }),
  }),

  suggestRepository: service({
    summary: "Name the repository that the server was started in, if there is one.",
    route: "GET /setup/repository",
    callers: people,
    input: z.strictObject({}),
    output: z.object({ repo: maybeString }),
  }),

  deliver: service({
    summary:
      "Ask to open a pull request, or to run the goal's release or deploy command. It waits at the question that this returns.",
    route: "POST /goals/:goal/deliveries",
    creates: true,
    waits: true,
    callers: people,
    input: ofGoal.extend({
      kind: z.enum(["pull_request", "release", "deploy"]),
      card: cardRef.optional().describe("For a pull request that holds only this card."),
    }),
    output: gateSchema,
  }),

  openCard: service({
    summary: "Name the folder that has a card's files: its own while it is held, or else a copy of its work.",
    route: "POST /cards/:card/folder",
    callers: people,
    input: z.strictObject({ card: cardRef }),
    output: z.object({
      path: z.string().describe("On the server's machine."),
      commit: maybeString.describe("What the copy holds. Null for a folder that the card works in."),
    }),
  }),

  merge: service({
    summary:
      "Ask to merge the goal's branch into yours, or to apply it to a plain folder. It waits at the question that this returns.",
    route: "POST /goals/:goal/merge",
    creates: true,
    callers: people,
    input: ofGoal,
    output: gateSchema,
  }),
};

/** A file is the reply or the body, so each of these has a route of its own, in `server/transports/http/api.ts`. */
export const fileOperations = {
  ...attachmentTransfers,

  exportGoal: service({
    summary: "Download a goal whole: its log, output, memories and commits. The file holds its private data too.",
    route: "GET /goals/:goal/archive",
    callers: people,
    input: ofGoal,
    output: z.unknown(),
  }),

  loadGoal: service({
    summary: "Add the goal of an export, paused behind a question that shows its commands. Loading twice adds nothing.",
    route: "POST /goals/load",
    creates: true,
    upload: true,
    callers: people,
    input: z.strictObject({
      repo: path.optional().describe("Its repository on this machine. Default: one that is made from the file."),
      baseBranch: line.optional().describe("Your branch there. Default: the one that the goal followed."),
      key: goalKey.optional().describe("Default: its own, or the next free one."),
    }),
    output: z.object({
      added: z.boolean().describe("False where the goal was here already."),
      from: z.string().describe("Its key in the file."),
      goal: goalSchema,
      gate: maybeString.describe("The question that resumes it."),
    }),
  }),

  getPicture: service({
    summary: "Download one of a verdict's pictures, as a PNG.",
    route: "GET /pictures/:id",
    callers: andViewers(peers),
    input: z.strictObject({ id: line }),
    output: z.unknown(),
  }),

  metrics: service({
    summary: "Show the server's figures, in Prometheus's text format.",
    route: "GET /metrics",
    callers: andViewers(people),
    input: z.object({}),
    output: z.unknown(),
  }),
};

export type LoadInput = z.output<typeof fileOperations.loadGoal.input>;
export type LoadedGoal = z.output<typeof fileOperations.loadGoal.output>;
