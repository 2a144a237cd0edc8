import { readFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { afterAll, beforeAll, expect, test } from "vitest";
import { refusalStatus } from "@/lib/messages/refusal";
import { operationNamed, operationNames } from "@/lib/operations";
import { ownerToken, projectRoot, startServer, type TestServer } from "../support/server";

const page = readFileSync(join(projectRoot, "docs/api.md"), "utf8");

let server: TestServer;
beforeAll(async () => {
  server = await startServer();
});
afterAll(() => server.stop());

test("the page's curl walk-through claims, renews and writes back", async () => {
  const [, script] = /```sh\n([\s\S]*?)```/.exec(page);
  const env = { PATH: "/usr/bin:/bin", LOOPBOARD_URL: server.url, LOOPBOARD_OWNER_TOKEN: ownerToken };
  const { stdout, stderr } = await execa("/bin/sh", ["-euc", script], { env, extendEnv: false });

  expect(stderr).toBe("");
  expect(stdout).toMatch(/^\d{4}-\d\d-\d\dT[\d:.]+Z\s+gated\s*$/);
  expect(await server.owner.card("LAUNCH-1", "gated")).toMatchObject({
    lastAgent: "my-script",
    summary: "I suggest Corner Shop.",
    evidence: [{ kind: "claimed", text: "No shop in town has that name." }],
  });
});

test("the page names every route, and every error with its status", () => {
  const routes = [...page.matchAll(/^\| `([A-Z]+ \/\S*)` \|/gm)].map(([, route]) => route);
  expect(routes).toContain("POST /cards/:card/claim");
  expect(routes.sort()).toEqual(operationNames.map((name) => operationNamed(name).route).sort());
  for (const [code, status] of Object.entries(refusalStatus)) expect(page).toContain(`| ${status} | \`${code}\` |`);
});

test("the OpenAPI document needs no token, has every operation, and no reference dangles", async () => {
  const text = await (await fetch(`${server.url}/api/v1/openapi.json`)).text();
  const document = JSON.parse(text);
  for (const name of operationNames) {
    const [method, path] = operationNamed(name).route.split(" ");
    expect(document.paths[path.replace(/:(\w+)/g, "{$1}")][method.toLowerCase()].operationId).toBe(name);
  }
  const references = [...text.matchAll(/"\$ref":"([^"]*)"/g)].map(([, reference]) => reference);
  const target = (reference: string) => reference.split("/").reduce((node, step) => node?.[step], { "#": document });
  expect(references).toContain("#/components/schemas/Card");
  expect(references.filter((reference) => target(reference) === undefined)).toEqual([]);
});
