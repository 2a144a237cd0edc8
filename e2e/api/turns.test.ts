import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { taggedProcesses } from "@/server/execution/process/tags";
import { eventually } from "../support/client";
import { useServer } from "../support/fixture";
import { memoryMb, processesWith } from "../support/processes";
import { agentThatWrites, calculator, git, makeRepository, ownRepository } from "../support/repository";
import { mayWrite, writableFolder } from "../support/temporary";

const apiKey = "dummy-key-9f8e7d6c5b4a";
const app = useServer({ env: { MODEL_API_KEY: apiKey, DATABASE_URL: "postgres://nobody@db.invalid/board" } });
let agents = 0;

async function dispatch(runner, fields = {}) {
  const repo = makeRepository(calculator.files);
  const name = `agent${++agents}`;
  const { goal, keys, key } = await app.goal(
    { workspace: { repo }, sandbox: mayWrite(), ...fields },
    { title: "Work", needs: [name] },
    "Other",
  );
  await app.server.addAgent(name, runner, [name]);
  await app.owner.post(`/cards/${key}/claim`, { agent: name });
  return { repo: ownRepository(app.server, goal), goal, key, keys, name };
}

/** Edits a file, then hangs with children that ignore polite signals and leave its process group. */
async function dispatchStubborn(fields) {
  const mark = `7${process.pid}${agents}`;
  const started = join(writableFolder("turn"), "started");
  const hang = `trap '' INT TERM; node -e 'require("child_process").spawn("sleep", ["${mark}"], { detached: true })' & sleep ${mark}`;
  const turn = await dispatch(
    `echo "turn $LOOPBOARD_FENCE" >> edits.txt; echo $LOOPBOARD_PROCESS >> ${started}; ${hang}`,
    fields,
  );
  await eventually(() => existsSync(started));
  return { ...turn, started, left: () => processesWith(`sleep ${mark}`) };
}

test.each(["timeout", "Stop"])(
  "after a %s, no process of the turn is left and its edits are committed",
  async (how) => {
    const { repo, key, left } = await dispatchStubborn(how === "timeout" ? { quota: { turnSeconds: 12 } } : {});
    expect(left()).not.toEqual([]);
    if (how === "Stop") await app.owner.post(`/cards/${key}/move`, { column: "ready" });
    const card = await app.owner.card(key, ({ work }) => work);
    expect(card).toMatchObject({ column: "ready", failures: 0, lease: null });
    expect([left(), git(repo, "show", `${card.work}:edits.txt`)]).toEqual([[], "turn 1"]);
  },
);

test("after kill -9 of the server, the old turn is gone and its edits committed before the next one starts", async () => {
  const { repo, key, left, started } = await dispatchStubborn();
  await eventually(left, (rows) => rows.length >= 3);
  app.server = await app.server.restart("SIGKILL");
  const [first] = await eventually(
    () => readFileSync(started, "utf8").trim().split("\n"),
    (tags) => tags.length === 2,
  );
  expect(await taggedProcesses(first)).toEqual([]);
  expect(await app.owner.get(`/cards/${key}`)).toMatchObject({ column: "running", failures: 0, lease: { fence: 2 } });

  await app.owner.post(`/cards/${key}/move`, { column: "ready" });
  const card = await app.owner.card(key, ({ waitingOn }) => waitingOn === null);
  expect([left(), git(repo, "show", `${card.work}:edits.txt`)]).toEqual([[], "turn 1\nturn 2"]);
});

test("a message stops the turn, and the agent starts again with it", async () => {
  const { repo, key } = await dispatch("if grep 'Use tabs' > heard.txt; then exit 0; fi; sleep 600");
  await app.owner.post(`/cards/${key}/comments`, { text: "Use tabs" });
  const card = await app.owner.card(key, "gated");
  expect([card.failures, git(repo, "show", `${card.work}:heard.txt`)]).toEqual([0, "- owner: Use tabs"]);
});

test("a turn that prints 500 MB raises the server's memory by under 50 MB, and its transcript still opens", async () => {
  const before = memoryMb(app.server.process.pid);
  const { key } = await dispatch(
    "yes 'a line of output from a talkative agent' | head -c 500000000; echo; echo THE END | tee end.txt",
  );
  let peak = before;
  const card = await app.owner.card(key, ({ column }) => {
    peak = Math.max(peak, memoryMb(app.server.process.pid));
    return column === "gated";
  });
  expect(peak - before).toBeLessThan(50);
  const end = await app.owner.get(`/artifacts/${card.transcript}?offset=-100000`);
  expect([end.size < 2_100_000, end.text.includes("THE END")]).toEqual([true, true]);
});

