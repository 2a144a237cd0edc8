import { shortCommit } from "@/lib/core/text";
import { goalEvent } from "@/lib/log/event-type";
import type { DeliveryResult } from "./delivery";
import { deliveryNames, type Plan } from "./plan";

export const deliveryEvents = {
  "delivery.started": goalEvent<Plan & { gate?: string }>({
    apply(state, plan, { seq }) {
      state.delivery = { ...plan, id: seq, status: "running", detail: "" };
    },
    describe: ({ kind = "merge", commit }) => `Started the ${deliveryNames[kind]} of ${shortCommit(commit)}`,
  }),

  "delivery.launched": goalEvent<Record<string, never>>({
    apply(state) {
      state.delivery = state.delivery && { ...state.delivery, launched: true };
    },
    describe: () => "Its command is running",
  }),

  "delivery.finished": goalEvent<DeliveryResult>({
    apply(state, { ok, detail }) {
      const { delivery } = state;
      state.delivery = delivery && { ...delivery, status: ok ? "done" : "failed", detail };
      if (!ok || !delivery) return;
      if (delivery.kind === "pull_request" && delivery.head) state.pushed[delivery.head] = delivery.commit;
      if (!("command" in delivery)) return;
      state.userHead = delivery.commit;
      state.unmerged = state.unmerged.slice(state.unmerged.findIndex(({ commit }) => commit === delivery.commit) + 1);
    },
    describe: ({ ok, detail }) => `${ok ? "Delivered." : "The delivery failed."} ${detail.slice(-300)}`.trim(),
    forAgents: ({ ok }) => ({ ok, detail: "" }),
  }),
};
