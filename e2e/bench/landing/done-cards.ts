import { finishLanding } from "@/lib/decisions/landing/queue";
import { nextCardKey } from "@/lib/model/state";
import { Engine } from "@/server/engine/engine";
import { openStore } from "@/server/store/open";
import { mendedTest, SHARED_FILE } from "./project";

/**
 * Writes proven cards into a stopped server's log, since landing hundreds for real would take longer than all that is
 * measured. Each has a check of its own, a proving test in the suite, and landed the shared file.
 */
export async function addDoneCards(dataDir: string, goal: string, count: number): Promise<void> {
  const store = await openStore(dataDir);
  const engine = await Engine.open(store);
  await engine.decide(goal, function* (state, context) {
    const [commit, files] = [state.tip, [SHARED_FILE]];
    const parts = [];
    for (let number = 0; number < count; number++) {
      const [card, test] = [nextCardKey(state), mendedTest(number)];
      const check = `node --test --test-name-pattern='^${test}$' test/mended.test.js`;
      const found = { outcome: "passed", summary: "Proven.", rows: [], base: commit, candidate: commit, files };
      const verdict = { ...found, diffArtifact: null, provingTests: [test], flakyTests: [], metric: null, limits: [] };
      yield { type: "card.created", card, data: { title: test, check } };
      yield { type: "change.queued", card, data: { type: "card", card } };
      parts.push({ id: state.seq, commit, files, grade: "proven" });
      yield { type: "verdict.recorded", card, data: { verdict } };
    }
    yield { type: "landing.started", data: { ...parts.pop(), below: parts, rows: [] } };
    yield* finishLanding(state, commit, context);
  });
  await store.close();
}
