import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { rendered } from "@/lib/messages/render";
import { runTurn } from "@/server/execution/runners/registry";
import { testTurn } from "@/server/execution/runners/testing";

const root = mkdtempSync(join(tmpdir(), "loopboard-acp-"));
afterAll(() => rmSync(root, { recursive: true, force: true }));

/** An agent with no MCP support, whose `onPrompt` and `onAnswer` are given as code. */
const agent = ({ onPrompt, onAnswer = "" }) => ({
  kind: "acp",
  command: process.execPath,
  args: [
    "-e",
    `const send = (message) => console.log(JSON.stringify({ jsonrpc: "2.0", ...message }));
    const update = (update) => send({ method: "session/update", params: { sessionId: "s", update } });
    let prompt;
    require("readline").createInterface(process.stdin).on("line", (line) => {
      const { id, method, result } = JSON.parse(line);
      if (method === "initialize") send({ id, result: { protocolVersion: 1 } });
      if (method === "session/new") send({ id, result: { sessionId: "s" } });
      if (method === "session/prompt") { prompt = id; ${onPrompt} }
      if (result) { ${onAnswer} }
    });`,
  ],
});

test("allows a tool once, never for always, and says when MCP is not there", async () => {
  const turn = testTurn(root, { mcp: { url: "http://127.0.0.1/unused", token: "unused" } });
  const config = agent({
    onPrompt: `send({ id: "ask", method: "session/request_permission", params: { sessionId: "s",
      toolCall: { toolCallId: "t", title: "npm test" },
      options: ["allow_always", "allow_once", "reject_once"].map((kind) => ({ kind, name: kind, optionId: kind })) } })`,
    onAnswer: `update({ sessionUpdate: "tool_call_update", toolCallId: "t", status: "completed", rawOutput: 7 });
      update({ sessionUpdate: "agent_message_chunk", content: { type: "text", text: result.outcome.optionId } });
      send({ id: prompt, result: { stopReason: "max_tokens" } })`,
  });
  expect(await runTurn(config, turn).then(rendered)).toEqual({
    fault: null,
    session: null,
    lastMessage: "allow_once",
    unfinished: "The agent stopped early: max_tokens.",
  });
  expect(turn.events).toMatchObject([
    { type: "notice", text: expect.stringContaining("write back through the file") },
    { type: "tool_call", id: "t", name: "npm test", input: "{}" },
    { type: "tool_result", id: "t", output: "7", failed: false },
    { type: "message", text: "allow_once" },
  ]);
});

test.each([
  [-32000, "auth"],
  [429, "rate_limit"],
  [-32603, "crash"],
])("the error code %i is %s", async (code, kind) => {
  const config = agent({ onPrompt: `send({ id, error: { code: ${code}, message: "No." } })` });
  expect((await runTurn(config, testTurn(root)).then(rendered)).fault).toEqual({
    kind,
    message: expect.stringContaining("No."),
  });
});
