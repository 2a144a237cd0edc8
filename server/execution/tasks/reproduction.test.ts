import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { temporaryFolder } from "@/e2e/support/temporary";
import { ownFaultOf } from "@/lib/oracle/reproduction";

const cwd = temporaryFolder("product");
mkdirSync(join(cwd, "src"));
for (const [path, text] of Object.entries({
  "src/add.mjs": "export const add = (a, b) => a - b; export const read = (text) => JSON.parse(text);",
  "src/broken.mjs": 'import "./gone.mjs";',
  "calc.py": "def add(a, b): return a - b",
  "shaky.py": "import gone",
}))
  writeFileSync(join(cwd, path), text);

const esm = (source) => `node --input-type=module -e '${source}'`;

test.concurrent.each([
  [esm('import "./src/ad.mjs"'), true],
  [esm('import { ad } from "./src/add.mjs"'), true],
  [esm('import * as sums from "./src/add.mjs"; sums.ad(1)'), true],
  [esm("asert(1)"), true],
  [esm("let = ;"), true],
  [`node -e 'require("./src/ad")'`, true],
  [`node -e 'if ('`, true],
  ["node test/missing.test.js", true],
  ["python3 -c 'import calcs'", true],
  ["python3 -c 'from calc import ad'", true],
  ["python3 -c 'import calc; calc.ad(1, 2)'", true],
  ["python3 -c 'assert ('", true],
  ["python3 missing.py", true],
  ["grep -q plus src/ad.mjs", true],
  ["if true", true],
  [esm('import { add } from "./src/add.mjs"; process.exit(add(2, 3) === 5 ? 0 : 1)'), false],
  [esm('import { read } from "./src/add.mjs"; read("{")'), false],
  ["node src/broken.mjs", false],
  ["python3 -c 'import calc; assert calc.add(2, 3) == 5'", false],
  ["python3 -c 'import shaky'", false],
  ["grep -q plus src/add.mjs", false],
])("%s fails by itself: %s", async (command, expected) => {
  const { failed, all } = await execa("/bin/sh", ["-c", command], { cwd, all: true, reject: false });
  expect([failed, Boolean(ownFaultOf(command, all))], all).toEqual([true, expected]);
});
