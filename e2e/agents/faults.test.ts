import { describe, expect, test, vi } from "vitest";
import { agentThatWrites, calculator } from "../support/repository";
import { fixTheCalculator, openProduct } from "./support/product";
import { subjects } from "./support/subjects";

// Most of a test's time is a wait: a back-off, a silence, a rate limit.
vi.setConfig({ testTimeout: 300_000, maxConcurrency: 5 });

/** An ACP agent is slow to start, and only its words for a 401 and a 429 are its own. */
const withOneAcpAgent = subjects.filter(({ name }) => name !== "Gemini CLI");

async function expectDown({ owner, key, events }, kind, words) {
  const faults = await events("turn.faulted", 2);
  expect(faults.map(({ data }) => `${data.fault.kind}: ${data.response}`)).toEqual([`${kind}: retry`, `${kind}: down`]);
  const card = await owner.card(key, "gated");
  expect(card).toMatchObject({ failures: 0, verdict: null });
  expect(await owner.get("/agents/peer")).toMatchObject({ state: "down", detail: expect.stringMatching(words) });
  expect((await owner.get(`/gates/${card.gates[0]}`)).question).toContain("peer is down");
}

async function expectWaitThenProof({ owner, key, events }) {
  const [{ data }] = await events("turn.faulted", 1);
  expect(data).toMatchObject({ response: "wait", fault: { kind: "rate_limit" } });
  expect(data.fault.message).toContain("reached a rate limit");
  const [, resumed] = await events("lease.granted", 2);
  expect(Date.parse(resumed.at)).toBeGreaterThanOrEqual(data.until);
  expect(await owner.card(key, "done")).toMatchObject({ grade: "proven", failures: 0 });
  expect(await events("gate.opened")).toEqual([]);
}

async function expectIdleGate({ owner, key, events }) {
  await events("turn.settled", 3);
  const card = await owner.card(key, "gated");
  expect(card).toMatchObject({ failures: 0, verdict: null });
  expect((await owner.get(`/gates/${card.gates[0]}`)).question).toContain("three idle turns in a row");
  expect(await owner.get("/agents/peer")).toMatchObject({ state: "idle", turns: 3 });
}

test.concurrent.for(subjects)("$name: a 429 waits, then goes on with no gate", async (subject, context) => {
  const product = await openProduct(subject, context);
  const steps = fixTheCalculator(subject);
  let limited = true;
  product.model.play([], () => (limited ? { status: 429, retryAfterSeconds: 1 } : (steps.shift() ?? { say: "Done." })));
  await product.dispatch();
  await product.events("turn.faulted", 1);
  limited = false;
  await expectWaitThenProof(product);
});

test.concurrent.for(subjects)(
  "$name: a 401 marks the agent down, and says how to sign in",
  async (subject, context) => {
    const product = await openProduct(subject, context);
    product.model.play([], { status: 401 });
    await product.dispatch();
    await expectDown(product, "auth", /key was refused\. (Run|Check) .*Invalid API key/);
  },
);

test.concurrent.for(withOneAcpAgent)("$name: a model that hangs marks the agent down", async (subject, context) => {
  const product = await openProduct(subject, context);
  product.model.play([], { broken: "hang" });
  // It has to get as far as its model, and an ACP agent is slow to start.
  await product.dispatch({ silenceSeconds: subject.viaAcp ? 25 : 8 });
  await expectDown(product, "hang", /said nothing for \d+ seconds/);
  expect(product.model.requests).not.toEqual([]);
});

test.concurrent.for(withOneAcpAgent)("$name: garbage from the model marks the agent down", async (subject, context) => {
  const product = await openProduct(subject, context);
  product.model.play([], { broken: "garbage" });
  await product.dispatch();
  await expectDown(product, "crash", /failed\. Check its settings.*(malformed|JSON|disconnected)/);
});

test.concurrent.for(withOneAcpAgent)(
  "$name: ending with nothing done is idle, and the third time asks",
  async (subject, context) => {
    const product = await openProduct(subject, context, { autopilot: true });
    product.model.play([], { say: "All done!" });
    await product.addAgent();
    await expectIdleGate(product);
  },
);

describe.concurrent("a shell command", () => {
  const shell = (command) => ({ clients: [], runner: () => ({ kind: "shell", command }) });

  test.for([
    ["a 401", "echo 'HTTP 401 Unauthorized' >&2; exit 1", "auth", /passEnv.*401/],
    ["garbage", "echo 'rate limit test failed'; printf '\\377\\000<html>'; exit 1", "crash", /exited with code 1/],
    ["a missing program", "no-such-agent", "missing", /was not found/],
    ["a hang", "sleep 600", "hang", /time bound/],
  ])("%s marks the agent down", async ([, command, kind, words], context) => {
    const product = await openProduct(shell(command), context, kind === "hang" ? { quota: { turnSeconds: 2 } } : {});
    await product.dispatch();
    await expectDown(product, kind, words);
  });

  test("a 429 waits, then goes on with no gate", async (context) => {
    const limited = `[ $LOOPBOARD_FENCE != 1 ] || { echo '429: try again in 2s'; exit 1; }`;
    const product = await openProduct(
      shell(`${limited}; ${agentThatWrites(calculator.fix, calculator.done)}`),
      context,
    );
    await product.dispatch();
    await expectWaitThenProof(product);
  });

  test("ending with nothing done is idle, and the third time asks", async (context) => {
    const product = await openProduct(shell("echo 'All done!'"), context, { autopilot: true });
    await product.addAgent();
    await expectIdleGate(product);
  });
});
