import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { temporaryFolder } from "@/e2e/support/temporary";
import { violations } from "./layers";

function projectWith(files) {
  const root = temporaryFolder("layers");
  for (const [file, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, file)), { recursive: true });
    writeFileSync(join(root, file), text);
  }
  return root;
}

test("the linter's command fails on an import that points the wrong way", async () => {
  const root = projectWith({ "lib/model/a.ts": 'import "@/lib/views/card";' });
  const lint = await execa("node", ["scripts/run-ts.js", "scripts/lint-layers.ts", root], { reject: false });
  expect(lint).toMatchObject({ exitCode: 1, stderr: "lib/model/a.ts may not import @/lib/views/card" });
});

test.each([
  ["lib/core/a.ts", 'import { readFile } from "node:fs";', "node:fs"],
  ["lib/core/a.ts", 'import "fs";', "fs"],
  ["lib/core/a.ts", 'import { execa } from "execa";', "execa"],
  ["lib/core/a.ts", 'import type {\n  Store,\n} from "@/server/store/store";', "@/server/store/store"],
  ["lib/core/a.ts", 'export type { Card } from "@/lib/model/card";', "@/lib/model/card"],
  ["lib/core/a.ts", 'type Card = import("@/lib/model/card").Card;', "@/lib/model/card"],
  ["lib/core/a.ts", 'export * from "../../server/base/host";', "../../server/base/host"],
  ["lib/core/a.ts", 'import "@/lib/core/../views/card";', "@/lib/core/../views/card"],
  ["lib/decisions/cards/a.ts", 'import "../leases/claim";', "../leases/claim"],
  ["server/engine/a.ts", 'await import("@/server/jobs/turn");', "@/server/jobs/turn"],
  ["server/cli/a.ts", 'await import("@/app/actions");', "@/app/actions"],
  ["server/cli/a.ts", 'import { type Props } from "@/components/ui/card";', "@/components/ui/card"],
  ["app/[goal]/page.tsx", 'import { open } from "@/server/store/open";', "@/server/store/open"],
  ["app/page.tsx", 'import "@/server/bridge-internals";', "@/server/bridge-internals"],
  ["components/ui/a.tsx", 'import "@/components/data/api";', "@/components/data/api"],
  ["components/data/a.tsx", 'import { bridge } from "@/server/bridge";', "@/server/bridge"],
  ["components/data/a.tsx", 'import Page from "@/app/page";', "@/app/page"],
  ["components/data/a.tsx", 'import "node:path";', "node:path"],
])("catches in %s: %j", (file, text, specifier) => {
  expect(violations(projectWith({ [file]: text }))).toEqual([`${file} may not import ${specifier}`]);
});

test("catches a cycle between two folders of one layer, and a folder that has no layer", () => {
  const files = {
    "lib/oracle/a/x.ts": 'import "../b/y";',
    "lib/oracle/b/y.ts": 'import type { X } from "../a/z";',
    "lib/new/a.ts": "",
  };
  expect(violations(projectWith(files))).toEqual([
    expect.stringContaining("lib/new/a.ts is in no layer"),
    "A cycle: lib/oracle/a > lib/oracle/b > lib/oracle/a",
  ]);
});

test.each([
  ["lib/model/a.ts", 'import { z } from "zod"; import "./b"; import "@/lib/core/text";'],
  ["lib/core/a.ts", 'export const sample = `\nimport fs from "node:fs";`; // import "execa"'],
  ["lib/core/a.test.ts", 'import "node:fs";'],
  ["lib/core/testing.ts", 'import "fast-check";'],
  ["server/jobs/a.ts", 'import "node:fs"; import "hono"; import "@/lib/core/text"; import "@/server/engine/engine";'],
  [
    "app/page.tsx",
    'import "@/server/bridge"; import "./globals.css"; import "@/components/ui/a"; export default <p />;',
  ],
  ["components/data/a.tsx", 'import "@/app/actions"; import "react"; import "@/lib/core/text";'],
])("allows in %s: %j", (file, text) => {
  expect(violations(projectWith({ [file]: text }))).toEqual([]);
});
