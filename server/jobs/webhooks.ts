import { createHmac } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { system } from "@/lib/core/actor";
import { retryAfterSeconds } from "@/lib/core/retry-after";
import { clip, isoTime } from "@/lib/core/text";
import { arrival } from "@/lib/decisions/goals/arrival";
import { say } from "@/lib/messages/message";
import { phraseOf } from "@/lib/messages/refusal";
import { type Delivery, isDue, RETRY_SECONDS, type Webhook } from "@/lib/model/documents";
import type { Context, GoalState } from "@/lib/model/state";
import { type Notice, noticeOf, shapes } from "@/lib/views/notice";
import { digest } from "@/server/base/digest";
import { fetchOutside } from "@/server/base/proxy";
import { withDeadline } from "@/server/execution/async";
import type { Job, Runtime } from "./runtime";

const TIMEOUT_MS = 10_000;
const LONGEST_WAIT_SECONDS = 86_400;

async function post(
  { id, url, shape, secret }: Webhook,
  notice: Notice,
  signal: AbortSignal,
): Promise<Omit<Delivery, "at">> {
  const timestamp = String(Math.floor(Date.now() / 1000));
  // Feishu's own scheme: the time and the secret are the key, and the message is empty.
  const signed = shape === "feishu" && {
    timestamp,
    sign: createHmac("sha256", `${timestamp}\n${secret}`).digest("base64"),
  };
  const body = JSON.stringify({ ...signed, ...shapes[shape](notice) });
  const response = await fetchOutside(url, {
    method: "POST",
    body,
    headers: {
      "content-type": "application/json",
      "loopboard-delivery": `${id}/${notice.gate}`,
      "loopboard-timestamp": timestamp,
      "loopboard-signature": `sha256=${createHmac("sha256", secret).update(`${timestamp}.${body}`).digest("hex")}`,
    },
    redirect: "manual",
    signal: withDeadline(signal, TIMEOUT_MS),
  });
  if (shape === "feishu" && response.ok) {
    // Feishu refuses with a 200 and a code.
    const { code, msg } = (await response.json().catch(() => ({}))) as { code?: number; msg?: string };
    if (code) return { ok: false, detail: say("webhook.feishuRefused", { code, msg: clip(String(msg), 200) }) };
  } else {
    await response.body?.cancel();
  }
  const { ok, status, headers } = response;
  const wait = !ok && retryAfterSeconds(Object.fromEntries(headers), Date.now());
  const retryAt = wait && isoTime(Date.now() + Math.min(wait, LONGEST_WAIT_SECONDS) * 1000);
  return { ok, detail: say("webhook.answered", { status }), ...(retryAt && { retryAt }) };
}

/** One try, kept as the webhook's last delivery. */
export async function deliver(
  { engine }: Runtime,
  webhook: Webhook,
  notice: Notice,
  signal: AbortSignal,
): Promise<Delivery> {
  const result = await post(webhook, notice, signal).catch((error) => ({
    ok: false,
    detail: say("webhook.unreachable", { cause: phraseOf(error.cause ?? error) }),
  }));
  return engine.write((batch) => {
    const lastDelivery = { ...result, at: isoTime(batch.now) };
    const current = batch.documents.webhook.get(webhook.id);
    if (current && !signal.aborted) batch.putDocument("webhook", current.id, { ...current, lastDelivery });
    return lastDelivery;
  });
}

/** A receiver that asked for a pause gets it from every question, and also across a restart. */
async function deliverWhenWelcome(
  runtime: Runtime,
  webhook: Webhook,
  notice: Notice,
  signal: AbortSignal,
): Promise<Delivery> {
  for (;;) {
    const last = await runtime.engine.read(
      system,
      (_, { documents }) => documents.webhook.get(webhook.id)?.lastDelivery,
    );
    const waitMs = last?.retryAt ? Date.parse(last.retryAt) - Date.now() : 0;
    if (waitMs <= 0) return deliver(runtime, webhook, notice, signal);
    await sleep(waitMs, undefined, { signal });
  }
}

/** Each open gate is sent until the log says that it has been. A held goal tells only of the question that holds it. */
export function webhookJobs(runtime: Runtime, state: GoalState, { documents }: Context): Job[] {
  return [...documents.webhook.values()].flatMap((webhook) =>
    [...state.openGates]
      .filter((gate) => isDue(webhook, gate) && (!state.held || gate.purpose.type === arrival.type))
      .map((gate) => ({
        // An edit starts the tries afresh, at the new address.
        id: `notify/${gate.key}/${webhook.id}/${digest(webhook.url, webhook.secret, webhook.shape)}`,
        async run(signal: AbortSignal): Promise<void> {
          const notice = noticeOf(state, gate, runtime.publicUrl ?? runtime.url);
          let { ok } = await deliverWhenWelcome(runtime, webhook, notice, signal);
          for (const seconds of RETRY_SECONDS) {
            if (ok) break;
            await sleep(seconds * 1000, undefined, { signal });
            ({ ok } = await deliverWhenWelcome(runtime, webhook, notice, signal));
          }
          const data = { gate: gate.key, webhook: webhook.id, delivered: ok };
          await runtime.engine.record(gate.goal, { type: "gate.notified", data });
        },
      })),
  );
}
