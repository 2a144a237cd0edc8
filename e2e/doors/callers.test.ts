import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, beforeAll, expect, test, vi } from "vitest";
import { operationNamed, operationNames } from "@/lib/operations";
import { routeOf } from "@/lib/operations/declare";
import { fileOperations } from "@/lib/operations/exchange";
import { problemOf, verbFor } from "@/server/cli/client/request";
import { verbCommand } from "@/server/cli/commands/verb";
import { useServer } from "../support/fixture";
import { everythingStored } from "../support/team";
import { temporaryFolder } from "../support/temporary";
import { allowed, type Cast, expectedCode, gatherCallers, probeOf, wrongCells } from "./caller-table";
import { cli } from "./support";
import { overHttp, overMcp, rpc, toolOperations } from "./wire";

const app = useServer();
let cast: Cast;
let before: unknown;
beforeAll(async () => {
  cast = await gatherCallers(app.server);
  before = await everythingStored(app.owner);
});
afterEach(async () => {
  vi.unstubAllEnvs();
  expect(await everythingStored(app.owner)).toEqual(before);
});

test("the table names every operation", () => {
  expect([...allowed.keys()].sort()).toEqual([...operationNames].sort());
});

test("HTTP admits and refuses as the table says", async () => {
  const codeOf = async (name, caller) =>
    (await overHttp(app.server.url, cast.tokens[caller], name, probeOf(name, cast.goal))).code;
  expect(await wrongCells(operationNames, codeOf)).toEqual([]);
});

test("so do the routes that carry files", async () => {
  const who = {
    exportGoal: ["owner", "member"],
    loadGoal: ["owner", "member"],
    getPicture: ["owner", "member", "viewer", "agent"],
    metrics: ["owner", "member", "viewer"],
    attach: ["owner", "member"],
    downloadAttachment: ["owner", "member", "viewer", "agent", "turn"],
  };
  const paths = {
    exportGoal: `/api/v1/goals/${cast.goal}/archive`,
    loadGoal: "/api/v1/goals/load",
    getPicture: "/api/v1/pictures/x",
    metrics: "/metrics",
    attach: `/api/v1/cards/${cast.goal}-1/attachments`,
    downloadAttachment: `/api/v1/cards/${cast.goal}-1/attachments/x`,
  };
  const codeOf = async (name, caller) => {
    const headers = { authorization: `Bearer ${cast.tokens[caller]}` };
    const { method } = routeOf(fileOperations[name]);
    const reply = await fetch(`${app.server.url}${paths[name]}?unknownField=1`, { method, headers });
    // A scraper may add any query to /metrics.
    return reply.ok ? "invalid" : (await reply.json()).code;
  };
  const expected = (name, caller) => (who[name].includes(caller) ? "invalid" : expectedCode(name, caller));
  expect(await wrongCells(Object.keys(fileOperations), codeOf, expected)).toEqual([]);
});

test("a viewer's reads go through, and none shows a runner's command", async () => {
  const extra = { listCardsBehind: { figure: "solved" }, exportEfficiency: { format: "csv" }, replayBoard: { seq: 1 } };
  const missing = ["getGate", "getDiff", "getCardDiff", "getFinding", "readArtifact", "readAttachment"];
  for (const [name, who] of allowed) {
    if (!who.includes("viewer") || !operationNamed(name).route.startsWith("GET")) continue;
    const { unknownField: _, ...path } = probeOf(name, cast.goal);
    const input = { ...path, ...extra[name], ...(path.agent && { agent: "holder" }) };
    const reply = await overHttp(app.server.url, cast.tokens.viewer, name, input);
    expect([name, reply.status]).toEqual([name, missing.includes(name) ? 404 : 200]);
    expect(JSON.stringify(reply)).not.toContain("sleep 600");
  }
});

test("MCP does too, for its tools, and lists for each caller only those that it may use", async () => {
  const tools = Object.keys(toolOperations);
  // `loop` checks its own input first, so it is sent good input, and a goal that is not there stops it.
  const inputOf = (tool) => (tool === "loop" ? { goal: "NONE" } : probeOf(toolOperations[tool], cast.goal));
  const codeOf = async (tool, caller) => (await overMcp(app.server.url, cast.tokens[caller], tool, inputOf(tool))).code;
  const expected = (tool, caller) =>
    expectedCode(toolOperations[tool], caller).replace("invalid", tool === "loop" ? "not_found" : "invalid");
  expect(await wrongCells(tools, codeOf, expected)).toEqual([]);
  for (const caller of ["owner", "member", "viewer", "agent", "turn", "invitee"]) {
    const { result } = await rpc(app.server.url, cast.tokens[caller], "tools/list", {});
    const usable = tools.filter((tool) => allowed.get(toolOperations[tool]).includes(caller));
    expect([caller, result.tools.map(({ name }) => name)]).toEqual([caller, usable]);
  }
});

test("no other operation can be reached as a tool, even by an owner", async () => {
  for (const name of operationNames.filter((each) => !(each in toolOperations))) {
    const { detail } = await overMcp(app.server.url, cast.tokens.owner, name, probeOf(name, cast.goal));
    expect(detail).toContain(`There is no tool named ${name}.`);
  }
});

test("the CLI's commands do too", async () => {
  const file = join(temporaryFolder("input"), "input.json");
  vi.stubEnv("LOOPBOARD_OWNER_TOKEN", "");
  const codeOf = (name, caller) => {
    const verb = verbFor(name);
    const needed = {
      ...(verb.upload && { filename: file }),
      ...(name === "writeback" && { continuation: { type: "done" } }),
    };
    writeFileSync(file, JSON.stringify({ ...probeOf(name, cast.goal), ...needed }));
    vi.stubEnv("LOOPBOARD_TOKEN", cast.tokens[caller]);
    const args = ["--server", app.server.url, "--input", file, ...(name === "deleteGoal" ? ["--yes"] : [])];
    return (
      verbCommand(verb)
        .exitOverride()
        .parseAsync(args, { from: "user" })
        .then(() => "done", problemOf)
        // Only the server knows that field, so naming it shows that the call got there.
        .then(({ code, detail }) => (code !== "invalid" || detail.includes("unknownField") ? code : detail))
    );
  };
  expect(await wrongCells(operationNames, codeOf)).toEqual([]);
});

test("a start beyond loopback with no public URL is refused, with the reason", async () => {
  const args = ["serve", "--host", "0.0.0.0", "--port", "0", "--data", temporaryFolder("data")];
  expect(await cli({})(args)).toMatchObject({ exitCode: 1, stderr: expect.stringContaining("LOOPBOARD_PUBLIC_URL") });
});

test("the CLI as a process says why, with its exit code", async () => {
  const run = async (caller, ...args) => {
    const { exitCode, stdout, stderr } = await cli({
      LOOPBOARD_URL: app.server.url,
      LOOPBOARD_TOKEN: cast.tokens[caller],
    })(args);
    return [exitCode, stdout + stderr];
  };
  expect(
    await Promise.all([
      run("viewer", "people"),
      run("viewer", "move", `${cast.goal}-1`, "backlog"),
      run("member", "invite", "--name", "Friend"),
      run("revoked", "goals"),
    ]),
  ).toEqual([
    [0, expect.stringContaining("Vik")],
    [3, expect.stringContaining("A viewer can only read")],
    [3, expect.stringContaining("Only an owner")],
    [4, expect.stringContaining("not known")],
  ]);
});
