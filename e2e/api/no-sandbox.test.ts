import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { cli } from "../doors/support";
import { brokenBubblewrap } from "../support/bubblewrap";
import { eventually } from "../support/client";
import { agentThatWrites, calculator, makeRepository } from "../support/repository";
import { startServer } from "../support/server";
import { temporaryFolder } from "../support/temporary";

const CONFINES_NOTHING = 'while [ "$1" != -- ]; do shift; done; shift; "$@"; echo \'{ "exit-code": 0 }\' >&3';

async function started(env) {
  const app = { server: await startServer({ env }) };
  onTestFinished(() => app.server.stop());
  return app;
}

async function calculatorCard({ owner }, fields = {}) {
  const workspace = { repo: makeRepository(calculator.files) };
  const goal = await owner.post("/goals", { objective: "Mend", workspace, checks: calculator.quickChecks, ...fields });
  return (await owner.post(`/goals/${goal.key}/cards`, { title: "Mend add" })).key;
}

test("with no sandbox, turns and checks of every goal wait at one question, and go on once there is one", async () => {
  const { PATH, mend } = brokenBubblewrap();
  const app = await started({ PATH });
  const sign = join(temporaryFolder("sign"), "ran");
  const checks = { ...calculator.quickChecks, setup: `touch ${sign} || true` };
  const keys = [await calculatorCard(app.server, { checks }), await calculatorCard(app.server, { checks })];
  await app.server.addAgent("ada", `touch ${sign}; ${agentThatWrites(calculator.fix)}`);
  await app.server.owner.post(`/cards/${keys[0]}/claim`, { agent: "ada" });
  const outsider = await app.server.addAgent("outsider");
  const { lease, workspace } = await outsider.post(`/cards/${keys[1]}/claim`);
  for (const [path, text] of Object.entries(calculator.fix)) writeFileSync(join(workspace.path, path), text);
  await outsider.post(`/cards/${keys[1]}/writeback`, { fence: lease.fence, ...calculator.done });

  const open = async () => (await app.server.owner.get("/gates?status=open")).items;
  const waiting = () =>
    Promise.all(keys.map((key) => app.server.owner.card(key, ({ next }) => next === "Waits for a sandbox")));
  await waiting();
  const [gate, ...others] = await eventually(open, (gates) => gates.length > 0);
  expect([gate.context, others]).toEqual([
    expect.stringMatching(/uid map: Permission denied.*LOOPBOARD_SANDBOX=off/s),
    [],
  ]);
  await app.server.owner.post(`/gates/${gate.key}/answer`, { option: "retry" });
  app.server = await app.server.restart("SIGKILL");
  await waiting();
  const { owner } = app.server;
  expect(await eventually(open, (gates) => gates.length > 0)).toHaveLength(1);

  const trial = await owner.refused("/setup/try", { workspace: { repo: makeRepository(calculator.files) }, checks });
  expect(trial.detail).toContain("No sandbox can start");
  expect(await owner.post("/agents/ada/test")).toEqual({ ok: false, detail: trial.detail });
  expect((await owner.get("/agents/ada")).state).not.toBe("down");

  mend();
  for (const key of keys) {
    expect(await owner.card(key, "done")).toMatchObject({ grade: "proven", failures: 0, verdict: { sandboxed: true } });
  }
  await eventually(open, (gates) => gates.length === 0);
  expect(existsSync(sign)).toBe(false);
});

test("the sample runs with no sandbox, and its verdicts say so", async () => {
  const { owner } = (await started({ PATH: brokenBubblewrap().PATH })).server;
  const goal = await owner.post("/sample");
  await owner.post(`/cards/${goal.key}-1/claim`, { agent: "careful (scripted)" });
  const { grade, verdict } = await owner.card(`${goal.key}-1`, "done");
  expect([grade, verdict.sandboxed, verdict.limits.at(-1)]).toEqual([
    "proven",
    false,
    expect.stringContaining("no sandbox"),
  ]);
  expect((await owner.get("/gates?status=open")).items).toEqual([]);
});

test("LOOPBOARD_SANDBOX=off runs work as the user, and any other word stops the start", async () => {
  const { server } = await started({ PATH: brokenBubblewrap().PATH, LOOPBOARD_SANDBOX: "off" });
  const key = await calculatorCard(server);
  const sign = join(temporaryFolder("sign"), "ran");
  await server.addAgent("ada", `touch ${sign}; ${agentThatWrites(calculator.fix)}`);
  await server.owner.post(`/cards/${key}/claim`, { agent: "ada" });
  expect([(await server.owner.card(key, "done")).verdict.sandboxed, existsSync(sign)]).toEqual([false, true]);
  await expect(startServer({ env: { LOOPBOARD_SANDBOX: "0" } })).rejects.toThrow(
    "LOOPBOARD_SANDBOX: must be on or off",
  );
});

test.each([
  [undefined, "Permission denied"],
  [CONFINES_NOTHING, "let a forbidden read or write through"],
])("doctor fails a sandbox that does not prove itself: %#", async (script, cause) => {
  const { stdout } = await cli({ PATH: brokenBubblewrap(script).PATH })(["doctor", "--json"]);
  expect(JSON.parse(stdout).checks).toContainEqual({
    name: "sandbox",
    status: "failed",
    detail: expect.stringContaining(cause),
  });
});
