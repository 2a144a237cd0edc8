import { system } from "@/lib/core/actor";
import { newGoal } from "@/lib/decisions/goals/goal";
import { documentKinds } from "@/lib/model/documents";
import { type Context, findCard, initialState } from "@/lib/model/state";
import { evolve } from "@/lib/state/evolve";
import { fullPacket, type Packet } from "@/lib/views/packet";

export const TEST_FILE = "ready.txt";

/** The card on which an agent is tested. It gets the same packet and prompt as a real one. */
export function testPacket(): Packet {
  const state = initialState(
    newGoal("TEST", { objective: "Show that this agent can work" }, null, 0),
    null,
    system.name,
  );
  const data = {
    title: `Write the word ready to ${TEST_FILE} in this folder`,
    body: "This is a test. Do nothing else.",
  };
  evolve(state, { type: "card.created", card: "TEST-1", data, seq: 1, at: 0, actor: system });
  const documents = Object.fromEntries(
    documentKinds.map((kind) => [kind, new Map()]),
  ) as unknown as Context["documents"];
  return fullPacket(state, findCard(state, "TEST-1"), { now: 0, actor: system, agents: new Map(), documents });
}
