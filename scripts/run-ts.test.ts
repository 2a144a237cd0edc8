import { join } from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { root } from "./setup/shell.js";
import { folderWith } from "./testing";

const runTs = (...args: string[]) =>
  execa(process.execPath, [join(root, "scripts/run-ts.js"), ...args], { reject: false });
const inProject = (files) => folderWith(files, join(root, ".cache"));

test("a file gets its arguments, its imports and its own import.meta", async () => {
  const folder = await inProject({
    "deep/place.ts": "export const place: string[] = [import.meta.filename, import.meta.dirname];",
    "main.ts": `import { z } from "zod";
      import { packageRoot } from "@/server/base/package";
      import { place } from "./deep/place";
      console.log(JSON.stringify([z.string().parse(packageRoot), ...place, ...process.argv.slice(2)]));`,
  });
  const { stdout } = await runTs(join(folder, "main.ts"), "--only", "a b");
  const place = [join(folder, "deep/place.ts"), join(folder, "deep")];
  expect(JSON.parse(stdout)).toEqual([root, ...place, "--only", "a b"]);
});

test("an error names its line in the source", async () => {
  const folder = await inProject({ "main.ts": 'type Unused = 1;\n\nthrow new Error("no");' });
  const { stderr, exitCode } = await runTs(join(folder, "main.ts"));
  expect(stderr).toContain("main.ts:3");
  expect(exitCode).toBe(1);
});
