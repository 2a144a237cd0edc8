import { describe, expect, test } from "vitest";
import { owner } from "@/lib/core/actor";
import { lines } from "@/lib/messages/message";
import { BASE, call, event, GATE, given } from "../testing";

describe("a question about a pull request, as 0.2.0 stored it", () => {
  const plan = { type: "delivery", kind: "pull_request", commit: BASE, card: null, push: ["push"], body: "Proven." };
  const consequence = { id: "delivery.includesCards", params: { beneath: "G-1", key: "G-2" } };
  const opened = (key, purpose) =>
    event("gate.opened", undefined, {
      ...{ key, purpose, kind: "publish", question: "Open it?", recommendation: null },
      ...{ blocksGoal: false, askedBy: "loopboard" },
      options: [
        { id: "approve", label: "Open", consequence },
        { id: "deny", label: "Not now" },
      ],
      context: lines({ id: "delivery.ifOpen" }, { id: "delivery.description", params: { body: plan.body } }),
    });
  const old = opened(GATE, { ...plan, create: ["pr", "create"], update: ["pr", "edit"] });

  test("keeps its words", () => {
    const { context, options } = given(old).read("getGate", { gate: GATE });
    expect(context).toMatch(/has an open pull request already.*The description:\nProven/s);
    expect(options[0].consequence).toContain("That includes G-1");
  });

  test("stays in the inbox, and tells whoever approves it how to go on", () => {
    const goal = given(old, call(owner, "createCard", { title: "More" }));
    goal.when(call(owner, "answer", { option: "approve" })).refuses("illegal_move", "deliver G --kind pull_request");
    goal.when(call(owner, "answer", { option: "deny" })).yields("gate.answered");
  });

  test("gives way once it is asked again", () => {
    const repo = { host: "github.example", name: "acme/calc" };
    const { gates } = given(old, opened("G-Q2", { ...plan, proposal: { repo, from: repo, source: BASE } })).state;
    expect([...gates.values()].map(({ status }) => status)).toEqual(["withdrawn", "open"]);
  });
});
