import { readdirSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { DUMMY_KEY } from "../agents/support/model";
import { cli } from "../doors/support";
import { eventually } from "../support/client";
import { git } from "../support/repository";
import { ownerToken, startServer, type TestServer } from "../support/server";
import { temporaryFolder } from "../support/temporary";
import { choose, lesson, plans, script, sentence, type Turn, turnOf, wholeProgram, writeUp } from "./script";
import { LONG_MS, launch, logOf, openStage } from "./support";

/** How a run has to end, whether or not it was interrupted. */
async function expectTheEnding(server: TestServer, screen: string) {
  const [goal] = (await server.owner.get("/goals")).items;
  const { loop, plan } = await server.owner.get(`/goals/${goal.key}/loop`);
  expect(loop.ending.success).toBe(true);
  expect(loop.criteria).toMatchObject(Array(2).fill({ holds: true, by: "server", commit: goal.tip }));
  expect(plan.map(({ dependsOn }) => dependsOn)).toEqual([[], [plan[0].key], [plan[0].key]]);
  const cards = await Promise.all(plan.map(({ key }) => server.owner.get(`/cards/${key}`)));
  expect(cards.map(({ title, grade, failures }) => [title, grade, failures])).toEqual([
    ["Scaffold", "proven", 0],
    ["Count words", "proven", 1],
    ["Count lines", "proven", 0],
  ]);
  expect((await server.owner.get("/gates")).items).toMatchObject([{ answer: { option: "approve" } }]);
  expect((await server.owner.get("/memories")).items).toMatchObject([{ text: lesson }]);

  // A card gets one finished turn, and one more only after a failure. Turns that a kill cut short come before it.
  const marks = { "lease.granted": "g", "card.written_back": "w", "attempt.failed": "f" };
  const turns = new Map();
  for (const { card, type } of await logOf(server, goal.key))
    if (marks[type]) turns.set(card, (turns.get(card) ?? "") + marks[type]);
  const stories = [...turns.values()].map((story) => story.replace(/g+/g, "g")).sort();
  // The goal, the plan, two cards, three examiners, seven critics and the write-up. An eighth critic plays unless the
  // reproduction is confirmed first.
  expect(stories.filter((story) => story === "gw").length).toBeOneOf([15, 16]);
  expect(stories.filter((story) => story !== "gw").join()).toMatch(/^(g,)?gwfgw$/);

  expect(screen).toMatch(
    /robustness critic says reject, and its reproduction is confirmed[\s\S]*Every criterion holds/,
  );
  expect(screen).toContain(writeUp);
  const cwd = temporaryFolder("result");
  await execa("sh", ["-c", /git clone .*/.exec(screen)[0]], { cwd });
  const result = join(cwd, goal.key.toLowerCase());
  expect(git(result, "ls-files").split("\n")).toEqual(Object.keys(wholeProgram).sort());
  const count = async (...args) => (await execa(process.execPath, ["cli.js", ...args], { cwd: result })).stdout;
  expect([await count("words", " to  be "), await count("words", ""), await count("lines", "a\nb")]).toEqual([
    "2",
    "0",
    "2",
  ]);
  return goal.key;
}

test("one sentence and one approval make a working program, and the next goal gets its lesson", {
  timeout: LONG_MS,
}, async () => {
  const { server, model } = await openStage();
  // An agent that only ever claims by hand must not hold up the critics.
  await server.addAgent("desk");
  const play = script(plans.graph);
  model.play([], (request) => play(turnOf(request)));
  const run = launch(server, ["run", sentence], { terminal: true });
  await run.shows("Your choice (1, 2, 3, 4)");
  run.child.stdin.write("stop guessing\n");
  await run.shows("Type a choice.");
  run.child.stdin.write("1\n");
  const { exitCode, stdout } = await run.child;
  expect(exitCode, stdout).toBe(0);
  const goal = await expectTheEnding(server, stdout);
  expect(readdirSync(run.cwd)).toEqual([]);

  const owner = cli({ LOOPBOARD_URL: server.url, LOOPBOARD_TOKEN: ownerToken });
  expect((await owner(["dashboard"])).stdout).toMatch(/^Level 100, rounds 1, index 100\. 3 of 3 solved/);
  expect((await owner(["export-efficiency", "--format", "html"])).stdout).toMatch(/^<!doctype html>/i);
  expect((await owner(["memories"])).stdout).toContain(`(failed) by solo in ${goal}\n  ${lesson}`);

  const planners = () => model.requests.map(turnOf).filter(({ role }) => role === "planner");
  model.play([], (request) => (turnOf(request).role === "goal" ? play(turnOf(request)) : { broken: "hang" }));
  const second = launch(server, ["run", "Count the words of a file"]);
  await second.shows("Answer it on the board, or with: loopboard answer");
  await choose(server.owner, "approve");
  await eventually(() => planners().length === 2);
  expect(planners().map(({ prompt }) => prompt.includes(lesson))).toEqual([false, true]);
  second.child.kill("SIGINT");
  expect(await second.child).toMatchObject({ exitCode: 130, stdout: expect.stringContaining("keeps running") });
  expect((await server.owner.get("/goals")).items[1].status).toBe("active");
});

test("killed after each role's step, the run ends the same way and repeats no finished turn", {
  timeout: LONG_MS,
}, async () => {
  const stage = await openStage();
  const play = script(plans.graph);
  const killAfter = new Set(["goal", "planner", "task", "critic", "rejection", "synthesis"]);
  // Each server has a key of its own. Once its last step is played, the model answers only the next one.
  let liveKey = DUMMY_KEY;
  const lastSteps: Turn[] = [];
  stage.model.play([], (request) => {
    if (request.key !== liveKey) return { broken: "hang" };
    const turn = turnOf(request);
    const step = play(turn);
    if ("call" in step && killAfter.delete(turn.output?.includes("refuted") ? "rejection" : turn.role)) {
      liveKey = `${DUMMY_KEY}-${lastSteps.push(turn)}`;
    }
    return step;
  });

  const run = launch(stage.server, ["run", sentence]);
  for (let kills = 0; kills < 6; kills++) {
    const { card, role } = await eventually(() => lastSteps[kills], Boolean, LONG_MS);
    await stage.server.owner.card(card, ({ summary }) => summary);
    const { dataDir, url } = stage.server;
    await stage.server.stop("SIGKILL");
    expect(stage.server.output()).not.toContain('"level":50');
    const env = { OPENAI_API_KEY: `${DUMMY_KEY}-${kills + 1}` };
    stage.server = await startServer({ dataDir, port: Number(new URL(url).port), env });
    if (role === "goal") await choose(stage.server.owner, "approve");
  }
  const { exitCode, all } = await run.child;
  expect(exitCode, all).toBe(0);
  await expectTheEnding(stage.server, all);
});
