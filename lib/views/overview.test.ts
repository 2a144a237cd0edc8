import { expect, test } from "vitest";
import { owner } from "@/lib/core/actor";
import { ada, CARD, call, created, given, OTHER, settled, writeback } from "@/lib/decisions/testing";
import { overviewOf } from "./overview";

const idleTurn = [call(ada, "claim"), writeback({ type: "continue" }), settled({ changed: false, work: null })];
const configure = (settings) => call(owner, "configureGoal", settings);

test.each([
  ["in the backlog", [created(CARD, { column: "backlog" })], "You", "Backlog"],
  [
    "behind a parked card",
    [created(CARD, { column: "backlog" }), created(OTHER, { dependsOn: [CARD] })],
    "You",
    "Backlog",
  ],
  ["of a paused goal", [created(), configure({ status: "paused" })], "You", "paused"],
  ["that backs off", [created(), idleTurn], "The server", "Backs off"],
  [
    "behind a full window",
    [created(), created(OTHER), configure({ quota: { window: { hours: 1, turns: 1 } } }), idleTurn],
    "The server",
    "window",
  ],
  ["that no agent can do", [created(CARD, { needs: ["gpu"] })], "You", "an agent with gpu"],
  ["with no probe", [created(CARD, { kind: "monitor" })], "You", "probe"],
])("a card %s names who it waits for", (_, history, who, why) => {
  expect(given(history).view(overviewOf).next.acts).toContainEqual(
    expect.objectContaining({ who, why: expect.stringMatching(new RegExp(why, "i")) }),
  );
});
