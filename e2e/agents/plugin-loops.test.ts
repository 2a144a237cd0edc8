import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { choose, plans, resultsFor, script, sentence, turnOf, wholeProgram, writeUp } from "../loops/script";
import { LONG_MS, openStage } from "../loops/support";
import type { Json } from "../support/client";
import { writeFiles } from "../support/repository";
import { projectRoot, type TestServer } from "../support/server";
import { temporaryFolder } from "../support/temporary";
import { client, lastReply } from "./plugin-client";
import type { ModelRequest, Step } from "./support/model";

/** One conversation of the model: it yields a step, and gets the request that holds the step's result. */
type Conversation<Result = void> = Generator<Step, Result, ModelRequest>;

const prefix = "mcp__plugin_loopboard_loopboard";
const REASONING = "THE AUTHOR'S REASONING";

function* use(call: string, input: object): Conversation<Json> {
  return lastReply(yield { call, input });
}

function* loadTools(...tools: string[]): Conversation {
  yield { call: "ToolSearch", input: { query: `select:${tools.map((tool) => `${prefix}__${tool}`).join(",")}` } };
}

function* playCard(card: string): Conversation {
  const { lease, packet, workspace } = yield* use("claim", { card, ttlSeconds: 1800 });
  // The script saves a model's edits for it. plugin.test.ts has Claude Code make them.
  if (packet.role === "executor") writeFiles(workspace.path, wholeProgram);
  const summary = packet.role === "executor" ? REASONING : "Played.";
  const result = resultsFor(plans.oneCard)[packet.role];
  yield* use("writeback", { card, fence: lease.fence, summary, continuation: { type: "done" }, result });
}

function* subagent(card: string): Conversation {
  yield* loadTools("claim", "writeback");
  yield* playCard(card);
}

/** Runs the command in the real Claude Code, with a person who approves the goal and its terms. */
async function runCommand(server: TestServer, command: string, converse: (folder: string) => Conversation) {
  const { token } = await server.addAgent("desk");
  const { model, run } = await client("claude", { LOOPBOARD_URL: server.url, LOOPBOARD_TOKEN: token });
  const folder = temporaryFolder("empty");
  const main = converse(folder);
  const subagents = new Map<string, { conversation: Conversation; requests: string[] }>();
  model.play([], (request) => {
    const card = /Play (\w+-\d+)\./.exec(JSON.stringify(JSON.parse(request.body).messages[0]))?.[1];
    if (card && !subagents.has(card)) subagents.set(card, { conversation: subagent(card), requests: [] });
    subagents.get(card)?.requests.push(request.body);
    return (subagents.get(card)?.conversation ?? main).next(request).value || { say: "Done." };
  });
  const flags = [
    "--plugin-dir",
    join(projectRoot, "plugin"),
    "--permission-mode",
    "dontAsk",
    "--allowedTools",
    `Agent,${prefix}`,
  ];
  const [{ stdout }] = await Promise.all([
    run(["-p", "--output-format", "json", ...flags], folder, `${command} ${sentence}`).then((ended) => {
      expect(JSON.parse(ended.stdout)).toMatchObject({ is_error: false, permission_denials: [], result: writeUp });
      return ended;
    }),
    choose(server.owner, "start").then(() => choose(server.owner, "approve")),
  ]);
  const [goal] = (await server.owner.get("/goals")).items;
  expect(goal.status, stdout).toBe("finished");
  expect(readdirSync(folder)).toEqual([]);
  const { items: cards } = await server.owner.get(`/goals/${goal.key}/cards`);
  const players = [...new Set(cards.map(({ lastAgent }) => lastAgent))];
  return { prompt: model.requests[0].body, subagents: [...subagents.values()], players };
}

test("/looprun plays every role over MCP, each critic and examiner in a fresh subagent", {
  timeout: LONG_MS,
}, async () => {
  // The server has a runner too, which must neither be used nor be waited for.
  const { server } = await openStage();
  const { prompt, subagents, players } = await runCommand(server, "/looprun", function* (folder) {
    yield* loadTools("propose_goal", "next", "claim", "writeback", "loop");
    const { key: goal } = yield* use("propose_goal", { objective: sentence, folder, autopilot: false });
    for (;;) {
      const { decision, card } = yield* use("next", { goal, wait: 50 });
      if (decision === "stop") break;
      if (card?.role === "critic" || card?.role === "examiner") {
        const input = { subagent_type: "loopboard:player", description: "Player", prompt: `Play ${card.key}.` };
        yield { call: "Agent", input: { ...input, run_in_background: false } };
      } else if (card) yield* playCard(card.key);
    }
    yield { say: (yield* use("loop", { goal })).writeUp };
  });
  expect(prompt).toContain(`Playing a Loopboard loop\\n\\nThe user asks for: ${sentence}`);
  expect(players).toEqual(["desk"]);
  expect(subagents).toHaveLength(3);
  for (const { requests } of subagents) {
    expect(requests[0]).toContain("You play exactly one Loopboard card");
    expect(requests[0]).toContain("Working on a Loopboard card");
    expect(requests.join()).not.toContain(REASONING);
  }
});

test("/looprun-ts hands the goal to the server's runners, and follows it", { timeout: LONG_MS }, async () => {
  const { server, model } = await openStage();
  const play = script(plans.oneCard);
  model.play([], (request) => play(turnOf(request)));
  const { prompt, players } = await runCommand(server, "/looprun-ts", function* (folder) {
    yield* loadTools("propose_goal", "loop");
    const { key: goal } = yield* use("propose_goal", { objective: sentence, folder });
    let standing: Json;
    do standing = yield* use("loop", { goal, wait: 50 });
    while (standing.status === "active");
    yield { say: standing.writeUp };
  });
  expect(prompt).toContain(`Handing a goal to Loopboard's runners\\n\\nThe user asks for: ${sentence}`);
  expect(players).toEqual(["solo"]);
});
