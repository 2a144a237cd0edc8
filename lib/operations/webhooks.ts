import { z } from "zod";
import { webhookChangesSchema, webhookInputSchema, webhookSchema, webhookView } from "@/lib/model/documents";
import { line, pageFields, pageOf, pageSchema } from "@/lib/model/fields";
import { owners, query, service } from "./declare";

const named = z.strictObject({ webhook: line });

export const webhookOperations = {
  createWebhook: service({
    summary: "Send each new question to an address, once, signed.",
    route: "POST /webhooks",
    creates: true,
    callers: owners,
    input: webhookInputSchema,
    output: webhookSchema.extend({ secret: z.string().describe("Shown once.") }),
  }),

  listWebhooks: query({
    summary: "List the webhooks, each with its last delivery.",
    route: "GET /webhooks",
    callers: owners,
    input: z.strictObject(pageFields),
    output: pageSchema(webhookSchema),
    read: (_, page, { documents }) => pageOf([...documents.webhook.values()], page, webhookView),
  }),

  editWebhook: service({
    summary: "Change a webhook. What is left out stays as it was, its address and secret too.",
    route: "PATCH /webhooks/:webhook",
    callers: owners,
    input: named.extend(webhookChangesSchema.shape),
    output: webhookSchema,
  }),

  testWebhook: service({
    summary: "Send a test message to a webhook.",
    route: "POST /webhooks/:webhook/test",
    waits: true,
    callers: owners,
    input: named,
    output: webhookSchema.shape.lastDelivery.unwrap(),
  }),

  removeWebhook: service({
    summary: "Remove a webhook.",
    route: "DELETE /webhooks/:webhook",
    callers: owners,
    input: named,
    output: webhookSchema,
  }),
};
