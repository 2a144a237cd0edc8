import { execFile, execFileSync } from "node:child_process";
import { once } from "node:events";
import { chownSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { globSync } from "tinyglobby";
import which from "which";
import { aptInstall } from "./apt.js";
import { SetupError, say } from "./shell.js";

/** Debian keeps the server's programs off PATH. */
function findPrograms() {
  const onPath = which.sync("initdb", { nothrow: true });
  const initdb = onPath ?? globSync("*/bin/initdb", { cwd: "/usr/lib/postgresql", absolute: true }).sort().at(-1);
  return initdb && dirname(realpathSync(initdb));
}

async function ensurePrograms() {
  if (!findPrograms()) {
    say("installing the system's PostgreSQL with apt-get");
    await aptInstall("postgresql");
  }
  const programs = findPrograms();
  if (!programs) throw new SetupError("PostgreSQL could not be installed. Put its initdb on PATH.");
  return programs;
}

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  await once(server.close(), "close");
  return port;
}

/** PostgreSQL refuses to run as root. */
function ordinaryUser() {
  if (process.getuid?.() !== 0) return undefined;
  const id = (/** @type {string} */ flag) => Number(execFileSync("id", [flag, "nobody"], { encoding: "utf8" }));
  return { uid: id("-u"), gid: id("-g") };
}

/**
 * @typedef {object} Cluster
 * @property {string} url Its superuser and first database.
 * @property {(mode: "fast" | "immediate") => Promise<void>} restart `immediate` is a crash.
 * @property {() => Promise<void>} remove
 */

/**
 * A real PostgreSQL in a temporary folder, on loopback.
 * @returns {Promise<Cluster>}
 */
export async function startCluster() {
  const [programs, port, user] = [await ensurePrograms(), await freePort(), ordinaryUser()];
  const folder = mkdtempSync(join(tmpdir(), "loopboard-postgres-"));
  if (user) chownSync(folder, user.uid, user.gid);
  const options = { ...user, cwd: folder, env: { ...process.env, PGDATA: join(folder, "data") } };
  /** @param {string} program @param {string[]} args */
  const run = async (program, ...args) => void (await promisify(execFile)(join(programs, program), args, options));
  const settings = `-p ${port} -c listen_addresses=127.0.0.1 -c unix_socket_directories= -c max_connections=200`;
  const start = () => run("pg_ctl", "start", "-w", "-l", join(folder, "log"), "-o", settings);
  const remove = () => {
    process.off("exit", remove);
    execFileSync(join(programs, "pg_ctl"), ["stop", "-m", "immediate"], { ...options, stdio: "ignore" });
    rmSync(folder, { recursive: true, force: true });
  };
  await run("initdb", "--username=postgres", "--auth=trust", "--encoding=UTF8", "--locale=C", "--no-sync");
  await start();
  process.once("exit", remove);
  return {
    url: `postgresql://postgres@127.0.0.1:${port}/postgres`,
    restart: (mode) => run("pg_ctl", "stop", "-w", "-m", mode).then(start),
    remove: async () => remove(),
  };
}
