import { mkdir, mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { packageRoot } from "@/server/base/package";
import { sourceFiles, violations } from "./import-rules";

async function violationsOf(file: string, text: string) {
  const root = await mkdtemp(join(tmpdir(), "loopboard-imports-"));
  onTestFinished(() => rm(root, { recursive: true }));
  await mkdir(dirname(join(root, file)), { recursive: true });
  await writeFile(join(root, file), text);
  return violations(root);
}

test("the project keeps its import rules", async () => {
  expect(await sourceFiles(packageRoot)).toContain("server/base/package.ts");
  expect(await violations(packageRoot)).toEqual([]);
});

test.each([
  ["lib/a.ts", 'import { readFile } from "node:fs";', "node:fs"],
  ["lib/a.ts", 'import "fs";', "fs"],
  ["lib/a.ts", 'import { execa } from "execa";', "execa"],
  ["lib/a.ts", 'import type {\n  Store,\n} from "@/server/store/store";', "@/server/store/store"],
  ["lib/a.ts", 'export type { Host } from "@/server/host";', "@/server/host"],
  ["lib/goal/a.ts", 'export * from "../../server/host";', "../../server/host"],
  ["lib/a.ts", 'import "@/lib/../server/host";', "@/lib/../server/host"],
  ["server/a.ts", 'await import("@/app/actions");', "@/app/actions"],
  ["server/a.ts", 'import { type Props } from "@/components/card";', "@/components/card"],
  ["app/[goal]/page.tsx", 'import { open } from "@/server/store/open";', "@/server/store/open"],
  ["app/page.tsx", 'import "@/server/bridge-internals";', "@/server/bridge-internals"],
  ["components/a.tsx", 'import { bridge } from "@/server/bridge";', "@/server/bridge"],
  ["components/a.tsx", 'import Page from "@/app/page";', "@/app/page"],
  ["components/a.tsx", 'import "node:path";', "node:path"],
])("catches in %s: %j", async (file, text, specifier) => {
  expect(await violationsOf(file, text)).toEqual([`${file} may not import ${specifier}`]);
});

test.each([
  ["lib/a.ts", 'import { z } from "zod"; import "./b"; import "@/lib/core/text";'],
  ["lib/a.ts", 'export const sample = `\nimport fs from "node:fs";`; // import "execa"'],
  ["lib/a.test.ts", 'import "node:fs";'],
  ["lib/goal/testing.ts", 'import "fast-check";'],
  ["server/a.ts", 'import "node:fs"; import "hono"; import "@/lib/core/text";'],
  ["app/page.tsx", 'import "@/server/bridge"; import "./globals.css"; import "@/components/a"; export default <p />;'],
  ["components/a.tsx", 'import "@/app/actions"; import "react"; import "@/lib/core/text";'],
])("allows in %s: %j", async (file, text) => {
  expect(await violationsOf(file, text)).toEqual([]);
});
