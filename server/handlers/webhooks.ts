import { randomBytes } from "node:crypto";
import { isoTime } from "@/lib/core/text";
import { refuse } from "@/lib/messages/refusal";
import { type Webhook, webhookView } from "@/lib/model/documents";
import type { Context } from "@/lib/model/state";
import { testNotice } from "@/lib/views/notice";
import { deliver } from "@/server/jobs/webhooks";
import type { Handlers } from "./call";

function findWebhook({ documents }: Context, id: string): Webhook {
  return documents.webhook.get(id) ?? refuse("not_found", `There is no webhook ${id}. List the webhooks.`);
}

export const webhookHandlers: Handlers<"createWebhook" | "testWebhook" | "removeWebhook"> = {
  createWebhook: ({ write, input: { url, shape, secret = randomBytes(24).toString("base64url") } }) =>
    write((batch) => {
      const id = `${batch.now.toString(36)}${randomBytes(2).toString("hex")}`;
      const webhook = { id, url, shape, secret, createdAt: isoTime(batch.now), lastDelivery: null };
      batch.putDocument("webhook", id, webhook);
      return { ...webhookView(webhook), secret };
    }),

  async testWebhook({ runtime, actor, input, signal }) {
    const webhook = await runtime.engine.read(actor, (_, context) => findWebhook(context, input.webhook));
    return deliver(runtime, webhook, testNotice(runtime.publicUrl ?? runtime.url), signal);
  },

  removeWebhook: ({ write, actor, input }) =>
    write((batch) => {
      const webhook = findWebhook(batch.contextFor(actor), input.webhook);
      batch.putDocument("webhook", webhook.id, null);
      return webhookView(webhook);
    }),
};
