import { z } from "zod";
import { line, maybeString, phrase, rule, text, webUrl } from "./fields";
import type { Invitation, Person, PersonalToken } from "./people";

/** What is stored beside the log, because it belongs to no one goal. */
export interface DocumentOf {
  webhook: Webhook;
  memory: Memory;
  person: Person;
  invitation: Invitation;
  token: PersonalToken;
}
export type DocumentKind = keyof DocumentOf;

export const documentKinds: DocumentKind[] = ["webhook", "memory", "person", "invitation", "token"];

export type Documents = { [Kind in DocumentKind]: ReadonlyMap<string, DocumentOf[Kind]> };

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

export const webhookInputSchema = z.strictObject({
  url: webUrl.refine((url) => !/^https?:\/\/[^/]*@/i.test(url), rule("input.passwordInWebhook")),
  shape: shapeSchema.default("json"),
  secret: line.optional().describe("Signs each request. For Feishu, the bot's own. Default: a new one."),
});

const deliverySchema = z.object({ at: z.string(), ok: z.boolean(), detail: phrase });
export type Delivery = z.output<typeof deliverySchema>;

export const webhookSchema = z.object({
  id: z.string(),
  origin: z.string().describe("The rest of the address is a secret, and is not shown again."),
  shape: shapeSchema,
  createdAt: z.string(),
  lastDelivery: deliverySchema.nullable(),
});
export type WebhookView = z.output<typeof webhookSchema>;

export interface Webhook extends Omit<WebhookView, "origin"> {
  url: string;
  secret: string;
}

export function webhookView({ id, url, shape, createdAt, lastDelivery }: Webhook): WebhookView {
  return { id, origin: new URL(url).origin, shape, createdAt, lastDelivery };
}

/** The pause after each failed try. When they run out, the webhook is given up on for that gate. */
export const RETRY_SECONDS = [1, 5, 30, 120, 600, 1800, 3600];
