import { expect, test } from "vitest";
import { CARD, created, given, judged, turn } from "@/lib/decisions/testing";

const untested = judged("needs_person", { wantsTest: true });

test("work that a test could settle goes back once, as no failure, and then to a person", () => {
  given(created(), turn())
    .when(untested)
    .yields("verdict.recorded", "card.set_back", ["card.moved", { to: "ready" }]);
  const again = given(created(), turn(), untested, turn());
  again.when(untested).yields("verdict.recorded", ["gate.opened", { purpose: { type: "acceptance" } }], "card.moved");
  expect(again.state.cards.get(CARD).attempts.failures).toBe(0);
});
