import { cp } from "node:fs/promises";
import { join } from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { root } from "./setup/shell.js";
import { folderWith } from "./testing";

/** The real start script and launcher, around builds that do nothing. */
async function checkout(files: Record<string, string>) {
  const folder = await folderWith({
    "scripts/setup/sandbox.js": "export function ensureSandbox() {}",
    "scripts/setup/server.js": "export function ensureServer() {}",
    "scripts/setup/web.js": "export function ensureWeb() {}",
    ...files,
  });
  for (const file of ["package.json", "bin/loopboard.js", "scripts/start.js", "scripts/setup/shell.js"]) {
    await cp(join(root, file), join(folder, file));
  }
  return folder;
}

/** Prints a line, then waits. SIGTERM ends it with code 7. */
const waitingProgram = (line: string) =>
  `process.on("SIGTERM", () => process.exit(7)); setTimeout(() => {}, 60_000); console.log(${line});`;

async function startThenStop(folder: string, args: string[], cwd: string) {
  const npm = execa("npm", ["--prefix", folder, "--silent", "start", "--", ...args], { cwd, reject: false });
  npm.stdout.once("data", () => npm.kill("SIGTERM"));
  return await npm;
}

test("npm start serves with the user's arguments, folder and PATH, and passes on SIGTERM", async () => {
  const report = "JSON.stringify({ args: process.argv.slice(2), cwd: process.cwd(), path: process.env.PATH })";
  const folder = await checkout({ "dist/main.js": waitingProgram(report) });
  const elsewhere = await folderWith({});
  const { stdout, exitCode } = await startThenStop(folder, ["--data", "my board"], elsewhere);
  expect(JSON.parse(stdout)).toEqual({
    args: ["serve", "--data", "my board"],
    cwd: elsewhere,
    path: expect.not.stringContaining(folder),
  });
  expect(exitCode).toBe(7);
});

test("SIGTERM during a build stops the build, and no server starts", async () => {
  const folder = await checkout({
    "build.js": waitingProgram("String(process.pid)"),
    "scripts/setup/web.js": `import { attempt } from "./shell.js";
      export const ensureWeb = () => attempt(process.execPath, ["build.js"]);`,
    "dist/main.js": 'console.log("serving")',
  });
  const { stdout, signal } = await startThenStop(folder, [], folder);
  expect(stdout).toMatch(/^\d+$/);
  expect(signal).toBe("SIGTERM");
  expect(() => process.kill(Number(stdout), 0)).toThrow("ESRCH");
});

test("the launcher says what to run when nothing is built", async () => {
  const folder = await checkout({});
  const { stderr, exitCode } = await execa(join(folder, "bin/loopboard.js"), { reject: false });
  expect(stderr).toContain(`Run "npm run build" in ${folder}`);
  expect(exitCode).toBe(1);
});
