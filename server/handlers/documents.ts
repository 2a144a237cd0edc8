import { randomBytes } from "node:crypto";
import { isoTime } from "@/lib/core/text";
import { say } from "@/lib/messages/message";
import { refuse } from "@/lib/messages/refusal";
import { type Memory, type Webhook, webhookView } from "@/lib/model/documents";
import type { Context } from "@/lib/model/state";
import { testNotice } from "@/lib/views/notice";
import type { Batch } from "@/server/engine/batch";
import { deliver } from "@/server/jobs/webhooks";
import type { Handlers } from "./call";

function findMemory(batch: Batch, id: string): Memory {
  return batch.documents.memory.get(id) ?? refuse("not_found", say("request.noLesson", { id }));
}

function keep(batch: Batch, memory: Memory): Memory {
  batch.putDocument("memory", memory.id, memory);
  return memory;
}

function findWebhook({ documents }: Pick<Context, "documents">, id: string): Webhook {
  return documents.webhook.get(id) ?? refuse("not_found", say("request.noWebhook", { id }));
}

export const documentHandlers: Handlers<
  "addMemory" | "editMemory" | "removeMemory" | "createWebhook" | "testWebhook" | "removeWebhook"
> = {
  addMemory: ({ write, input, actor }) =>
    write((batch) => {
      const id = randomBytes(6).toString("hex");
      return keep(batch, { ...input, id, goal: null, card: null, by: actor.name, at: isoTime(batch.now) });
    }),

  editMemory: ({ write, input: { memory, ...changes } }) =>
    write((batch) => keep(batch, { ...findMemory(batch, memory), ...changes })),

  removeMemory: ({ write, input }) =>
    write((batch) => {
      const memory = findMemory(batch, input.memory);
      batch.putDocument("memory", memory.id, null);
      return memory;
    }),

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

  removeWebhook: ({ write, input }) =>
    write((batch) => {
      const webhook = findWebhook(batch, input.webhook);
      batch.putDocument("webhook", webhook.id, null);
      return webhookView(webhook);
    }),
};
