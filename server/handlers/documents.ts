import { randomBytes } from "node:crypto";
import { isoTime } from "@/lib/core/text";
import { say } from "@/lib/messages/message";
import { refuse, refuseField } from "@/lib/messages/refusal";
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

/** A goal that has been deleted since may stay among them, or an edit would have to widen the webhook. */
function checkRoutes(batch: Batch, goals: string[] = [], known: string[] = []): void {
  const goal = goals.find((key) => !batch.goals.has(key) && !known.includes(key));
  if (goal) refuseField("goals", say("input.noGoal", { goal }));
}

export const documentHandlers: Handlers<
  "addMemory" | "editMemory" | "removeMemory" | "createWebhook" | "editWebhook" | "testWebhook" | "removeWebhook"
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

  createWebhook: ({ write, input: { secret = randomBytes(24).toString("base64url"), ...given } }) =>
    write((batch) => {
      checkRoutes(batch, given.goals);
      const id = `${batch.now.toString(36)}${randomBytes(2).toString("hex")}`;
      const webhook = { id, ...given, secret, createdAt: isoTime(batch.now), lastDelivery: null };
      batch.putDocument("webhook", id, webhook);
      return { ...webhookView(webhook), secret };
    }),

  editWebhook: ({ write, input: { webhook: id, ...changes } }) =>
    write((batch) => {
      const before = findWebhook(batch, id);
      checkRoutes(batch, changes.goals, before.goals);
      const {
        url = before.url,
        secret = before.secret,
        shape = before.shape,
        goals = before.goals,
        kinds = before.kinds,
      } = changes;
      const lastDelivery = url === before.url ? before.lastDelivery : null;
      const webhook = { ...before, url, secret, shape, goals, kinds, lastDelivery };
      batch.putDocument("webhook", id, webhook);
      return webhookView(webhook);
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