test("a turn sees neither the owner's token nor a database URL, and a key that it prints is nowhere in the data folder", async () => {
  const seen = join(writableFolder("seen"), "env");
  const writeback = `printf '{"summary":"My key is %s","continuation":{"type":"ask","question":"Is %s right?"}}' $MODEL_API_KEY $MODEL_API_KEY`;
  const { key } = await dispatch({
    kind: "shell",
    command: `env | tee ${seen}; ${writeback} > $LOOPBOARD_WRITEBACK`,
    passEnv: ["MODEL_API_KEY"],
  });
  const card = await app.owner.card(key, (current) => current.column === "gated" && current.summary);
  const env = readFileSync(seen, "utf8");
  expect(env).toContain(apiKey);
  expect(env).not.toMatch(new RegExp(`${app.owner.token}|DATABASE_URL`));
  await eventually(
    () => app.owner.get(`/artifacts/${card.transcript}`),
    ({ text }) => text.includes("MODEL_API_KEY=[redacted]"),
  );
  for (const secret of [apiKey, app.owner.token, /LOOPBOARD_TOKEN=(\S+)/.exec(env)[1]]) {
    expect(spawnSync("grep", ["-rlF", secret, app.server.dataDir], { encoding: "utf8" }).stdout).toBe("");
  }
});

test("a turn's token is good for its own card only", async () => {
  const log = join(writableFolder("calls"), "statuses");
  const script = `const call = (path, body) => fetch(process.env.LOOPBOARD_URL + "/api/v1" + path, { method: body ? "POST" : "GET", body: JSON.stringify(body), headers: { authorization: "Bearer " + process.env.LOOPBOARD_TOKEN } }).then((reply) => reply.status);
    const own = "/cards/" + process.env.LOOPBOARD_CARD, other = own.replace(/1$/, "2");
    console.log(await call(own), await call(other), await call(other + "/claim", {}), await call("/goals"), await call(own + "/writeback", { summary: "s", continuation: { type: "continue" } }));`;
  const { key } = await dispatch(`node --input-type=module -e '${script}' > ${log}`);
  await app.owner.card(key, "ready");
  expect(await eventually(() => readFileSync(log, "utf8"))).toBe("200 403 403 403 200\n");
});

test("a broken runner is retried once, then marked down, and the card moves to a peer", async () => {
  await app.server.addAgent("spare", "echo mended > out.txt", [`agent${agents + 1}`]);
  const { goal, key, name } = await dispatch("exit 3");
  expect(await app.owner.card(key, "gated")).toMatchObject({
    failures: 0,
    lastAgent: "spare",
    verdict: { outcome: "needs_person" },
  });
  expect(await app.owner.get(`/agents/${name}`)).toMatchObject({
    state: "down",
    turns: 2,
    detail: expect.stringContaining("code 3"),
  });
  expect((await app.owner.get(`/goals/${goal.key}/efficiency`)).reports[0].degraded).toBe(true);
});

test("after a failure, a shell turn that does nothing is idle, and one that writes the same work again is another attempt", async () => {
  const write = agentThatWrites(calculator.falseFix);
  const { key, name } = await dispatch(`if [ $LOOPBOARD_FENCE != 2 ]; then ${write}; fi`, {
    checks: calculator.quickChecks,
  });
  const failures = [];
  for (const turn of [1, 2, 3]) {
    if (turn > 1) await app.owner.post(`/cards/${key}/claim`, { agent: name });
    failures.push((await app.owner.card(key, "ready")).failures);
  }
  expect(failures).toEqual([1, 1, 2]);
});

test("a writeback that is refused goes back to the agent with the reason", async () => {
  const { key } = await dispatch(`echo '{"summary":"s","continuation":{"type":"finished"}}' > $LOOPBOARD_WRITEBACK`);
  const { failures, transcript } = await app.owner.card(key, "ready");
  expect(failures).toBe(0);
  expect((await app.owner.get(`/cards/${key}/packet`)).lastFailure).toContain("continuation.type");
  expect((await app.owner.get(`/artifacts/${transcript}`)).text).toContain('"text":"continuation.type: ');
});
