import { z } from "zod";
import type { Phrase } from "@/lib/messages/message";
import { commitId, line, maybeString, rule, seconds, strings } from "./fields";

/** With an optional host first. No part may be `.` or `..`, since it becomes a part of addresses. */
export const REPOSITORY = /^(?:[a-z\d][a-z\d.-]*\/)?\w[\w.-]*\/(?!\.\.?$)[\w.-]+$/i;
export const repositoryName = line.regex(REPOSITORY, rule("forge.badRepository"));
export const labelName = line.regex(/^[^,]*$/, rule("forge.badLabel"));

export const DEFAULT_POLL_SECONDS = 60;

export const forgeSettingsSchema = z.strictObject({
  repo: repositoryName
    .optional()
    .describe("Where issues and pull requests are, as owner/name. For a fork, its upstream. Default: origin."),
  label: labelName.optional().describe("Open issues with this label become cards."),
  mend: z.boolean().optional().describe("Failed checks and review comments go back to the card. Default: on."),
  everySeconds: seconds.optional().describe(`How often to look. Default: ${DEFAULT_POLL_SECONDS}.`),
});

/** A repository on a forge. `name` is owner/name. */
export const repositorySchema = z.object({ host: z.string(), name: z.string() });
export type Repository = z.output<typeof repositorySchema>;

export const isSameRepository = (one: Repository, other: Repository): boolean =>
  `${one.host}/${one.name}`.toLowerCase() === `${other.host}/${other.name}`.toLowerCase();

/** `named` is owner/name, with a host first where that is not origin's. With none, it is origin itself. */
export function repositoryFor(named: string | undefined, origin: Repository): Repository {
  const parts = (named ?? origin.name).split("/");
  return { host: parts.at(-3)?.toLowerCase() ?? origin.host, name: parts.slice(-2).join("/") };
}

export interface Issue {
  /** Unlike its address, this outlasts a rename or a transfer of the repository. */
  id: string;
  number: number;
  url: string;
  title: string;
  body: string;
  labels: string[];
  author: string;
  isOpen: boolean;
}

export const followedIssueSchema = z.object({
  id: z.string().optional(),
  url: z.string(),
  number: z.number(),
  /** The repository and label under which it was last listed. Null once it has left that list. */
  list: maybeString,
  /** Digests of what was last seen, so that only a change on the forge replaces an edit on the board. */
  title: z.string(),
  body: z.string(),
  /** Its leaving the list is what dropped its card. */
  dropped: z.boolean(),
});
export type FollowedIssue = z.output<typeof followedIssueSchema> & { card: string };

/** A failed check or a reviewer's comment: something that a card has to answer. */
export const remarkSchema = z.object({
  id: z.string(),
  kind: z.enum(["check", "review"]),
  /** The check's name, or the reviewer's. */
  by: z.string(),
  /** The end of the check's log, or the comment. */
  text: z.string(),
  url: z.string(),
  path: z.string().optional(),
  line: z.number().optional(),
  /** The discussion that a reply joins. With none it joins the pull request's own. */
  thread: z.number().optional(),
});
export type Remark = z.output<typeof remarkSchema>;

export const checkSchema = z.object({
  name: z.string(),
  status: z.enum(["failed", "pending", "stopped", "passed"]).describe("stopped: cancelled, or waiting to be allowed."),
  url: maybeString,
});
export type Check = z.output<typeof checkSchema>;

/** What the forge says of a pull request. */
export const standingSchema = z.object({
  state: z.enum(["open", "merged", "closed"]),
  head: z.string().describe("Its newest commit, which someone else may have pushed."),
  conflicts: z.boolean().describe("It conflicts with the branch that it is for."),
  checks: z.array(checkSchema),
  reviews: z.array(z.object({ by: z.string(), verdict: z.enum(["approved", "changes_requested"]) })),
});
export type Standing = z.output<typeof standingSchema>;

/** What one push puts in a pull request. */
export const contentsSchema = z.object({
  branch: z.string(),
  card: maybeString.describe("The card whose own it is. Null for the goal's."),
  cards: strings,
  commit: commitId.describe("What Loopboard last pushed."),
  /** The commit of the goal's branch that this stands for. */
  source: commitId,
  /** For a card's own: the card's commits on the goal's branch that it has copies of. */
  carried: strings,
});

export const publishedSchema = contentsSchema.extend({ repo: repositorySchema, number: z.int(), url: z.string() });

export const mendSchema = remarkSchema
  .pick({ id: true, kind: true, url: true, thread: true })
  .extend({ card: z.string(), commit: z.string().describe("What had been pushed when the card got it.") });
export type Mend = z.output<typeof mendSchema>;

export const replySchema = remarkSchema.pick({ id: true, thread: true, text: true });
export type Reply = z.output<typeof replySchema>;

export interface PullRequest extends z.output<typeof publishedSchema>, Standing {
  /** The ids of the remarks that have been taken in, asked about or ignored. */
  heard: string[];
  /** Remarks whose card is busy. */
  waiting: Remark[];
  /** Remarks that a card has been given, until its answer is pushed. */
  mending: Mend[];
  /** Why the mended work is not offered for a push. */
  held: Phrase | null;
}

export interface ForgeFacts {
  /** Oldest first. */
  pulls: PullRequest[];
  /** By address. */
  issues: Record<string, FollowedIssue>;
  /** Why the last look at the forge failed. */
  trouble: Phrase | null;
}

export const openPulls = ({ pulls }: ForgeFacts): PullRequest[] => pulls.filter(({ state }) => state === "open");

export const pullAt = ({ pulls }: ForgeFacts, url: string): PullRequest | undefined =>
  pulls.find((pull) => pull.url === url);

export const isMending = (forge: ForgeFacts, key: string): boolean =>
  openPulls(forge).some(({ mending }) => mending.some(({ card }) => card === key));
