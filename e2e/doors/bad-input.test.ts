import { once } from "node:events";
import { request } from "node:http";
import { connect } from "node:net";
import { json, text } from "node:stream/consumers";
import fc from "fast-check";
import { beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { owner } from "@/lib/core/actor";
import { limits } from "@/lib/core/limits";
import { checkNewCards } from "@/lib/decisions/cards/create";
import { operationNamed, operationNames } from "@/lib/operations";
import { requestOf, routeOf } from "@/lib/operations/declare";
import { fileOperations } from "@/lib/operations/exchange";
import { loopInput } from "@/server/transports/mcp/loop";
import { memoryStore } from "../simulation/memory-store";
import { GOAL, World } from "../simulation/world";
import { useServer } from "../support/fixture";
import { everythingStored } from "../support/team";
import { badInputs, goodValue, type Known, oddInput, schemaOf } from "./generated-input";
import { exchange, overHttp, overMcp, rpc, toolOperations } from "./wire";

const seed = Number(process.env.SEED ?? 8);
const runs = Number(process.env.RUNS ?? 8);
const app = useServer({ env: { NODE_OPTIONS: "--max-old-space-size=256" } });
const operations = operationNames.map((name) => ({ name, ...operationNamed(name) }));

let known: Known;
let invitee: string;
beforeAll(async () => {
  const { goal, keys } = await app.goal({}, "Target", "Asked");
  const gate = await app.owner.post(`/cards/${keys[1]}/gate`, { question: "Why?" });
  known = { goal: goal.key, card: keys[0], gate: gate.key, filename: "cards.md", content: "- [ ] One" };
  invitee = (await app.owner.post("/invitations", { name: "Ines" })).token;
});

const tokenFor = ({ callers }) => (callers.includes("owner") ? app.owner.token : invitee);
const send = (wire, token = app.owner.token) => exchange(app.server.url, token, wire);
const goodRequest = (operation) => requestOf(operation, goodValue(schemaOf(operation.input), known));

async function changingNothing(work) {
  const before = await everythingStored(app.owner);
  await work();
  expect(await everythingStored(app.owner)).toEqual(before);
}

/** Each case that was not refused as invalid, with its field named. */
async function misjudged(name, cases, call) {
  const wrong = [];
  for (const { fault, field, input } of cases) {
    const { code, detail } = await call(input);
    if (code !== "invalid" || !detail.includes(field)) wrong.push(`${name}, ${field}, ${fault}: ${code} ${detail}`);
  }
  return wrong;
}

test("every fault in every field of every route is refused by name", () =>
  changingNothing(async () => {
    const ofFiles = ["exportGoal", "loadGoal", "attach", "downloadAttachment"].map((name) => ({
      name,
      ...fileOperations[name],
    }));
    const judged = [...operations, ...ofFiles].map(async (operation) => {
      const { method, parameters } = routeOf(operation);
      const isText = (field) => method === "GET" || operation.upload || parameters.includes(field);
      const cases = badInputs(schemaOf(operation.input), { known, seed, isText }).filter(
        // A path cannot leave a parameter out, and a file is the body itself.
        ({ fault, field }) =>
          !(fault === "missing" && parameters.includes(field)) && !(operation.upload && field.startsWith("content")),
      );
      const call = (input) => send(requestOf(operation, input), tokenFor(operation));
      return { count: cases.length, wrong: await misjudged(operation.name, cases, call) };
    });
    const results = await Promise.all(judged);
    expect(results.flatMap(({ wrong }) => wrong)).toEqual([]);
    expect(results.reduce((total, { count }) => total + count, 0)).toBeGreaterThan(2500);
  }));

test("every fault in every field of every MCP tool is its error, by name", () =>
  changingNothing(async () => {
    const judged = Object.entries(toolOperations).map(([tool, name]) => {
      const schema = schemaOf(tool === "loop" ? loopInput : operationNamed(name).input);
      const cases = badInputs(schema, { known, seed, isText: () => false });
      return misjudged(tool, cases, (input) => overMcp(app.server.url, app.owner.token, tool, input));
    });
    expect((await Promise.all(judged)).flat()).toEqual([]);
  }));

test("a malformed MCP message is refused as the client's fault", async () => {
  for (const params of [
    null,
    [],
    {},
    { name: 1 },
    { name: "cards", arguments: [] },
    { name: "cards", arguments: "x" },
  ]) {
    const { error, code } = await rpc(app.server.url, app.owner.token, "tools/call", params);
    expect([-32700, -32600, -32602, "invalid"]).toContain(error?.code ?? code);
  }
});

test("broken JSON and malformed escapes are refused on every route", () =>
  changingNothing(async () => {
    const whole = fc.json({ maxDepth: 2 }).map((value) => `{"title":${value}}`);
    const cut = fc.tuple(whole, fc.nat()).map(([body, at]) => body.slice(0, 1 + (at % (body.length - 1))));
    const notObjects = fc.constantFrom(
      "null",
      "[]",
      "1",
      '"x"',
      "{'a':1}",
      "{}{}",
      Buffer.from('{"title":"\xff"}', "latin1"),
    );
    const escapes = ["%", "%zz", "%E0%A4%A", "%C0%AF", "%ED%A0%80", "..%2F..%2Fx"];
    for (const [index, operation] of [...operations, { name: "mcp" }].entries()) {
      const good = operation.route ? goodRequest(operation) : { method: "POST", url: "/mcp" };
      const token = operation.route && tokenFor(operation);
      const bodies = [cut, notObjects].flatMap((from) => fc.sample(from, { seed: seed + index, numRuns: 2 }));
      for (const body of good.method === "GET" || operation.upload ? [] : bodies) {
        const { status, detail } = await send({ ...good, body }, token);
        expect([operation.name, status, detail]).toEqual([operation.name, 400, expect.stringMatching(/^body: /)]);
      }
      for (const bad of operation.route?.includes(":") ? escapes : []) {
        const url = good.url.replace(/^[^?]*/, `/api/v1${routeOf(operation).path.replace(/:\w+/g, bad)}`);
        const { status, detail } = await send({ ...good, url }, token);
        expect([url, [400, 404].includes(status), detail.length > 15]).toEqual([url, true, true]);
      }
    }
  }));

test("a bad schedule is refused as `cron`", () =>
  changingNothing(async () => {
    const field = fc.constantFrom("61", "*/0", "5-1", "x", "1,,2x", "-1");
    const generated = fc.tuple(field, fc.nat(4)).map(([bad, at]) => Array(5).fill("*").with(at, bad).join(" "));
    for (const cron of [
      ...fc.sample(generated, { seed, numRuns: 20 }),
      "* * *",
      "0 0 30 2 *",
      "@never",
      "2001-01-01T00:00:00",
    ]) {
      const { status, field } = await app.owner.refused(`/cards/${known.card}/monitor`, { command: "true", cron });
      expect([cron, status, field]).toEqual([cron, 400, "cron"]);
    }
  }));

test("a goal takes no card past its limit", async () => {
  const world = new World(memoryStore(), Number.POSITIVE_INFINITY);
  await world.open({}, []);
  await world.call(owner, "createCard", { title: "First" });
  const add = (count) => world.engine.inspect(GOAL, (state) => checkNewCards(state, Array(count).fill({})));
  await add(49_999);
  await expect(add(50_000)).rejects.toThrow("at most 50000 cards");
});

test("a caller who hangs up in mid-body, or asks for a head alone, is no fault of the server's", async () => {
  const headers = { authorization: `Bearer ${app.owner.token}` };
  const url = `${app.server.url}/api/v1/goals`;
  const call = request(url, { method: "POST", agent: false, headers: { ...headers, expect: "100-continue" } });
  call.on("error", () => {}).flushHeaders();
  await once(call, "continue");
  call.destroy();
  expect((await fetch(url, { method: "HEAD", headers })).status).toBe(200);
  await app.owner.get("/goals");
  expect(app.server.output()).not.toMatch(/"level":50|Error/);
});

test("what is not even HTTP, such as NUL in an Idempotency-Key, gets a problem too", () =>
  changingNothing(async () => {
    const post = (header) => {
      const socket = connect(Number(new URL(app.server.url).port), "127.0.0.1");
      const head = `Host: localhost\r\nConnection: close\r\nAuthorization: Bearer ${app.owner.token}\r\n${header}`;
      socket.write(`POST /api/v1/goals/${known.goal}/rounds HTTP/1.1\r\n${head}\r\n\r\n`);
      return text(socket);
    };
    expect(await post("Idempotency-Key: a\0b")).toMatch(/^HTTP\/1.1 400[\s\S]*"invalid".*header/);
    expect(await post(`Idempotency-Key: ${"k".repeat(301)}`)).toMatch(/^HTTP\/1.1 400[\s\S]*Idempotency-Key/);
    expect(await post(`Cookie: ${"k".repeat(17_000)}`)).toMatch(/^HTTP\/1.1 413[\s\S]*16384 bytes/);
  }));

describe("past a limit, with a heap of 256 MB", () => {
  const cards = () => `/api/v1/goals/${known.goal}/cards`;
  const upload = (name) => `/api/v1/goals/${known.goal}/import?filename=${name}`;

  /** The body never ends, so a reply shows that the server did not wait for it. */
  async function endless(path, bytes, headers) {
    const call = request(app.server.url + path, {
      method: "POST",
      agent: false,
      headers: { authorization: `Bearer ${app.owner.token}`, ...headers },
    });
    onTestFinished(() => void call.destroy());
    call.on("error", () => {}).write(Buffer.alloc(bytes, " "));
    return json((await once(call, "response"))[0]);
  }

  test("a body is refused before it ends, with a length or chunked", () =>
    changingNothing(async () => {
      const bounds = [
        [cards(), limits.bodyBytes],
        ["/mcp", limits.bodyBytes],
        [upload("a.csv"), limits.importBytes],
      ];
      for (const [path, limit] of bounds) {
        const refusal = { status: 413, detail: expect.stringContaining(`${limit} bytes`) };
        expect(await endless(path, 1, { "content-length": 10 ** 10 })).toMatchObject(refusal);
        expect(await endless(path, limit + 1)).toMatchObject(refusal);
      }
    }));

  test("so is a small body that is too deep or too wide", () =>
    changingNothing(async () => {
      const refusal = async (body) => (await send({ method: "POST", url: cards(), body })).detail;
      expect(await refusal(`{"title":${"[".repeat(490_000)}${"]".repeat(490_000)}}`)).toContain("32 levels");
      expect(await refusal(`{"needs":[${"0,".repeat(490_000)}0]}`)).toContain("20000 values");
      expect((await refusal(`{"${"k".repeat(900_000)}":1}`)).length).toBeLessThan(300);
    }));

  test.for([
    ["rows.csv", () => `Title\n${"a\n".repeat(2_900_000)}`, "10000 items"],
    ["cells.csv", () => `Title${",".repeat(19_000_000)}`, "lines, cells and values"],
    ["items.json", () => `[${"{},".repeat(1_400_000)}{}]`, "10000 items"],
    ["deep.json", () => "[".repeat(19_000_000), "lines, cells and values"],
    ["tasks.md", () => "- [ ] a\n".repeat(1_400_000), "10000 items"],
  ])("so is %s, a file that is small until it is parsed", ([name, content, cause]) =>
    changingNothing(async () => {
      const reply = await send({ method: "POST", url: upload(name), body: content() });
      expect(reply).toMatchObject({ status: 413, detail: expect.stringContaining(cause) });
    }),
  );
});

/** These would open folders, start programs or send requests to what the input names. */
const reachOut = /Setup|Checks|Agent|Webhook|Clients|Issues|Sample|createGoal|proposeGoal|^join$/;

test("well-formed input with odd values never gets a 500", async () => {
  const faults = [];
  for (const operation of operations.filter(({ name }) => !reachOut.test(name))) {
    const { goal, keys } = await app.goal({}, "Held", "Asked", "Free");
    await app.owner.post(`/cards/${keys[0]}/claim`);
    const gate = await app.owner.post(`/cards/${keys[1]}/gate`, { question: "Why?" });
    const here = {
      ...known,
      goal: goal.key,
      card: keys[0],
      gate: gate.key,
      dependsOn: keys[2],
      on: keys[2],
      before: keys[2],
    };
    for (const input of fc.sample(oddInput(schemaOf(operation.input), here), { seed, numRuns: runs })) {
      // Over HTTP a file is bytes, never a workbook that is unpacked already.
      if (operation.upload && typeof input.content !== "string") input.content = JSON.stringify(input.content);
      const reply = await overHttp(app.server.url, tokenFor(operation), operation.name, { ...input, wait: undefined });
      if (reply.status >= 500) faults.push(`${operation.name} ${JSON.stringify(input)}: ${reply.detail}`);
    }
  }
  expect(faults).toEqual([]);
});
