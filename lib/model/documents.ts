import { z } from "zod";
import { goalRef, line, listOf, maybeString, phrase, rule, text, webUrl } from "./fields";
import type { Gate } from "./gate";
import { gateKinds } from "./inputs";
import type { Invitation, Person, PersonalToken } from "./people";
import type { Workspace } from "./settings";

/** What is stored beside the log, because it belongs to no one goal. */
export interface DocumentOf {
  webhook: Webhook;
  memory: Memory;
  person: Person;
  invitation: Invitation;
  token: PersonalToken;
  deletion: Deletion;
}
export type DocumentKind = keyof DocumentOf;

export const documentKinds: DocumentKind[] = ["webhook", "memory", "person", "invitation", "token", "deletion"];

export type Documents = { [Kind in DocumentKind]: ReadonlyMap<string, DocumentOf[Kind]> };

/** What is needed to find a deleted goal's files, once its log is gone. */
export interface Leftovers {
  workspace: Workspace | null;
  sample: boolean;
  /** Agent clients' conversations. */
  sessions: string[];
  workerJobs: string[];
}

/** All that stays of a deleted goal is its key. `leftovers` is null once they have been removed. */
export interface Deletion {
  key: string;
  leftovers: Leftovers | null;
}

export const lessonSchema = z.object({
  kind: z.enum(["worked", "failed", "note"]).default("note"),
  text: text.max(1000),
});
export type Lesson = z.output<typeof lessonSchema>;

export const memorySchema = lessonSchema.extend({
  id: z.string(),
  goal: maybeString,
  card: maybeString.describe("The role card that wrote it; null where a person did."),
  by: z.string(),
  at: z.string(),
});
export type Memory = z.output<typeof memorySchema>;

const shapeSchema = z.enum(["json", "slack", "feishu"]);
export type Shape = z.output<typeof shapeSchema>;

const routeFields = {
  goals: listOf(goalRef).optional().describe("It is told only of these goals' questions. Empty: of every goal's."),
  kinds: listOf(z.enum(gateKinds)).optional().describe("It is told only of these kinds of question. Empty: of all."),
};

export const webhookInputSchema = z.strictObject({
  url: webUrl.refine((url) => !/^https?:\/\/[^/]*@/i.test(url), rule("input.passwordInWebhook")),
  shape: shapeSchema.default("json"),
  secret: line.optional().describe("Signs each request. For Feishu, the bot's own. Default: a new one."),
  ...routeFields,
});

export const webhookChangesSchema = webhookInputSchema
  .extend({ shape: shapeSchema, secret: line.describe("Signs each request. For Feishu, the bot's own.") })
  .partial();

const deliverySchema = z.object({
  at: z.string(),
  ok: z.boolean(),
  detail: phrase,
  retryAt: z.string().optional().describe("Its Retry-After: no question is sent to it before this time."),
});
export type Delivery = z.output<typeof deliverySchema>;

export const webhookSchema = z.object({
  id: z.string(),
  origin: z.string().describe("The rest of the address is a secret, and is not shown again."),
  shape: shapeSchema,
  ...routeFields,
  createdAt: z.string(),
  lastDelivery: deliverySchema.nullable(),
});
export type WebhookView = z.output<typeof webhookSchema>;

export interface Webhook extends Omit<WebhookView, "origin"> {
  url: string;
  secret: string;
}

export function webhookView({ id, url, shape, goals = [], kinds = [], createdAt, lastDelivery }: Webhook): WebhookView {
  return { id, origin: new URL(url).origin, shape, goals, kinds, createdAt, lastDelivery };
}

/** Whether it has yet to hear of this open gate: one on its routes, which came after the webhook did. */
export function isDue({ id, goals = [], kinds = [], createdAt }: Webhook, gate: Gate): boolean {
  const isRouted =
    (goals.length === 0 || goals.includes(gate.goal)) && (kinds.length === 0 || kinds.includes(gate.kind));
  return isRouted && !gate.notified.includes(id) && (gate.openSince ?? gate.askedAt) >= createdAt;
}

/** The pause after each failed try. When they run out, the webhook is given up on for that gate. */
export const RETRY_SECONDS = [1, 5, 30, 120, 600, 1800, 3600];
