import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { cli } from "../doors/support";
import { agentThatWrites } from "../support/repository";
import { ownerToken } from "../support/server";
import { temporaryFolder } from "../support/temporary";
import { signIn, stockPath } from "./support/clients";
import { startModel } from "./support/model";
import { openProduct } from "./support/product";
import { subjects } from "./support/subjects";

vi.setConfig({ testTimeout: 300_000 });

const fix = {
  "src/subtotal.js":
    "export function subtotal(items) {\n  return items.reduce((sum, item) => sum + item.cents * item.quantity, 0);\n}\n",
};
const proof = {
  "test/subtotal.test.js": `import assert from "node:assert/strict";
import { test } from "node:test";
import { subtotal } from "../src/subtotal.js";

test("counts quantities", () => assert.equal(subtotal([{ quantity: 3, cents: 450 }]), 1350));
`,
};
const place = "src/subtotal.js:2";
const rootCause = {
  symptomAt: place,
  causeAt: place,
  whys: ["It adds each price once."],
  rule: "A line costs its price times its quantity.",
};
const done = { call: "writeback", input: { summary: "Fixed.", continuation: { type: "done" }, rootCause } };

test.concurrent("with no server, `try claude` has the real client fix the bug, and leaves nothing behind", async (context) => {
  const model = await startModel();
  context.onTestFinished(model.close);
  const home = temporaryFolder("home");
  const loopboard = cli({ PATH: await stockPath(temporaryFolder("bin"), ["claude"]), ...signIn(home, model.url) });
  expect(await loopboard(["try", "clod"])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining("one of: claude."),
  });

  model.play([{ run: agentThatWrites({ ...fix, ...proof }) }, done]);
  const { stdout, exitCode } = await loopboard(["try", "claude"]);
  expect(stdout).toContain("stopped at $1, 500,000 tokens or 5 minutes. The key in ANTHROPIC_API_KEY pays");
  expect(
    stdout.match(/^ok +\w+/gm)?.map((line) => line.slice(9)),
    stdout,
  ).toEqual("sandbox login mcp edit writeback proof cost".split(" "));
  expect(stdout).toMatch(/cost +\$0\.\d+, and 3150 tokens/);
  expect(exitCode).toBe(0);
  expect(readdirSync(join(home, "tmp")).filter((name) => name.startsWith("loopboard"))).toEqual([]);
});

test.concurrent("on a server, it names the step that failed with its remedy, and takes one turn of one agent", async (context) => {
  const { server, owner, model, addAgent } = await openProduct(subjects.at(-1), context);
  await addAgent();
  await server.addAgent("bystander", "true");
  const loopboard = cli({ LOOPBOARD_URL: server.url, LOOPBOARD_TOKEN: ownerToken });
  async function failure(...args) {
    const { stdout, exitCode } = await loopboard(["try", "peer", "--json", ...args]);
    const { steps, card } = JSON.parse(stdout);
    expect([exitCode, (await owner.get(`/goals/${card.split("-")[0]}`)).status]).toEqual([1, "stopped"]);
    return steps.flatMap(({ name, status, detail }) => (status === "failed" ? `${name}: ${detail}` : []));
  }

  model.play([], { status: 401 });
  expect(await failure()).toEqual([expect.stringMatching(/^login: .*Check the key in the server's OPENAI_API_KEY/)]);
  model.play([], { run: "true" });
  expect(await failure("--cost-usd", "0.005")).toEqual([expect.stringMatching(/^edit: .*limit on dollars/)]);
  model.play([{ run: agentThatWrites(fix) }]);
  expect(await failure()).toEqual([expect.stringMatching(/^writeback: /)]);
  model.play([{ run: agentThatWrites(proof) }, done]);
  expect(await failure()).toEqual([expect.stringMatching(/^proof: .*was not proven/)]);
  expect((await owner.get("/agents")).items.map(({ turns }) => turns)).toEqual([4, 0]);
  expect((await owner.get("/gates?status=open")).items).toEqual([]);
});
