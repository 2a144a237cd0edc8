import { execSync } from "node:child_process";
import { chmodSync } from "node:fs";
import { join, posix } from "node:path";
import { expect, test } from "vitest";
import { suggest } from "@/lib/oracle/suggest";
import { temporaryFolder, writeFiles } from "@/server/execution/git/testing";

const folder = "packages/cart";
const files = {
  "package.json": JSON.stringify({ private: true, workspaces: ["packages/*"] }),
  "packages/tool/package.json": JSON.stringify({ name: "tool", version: "1.0.0", bin: { prepare: "bin.js" } }),
  "packages/tool/bin.js": '#!/usr/bin/env node\nconsole.log("prepared");\n',
  "packages/tool/index.js": "exports.price = 3;\n",
  "packages/tool/other.test.js": 'throw new Error("Another package\'s test ran.");\n',
  "packages/cart/package.json": JSON.stringify({
    name: "cart",
    dependencies: { tool: "1.0.0" },
    scripts: { lint: "prepare", test: "prepare && node --test" },
  }),
  "packages/cart/cart.test.js":
    'require("node:test")("prices", () => require("assert").equal(require("tool").price, 3));\n',
};

test.each([true, false])("the commands for a package of npm workspaces work from its folder (locked: %s)", (locked) => {
  const root = temporaryFolder();
  writeFiles(root, files);
  chmodSync(join(root, "packages/tool/bin.js"), 0o755);
  const env = {
    PATH: process.env.PATH,
    HOME: temporaryFolder(),
    npm_config_offline: "true",
    npm_config_update_notifier: "false",
  };
  const run = (command, cwd = folder) => execSync(command, { cwd: join(root, cwd), env, encoding: "utf8" });
  if (locked) run("npm install --package-lock-only --no-audit", ".");
  const all = Object.entries({ ...files, ...(locked && { "package-lock.json": "" }) });
  const texts = new Map(all.map(([path, text]) => [posix.relative(folder, path), text]));

  const { checks } = suggest({ folder, files: [...texts.keys()], texts });
  run(checks.setup);
  expect(run(checks.lint)).toContain("prepared");
  expect(run(checks.test)).toMatch(/^prepared[\s\S]*ok 1 - prices[\s\S]*# tests 1\n/);
});
