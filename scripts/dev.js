// npm run dev [-- --port NUMBER]: a seeded board whose pages and server follow the source.
import { spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { existsSync, mkdirSync, readFileSync, watch, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { parseArgs } from "node:util";
import { seed } from "./dev-seed.js";
import { ensureSandbox } from "./setup/sandbox.js";
import { ensureServer } from "./setup/server.js";
import { main, root, say } from "./setup/shell.js";

const { port } = parseArgs({ options: { port: { type: "string", default: "4871" } } }).values;
const folder = join(root, ".cache", "dev");

/** The same at every start, so that the browser stays signed in. */
function ownerToken() {
  const file = join(folder, "token");
  mkdirSync(folder, { recursive: true });
  if (!existsSync(file)) writeFileSync(file, randomBytes(24).toString("base64url"), { mode: 0o600 });
  return readFileSync(file, "utf8");
}

/** @type {import("node:child_process").ChildProcess | undefined} */
let server;
let served = "";

async function stop() {
  if (server?.kill("SIGTERM")) await once(server, "exit");
}

/** Builds the server, and starts it again if that changed it. After a failed build the old one goes on. */
async function restart() {
  await ensureServer();
  const built = readFileSync(join(root, "dist", "main.js.inputs"), "utf8");
  if (built === served && server?.exitCode === null) return;
  served = built;
  await stop();

  const token = ownerToken();
  const args = ["bin/loopboard.js", "serve", "--port", port, "--data", join(folder, "data"), "--no-open"];
  // A database or an address that the shell names belongs to a real install.
  const own = { LOOPBOARD_DATABASE_URL: "", LOOPBOARD_PUBLIC_URL: "", LOOPBOARD_WORKERS_ONLY: "" };
  const env = { ...process.env, ...own, LOOPBOARD_DEV: "1", LOOPBOARD_OWNER_TOKEN: token };
  const child = spawn(process.execPath, args, { cwd: root, env, stdio: ["ignore", "pipe", "inherit"] });
  server = child;
  createInterface(child.stdout).on("line", (line) => {
    console.log(line.replace("$LOOPBOARD_OWNER_TOKEN", token));
    const url = /running at (\S+)/.exec(line)?.[1];
    if (!url) return;
    seed(url, token).catch((error) => say(`the board could not be seeded: ${error.message}`));
    // Next starts with the first page that is asked for, and an open tab waits for it.
    fetch(url).catch(() => {});
  });
}

await main(async () => {
  await ensureSandbox();
  let restarts = restart();
  await restarts;
  /** @type {NodeJS.Timeout | undefined} */
  let pause;
  const queueRestart = () => {
    restarts = restarts.then(restart).catch((error) => say(error.message));
  };
  for (const source of ["lib", "server", "locales"]) {
    watch(join(root, source), { recursive: true }, () => {
      clearTimeout(pause);
      pause = setTimeout(queueRestart, 200);
    });
  }
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => stop().then(() => process.exit(0)));
});
